// Runs the commands and scripts of each page, in order, in a folder that holds the two DEMs which
// the pages assume. A block with `title="name"` is saved under that name.
import { dirname, join } from "node:path";
import { readRaster, writeRaster } from "../../mod.ts";
import { windowGrid } from "../../src/raster/grid.ts";
import { exists } from "../../src/io/file_errors.ts";
import { assert } from "../support/assert.ts";
import { ROOT, testNeeding } from "../support/needs.ts";
import { CLI, inFolder, outputOf } from "../support/process.ts";
import { rasterOf } from "../support/terrain.ts";

const CONFIG = join(ROOT, "deno.json");
const NEEDS_BASH = Deno.build.os === "windows" && "bash";
// Lines that install, or start servers or these tests, and the test file that runs each kind.
const RUN_ELSEWHERE = [
  [/^(npx -y deno@\S+|deno) task (demo|test)\b/, "tests/install/install_test.ts"],
  [/^(npm|deno) (install|pack)\b/, "tests/install/install_test.ts"],
  [/^qgis_process /, "tests/qgis/qgis_process_test.ts"],
  [/^(dask|python \S+run_on_dask.py) /, "tests/tiles/cluster_test.ts"],
];

const pages = [...Deno.readDirSync(join(ROOT, "docs"))].filter(({ name }) => name.endsWith(".md"))
  .map(({ name }) => `docs/${name}`).concat("README.md").sort();
const textOf = (page) => Deno.readTextFileSync(join(ROOT, page));

function blocksOf(page) {
  return [...textOf(page).matchAll(/^( *)```(\w*)(?: title="([^"]+)")?\n(.*?)^\1```$/gms)]
    .map(([, , language, title, code]) => ({ language, title, code }));
}

async function layDems(folder) {
  const { grid, values } = await readRaster(join(ROOT, "data/samples/sangre_de_cristo.tif"));
  const cut = windowGrid(grid, { col: 384, row: 384, width: 256, height: 256 });
  const dem = rasterOf(cut, (col, row) => values[(row + 384) * grid.width + col + 384]);
  await writeRaster(join(folder, "dem.tif"), dem);
  await Deno.copyFile(
    join(ROOT, "data/samples/western_north_america.tif"),
    join(folder, "coast.tif"),
  );
}

async function runBlock({ language, title, code }, cwd) {
  const file = join(cwd, title ?? "example.ts");
  if (title || language === "ts") await Deno.writeTextFile(file, code);
  if (language === "ts") {
    await outputOf(Deno.execPath(), ["run", "-A", "--check", "-c", CONFIG, file], { cwd });
  }
  if (language !== "sh") return;
  const lines = code.replaceAll("\\\n", " ").split("\n").map((line) => line.trim())
    .filter((line) => !RUN_ELSEWHERE.some(([pattern]) => pattern.test(line)));
  const script = ['engine=("$@")', 'terrarill() { "${engine[@]}" "$@"; }', ...lines].join("\n");
  await outputOf("bash", ["-eo", "pipefail", "-c", script, "bash", Deno.execPath(), ...CLI], {
    cwd,
  });
}

for (const page of pages) {
  const blocks = blocksOf(page);
  if (!blocks.some(({ language }) => language === "sh" || language === "ts")) continue;
  testNeeding(NEEDS_BASH, `the examples of ${page} run`, () =>
    inFolder(async (folder) => {
      await layDems(folder);
      for (const block of blocks) await runBlock(block, folder);
    }));
}

Deno.test("every link in the docs leads somewhere, and the README lists every page", () => {
  for (const page of pages) {
    for (const [, target, anchor] of textOf(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)) {
      const linked = target ? join(dirname(page), target) : page;
      assert.ok(exists(join(ROOT, linked)), `${page} links to ${target}`);
      if (!anchor) continue;
      const anchors = [...textOf(linked).matchAll(/^#+ (.*)/gm)]
        .map(([, heading]) => heading.toLowerCase().replace(/[^\w\- ]/g, "").replaceAll(" ", "-"));
      assert.ok(anchors.includes(anchor), `${page} links to ${target}#${anchor}`);
    }
    if (page !== "README.md") assert.ok(textOf("README.md").includes(`(${page})`), page);
  }
  for (const [, test] of RUN_ELSEWHERE) assert.ok(exists(join(ROOT, test)), test);
});
