import {
  closeVoids,
  reportVoids,
  warnIfUnchanged,
} from "../../../src/hydrology/voids/close_voids.ts";
import { withHeights } from "../../../src/raster/raster.ts";
import { type Algorithm, defineAlgorithm } from "../../declaration/algorithm.ts";
import { DEM } from "../common.ts";

const spec = {
  id: "fill-voids",
  group: "water",
  label: "Fill voids",
  help: "Closes the holes of nodata inside a DEM, without damming the valleys through them.\n\n" +
    "Water ends at nodata, so run this on a raw download before any other water tool. Nodata " +
    "that reaches an edge is left alone, and so is every known height.",
  tiling: "staged",
  bytesPerCell: 12,
  parameters: {
    dem: DEM,
    maxArea: {
      kind: "number",
      unit: "m²",
      min: 0,
      optional: true,
      label: "Largest void",
      help: "Larger voids stay open, such as a lake that was cut out. Unset, all are closed.",
    },
  },
  outputs: {
    output: {
      kind: "raster",
      style: "elevation",
      edits: "dem",
      label: "Filled",
      help: "The DEM with its voids closed.",
    },
  },
  report: {
    voids: { label: "Voids closed" },
    area: { label: "Their area", unit: "m²" },
    voidsLeft: { label: "Voids left open" },
  },
} as const;

/** @internal */
type Declaration = typeof spec;

/** Closes the holes of nodata inside a DEM, without damming the valleys through them. */
export const fillVoids: Algorithm<Declaration> = defineAlgorithm(
  spec,
  async ({ dem, maxArea }, context) => {
    const { values, ...choice } = await closeVoids(dem, maxArea, context);
    const report = reportVoids(choice);
    warnIfUnchanged(report, context);
    return { outputs: { output: () => withHeights(dem, values) }, report };
  },
  () => import("./fill_voids_tiles.ts"),
);
