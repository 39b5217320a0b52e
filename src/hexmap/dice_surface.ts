// Inverse-distance weighting (Shepard 1968) of dice, at every point of a mesh.
//
// Points are taken in square tiles. The dice far from a tile weigh on it so smoothly that their
// sums are found at 5 × 5 Chebyshev nodes and interpolated, to about a ten-thousandth of a face.
import type { Context } from "../core/context.ts";
import type { Position } from "../vector/layer.ts";
import { EAST, NORTH, POINT } from "../mesh/cell_mesh.ts";
import { type Die, squaredDistance } from "./dice.ts";

export interface Weighting {
  readonly power: number;
  /** Metres beyond which a die has no weight. Where none is so near, the nearest one counts. */
  readonly radius?: number;
}

interface Tile {
  readonly middle: Position;
  readonly members: Int32Array;
}

const ORDER = 5;
const NODES = Array.from({ length: ORDER }, (_, at) => Math.cos(Math.PI * (at + 0.5) / ORDER));
// Weights fade to nothing over the last part of the radius; a sudden end would draw circles.
const FADE_FROM = 0.75;
// Keeps the weight of a die that lies on a point finite.
const TOUCHING = 1e-12;

// Each kind of die is blended on the same mesh.
const tilings = new WeakMap<Float64Array, ReturnType<typeof tilesOf>>();

export async function diceSurface(
  points: Float64Array,
  dice: readonly Die[],
  { power, radius = Infinity }: Weighting,
  context: Context,
): Promise<Float32Array> {
  const values = new Float32Array(points.length / POINT);
  if (!tilings.has(points)) tilings.set(points, tilesOf(points));
  const { tiles, half } = tilings.get(points)!, reach = radius / half;
  const sums = new Float64Array(2), far = new Float64Array(2 * ORDER * ORDER);
  const all = new Float64Array(3 * dice.length);
  for (const [index, { middle, members }] of tiles.entries()) {
    await context.progress(index / tiles.length);
    // In half tiles from the middle: the near dice from the front, the far ones from the back.
    const limit = radius < Infinity ? reach + Math.SQRT2 : 2 * Math.max(2.5, power);
    let nearEnd = 0, farStart = all.length;
    for (const { place, face } of dice) {
      const x = (place[0] - middle[0]) / half, y = (place[1] - middle[1]) / half;
      const at = x * x + y * y < limit * limit ? (nearEnd += 3) - 3 : farStart -= 3;
      all[at] = x, all[at + 1] = y, all[at + 2] = face;
    }
    const nearDice = all.subarray(0, nearEnd);
    fitFarDice(far, all.subarray(radius < Infinity ? all.length : farStart), power);
    for (let member = 0; member < members.length; member++) {
      const point = members[member];
      const east = points[POINT * point + EAST], north = points[POINT * point + NORTH];
      const x = (east - middle[0]) / half, y = (north - middle[1]) / half;
      sums[0] = polynomial(far, 0, x, y), sums[1] = polynomial(far, ORDER * ORDER, x, y);
      addWeights(sums, nearDice, x, y, power, reach);
      values[point] = sums[1] > 0 ? sums[0] / sums[1] : dice[nearestDie(dice, [east, north])].face;
    }
  }
  return values;
}

export function nearestDie(dice: readonly Die[], place: Position): number {
  let nearest = -1;
  for (let die = 0, least = Infinity; die < dice.length; die++) {
    const distance = squaredDistance(dice[die].place, place);
    if (distance < least) nearest = die, least = distance;
  }
  return nearest;
}

/** Adds the weighted faces to `sums[0]`, and the weights to `sums[1]`. */
function addWeights(
  sums: Float64Array,
  dice: Float64Array,
  x: number,
  y: number,
  power: number,
  reach: number,
): void {
  const fadeFrom = (FADE_FROM * reach) ** 2;
  let faces = 0, weights = 0;
  for (let at = 0; at < dice.length; at += 3) {
    const dx = dice[at] - x, dy = dice[at + 1] - y, squared = dx * dx + dy * dy + TOUCHING;
    let weight = power === 2.5
      ? 1 / (squared * Math.sqrt(Math.sqrt(squared)))
      : squared ** (-power / 2);
    if (squared > fadeFrom) {
      const left = Math.max(0, 1 - Math.sqrt(squared) / reach) / (1 - FADE_FROM);
      weight *= left * left * (3 - 2 * left);
    }
    faces += weight * dice[at + 2];
    weights += weight;
  }
  sums[0] += faces, sums[1] += weights;
}

/** For each node, the coefficients of the polynomial that is 1 there and 0 at the others. */
const LAGRANGE = NODES.map((node) =>
  NODES.filter((other) => other !== node).reduce(
    (terms, other) =>
      [...terms, 0].map((term, degree) =>
        ((terms[degree - 1] ?? 0) - other * term) / (node - other)
      ),
    [1],
  )
);

function fitFarDice(coefficients: Float64Array, dice: Float64Array, power: number): void {
  coefficients.fill(0);
  const sums = new Float64Array(2), terms = ORDER * ORDER;
  for (let node = 0; node < terms; node++) {
    const col = node % ORDER, row = (node - col) / ORDER;
    addWeights(sums.fill(0), dice, NODES[col], NODES[row], power, Infinity);
    for (let term = 0; term < terms; term++) {
      const share = LAGRANGE[col][term % ORDER] * LAGRANGE[row][Math.floor(term / ORDER)];
      coefficients[term] += share * sums[0];
      coefficients[terms + term] += share * sums[1];
    }
  }
}

function polynomial(c: Float64Array, start: number, x: number, y: number): number {
  let value = 0;
  for (let at = start + ORDER * (ORDER - 1); at >= start; at -= ORDER) {
    value = value * y + c[at] + x * (c[at + 1] + x * (c[at + 2] + x * (c[at + 3] + x * c[at + 4])));
  }
  return value;
}

/** About √n tiles of √n points, which balances the work on near dice with that on far ones. */
function tilesOf(points: Float64Array): { tiles: Tile[]; half: number } {
  const count = points.length / POINT;
  let west = Infinity, south = Infinity, east = -Infinity, north = -Infinity;
  for (let at = 0; at < points.length; at += POINT) {
    west = Math.min(west, points[at + EAST]), east = Math.max(east, points[at + EAST]);
    south = Math.min(south, points[at + NORTH]), north = Math.max(north, points[at + NORTH]);
  }
  const side = Math.sqrt((east - west) * (north - south) / Math.sqrt(count));
  const cols = Math.floor((east - west) / side) + 1, rows = Math.floor((north - south) / side) + 1;
  const tileOf = new Int32Array(count), starts = new Int32Array(cols * rows + 1);
  for (let point = 0; point < count; point++) {
    tileOf[point] = Math.floor((points[POINT * point + NORTH] - south) / side) * cols +
      Math.floor((points[POINT * point + EAST] - west) / side);
    starts[tileOf[point]]++;
  }
  for (let tile = 1; tile < starts.length; tile++) starts[tile] += starts[tile - 1];
  const order = new Int32Array(count);
  for (let point = count - 1; point >= 0; point--) order[--starts[tileOf[point]]] = point;
  const tiles = Array.from({ length: cols * rows }, (_, tile): Tile => ({
    middle: [west + (tile % cols + 0.5) * side, south + (Math.floor(tile / cols) + 0.5) * side],
    members: order.subarray(starts[tile], starts[tile + 1]),
  }));
  return { tiles: tiles.filter(({ members }) => members.length), half: side / 2 };
}
