import { profileRivers, profileTable } from "../../../src/hydrology/rivers/profile.ts";
import { profilePlot } from "../../../src/render/profile_plot.ts";
import { type Algorithm, defineAlgorithm } from "../../declaration/algorithm.ts";
import { DEM, SEA_LEVEL } from "../common.ts";
import { AREA_FIELD, gaugesOf, MIN_RIVER_AREA, SNAP_DISTANCE } from "./common.ts";

const spec = {
  id: "river-profile",
  group: "water",
  label: "River profile",
  help: "Follows a river from its outlet to its source, and charts how it falls.\n\n" +
    "At each confluence it takes the branch that drains more. A river in balance with its rock " +
    "and uplift is a straight line against chi; a bend there is a knickpoint.",
  tiling: "global",
  bytesPerCell: 24,
  parameters: {
    dem: DEM,
    outlets: {
      kind: "vector",
      geometry: "point",
      optional: true,
      label: "Outlets",
      help: "The lower end of each river, which is snapped to the nearest. Unset, the DEM's " +
        "largest river is followed from its mouth.",
    },
    minArea: MIN_RIVER_AREA,
    seaLevel: SEA_LEVEL,
    referenceConcavity: {
      kind: "number",
      unit: "",
      min: 0,
      max: 2,
      default: 0.45,
      advanced: true,
      label: "Reference concavity",
      help: "Chi is the sum, from the outlet up, of each step's length times (1 m² / area) to " +
        "this power.",
    },
    areaField: { ...AREA_FIELD, advanced: true },
    snapDistance: SNAP_DISTANCE,
  },
  outputs: {
    output: {
      kind: "table",
      label: "Profile",
      help: "A row for each cell: river (the number of its outlet), distance from the outlet " +
        "(m), height of the water (m), area drained (m²), slope (m/m) and chi (m).",
    },
    plot: {
      kind: "picture",
      extensions: ["png", "svg"],
      optional: true,
      label: "Plot",
      help: "The long profile, slope against area with the fitted line, and height against chi.",
    },
  },
  report: {
    rivers: { label: "Rivers" },
    length: { label: "The longest", unit: "m" },
    concavity: { label: "Fitted concavity" },
    steepness: { label: "Fitted steepness, the slope at 1 m²" },
    minArea: { label: "Smallest catchment", unit: "m²" },
    snapDistance: { label: "Snap distance", unit: "m" },
  },
} as const;

/** @internal */
type Declaration = typeof spec;

/** Follows a river from its outlet to its source, and charts how it falls. */
export const riverProfile: Algorithm<Declaration> = defineAlgorithm(spec, async (args, context) => {
  const profiles = await profileRivers(args.dem, await gaugesOf(args), args, context);
  const { rivers, length, minArea, snapDistance } = profiles;
  const { concavity = 0, steepness = 0 } = profiles.fit ?? {};
  return {
    outputs: {
      output: () => profileTable(profiles),
      plot: () => profilePlot(profiles, args.referenceConcavity),
    },
    report: { rivers: rivers.length, length, concavity, steepness, minArea, snapDistance },
  };
});
