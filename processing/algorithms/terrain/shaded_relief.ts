import { paintReliefInSteps } from "../../../src/render/relief.ts";
import { reliefLook } from "../../../src/render/relief_look.ts";
import { type Algorithm, defineAlgorithm } from "../../declaration/algorithm.ts";
import { DEM } from "../common.ts";

const spec = {
  id: "shaded-relief",
  group: "terrain",
  label: "Shaded relief",
  help: "Paints a terrain as a map, with height tints, soft light and the sea floor in blues.\n\n" +
    "The picture has one pixel for each cell and lies where the DEM lies. The light comes from " +
    "the north-west, and nodata is transparent. With a tilt it is a view in perspective " +
    "instead, with water and shadows, 1,600 pixels on its longer side.",
  tiling: "local",
  bytesPerCell: 16,
  parameters: {
    dem: DEM,
    seaLevel: {
      kind: "number",
      unit: "m",
      optional: true,
      label: "Sea level",
      help: "Every cell at or below this height is painted as water. Unset, it is 0 where over " +
        "a hundredth of the DEM lies that low. For no water, give a height below the lowest cell.",
    },
    exaggeration: {
      kind: "number",
      unit: "",
      min: 0,
      max: 10000,
      optional: true,
      label: "Exaggeration",
      help: "Slopes are shaded as if this many times as steep; 0 gives tints alone. Unset, it " +
        "suits the DEM: about 1 for mountains in fine cells, and tens for a continent. In " +
        "perspective it stretches the heights.",
    },
    tilt: {
      kind: "number",
      unit: "°",
      min: 0,
      max: 85,
      optional: true,
      label: "Tilt",
      help: "Draws the land in perspective: 0 looks straight down, and 85 almost level. Unset, " +
        "the picture is a map; with an azimuth it is 58.",
    },
    azimuth: {
      kind: "number",
      unit: "°",
      min: -360,
      max: 360,
      usual: [0, 360],
      optional: true,
      label: "Looking towards",
      help: "The direction of a view in perspective, clockwise from north: 90 looks east. The " +
        "sun stays on the left. Unset, north.",
    },
    minHeight: {
      kind: "number",
      unit: "m",
      optional: true,
      label: "Lowest tint",
      help: "The height of the deepest blue, or without a sea of the lowest green. Give " +
        "neighbouring DEMs the same two heights, and their pictures match. Unset, from the DEM.",
    },
    maxHeight: {
      kind: "number",
      unit: "m",
      optional: true,
      label: "Highest tint",
      help: "The height of the last tint. With both heights, an unset exaggeration follows from " +
        "them and the cell size, and an unset sea level is 0 if the lower is 0 or less.",
    },
  },
  outputs: {
    output: {
      kind: "picture",
      extensions: ["tif", "png"],
      label: "Shaded relief",
      help: "A colour picture: on the DEM's grid, unless it is in perspective.",
    },
  },
  report: { exaggeration: { label: "Exaggeration" } },
} as const;

/** @internal */
type Declaration = typeof spec;

/** Paints a terrain as a map, with height tints, soft light and the sea floor in blues. */
export const shadedRelief: Algorithm<Declaration> = defineAlgorithm(
  spec,
  async ({ dem, ...options }, context) => {
    if (options.tilt !== undefined || options.azimuth !== undefined) {
      const { paintBlock } = await import("../../../src/render/perspective/block.ts");
      const { picture, exaggeration } = await paintBlock(dem, options, context);
      return { outputs: { output: () => picture }, report: { exaggeration } };
    }
    const look = reliefLook(dem, options);
    const picture = await paintReliefInSteps(dem, look, context);
    return { outputs: { output: () => picture }, report: { exaggeration: look.exaggeration } };
  },
  () => import("./shaded_relief_tiles.ts"),
);
