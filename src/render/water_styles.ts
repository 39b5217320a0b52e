import type { Feature } from "../vector/layer.ts";
import { valueRange } from "../raster/raster.ts";
import type { LayerStyle, LegendEntry, RasterStyle } from "../core/style.ts";

/** Hue follows the compass, and slopes that face north-west are the lightest, as if lit. */
export const DIRECTION_STYLE: RasterStyle = {
  kind: "classes",
  entries: [
    { value: 0, color: "#27364b", label: "Outlet" },
    { value: 1, color: "#4f97a3", label: "East" },
    { value: 2, color: "#4a68a0", label: "South-east" },
    { value: 4, color: "#8770ad", label: "South" },
    { value: 8, color: "#cc8aa6", label: "South-west" },
    { value: 16, color: "#f4b896", label: "West" },
    { value: 32, color: "#f6e6a8", label: "North-west" },
    { value: 64, color: "#bcd996", label: "North" },
    { value: 128, color: "#78bd9c", label: "North-east" },
  ],
};

export const RIVER_COLOR = "#2f74b5", LAKE_COLOR = "#9ccae3";

export const LAKE_STYLE: LayerStyle = { color: LAKE_COLOR, outline: RIVER_COLOR, size: 0.15 };
export const SALT_LAKE_COLOR = "#c5e8df";
export const FRESH_AND_SALT_STYLE: LayerStyle = {
  ...LAKE_STYLE,
  categories: {
    field: "salt",
    entries: [{ value: 0, color: LAKE_COLOR, label: "Fresh" }, {
      value: 1,
      color: SALT_LAKE_COLOR,
      label: "Salt",
    }],
  },
};
export const OUTLET_STYLE: LayerStyle = { color: RIVER_COLOR, outline: "#ffffff", size: 2 };

/** The least and greatest `width` of some reaches. */
export function widthRange(reaches: readonly Feature[]): [number, number] {
  const { min, max } = valueRange(Float64Array.from(reaches, (it) => Number(it.properties.width)));
  return min <= max ? [min, max] : [0, 1];
}

export function riverStyle(reaches: readonly Feature[]): LayerStyle {
  const values = widthRange(reaches);
  return {
    color: RIVER_COLOR,
    sizeBy: { field: "width", values, sizes: [0.12, 1.2], exponent: 0.75 },
  };
}

const BASIN_COLORS = [
  "#8fb8de",
  "#f2b880",
  "#9ccc9c",
  "#e59a9a",
  "#b9a3d6",
  "#ecd98a",
  "#7fc8c2",
  "#e3a8cb",
  "#c4cf7e",
  "#c9a98d",
  "#a2aee8",
] as const;
const SMALL_BASIN_COLOR = "#d5d8dc";
// A legend that QGIS still opens at once.
const MAX_LISTED_BASINS = 500;

function basinEntries(ids: readonly number[]): LegendEntry[] {
  return ids.slice(0, MAX_LISTED_BASINS)
    .map((value, index) => ({ value, color: BASIN_COLORS[index % BASIN_COLORS.length] }));
}

/** `ids` rise. Those beyond the first few hundred are left transparent. */
export function basinRasterStyle(ids: readonly number[]): RasterStyle {
  const none = { value: 0, color: "#ffffff00", label: "No basin" };
  return { kind: "classes", entries: [none, ...basinEntries(ids)] };
}

export function basinLayerStyle(ids: readonly number[]): LayerStyle {
  return {
    color: SMALL_BASIN_COLOR + "b0",
    outline: "#4a5057",
    size: 0.15,
    categories: {
      field: "id",
      entries: basinEntries(ids).map(({ value, color }) => ({ value, color: color + "b0" })),
    },
  };
}

/** Nested catchments lie on each other, so they are faint, with strong outlines. */
export const CATCHMENT_STYLE: LayerStyle = { color: "#2f74b526", outline: "#17406b", size: 0.35 };
