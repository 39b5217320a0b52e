// Five numbers that tell made terrain from real terrain; tests/bench/peers/realism.py defines them.
import { join } from "node:path";
import { writeRaster } from "../../mod.ts";
import { NEEDS_GDAL, ROOT } from "./needs.ts";
import { inFolder, outputOf } from "./process.ts";

const MEASURE = `import json, sys, realism
print(json.dumps([realism.measure(realism.read(path)) for path in sys.argv[1:]]))`;

export const NEEDS_REALISM = NEEDS_GDAL && "Debian's python3-gdal";

/** `{ skew, comb, decay, grid, pits }` for each raster. Cells must be square. */
export function realismOf(...rasters) {
  return inFolder(async (folder) => {
    const paths = rasters.map((_, index) => join(folder, `${index}.tif`));
    for (const [index, path] of paths.entries()) await writeRaster(path, rasters[index]);
    const options = { cwd: join(ROOT, "tests/bench/peers") };
    return JSON.parse(await outputOf("/usr/bin/python3", ["-B", "-c", MEASURE, ...paths], options));
  });
}
