/**
 * Terrarill, a terrain engine: erosion, rivers, planets and hex maps that keep their place on the
 * map. Each algorithm is an async function of its parameters; see docs/scripting.md.
 *
 * @module
 */

// Erosion
export { thermalErosion } from "./processing/algorithms/erosion/thermal_erosion.ts";
export { riverErosion } from "./processing/algorithms/erosion/river_erosion.ts";
export { coastalErosion } from "./processing/algorithms/erosion/coastal_erosion.ts";
export { glacialErosion } from "./processing/algorithms/erosion/glacial_erosion.ts";
export { windErosion } from "./processing/algorithms/erosion/wind_erosion.ts";
export { meanderRivers } from "./processing/algorithms/erosion/meander_rivers.ts";
export { dropletErosion } from "./processing/algorithms/erosion/droplet_erosion.ts";
export { blockWeathering } from "./processing/algorithms/erosion/block_weathering.ts";

// Water
export { seaLevel } from "./processing/algorithms/water/sea_level.ts";
export { fillVoids } from "./processing/algorithms/water/fill_voids.ts";
export { fillDepressions } from "./processing/algorithms/water/fill_depressions.ts";
export { breachDepressions } from "./processing/algorithms/water/breach_depressions.ts";
export { flowDirection } from "./processing/algorithms/water/flow_direction.ts";
export { flowAccumulation } from "./processing/algorithms/water/flow_accumulation.ts";
export { watersheds } from "./processing/algorithms/water/watersheds.ts";
export { rivers } from "./processing/algorithms/water/rivers.ts";
export { lakes } from "./processing/algorithms/water/lakes.ts";
export { riverProfile } from "./processing/algorithms/water/river_profile.ts";
export { terrainAttributes } from "./processing/algorithms/water/terrain_attributes.ts";

// Hex maps
export { hexGrid } from "./processing/algorithms/hex_maps/hex_grid.ts";
export { dieDropHexmap } from "./processing/algorithms/hex_maps/die_drop_hexmap.ts";
export { subdivideBiomes } from "./processing/algorithms/hex_maps/subdivide_biomes.ts";
export { printHexmap } from "./processing/algorithms/hex_maps/print_hexmap.ts";

// Planets and climate
export { tectonicPlanet } from "./processing/algorithms/planets/tectonic_planet.ts";
export { tectonicTerrain } from "./processing/algorithms/planets/tectonic_terrain.ts";
export { impactCraters } from "./processing/algorithms/planets/impact_craters.ts";
export { climate } from "./processing/algorithms/planets/climate.ts";
export { climateBiomes } from "./processing/algorithms/planets/climate_biomes.ts";

// Terrain
export { refineTerrain } from "./processing/algorithms/terrain/refine_terrain.ts";
export { exportHeightmap } from "./processing/algorithms/terrain/export_heightmap.ts";
export { sketchTerrain } from "./processing/algorithms/terrain/sketch_terrain.ts";
export { noiseTerrain } from "./processing/algorithms/terrain/noise_terrain.ts";
export { shadedRelief } from "./processing/algorithms/terrain/shaded_relief.ts";

// Recipes
export type { Recipe, RecipeStep } from "./processing/run/recipe/format.ts";
export { type RecipeOptions, type RecipeResult, runRecipe } from "./processing/run/recipe/run.ts";

// Files
export {
  type Compression,
  readRaster,
  type ReadRasterOptions,
  writeRaster,
  type WriteRasterOptions,
} from "./src/io/raster_file.ts";
export { writePicture } from "./src/io/picture_file.ts";
export { writeContents } from "./processing/run/job/contents.ts";
export { readTable } from "./src/io/table_file.ts";
export { writeTable } from "./src/io/write_table.ts";
export { readLayer, type ReadLayerOptions, writeLayer } from "./src/io/vector_file.ts";

// Data
export type { Algorithm } from "./processing/declaration/algorithm.ts";
export type { Arguments, Extent, FileContents, Result } from "./processing/declaration/values.ts";
export type { RunOptions } from "./src/core/context.ts";
export type {
  AttributeType,
  AttributeValue,
  Feature,
  Geometry,
  GeometryKind,
  Layer,
  Position,
} from "./src/vector/layer.ts";
export type { AttributeTable, Table } from "./src/table/table.ts";
export type { Crs, CrsGeometry, Ellipsoid, GeoTiffKeys } from "./src/raster/crs.ts";
export type { Bounds, GeoTransform, Grid } from "./src/raster/grid.ts";
export type { Bitmap, Drawing, Picture } from "./src/raster/picture.ts";
export type { Band, DataType, Raster, TimeSpan, ZUnit } from "./src/raster/raster.ts";
export type { WriteOptions } from "./src/io/staging.ts";
export type { Provenance } from "./src/core/provenance.ts";
export type { Color, LayerStyle, LegendEntry, RasterStyle } from "./src/core/style.ts";

// Errors
export {
  CancelledError,
  DataError,
  type ErrorCode,
  FileError,
  ParameterError,
  ResourceError,
  TerrarillError,
} from "./src/core/errors.ts";
