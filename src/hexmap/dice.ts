// Dice dropped on a map.
import KDBush from "kdbush";
import type { Context } from "../core/context.ts";
import type { Position } from "../vector/layer.ts";
import { type CellMesh, EAST, POINT, triangleArea } from "../mesh/cell_mesh.ts";
import { randomAt, streamKey } from "../core/numeric/random.ts";

export interface Die {
  /** Metres on the ground. */
  readonly place: Position;
  readonly face: number;
}

export interface Drop {
  readonly count: number;
  /** The least distance between two dice, in metres. */
  readonly separation: number;
  /** Passes of Lloyd relaxation. */
  readonly relax: number;
  readonly faces: readonly [number, number];
  readonly seed: number;
}

/** The place where each numbered throw of a stream lands. */
type Thrower = (key: number, index: number) => Position;

// Throws for each square of the separation, after which the map counts as full.
const THROWS_TO_FILL = 40;
const MAX_BATCH = 2 ** 18;
const LLOYD_SAMPLES_PER_DIE = 200, MAX_LLOYD_SAMPLES = 2 ** 20;

/** Fewer than `count` where no more fit. A smaller drop is the start of a larger one. */
export async function dropDice(
  mesh: CellMesh,
  { count, separation, relax, faces: [low, high], seed }: Drop,
  name: string,
  context: Context,
): Promise<Die[]> {
  const { thrower, area } = throwerOn(mesh), key = streamKey(seed, `${name} dice`);
  const throws = 1000 + THROWS_TO_FILL * area / separation ** 2;
  const places: Position[] = [];
  for (let thrown = 0; thrown < throws && places.length < count;) {
    await context.progress(places.length / count);
    const length = Math.ceil(Math.min(MAX_BATCH, 2 * count + thrown, throws - thrown));
    const batch = Array.from({ length }, () => thrower(key, thrown++));
    const index = indexOf(batch), blocked = new Uint8Array(length);
    const block = ([x, y]: Position): void =>
      index.within(x, y, separation).forEach((near) => blocked[near] = 1);
    places.forEach(block);
    for (let at = 0; at < length && places.length < count; at++) {
      if (blocked[at]) continue;
      places.push(batch[at]);
      block(batch[at]);
    }
  }
  if (relax) {
    const length = Math.min(MAX_LLOYD_SAMPLES, LLOYD_SAMPLES_PER_DIE * places.length);
    const samples = Array.from({ length }, (_, at) => thrower(key + 1, at));
    const index = indexOf(samples), spacing = Math.sqrt(area / places.length);
    for (let pass = 0; pass < relax; pass++) {
      await context.progress(pass / relax);
      moveApart(places, middlesOf(places, samples, index, spacing), separation);
    }
  }
  return places.map((place, die) => ({
    place,
    face: low + Math.floor(randomAt(key + 2, die) * (high - low + 1)),
  }));
}

export function squaredDistance(a: Position, b: Position): number {
  return (a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2;
}

export function indexOf(places: readonly Position[]): KDBush {
  const index = new KDBush(places.length);
  for (const place of places) index.add(place[0], place[1]);
  return index.finish();
}

function throwerOn(mesh: CellMesh): { thrower: Thrower; area: number } {
  const { points, triangles } = mesh, areaUpTo = new Float64Array(triangles.length / 3);
  let area = 0;
  for (let at = 0; at < areaUpTo.length; at++) areaUpTo[at] = area += triangleArea(mesh, at, EAST);
  const thrower: Thrower = (key, index) => {
    const target = area * randomAt(key, index);
    let low = 0;
    for (let high = areaUpTo.length - 1; low < high;) {
      const middle = (low + high) >> 1;
      if (areaUpTo[middle] > target) high = middle;
      else low = middle + 1;
    }
    const outward = Math.sqrt(randomAt(key, index, 1)), along = randomAt(key, index, 2);
    const mix = (axis: number): number =>
      (1 - outward) * points[POINT * triangles[3 * low] + axis] +
      outward * (1 - along) * points[POINT * triangles[3 * low + 1] + axis] +
      outward * along * points[POINT * triangles[3 * low + 2] + axis];
    return [mix(EAST), mix(EAST + 1)];
  };
  return { thrower, area };
}

/**
 * Lloyd's step: for each die, the middle of the samples that are nearest to it. That is a sample
 * too, so that no die moves into a hole or a bay.
 */
function middlesOf(
  places: readonly Position[],
  samples: readonly Position[],
  index: KDBush,
  spacing: number,
): Position[] {
  const owners = new Int32Array(samples.length);
  const nearest = new Float64Array(samples.length).fill(Infinity);
  for (let reach = 2 * spacing; nearest.includes(Infinity); reach *= 2) {
    places.forEach((place, die) => {
      for (const sample of index.within(place[0], place[1], reach)) {
        const distance = squaredDistance(place, samples[sample]);
        if (distance < nearest[sample]) nearest[sample] = distance, owners[sample] = die;
      }
    });
  }
  const cells = Map.groupBy(samples, (_, sample) => owners[sample]);
  return places.map((place, die) => {
    const cell = cells.get(die) ?? [place];
    const mean = [0, 1].map((axis) =>
      cell.reduce((sum, sample) => sum + sample[axis], 0) / cell.length
    ) as Position;
    return cell.reduce((a, b) => squaredDistance(b, mean) < squaredDistance(a, mean) ? b : a);
  });
}

/** Moves each die to its target, unless another is too near that. */
function moveApart(places: Position[], targets: readonly Position[], separation: number): void {
  const index = indexOf([...places, ...targets]);
  targets.forEach((target, die) => {
    const crowded = index.within(target[0], target[1], separation)
      .map((near) => near % places.length)
      .some((other) => other !== die && squaredDistance(places[other], target) <= separation ** 2);
    if (!crowded) places[die] = target;
  });
}
