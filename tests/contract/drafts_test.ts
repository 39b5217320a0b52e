// A draft shows the same land as the full run, on fewer cells.
import { join } from "node:path";
import { readRaster } from "../../mod.ts";
import { Draft } from "../../processing/declaration/draft.ts";
import { loadAlgorithm } from "../../processing/registry.ts";
import { createContext } from "../../src/core/context.ts";
import { gridBounds } from "../../src/raster/grid.ts";
import { averaged } from "../../src/raster/rescale.ts";
import { part } from "../../processing/tools/gallery/common.ts";
import { mean } from "../erosion/measures.ts";
import { assert, assertClose } from "../support/assert.ts";
import { ROOT } from "../support/needs.ts";
import { QUIET } from "../support/terrain.ts";
import { ISLAND } from "../terrain/sketches.ts";

const dem = part(await readRaster(join(ROOT, "data/samples/sangre_de_cristo.tif")), 300, 300, 384);
const SIDE = 128;

/** The arguments, the output that is compared, and the least correlation. */
const CASES = {
  "river-erosion": [{ dem }, "change", 0.7],
  "thermal-erosion": [{ dem }, "change", 0.9],
  "droplet-erosion": [{ dem }, "change", 0.6],
  "block-weathering": [{ dem }, "change", 0.6],
  "coastal-erosion": [{ dem }, "change", 0.75],
  "glacial-erosion": [{ dem }, "change", 0.7],
  "river-erosion in strata": [{ dem, preset: "mesas" }, "change", 0.7],
  "wind-erosion": [{ dem, wavelength: 2000 }, "change", 0.7],
  "meander-rivers": [{ dem, width: 400 }, "change", 0.5],
  "sea-level": [{ dem, landPercent: 60 }, "depth", 0.99],
  "noise-terrain": [{ width: 384, kind: "ridged" }, "output", 0.98],
  "refine-terrain": [{ dem: part(dem, 0, 0, 48), cellSize: 11 }, "output", 0.99],
  "sketch-terrain": [{ ...ISLAND, cellSize: 180 }, "output", 0.99],
  "tectonic-planet": [{ level: 6, duration: 60, width: 384 }, "output", 0.9],
  "tectonic-terrain": [{ level: 6, duration: 60, cellSize: 40000 }, "output", 0.9],
};

function centred(values) {
  const middle = mean(values);
  return values.map((value) => value - middle);
}

for (const [id, [args, output, least]] of Object.entries(CASES)) {
  Deno.test(`a draft of ${id} is like its full run`, async () => {
    const { spec, execute } = await loadAlgorithm(id.split(" ")[0]), draft = new Draft(spec, SIDE);
    const full = (await execute(args, [output], createContext(QUIET))).outputs[output];
    const rough = (await execute(args, [output], createContext(QUIET), draft)).outputs[output];
    assert.ok(draft.isCoarse && Math.max(rough.grid.width, rough.grid.height) === SIDE);
    gridBounds(full.grid).forEach((end, at) => assertClose(gridBounds(rough.grid)[at], end, 1e-6));
    const a = centred(averaged(full.values, full.grid, rough.grid)), b = centred(rough.values);
    const [aa, bb, ab] = [[a, a], [b, b], [a, b]].map(([x, y]) =>
      mean(x.map((value, cell) => value * y[cell]))
    );
    assert.ok(ab / Math.sqrt(aa * bb) > least, `correlation ${ab / Math.sqrt(aa * bb)}`);
    assert.ok(Math.abs(Math.log(bb / aa) / 2) < Math.log(1.5), `strength ${Math.sqrt(bb / aa)}`);
  });
}
