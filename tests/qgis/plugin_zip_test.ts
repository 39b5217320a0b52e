import { join } from "node:path";
import { unzipSync } from "fflate";
import { VERSION } from "../../src/core/version.ts";
import { assert } from "../support/assert.ts";
import { onPath, ROOT, testNeeding } from "../support/needs.ts";
import { inFolder, outputOf } from "../support/process.ts";
import { driveDesktop, INSTALLS, NEEDS_DESKTOP } from "./installs.ts";

const ADDRESSES = [
  "--email=a@example.org",
  "--homepage=https://example.org/a%20b",
  "--tracker=https://example.org/issues",
];
const CARRIED =
  /\.(py|[cm]?js|ts|(geo)?json|wasm|trie|data|ttf|tif|qml|svg|csv|txt|md|model3|bin|gz)$|\/(licen[cs]e|copying|notice)[^/]*$/i;

let building;

function pluginZip() {
  return building ??= inFolder(async (folder) => {
    const args = ["task", "--quiet", "plugin", folder, ...ADDRESSES];
    assert.match(await outputOf(Deno.execPath(), args, { cwd: ROOT }), /with --repository\.$/m);
    return await Deno.readFile(join(folder, `terrarill-${VERSION}.zip`));
  });
}

Deno.test("the ZIP is fit for the plugin repository, and names what it carries", async () => {
  const zip = await pluginZip(), files = unzipSync(zip), paths = Object.keys(files);
  const text = (path) => new TextDecoder().decode(files[`terrarill/${path}`]);
  assert.ok(zip.length < 25e6);
  assert.deepEqual(paths.filter((path) => !path.startsWith("terrarill/")), []);
  assert.deepEqual(paths.filter((path) => /\/\.|__pycache__|\.(exe|dll|so|node)$/.test(path)), []);
  assert.deepEqual(paths.filter((path) => !CARRIED.test(path) || path.includes("..")), []);
  assert.deepEqual(paths.filter((path) => files[path][0] === 35 && files[path][1] === 33), []);
  // Windows and macOS would unpack two such names onto one file.
  assert.equal(new Set(paths.map((path) => path.toLowerCase())).size, paths.length);
  assert.match(text("metadata.txt"), /^email=a@example.org\nhomepage=https:\S+a%%20b\ntracker=/m);
  assert.ok(text("metadata.txt").includes(`\nversion=${VERSION}\n`));
  assert.match(text("LICENSE"), /MIT License/);
  const notices = text("THIRD-PARTY-NOTICES.txt");
  assert.match(notices, /GNU LESSER GENERAL PUBLIC LICENSE/);
  const packages = paths.flatMap((path) =>
    /.*node_modules\/((?:@.*?\/)?.*?)\//.exec(path)?.[1] ?? []
  );
  assert.ok(packages.includes("gdal3.js"));
  for (const name of new Set(packages)) assert.ok(notices.includes(`\n${name} `), name);
});

testNeeding(
  !onPath("bandit") && "Bandit",
  "the repository's scan of the Python finds nothing",
  () =>
    inFolder(async (folder) => {
      const files = unzipSync(await pluginZip(), { filter: ({ name }) => name.endsWith(".py") });
      for (const [path, bytes] of Object.entries(files)) {
        await Deno.writeFile(join(folder, path.replaceAll("/", "_")), bytes);
      }
      await outputOf("bandit", ["--quiet", "--recursive", folder]);
    }),
);

for (const install of INSTALLS) {
  const name = `the desktop of ${install.name} installs the ZIP and runs it with no network`;
  testNeeding([install.missing, NEEDS_DESKTOP], name, () =>
    inFolder(async (folder) => {
      await Deno.writeFile(join(folder, "terrarill.zip"), await pluginZip());
      // QGIS stops at a dialog if that folder is missing.
      await Deno.mkdir(join(folder, "none"));
      const env = {
        DENO_DIR: join(folder, "empty-deno-cache"),
        QGIS_PLUGINPATH: join(folder, "none"),
      };
      const outcome = await driveDesktop(install, folder, "desktop.py", env);
      assert.equal(outcome, "passed");
    }));
}
