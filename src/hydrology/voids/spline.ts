// A spline in tension through the known cells (Smith and Wessel 1990), by conjugate gradients. Each
// level starts from a coarser one, so a large gap needs no more steps than a small one.
import type { Context } from "../../core/context.ts";
import { averaged, type Size, splined } from "../../raster/rescale.ts";

export interface Sheet extends Size {
  /** A cell's height on the ground over its width. */
  readonly aspect: number;
  /** From 0, a stiff plate that carries slopes on into a gap, to 1, a membrane. */
  readonly tension: number;
}

const MAX_STEPS = 200, TOLERANCE = 1e-6, COARSEN_ABOVE_CELLS = 256;

/** Gives each NaN a value, in place. */
export async function spanGaps(
  values: Float32Array,
  sheet: Sheet,
  context: Context,
): Promise<void> {
  const gaps: number[] = [];
  for (let cell = 0; cell < values.length; cell++) if (Number.isNaN(values[cell])) gaps.push(cell);
  let guess: Float32Array | undefined;
  if (gaps.length > COARSEN_ABOVE_CELLS) {
    // On cells twice as wide, the same sheet is four times as taut.
    const tension = 4 * sheet.tension / (1 + 3 * sheet.tension);
    const half = { ...sheet, width: sheet.width + 1 >> 1, height: sheet.height + 1 >> 1, tension };
    const coarse = averaged(values, sheet, half);
    await spanGaps(coarse, half, context);
    guess = splined(coarse, half, sheet, false);
  }
  const surface = Float64Array.from(values);
  for (const cell of gaps) surface[cell] = guess?.[cell] ?? 0;
  await relax(surface, Int32Array.from(gaps), sheet, context);
  for (const cell of gaps) values[cell] = surface[cell];
}

async function relax(
  surface: Float64Array,
  gaps: Int32Array,
  sheet: Sheet,
  context: Context,
): Promise<void> {
  const forces = forcesOn(gaps, sheet), count = gaps.length;
  const residual = forces(surface).map((force) => -force);
  const direction = new Float64Array(surface.length);
  let square = residual.reduce((sum, value) => sum + value * value, 0), kept = 0;
  for (let step = 0; step < MAX_STEPS && square > count * TOLERANCE ** 2; step++) {
    for (let at = 0; at < count; at++) {
      direction[gaps[at]] = residual[at] + kept * direction[gaps[at]];
    }
    const pushed = forces(direction);
    let stiffness = 0, next = 0;
    for (let at = 0; at < count; at++) stiffness += pushed[at] * direction[gaps[at]];
    const length = square / stiffness;
    for (let at = 0; at < count; at++) {
      surface[gaps[at]] += length * direction[gaps[at]];
      residual[at] -= length * pushed[at];
      next += residual[at] * residual[at];
    }
    kept = next / square, square = next;
    if (count > 4096) await context.progress(0);
  }
}

/** The gradient of the sheet's energy at each gap. Each call overwrites the last result. */
function forcesOn(
  gaps: Int32Array,
  { width, height, aspect, tension }: Sheet,
): (surface: Float64Array) => Float64Array {
  const cells = width * height, bends = new Float64Array(cells), isNear = new Uint8Array(cells);
  const across = 2 * aspect ** 2 / (1 + aspect ** 2), down = 2 - across;
  for (const cell of gaps) {
    for (const step of [0, 1, -1, width, -width]) isNear[cell + step] = 1;
  }
  const near = Int32Array.from(isNear.keys().filter((cell) => isNear[cell]));
  const laplacian = (values: Float64Array, cell: number): number => {
    const col = cell % width, own = values[cell];
    const sides = (col > 0 ? own - values[cell - 1] : 0) +
      (col < width - 1 ? own - values[cell + 1] : 0);
    const ends = (cell >= width ? own - values[cell - width] : 0) +
      (cell + width < cells ? own - values[cell + width] : 0);
    return across * sides + down * ends;
  };
  const forces = new Float64Array(gaps.length);
  return (surface) => {
    for (let at = 0; at < near.length; at++) bends[near[at]] = laplacian(surface, near[at]);
    for (let at = 0; at < gaps.length; at++) {
      forces[at] = (1 - tension) * laplacian(bends, gaps[at]) + tension * bends[gaps[at]];
    }
    return forces;
  };
}
