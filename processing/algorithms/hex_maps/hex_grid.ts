import { HEX_OUTLINE } from "../../../src/hexmap/biome_layers.ts";
import { HEX_FIELDS, hexFeatures } from "../../../src/mesh/hex_grid.ts";
import { type Algorithm, defineAlgorithm } from "../../declaration/algorithm.ts";
import { hexesFor, LAYOUT_REPORT, layoutReport, WHERE } from "./where.ts";

const spec = {
  id: "hex-grid",
  group: "hex-maps",
  label: "Hex grid",
  help: "Makes numbered hexes of a true size, over an area or in so many rows and columns.\n\n" +
    "Neighbours share their corners exactly.",
  tiling: "global",
  parameters: WHERE,
  outputs: {
    output: {
      kind: "vector",
      layer: "hexes",
      geometry: "polygon",
      label: "Hexes",
      help: "With label (column, then row), row and col from 1 at the top left, and axial q and r.",
    },
  },
  report: LAYOUT_REPORT,
} as const;

const BYTES_PER_HEX = 1500;

/** @internal */
type Declaration = typeof spec;

/** Makes numbered hexes of a true size, over an area or in so many rows and columns. */
export const hexGrid: Algorithm<Declaration> = defineAlgorithm(spec, async (where, context) => {
  const grid = await hexesFor(where, BYTES_PER_HEX, context);
  const features = await hexFeatures(grid, context);
  const style = { color: "#ffffff00", outline: HEX_OUTLINE, size: 0.3, labelField: "label" };
  const layer = { name: "hexes", crs: grid.crs, fields: HEX_FIELDS, features, style };
  return {
    outputs: { output: () => ({ ...layer, geometryKind: "polygon" }) },
    report: layoutReport(grid),
  };
});
