// What the water algorithms share.
import type { Context } from "../../../src/core/context.ts";
import { ParameterError } from "../../../src/core/errors.ts";
import { type Gauges, readGauges } from "../../../src/hydrology/watersheds/gauges.ts";
import { layerIn } from "../reproject.ts";
import type { Layer } from "../../../src/vector/layer.ts";
import { describeSize, type Grid } from "../../../src/raster/grid.ts";
import type { Field } from "../../../src/raster/raster.ts";
import type { DemDomain } from "../../../src/flow/domain.ts";
import type { Drainage } from "../../../src/flow/router.ts";
import { balanceWater, type WaterBalance } from "../../../src/hydrology/balance/water_balance.ts";
import type { Lakes } from "../../../src/hydrology/lakes.ts";
import { outlines } from "../../../src/hydrology/outlines.ts";
import { FRESH_AND_SALT_STYLE, LAKE_STYLE } from "../../../src/render/water_styles.ts";

/** @internal */
export const MIN_RIVER_AREA = {
  kind: "number",
  unit: "m²",
  min: 0,
  optional: true,
  label: "Smallest catchment",
  help: "A river starts where this much land drains through one cell; 1 km² is 1000000. " +
    "Less gives more rivers. Unset, it is chosen to suit the DEM.",
} as const;

/** @internal */
export const AREA_FIELD = {
  kind: "text",
  optional: true,
  label: "Field of known areas",
  help: "The field of the outlets that holds each one's catchment, in m². A point then snaps " +
    "to the cell in reach that comes nearest to it.",
} as const;

/** @internal */
export const SNAP_DISTANCE = {
  kind: "number",
  unit: "m",
  min: 0,
  optional: true,
  advanced: true,
  label: "Snap distance",
  help: "How far an outlet may move; 0 keeps it in its cell. Unset, it is five cells.",
} as const;

export async function gaugesOf(
  { dem, outlets, areaField }: { dem: { grid: Grid }; outlets?: Layer; areaField?: string },
): Promise<Gauges | undefined> {
  if (areaField && !outlets) throw new ParameterError("area-field needs outlets.");
  return outlets && await readGauges(outlets, areaField, dem.grid, layerIn);
}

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
    "unit), area (m²) and volume (m³). With evaporation also inflow and outflow (m³/s), and " +
    "salt: 1 for a lake with no outlet.",
} as const;

/** @internal */
export const EVAPORATION = {
  kind: "field",
  unit: "mm/yr",
  min: 0,
  optional: true,
  label: "Evaporation",
  help: "What open water loses: about 500 in cool lands and 2000 in hot deserts. With it, less " +
    "rain runs off, rivers dwindle in dry land, and a lake grows only until it loses what flows " +
    "in. Unset, nothing evaporates.",
} as const;

/** @internal */
export const WATER_BUDGET = { kind: "counts", label: "Water", unit: "m³/s" } as const;

// The most that a water balance takes, on land full of pits.
const BALANCE_BYTES = 120;

/** Undefined without evaporation. */
export async function balanceOf(
  terrain: DemDomain,
  drainage: Drainage,
  { precipitation, evaporation }: { precipitation: Field; evaporation?: Field },
  context: Context,
): Promise<WaterBalance | undefined> {
  if (evaporation === undefined) return undefined;
  context.requireMemory(
    BALANCE_BYTES * terrain.heights.length,
    `Evaporation on ${describeSize(terrain)}`,
  );
  return await balanceWater(terrain, drainage, { precipitation, evaporation }, context);
}

export function lakeLayer(
  lakes: Lakes,
  grid: Grid,
  { smooth, balanced }: Record<"smooth" | "balanced", boolean>,
  context: Context,
): Layer {
  const fields = {
    id: "integer",
    level: "real",
    max_depth: "real",
    area: "real",
    volume: "real",
  } as const;
  return {
    name: "lakes",
    geometryKind: "polygon",
    crs: grid.crs,
    fields: balanced ? { ...fields, inflow: "real", outflow: "real", salt: "integer" } : fields,
    features: outlines("lakes", lakes, grid, smooth, context),
    style: balanced ? FRESH_AND_SALT_STYLE : LAKE_STYLE,
  };
}
