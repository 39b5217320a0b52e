import type { Crs } from "../../../src/raster/crs.ts";
import { gridWith } from "../../../src/tectonics/layers/scene.ts";
import { terrainShape } from "../../../src/tectonics/model_domain.ts";
import { newGrid } from "../../../src/terrain/new_grid.ts";
import { type Algorithm, defineAlgorithm } from "../../declaration/algorithm.ts";
import { boundsIn } from "../reproject.ts";
import { runTectonics } from "./tectonic_run.ts";
import {
  PLATE_LAYER,
  TECTONIC_OUTPUTS,
  TECTONIC_PARAMETERS,
  TECTONIC_REPORT,
} from "./tectonic_spec.ts";

const spec = {
  id: "tectonic-terrain",
  group: "planets",
  label: "Tectonic terrain",
  help: "Grows continents from moving plates on a flat map.\n\n" +
    "What leaves one edge comes back at the other, so the result tiles. An extent under " +
    "7,000 km across is a scale model, and under 2,000 km its heights shrink too.",
  tiling: "global",
  parameters: {
    extent: {
      kind: "extent",
      optional: true,
      label: "Extent",
      help: "The area to cover. Unset, 16,000 × 10,000 km of the equal-area EPSG:6933.",
    },
    cellSize: {
      kind: "number",
      unit: "m",
      above: 0,
      optional: true,
      advanced: true,
      label: "Cell size",
      help: "Of the rasters. Unset, it suits the level, which sets the real detail.",
    },
    ...TECTONIC_PARAMETERS,
    crs: {
      kind: "crs",
      optional: true,
      advanced: true,
      label: "CRS",
      help: "That of the layers. Unset, it is that of the extent.",
    },
    plateLayer: {
      ...PLATE_LAYER,
      help: "Polygons with azimuth (°) and speed (mm/yr), and optionally name and density " +
        "(kg/m³: 2,700 makes continent, 3,000 sea floor).",
    },
  },
  outputs: TECTONIC_OUTPUTS,
  report: TECTONIC_REPORT,
} as const;

const EQUAL_AREA: Crs = { epsg: 6933, geometry: { kind: "projected", metresPerUnit: 1 } };
const USUAL_EXTENT = { bounds: [-8e6, -5e6, 8e6, 5e6], crs: EQUAL_AREA } as const;
const CELLS_PER_NODE = 8;

/** @internal */
type Declaration = typeof spec;

/** Grows continents from moving plates on a flat map. */
export const tectonicTerrain: Algorithm<Declaration> = defineAlgorithm(
  spec,
  async ({ extent = USUAL_EXTENT, cellSize, ...args }, context) => {
    const crs = args.crs ?? extent.crs ?? null, bounds = await boundsIn(extent, crs);
    return runTectonics(
      terrainShape(args.level, bounds, crs),
      args,
      (domain) =>
        cellSize ? newGrid({ ...domain.chart, cellSize }) : gridWith(domain, CELLS_PER_NODE),
      context,
    );
  },
);
