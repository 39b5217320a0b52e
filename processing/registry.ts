import { type Runnable, runnableIn } from "./declaration/algorithm.ts";
import { requireKnown } from "./declaration/names.ts";

// Loaded on demand, so that a run pays only for its own algorithm.
const MODULES: Readonly<Record<string, () => Promise<object>>> = {
  // Erosion
  "thermal-erosion": () => import("./algorithms/erosion/thermal_erosion.ts"),
  "river-erosion": () => import("./algorithms/erosion/river_erosion.ts"),
  "coastal-erosion": () => import("./algorithms/erosion/coastal_erosion.ts"),
  "glacial-erosion": () => import("./algorithms/erosion/glacial_erosion.ts"),
  "wind-erosion": () => import("./algorithms/erosion/wind_erosion.ts"),
  "meander-rivers": () => import("./algorithms/erosion/meander_rivers.ts"),
  "droplet-erosion": () => import("./algorithms/erosion/droplet_erosion.ts"),
  "block-weathering": () => import("./algorithms/erosion/block_weathering.ts"),
  // Water
  "sea-level": () => import("./algorithms/water/sea_level.ts"),
  "fill-voids": () => import("./algorithms/water/fill_voids.ts"),
  "fill-depressions": () => import("./algorithms/water/fill_depressions.ts"),
  "breach-depressions": () => import("./algorithms/water/breach_depressions.ts"),
  "flow-direction": () => import("./algorithms/water/flow_direction.ts"),
  "flow-accumulation": () => import("./algorithms/water/flow_accumulation.ts"),
  "watersheds": () => import("./algorithms/water/watersheds.ts"),
  "rivers": () => import("./algorithms/water/rivers.ts"),
  "lakes": () => import("./algorithms/water/lakes.ts"),
  "river-profile": () => import("./algorithms/water/river_profile.ts"),
  "terrain-attributes": () => import("./algorithms/water/terrain_attributes.ts"),
  // Hex maps
  "hex-grid": () => import("./algorithms/hex_maps/hex_grid.ts"),
  "die-drop-hexmap": () => import("./algorithms/hex_maps/die_drop_hexmap.ts"),
  "subdivide-biomes": () => import("./algorithms/hex_maps/subdivide_biomes.ts"),
  "print-hexmap": () => import("./algorithms/hex_maps/print_hexmap.ts"),
  // Planets and climate
  "tectonic-planet": () => import("./algorithms/planets/tectonic_planet.ts"),
  "tectonic-terrain": () => import("./algorithms/planets/tectonic_terrain.ts"),
  "impact-craters": () => import("./algorithms/planets/impact_craters.ts"),
  "climate": () => import("./algorithms/planets/climate.ts"),
  "climate-biomes": () => import("./algorithms/planets/climate_biomes.ts"),
  // Terrain
  "refine-terrain": () => import("./algorithms/terrain/refine_terrain.ts"),
  "export-heightmap": () => import("./algorithms/terrain/export_heightmap.ts"),
  "sketch-terrain": () => import("./algorithms/terrain/sketch_terrain.ts"),
  "noise-terrain": () => import("./algorithms/terrain/noise_terrain.ts"),
  "shaded-relief": () => import("./algorithms/terrain/shaded_relief.ts"),
};

export const ALGORITHM_IDS: readonly string[] = Object.keys(MODULES);

export async function loadAlgorithm(id: string): Promise<Runnable> {
  requireKnown(id, ALGORITHM_IDS, "algorithm");
  return runnableIn(await MODULES[id]());
}
