// The world as it stands: every plate's crust gathered onto the one mesh that does not move.
import type { Context } from "../../core/context.ts";
import type { Mesh } from "../../mesh/mesh.ts";
import { fillBlanks } from "../../mesh/regions.ts";
import { type Side, sidesOf } from "../plates/boundaries.ts";
import { BIRTH, CONTINENT, heightOf, PARCEL_SIZE, reliefOf, WEAKNESS } from "../crust/crust.ts";
import { overrides, type Plate } from "../plates/plate.ts";
import { Probe } from "../plates/probe.ts";
import type { World } from "../world.ts";

export interface Snapshot {
  /** Indexes into the world's plates. */
  readonly owners: Uint8Array;
  readonly heights: Float32Array;
  /** The part of the heights that is ranges and craters. */
  readonly ranges: Float32Array;
  readonly ages: Float32Array;
  readonly continent: Float32Array;
  readonly weakness: Float32Array;
  readonly sides: readonly Side[];
}

export const NO_PLATE = 255;

export async function snapshotOf(world: World, context: Context): Promise<Snapshot> {
  const { mesh, plates, history: { time } } = world, probe = new Probe(plates);
  const owners = new Uint8Array(mesh.size).fill(NO_PLATE), place = new Float64Array(3);
  const fields = [0, 1, 2, 3, 4].map(() => new Float32Array(mesh.size));
  const [heights, ranges, ages, continent, weakness] = fields;
  const parcelHeights = plates.map((plate) => heightsOf(plate, time));
  function gather(node: number): void {
    for (let axis = 0; axis < 3; axis++) probe.point[axis] = mesh.points[3 * node + axis];
    const found = probe.look(-1, plates.length);
    if (found === 0) return;
    let top = probe.plates[0], parcel = probe.nodes[0];
    for (let rank = 1; rank < found; rank++) {
      if (overrides(plates[top], parcel, plates[probe.plates[rank]], probe.nodes[rank])) continue;
      top = probe.plates[rank], parcel = probe.nodes[rank];
    }
    const plate = plates[top];
    plate.fromWorld(probe.point, place);
    const nearest = mesh.nearestTo(place, 0, parcel);
    if (plate.has[nearest]) parcel = nearest;
    const at = plate.at(parcel);
    owners[node] = top;
    heights[node] = heightNear(mesh, plate, parcelHeights[top], parcel, place);
    ranges[node] = reliefOf(plate.data, at, time);
    ages[node] = Math.max(0, time - plate.data[at + BIRTH]);
    continent[node] = plate.data[at + CONTINENT];
    weakness[node] = plate.data[at + WEAKNESS];
  }
  for (let node = 0; node < mesh.size; node++) {
    if (node % 16384 === 0) await context.progress(node / mesh.size);
    gather(node);
  }
  fillBlanks(mesh, owners, NO_PLATE, (from, to) => {
    for (const field of fields) field[to] = field[from];
  });
  const sides = sidesOf(world, owners, continent);
  return { owners, heights, ranges, ages, continent, weakness, sides };
}

function heightsOf(plate: Plate, time: number): Float32Array {
  const heights = new Float32Array(plate.data.length / PARCEL_SIZE);
  for (const node of plate.parcels()) {
    heights[plate.at(node) / PARCEL_SIZE] = heightOf(plate.data, plate.at(node), time);
  }
  return heights;
}

/** Follows the slope from a parcel to a point: nearest heights alone would beat against the mesh. */
function heightNear(
  mesh: Mesh,
  plate: Plate,
  heights: Float32Array,
  node: number,
  point: Float64Array,
): number {
  const { first, links, points } = mesh, own = heights[plate.at(node) / PARCEL_SIZE];
  const x = points[3 * node], y = points[3 * node + 1], z = points[3 * node + 2];
  const toX = mesh.shortX(point[0] - x), toY = mesh.shortY(point[1] - y), toZ = point[2] - z;
  let rise = 0, spread = 0, low = own, high = own;
  for (let link = first[node]; link < first[node + 1]; link++) {
    const other = links[link];
    const height = plate.has[other] ? heights[plate.at(other) / PARCEL_SIZE] : own;
    const dx = mesh.shortX(points[3 * other] - x), dy = mesh.shortY(points[3 * other + 1] - y);
    const dz = points[3 * other + 2] - z;
    rise += (height - own) * (dx * toX + dy * toY + dz * toZ);
    spread += (dx * dx + dy * dy + dz * dz) / 2;
    low = Math.min(low, height), high = Math.max(high, height);
  }
  return Math.max(low, Math.min(high, own + rise / spread));
}
