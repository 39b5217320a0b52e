// Random starting plates.
import { separation } from "../../mesh/space.ts";
import { dot, plus, type Vector } from "../../mesh/vector.ts";
import { randomAt, randomSequence, streamKey } from "../../core/numeric/random.ts";
import { DENSEST, LIGHTEST, randomDrive } from "./motion.ts";
import type { PlateTraits } from "./plate.ts";
import { ancestor, Mosaic, type Terrane } from "./terranes.ts";
import type { World } from "../world.ts";

/** The plates that a world starts with. */
export interface PlateLayout {
  readonly plates: readonly PlateTraits[];
  /** How much of the choice between land and sea floor falls to the plates' densities. */
  readonly densityWeight: number;
  /** The index of the plate at a point. */
  plateAt(point: Vector): number;
  /** The index of the plate that a node starts on, given its terrane. */
  ownerOf(node: number, terrane: Terrane): number;
}

/** A plate is a cluster of lobes. */
interface Lobe {
  readonly centre: Vector;
  readonly plate: number;
  readonly size: number;
}

const LOBES_PER_PLATE = 11;
const GOLDEN = (Math.sqrt(5) - 1) / 2;

export function randomLayout(world: World): PlateLayout {
  const { mesh, settings: { plates: count, seed } } = world, { space } = mesh;
  const random = randomSequence(seed, "plates");
  const centres = scatter(world, count * LOBES_PER_PLATE, random);
  const offset = random();
  const plates = centres.slice(0, count).map((centre, index): PlateTraits => {
    const density = Math.round(LIGHTEST + (DENSEST - LIGHTEST) * ((offset + index * GOLDEN) % 1));
    const id = index + 1;
    return {
      id,
      name: `Plate ${id}`,
      density,
      drive: randomDrive(world, centre, density, `${id}`),
    };
  });
  const lobes = lobesOf(world, centres, plates), mosaic = new Mosaic(mesh, seed);

  // Lighter plates have smaller lobes, so they bulge into denser ones: the arcs of trenches.
  function reach(point: Vector, { centre, size }: Lobe): number {
    const dx = mesh.shortX(point[0] - centre[0]), dy = mesh.shortY(point[1] - centre[1]);
    return Math.sqrt(dx * dx + dy * dy + (point[2] - centre[2]) ** 2) / size;
  }
  function nearest(point: Vector, among: readonly Lobe[]): Lobe {
    let best = among[0], least = Infinity;
    for (const lobe of among) {
      const distance = reach(point, lobe);
      if (distance < least) least = distance, best = lobe;
    }
    return best;
  }
  const nearby = new Map<number, Lobe[]>();
  function lobesNear({ id, centre }: Terrane): Lobe[] {
    if (nearby.has(id)) return nearby.get(id)!;
    const limit = reach(centre, nearest(centre, lobes)) + 1200;
    const close = lobes.filter((lobe) => reach(centre, lobe) < limit);
    const rivals = close.some(({ plate }) => plate !== close[0].plate) ? close : [close[0]];
    nearby.set(id, rivals);
    return rivals;
  }
  // Nodes with near numbers mostly share these.
  let block: Terrane | undefined, near: Lobe[] = [];

  return {
    plates,
    densityWeight: 0.55,
    plateAt: (point) => nearest(point, lobes).plate,
    ownerOf(node: number, terrane: Terrane): number {
      const own = ancestor(terrane, 3);
      if (own !== block) block = own, near = lobesNear(own);
      if (near.length === 1) return near[0].plate;
      const point = mesh.point(node), smooth = nearest(point, near);
      const ragged = nearest(mosaic.at(point, 3).centre, near);
      if (smooth.plate === ragged.plate) return ragged.plate;
      // A trench is smooth, where a rift breaks along old borders.
      const relative = plus(plates[smooth.plate].drive, plates[ragged.plate].drive, -1);
      const towards = space.between(smooth.centre, ragged.centre);
      return (dot(space.velocity(relative, terrane.centre), towards) > 0 ? smooth : ragged).plate;
    },
  };
}

/** Random points, each the most remote of a few tries. */
export function scatter({ mesh: { space } }: World, count: number, random: () => number): Vector[] {
  const points: Vector[] = [];
  while (points.length < count) {
    const tries = [0, 1, 2].map(() => space.pointAt(random(), random()));
    const room = tries.map((point) =>
      points.reduce((least, other) => Math.min(least, separation(space, point, other)), Infinity)
    );
    points.push(tries[room.indexOf(Math.max(...room))]);
  }
  return points;
}

/** The first centres seed the plates, which then take turns, unevenly, to claim the nearest lobe. */
function lobesOf(world: World, centres: Vector[], plates: readonly PlateTraits[]): Lobe[] {
  const { space } = world.mesh, key = streamKey(world.settings.seed, "lobes");
  const vigour = plates.map((_, plate) => 0.55 + randomAt(key, plate) ** 2);
  const cost = centres.map((_, index) => index < plates.length ? 0 : Infinity);
  const owner = centres.map((_, index) => index), open = new Set(owner);
  const width = Math.sqrt(space.area / centres.length);
  while (open.size > 0) {
    const from = [...open].reduce((best, index) => cost[index] < cost[best] ? index : best);
    open.delete(from);
    for (const to of open) {
      const hop = (separation(space, centres[from], centres[to]) / width) ** 3;
      const total = cost[from] + hop * (0.6 + randomAt(key, to, 1)) / vigour[owner[from]];
      if (total < cost[to]) cost[to] = total, owner[to] = owner[from];
    }
  }
  return centres.map((centre, index) => {
    const heaviness = (plates[owner[index]].density - LIGHTEST) / (DENSEST - LIGHTEST);
    return { centre, plate: owner[index], size: 0.75 + 0.5 * heaviness };
  });
}
