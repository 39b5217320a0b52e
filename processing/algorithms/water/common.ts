// What `lakes` and `rivers` share.
import type { Context } from "../../../src/core/context.ts";
import type { Layer } from "../../../src/vector/layer.ts";
import type { Grid } from "../../../src/raster/grid.ts";
import type { Lakes } from "../../../src/hydrology/lakes.ts";
import { outlines } from "../../../src/hydrology/outlines.ts";
import { LAKE_STYLE } from "../../../src/render/water_styles.ts";

/** @internal */
export const MIN_LAKE_AREA = {
  kind: "number",
  unit: "m²",
  min: 0,
  optional: true,
  label: "Smallest lake",
  help: "Smaller lakes are left out. Unset, it is chosen to suit the DEM.",
} as const;

/** @internal */
export const MIN_LAKE_DEPTH = {
  kind: "number",
  unit: "m",
  min: 0,
  default: 0,
  label: "Shallowest lake",
  help: "Lakes that are nowhere this deep are left out.",
} as const;

/** @internal */
export const LAKES = {
  kind: "vector",
  geometry: "polygon",
  label: "Lakes",
  help: "A polygon for each lake, the largest first: id, level and max_depth (in the DEM's " +
    "unit), area (m²) and volume (m³).",
} as const;

export function lakeLayer(lakes: Lakes, grid: Grid, smooth: boolean, context: Context): Layer {
  return {
    name: "lakes",
    geometryKind: "polygon",
    crs: grid.crs,
    fields: { id: "integer", level: "real", max_depth: "real", area: "real", volume: "real" },
    features: outlines("lakes", lakes, grid, smooth, context),
    style: LAKE_STYLE,
  };
}
