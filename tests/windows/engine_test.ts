// The engine on Windows, started as the QGIS plugin starts it. `deno task wine` runs these.
import { join } from "node:path";
import { writeRaster } from "../../mod.ts";
import { exists } from "../../src/io/file_errors.ts";
import { assert } from "../support/assert.ts";
import { CLI, inFolder, run } from "../support/process.ts";
import { hills, utmGrid } from "../support/terrain.ts";

const SHARE = Deno.env.get("TERRARILL_SHARE");
const test = Deno.build.os === "windows" ? Deno.test : () => {};

async function riversIn(folder, permissions) {
  const [dem, output] = ["höhe [1].tif", "flüsse.shp"].map((name) => join(folder, name));
  await writeRaster(dem, hills(utmGrid(64, 64)));
  const start = ["run", "--no-prompt", ...permissions, ...CLI.slice(2)];
  const { stderr } = await run(Deno.execPath(), [...start, "rivers", dem, output]);
  return exists(output) || stderr;
}

const narrow = (folder) => [
  "--allow-read",
  `--allow-write=${folder},${Deno.env.get("TEMP")}`,
  "--allow-sys=systemMemoryInfo,statfs",
];

test(
  "GDAL writes a file with accents under narrow permissions",
  () => inFolder(async (folder) => assert.equal(await riversIn(folder, narrow(folder)), true)),
);

test(
  "a share needs all permissions, and works with them",
  { ignore: !SHARE },
  async () => {
    const folder = await Deno.makeTempDir({ dir: SHARE });
    try {
      for (const name of ["narrow", "all"]) await Deno.mkdir(join(folder, name));
      assert.match(
        await riversIn(join(folder, "narrow"), narrow(folder)),
        /all access|--allow-all/,
      );
      assert.equal(await riversIn(join(folder, "all"), ["--allow-all"]), true);
    } finally {
      await Deno.remove(folder, { recursive: true });
    }
  },
);
