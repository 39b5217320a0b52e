// Two banded surfaces intersected into regions, each with its d100 roll.
import type { Context } from "../core/context.ts";
import type { Position } from "../vector/layer.ts";
import { EAST, type FineMesh, NORTH, POINT } from "../mesh/cell_mesh.ts";
import { HEX_AREA } from "../mesh/hex_lattice.ts";
import { findRegions } from "../mesh/mesh_regions.ts";
import { RegionBorders } from "../mesh/region_borders.ts";
import { hash, streamKey } from "../core/numeric/random.ts";
import type { Bands } from "./bands.ts";
import type { Die } from "./dice.ts";
import { nearestDie } from "./dice_surface.ts";

/** The places for which a table may have rows of their own. */
export const SETTINGS = ["coast", "lake", "deep", "polar"] as const;
export type Setting = typeof SETTINGS[number];

export interface Zone {
  readonly elevation: number;
  readonly temperature: number;
  /** From 1 to 5, on a map that follows the land. */
  readonly moisture?: number;
  readonly setting?: Setting;
  /** From 1 to 100. */
  readonly roll: number;
}

export interface Zoning {
  readonly zones: readonly Zone[];
  /** The zone of each point of the mesh. */
  readonly zoneOf: Int32Array;
  readonly borders: RegionBorders;
}

export interface ZoneSettings {
  readonly hexSize: number;
  /** As `cutsFor` chose them. */
  readonly cuts: number;
  readonly dice: readonly Die[];
  /** Slivers keep to their own side of the coast of this elevation. */
  readonly seaFace?: number;
  readonly seed: number;
}

/** Faces lie within ±this. */
export const MAX_FACE = 100;
const FACE_COUNT = 2 * MAX_FACE + 1;
// In hexes. A hex has 3 × cuts² points.
const LEAST_AREA = 0.6, LEAST_WIDTH = 0.32;
const USUAL_POINTS = 150_000, MAX_POINTS = 6_000_000, MAX_CUTS = 6;
const POINTS_PER_DIE = 600;

/** How finely to cut the edges of hexes, so that borders look smooth around so many dice. */
export function cutsFor(hexes: number, dice: number): number {
  const points = Math.min(MAX_POINTS, Math.max(USUAL_POINTS, POINTS_PER_DIE * dice));
  return Math.max(1, Math.min(MAX_CUTS, Math.round(Math.sqrt(points / (3 * hexes)))));
}

export async function findZones(
  mesh: FineMesh,
  elevation: Bands,
  temperature: Bands,
  { hexSize, cuts, dice, seaFace, seed }: ZoneSettings,
  context: Context,
): Promise<Zoning> {
  const labels = new Int32Array(elevation.faces.length);
  for (let point = 0; point < labels.length; point++) {
    labels[point] = (elevation.faces[point] + MAX_FACE) * FACE_COUNT +
      temperature.faces[point] + MAX_FACE;
  }
  // The mesh cannot tell how much thinner than its own rows a strip is.
  const leastWidth = hexSize * Math.max(LEAST_WIDTH, 0.6 / cuts);
  const regions = findRegions(mesh, labels, {
    leastArea: HEX_AREA * hexSize ** 2 * Math.max(LEAST_AREA, 2 / cuts ** 2),
    leastWidth,
    likeness(label, other): number {
      const a = facesOf(label), b = facesOf(other);
      const apart = Math.abs(a.elevation - b.elevation) + Math.abs(a.temperature - b.temperature);
      return ((a.elevation === seaFace) === (b.elevation === seaFace) ? 1 : 1e-6) / apart ** 2;
    },
  });
  await context.progress(0.6);
  const borders = new RegionBorders(mesh, regions, (from, to) => {
    const high = elevation.faces[from] !== elevation.faces[to];
    const warm = temperature.faces[from] !== temperature.faces[to];
    return high && warm ? NaN : (high ? elevation : temperature).crossing(from, to);
  });
  await context.progress(0.9);

  // A roll belongs to the nearest die, so that moving a few dice leaves the others' regions alone.
  const key = streamKey(seed, "d100"), seen = new Map<number, number>();
  const zones = middlesOf(mesh, regions.regionOf, regions.labels.length).map((middle, region) => {
    const label = regions.labels[region], name = hash(key, label, nearestDie(dice, middle));
    seen.set(name, (seen.get(name) ?? 0) + 1);
    return { ...facesOf(label), roll: 1 + hash(name, seen.get(name)!) % 100 };
  });
  return { zones, zoneOf: regions.regionOf, borders };
}

function facesOf(label: number): Omit<Zone, "roll"> {
  return {
    elevation: Math.floor(label / FACE_COUNT) - MAX_FACE,
    temperature: label % FACE_COUNT - MAX_FACE,
  };
}

function middlesOf({ points }: FineMesh, regionOf: Int32Array, count: number): Position[] {
  const sums = new Float64Array(3 * count);
  for (let point = 0; point < regionOf.length; point++) {
    const at = 3 * regionOf[point];
    sums[at] += points[POINT * point + EAST];
    sums[at + 1] += points[POINT * point + NORTH];
    sums[at + 2]++;
  }
  return Array.from({ length: count }, (_, region) => [
    sums[3 * region] / sums[3 * region + 2],
    sums[3 * region + 1] / sums[3 * region + 2],
  ]);
}
