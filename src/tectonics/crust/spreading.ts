// Where plates part, both grow into the gap. The side whose turn is most overdue grows first, so a
// ridge adds as much to one as to the other, however slow it is.
import { MinHeap } from "../../core/numeric/heap.ts";
import { randomAt } from "../../core/numeric/random.ts";
import { motionsAgainst, velocityAt } from "../plates/contacts.ts";
import type { Probe } from "../plates/probe.ts";
import { BIRTH, BUOYANCY, CONTINENT, LAVA, PARCEL_SIZE, RELIEF, WEAKNESS } from "./crust.ts";
import type { World } from "../world.ts";

/** An empty node of a plate, which no other covers. */
interface Gap {
  readonly plate: number;
  readonly node: number;
  /** The parcel that it grows from, and the plate on the far side. */
  readonly parent: number;
  readonly across: number;
  /** Half the speed of parting, or 0 for a sliver between two lattices that only slide. */
  readonly rate: number;
}

// The rest were chosen by eye, beside ETOPO5.
// How far a continent stretches before it breaks: rigid crust, and the most that weakness adds.
const STRETCH = 110, WEAK_STRETCH = 330;
// In metres: what a rich supply of magma adds, and the hills of a ridge slower than `SLOW` mm/yr.
const FLOOR_BUOYANCY = 750, ABYSSAL_HILLS = 380, SLOW = 20;
// The depth of a fracture zone, and how many there are over the range of weakness.
const FRACTURE = 520, SEGMENTS = 7;
// Plates part where this share of their speed is across the edge.
const PARTING = 0.25;
const WIDEST_GAP = 3000;

/** Closes the gaps that `span` Myr of motion have opened. */
export function fillGaps(world: World, span: number, probe: Probe): void {
  const { mesh, plates, history } = world, { first, links, points, spacing } = mesh;
  const motions = plates.map((plate) => motionsAgainst(world, plate));
  const heap = new MinHeap(), gaps: Gap[] = [], parcel = new Float32Array(PARCEL_SIZE);
  const [normal, velocity, spot] = [0, 1, 2].map(() => new Float64Array(3));
  // For each node, the last plate that looked at it, from 1.
  const seen = world.scratch, touched: number[] = [];

  function isOpen(index: number, node: number): boolean {
    plates[index].toWorld(points, 3 * node, probe.point);
    return probe.look(index, 1) === 0;
  }

  /** The plate that lies `away` km beyond a node along `normal`, or -1. */
  function plateBeyond(index: number, node: number, away: number): number {
    for (let k = 0; k < 3; k++) spot[k] = points[3 * node + k] + away * normal[k];
    plates[index].toWorld(spot, 0, probe.point);
    return probe.look(index, 1) > 0 ? probe.plates[0] : -1;
  }

  function offer(index: number, node: number, from?: Gap): void {
    const plate = plates[index], parent = wayOut(world, plate.has, node, normal);
    let across = from ? from.across : plateBeyond(index, node, spacing);
    const narrow = !from && across >= 0;
    for (let away = 2 * spacing; across < 0; away *= 1.7) {
      across = away > WIDEST_GAP ? index : plateBeyond(index, node, away);
    }
    velocityAt(mesh, motions[index], across, node, velocity);
    const x = velocity[0], y = velocity[1], z = velocity[2];
    const speed = Math.sqrt(x * x + y * y + z * z);
    const parting = -(x * normal[0] + y * normal[1] + z * normal[2]);
    const rate = parting > PARTING * speed || from?.rate ? Math.max(1, parting / 2) : 0;
    // Lattices that slide never quite fit. What closed such a crack would be overrun at once.
    if (narrow && rate === 0) return;
    const born = plate.data[plate.at(parent) + BIRTH];
    // Old floor and continents are all equally overdue.
    const turn = Math.max(born + spacing / rate, history.time - span - 100);
    // Floor closes a sliver before a continent can, or continents would grow along every fault.
    const due = rate ? turn : history.time + Number(plate.isBuoyant(parent));
    heap.push(gaps.length, due);
    gaps.push({ plate: index, node, parent, across, rate });
  }

  function offerAround(index: number, node: number, from?: Gap): void {
    const { has } = plates[index];
    for (let link = first[node], end = first[node + 1]; link < end; link++) {
      const next = links[link];
      if (has[next] || seen[next] === index + 1) continue;
      seen[next] = index + 1, touched.push(next);
      if (isOpen(index, next)) offer(index, next, from);
    }
  }

  /** That of the parcels which have just moved away from a gap, so it runs along the lines of flow. */
  function weaknessBehind({ plate: index, node, parent, across }: Gap): number {
    const plate = plates[index], at = 3 * node;
    velocityAt(mesh, motions[index], across, node, velocity);
    let total = 1e-9, sum = total * plate.data[plate.at(parent) + WEAKNESS];
    for (let link = first[node]; link < first[node + 1]; link++) {
      const next = links[link];
      const along = mesh.shortX(points[3 * next] - points[at]) * velocity[0] +
        mesh.shortY(points[3 * next + 1] - points[at + 1]) * velocity[1] +
        (points[3 * next + 2] - points[at + 2]) * velocity[2];
      if (!plate.has[next] || along <= 0) continue;
      const weight = along * along * along * along;
      total += weight, sum += weight * plate.data[plate.at(next) + WEAKNESS];
    }
    return sum / total;
  }

  function grow(gap: Gap, due: number): void {
    const { node, parent, rate } = gap, plate = plates[gap.plate], at = plate.at(parent);
    for (let field = 0; field < PARCEL_SIZE; field++) parcel[field] = plate.data[at + field];
    if (rate > 0) {
      const born = parcel[BIRTH] = Math.max(history.time - span, Math.min(history.time, due));
      const pulse = randomAt(world.settings.seed, node, Math.round(born)) - 0.5;
      parcel[WEAKNESS] = weaknessBehind(gap);
      stretch(parcel, 0.87 * spacing, pulse * ABYSSAL_HILLS * Math.min(1, SLOW / (2 * rate)));
    }
    const { growths } = plate.footprint;
    plate.add(node, parcel, 0);
    if (plate.footprint.growths !== growths) probe.forget();
    history.made += mesh.areas[node];
    offerAround(gap.plate, node, gap);
  }

  plates.forEach(({ rim, has }, index) => {
    for (let at = 0; at < rim.length; at++) if (has[rim[at]]) offerAround(index, rim[at]);
  });
  while (heap.size > 0) {
    const due = heap.lowest, gap = gaps[heap.pop()];
    if (!plates[gap.plate].has[gap.node] && isOpen(gap.plate, gap.node)) grow(gap, due);
  }
  for (let at = 0; at < touched.length; at++) seen[touched[at]] = 0;
}

/** Sets the unit vector out of a plate at an empty node, and returns the parcel right behind. */
function wayOut({ mesh }: World, has: Uint8Array, node: number, normal: Float64Array): number {
  const { first, links, points } = mesh, at = 3 * node;
  let x = 0, y = 0, z = 0, parent = -1, most = -1;
  for (let link = first[node]; link < first[node + 1]; link++) {
    const next = links[link];
    let held = 0;
    for (let far = first[next], end = first[next + 1]; far < end; far++) held += has[links[far]];
    x += held * mesh.shortX(points[at] - points[3 * next]);
    y += held * mesh.shortY(points[at + 1] - points[3 * next + 1]);
    z += held * (points[at + 2] - points[3 * next + 2]);
    if (has[next] && held > most) most = held, parent = next;
  }
  const length = Math.sqrt(x * x + y * y + z * z) || 1;
  normal[0] = x / length, normal[1] = y / length, normal[2] = z / length;
  return parent;
}

/** Thins a parcel as if drawn out by `distance`. Thinned to nothing, it is new sea floor. */
function stretch(parcel: Float32Array, distance: number, hill: number): void {
  const weakness = parcel[WEAKNESS], kept = parcel[CONTINENT] > 0 ? Math.exp(-distance / 90) : 0;
  const continent = parcel[CONTINENT] - distance / (STRETCH + WEAK_STRETCH * weakness ** 2);
  parcel[CONTINENT] = Math.max(0, continent);
  // Each segment of a ridge has its own supply of magma, and is starved at its ends: fracture zones.
  const segment = SEGMENTS * weakness, within = Math.abs(segment - Math.floor(segment) - 0.5);
  const supply = FLOOR_BUOYANCY * 2 * (weakness - 0.5) +
    FRACTURE * (0.25 - 8 * within * within * within);
  parcel[BUOYANCY] = parcel[BUOYANCY] * kept + (supply + hill) * (1 - kept);
  parcel[RELIEF] *= kept;
  parcel[LAVA] *= kept * kept;
}
