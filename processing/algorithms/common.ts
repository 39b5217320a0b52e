// Parameters that many algorithms share.

/** @internal */
export const DEM = {
  kind: "raster",
  label: "Elevation",
  help: "The terrain: a raster of heights, in any CRS.",
} as const;

/** @internal */
export const SEED = {
  kind: "integer",
  unit: "",
  min: 0,
  max: 2147483647,
  default: 1,
  label: "Seed",
  help: "The same seed gives the same result; another gives another.",
} as const;

/** @internal */
export const PRESET = {
  kind: "preset",
  optional: true,
  label: "Preset",
  help: "A named result to start from. Whatever you set beside it wins.",
} as const;

/** @internal */
export const SEA_LEVEL = {
  kind: "number",
  unit: "m",
  optional: true,
  label: "Sea level",
  help: "Cells at or below this height that connect to an edge are sea, where water ends. " +
    "Unset, water leaves only at edges and nodata; a whole planet takes 0.",
} as const;
