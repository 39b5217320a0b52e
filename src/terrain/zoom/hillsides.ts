// The land between a level's rivers: how steep it is to be, and its ridges.
import type { Chance } from "./chance.ts";
import type { Patch, Rules, Spacing } from "./patch.ts";
import { blurred, doubled, SOFT } from "./stencils.ts";
import type { Valleys } from "./valleys.ts";

// All were chosen by eye, on planets and on real mountains and hills coarsened eightfold.
// The detail against the slope around it: in fine cells, and how much more in cells of many km.
const DETAIL = 0.75, COARSE_DETAIL = 0.9, COARSE = 5000;
// Metres: a hillside. Smaller cells show few new valleys, and get only this share of the detail.
const HILLSIDE = 90, FINE_SHARE = 0.3;
// The source's slope grows by this much with each halving of cells wider than `GROWTH_ENDS` metres.
const GROWTH = 0.25, GROWTH_ENDS = 500;
// How much the level's own slope counts against that, and a sea floor's against the land's.
const OWN_SHARE = 0.35, SEA_SHARE = 0.4;
const ROCK_CONTRAST = 1.5;
// Against the fall over a cell, the rise of a ridge for each cell from its streams.
const RIDGES = 2.2;
// How far a river's banks move to its bed, and how far where they stand high above it.
const BANK_PULL = 0.5, GORGE_PULL = 0.8;
// Walls are straightened in these rounds, at this rate, toward this much of the slope around them.
const ROUNDS = 3, RATE = 0.4, STEEPENING = 1.1;
// How much creep rounds off everywhere, and how much more it fills hollows.
const CREEP = 0.2, FILL = 0.35;

/** The slope of the detail that the next level adds, at each cell of this one. */
export function slopesOf(
  { roughness }: Rules,
  patch: Patch,
  spacing: Spacing,
  chance: Chance,
): Float32Array {
  const { width, height, ruggedness, level } = patch;
  const slopes = blurred(gradientsOf(patch, spacing, SEA_SHARE), patch);
  const rock = blurred(chance.field("rock"), patch, 2);
  for (let row = 0, cell = 0; row < height; row++) {
    const size = spacing.sizes[row];
    let growth = 1;
    for (let above = size; above < size * 2 ** level; above *= 2) {
      growth *= 1 + GROWTH * above / (above + GROWTH_ENDS);
    }
    const gain = roughness * (DETAIL + COARSE_DETAIL * size / (size + COARSE)) *
      (FINE_SHARE + (1 - FINE_SHARE) / (1 + (HILLSIDE / size) ** 2));
    for (const end = cell + width; cell < end; cell++) {
      // A floodplain among mountains stays flat.
      const own = slopes[cell] / size, rugged = ruggedness[cell];
      const slope = OWN_SHARE * own +
        (1 - OWN_SHARE) * Math.min(growth * rugged, 4 * own + 0.3 * rugged);
      // No slope stands much beyond 35°.
      slopes[cell] = gain * slope / Math.sqrt(1 + 2 * slope * slope) *
        Math.max(0.2, 1 + ROCK_CONTRAST * rock[cell]);
    }
  }
  return slopes;
}

/** The fall over one cell of the child, from `slopes` on its parent. */
export function fallsOf(slopes: Float32Array, parent: Patch, { sizes }: Spacing): Float32Array {
  const falls = doubled(slopes, parent, SOFT), width = 2 * parent.width;
  for (let row = 0, cell = 0; row < sizes.length; row++) {
    for (const end = cell + width; cell < end; cell++) falls[cell] *= sizes[row];
  }
  return falls;
}

/** The rise over one cell, to both sides, so that a crest or a valley floor has that of its walls. */
function gradientsOf(patch: Patch, { aspects }: Spacing, seaShare: number): Float32Array {
  const { width, height, heights } = patch, rises = new Float32Array(heights.length);
  for (let row = 1; row < height - 1; row++) {
    const perY = aspects[row] ** 2 / 2, perX = 1 / aspects[row] ** 2 / 2;
    for (let cell = row * width + 1, end = cell + width - 2; cell < end; cell++) {
      const here = heights[cell], a = heights[cell - 1] - here, b = heights[cell + 1] - here;
      const c = heights[cell - width] - here, d = heights[cell + width] - here;
      const rise = Math.sqrt((a * a + b * b) * perX + (c * c + d * d) * perY);
      rises[cell] = here <= 0 ? seaShare * rise : rise;
    }
  }
  return rises;
}

/** Raises ridges between the streams, and makes their walls plane. */
export function shapeHillsides(
  { roughness }: Rules,
  patch: Patch,
  { distances, bases, powers }: Valleys,
  falls: Float32Array,
  spacing: Spacing,
): void {
  const { heights } = patch, cells = heights.length;
  const near = blurred(distances, patch), usual = blurred(near, patch, 3);
  for (let cell = 0; cell < cells; cell++) {
    heights[cell] += RIDGES * falls[cell] * ((distances[cell] + near[cell]) / 2 - usual[cell]);
  }
  const talus = blurred(gradientsOf(patch, spacing, 1), patch, 2), rates = usual;
  const rate = RATE * Math.min(1, roughness);
  for (let cell = 0; cell < cells; cell++) {
    const distance = distances[cell], pin = Math.max(0, Math.min(1, (1.3 - distance) / 0.8));
    const rise = talus[cell] *= STEEPENING, gap = bases[cell] + rise * distance - heights[cell];
    const close = Math.max(0, 1 - distance / 2.2), deep = Math.min(0, gap + 0.5 * rise);
    heights[cell] += powers[cell] *
      (pin * BANK_PULL * Math.min(rise, gap - deep) + close * GORGE_PULL * deep);
    rates[cell] = rate * (1 - pin) * Math.max(0, Math.min(1, 1 + heights[cell] / (rise + 1e-9)));
  }
  for (let round = 0; round < ROUNDS; round++) straighten(patch, talus, rates, spacing);
  const soft = blurred(heights, patch), softer = blurred(soft, patch);
  for (let cell = 0; cell < cells; cell++) {
    const hollow = soft[cell] - heights[cell];
    heights[cell] += CREEP * (hollow + soft[cell] - softer[cell]) +
      FILL * (hollow + Math.abs(hollow)) / 2;
  }
}

/**
 * Moves each cell toward standing at its talus above the ground below it, which makes walls plane
 * and crests sharp: a step of the eikonal equation, upwind along the axes and the diagonals.
 */
function straighten(
  { width, height, heights }: Patch,
  talus: Float32Array,
  rates: Float32Array,
  { aspects }: Spacing,
): void {
  const last = heights.slice();
  for (let row = 1; row < height - 1; row++) {
    const perY = aspects[row] ** 2, perX = 1 / perY, slant = 1 / (perX + perY);
    for (let cell = row * width + 1, end = cell + width - 2; cell < end; cell++) {
      const here = last[cell], up = cell - width, down = cell + width;
      const x = dropOf(here, last[cell - 1], last[cell + 1]),
        y = dropOf(here, last[up], last[down]);
      const p = dropOf(here, last[up - 1], last[down + 1]);
      const q = dropOf(here, last[up + 1], last[down - 1]);
      const slope = Math.sqrt(0.6 * (x * x * perX + y * y * perY) + 0.4 * (p * p + q * q) * slant);
      heights[cell] = here + rates[cell] * (talus[cell] - slope);
    }
  }
}

/** How far the lower of two neighbours lies below, or 0. Branches would be mispredicted. */
function dropOf(here: number, a: number, b: number): number {
  const drop = here - (a + b - Math.abs(a - b)) / 2;
  return (drop + Math.abs(drop)) / 2;
}
