import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { DataError } from "../../src/core/errors.ts";
import { loadGdal } from "../../src/io/gdal.ts";
import { assert, assertFails } from "../support/assert.ts";
import { ROOT } from "../support/needs.ts";
import { inFolder, run } from "../support/process.ts";

const GRID = "ncols 3\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\n1 2 3\n4 5 6\n";
const WINDOW = ["-of", "ENVI", "-ot", "Byte", "-srcwin", "1", "1", "2", "1"];

Deno.test("GDAL reads a window through a VRT that names its source by a full path", () =>
  inFolder(async (folder) => {
    const source = join(folder, "höhe (1), a.asc"), vrt = join(folder, "link.vrt");
    await Deno.writeTextFile(source, GRID);
    await Deno.writeTextFile(
      vrt,
      '<VRTDataset rasterXSize="3" rasterYSize="2"><VRTRasterBand dataType="Byte" band="1">' +
        `<SimpleSource><SourceFilename>${source}</SourceFilename></SimpleSource>` +
        "</VRTRasterBand></VRTDataset>",
    );
    (await loadGdal()).using(vrt, "raster", (dataset) => {
      assert.deepEqual(dataset.info(["-stats"]).size, [3, 2]);
      assert.deepEqual([...dataset.translate("cells.bin", WINDOW).get("cells.bin")], [5, 6]);
    });
    assert.equal([...Deno.readDirSync(folder)].length, 2, "GDAL wrote beside its input");
  }));

Deno.test("GDAL's own message reaches the user, and GDAL lives on", async () => {
  const gdal = await loadGdal();
  const read = (text) => gdal.using({ "a.asc": text }, "raster", (d) => d.translate("b", WINDOW));
  await assertFails(() => read("hello"), DataError, /^Cannot read a.asc: .*not recognized/);
  await assertFails(() => read(GRID.slice(0, -6)), DataError, /File short/);
  assert.equal(read(GRID).get("b").length, 2);
});

Deno.test("GDAL runs with leave to read only itself and its input, and prints nothing", () =>
  inFolder(async (folder) => {
    const source = join(folder, "grid.asc"), script = join(folder, "script.ts");
    await Deno.writeTextFile(source, GRID);
    await Deno.writeTextFile(
      script,
      `import { loadGdal } from "${new URL("../../src/io/gdal.ts", import.meta.url)}";
       console.log((await loadGdal()).open(Deno.args[0], "raster").info().size.join());`,
    );
    const own = dirname(fileURLToPath(import.meta.resolve("gdal3.js/node.js")));
    const flags = ["--no-prompt", `--allow-read=${own},${source}`, "-c", join(ROOT, "deno.json")];
    const result = await run(Deno.execPath(), ["run", ...flags, script, source]);
    assert.deepEqual(result, { code: 0, stdout: "3,2\n", stderr: "" });
  }));
