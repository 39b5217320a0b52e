import { encodeD8 } from "../../../src/flow/d8.ts";
import { drain } from "../../../src/flow/router.ts";
import { domainOf } from "../../../src/flow/domain.ts";
import { DIRECTION_STYLE } from "../../../src/render/water_styles.ts";
import { warnOfVoids } from "../../../src/hydrology/voids/warning.ts";
import { type Algorithm, defineAlgorithm } from "../../declaration/algorithm.ts";
import { DEM, SEA_LEVEL } from "../common.ts";

const spec = {
  id: "flow-direction",
  group: "water",
  label: "Flow direction",
  help: "Finds the neighbour that each cell drains to, across hollows and flats too.\n\n" +
    "Water takes the steepest way down, crosses a hollow along its floor and leaves by its " +
    "lowest pass. Every path ends at the sea, an edge or nodata.",
  tiling: "staged",
  bytesPerCell: 24,
  parameters: { dem: DEM, seaLevel: SEA_LEVEL },
  outputs: {
    output: {
      kind: "raster",
      label: "Flow direction",
      help: "ESRI's D8 codes: 1 E, 2 SE, 4 S, 8 SW, 16 W, 32 NW, 64 N, 128 NE; 0 for an outlet.",
    },
  },
  report: {},
} as const;

/** @internal */
type Declaration = typeof spec;

/** Finds the neighbour that each cell drains to, across hollows and flats too. */
export const flowDirection: Algorithm<Declaration> = defineAlgorithm(
  spec,
  async ({ dem, seaLevel }, context) => {
    const { grid } = dem;
    const terrain = domainOf(dem, seaLevel, context), drainage = await drain(terrain, context);
    await warnOfVoids(terrain, drainage, context);
    const values = encodeD8(drainage, grid);
    return {
      outputs: {
        output: () => ({ grid, values, dataType: "uint8", nodata: 255, style: DIRECTION_STYLE }),
      },
      report: {},
    };
  },
  () => import("./flow_direction_tiles.ts"),
);
