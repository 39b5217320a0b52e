// The shore. The land is carved a little larger than it was drawn, and then the sea rises into it:
// valleys become bays, ridges headlands, and knolls islets.
import { type Canvas, smoothstep } from "./canvas.ts";
import type { Design } from "./design.ts";

export interface Coast {
  /** Metres inland of the drawn coast. */
  readonly inland: Float32Array;
  /** How far the coast may move at each cell. */
  readonly leeway: Float32Array;
  /** 1 where the sea lies while the land is carved. */
  readonly sea: Uint8Array;
}

/** The drawn land on any canvas: 1 for each of its cells. */
export type Landmass = (canvas: Canvas) => Uint8Array;

// Metres: no shelf is wider or deeper, and no sea floor deeper.
const WIDEST_SHELF = 120_000, SHELF_BREAK = 130, ABYSS = 4500;

/** `leeway` is on the design's grid, and at most `roughness`. */
export function coastOn(
  canvas: Canvas,
  design: Design,
  land: Landmass,
  leeway: Float32Array,
  roughness: number,
): Coast {
  const inside = land(canvas), inland = canvas.depthIn(inside, roughness + 4 * canvas.cell);
  const own = canvas.taken(leeway, design.canvas);
  const ragged = roughness > 0 ? canvas.noise("coast", 4 * roughness, 6, 0.56) : undefined;
  for (let cell = 0; cell < inside.length; cell++) {
    const shift = ragged
      ? own[cell] * Math.min(1, 0.35 * own[cell] / roughness + 0.7 * ragged[cell])
      : 0;
    inside[cell] = Number(inland[cell] + Math.max(-own[cell], shift) <= 0);
  }
  // What the shift has cut off from the open sea is land.
  const sea = roughness > 0
    ? inside.map((isSea, cell) => isSea & Number(inland[cell] < -own[cell]))
    : inside;
  if (roughness > 0) flood(sea, canvas, (cell) => inside[cell] === 1);
  return { inland, leeway: own, sea };
}

/** Sinks the land along the coast by about its own height, and adds what is drowned to the sea. */
export function drown(
  heights: Float64Array,
  canvas: Canvas,
  { inland, leeway, sea }: Coast,
  roughness: number,
  scratch: Float32Array,
): void {
  if (roughness === 0) return;
  for (let cell = 0; cell < heights.length; cell++) {
    scratch[cell] = Number(!sea[cell] && inland[cell] < 0.6 * leeway[cell]);
  }
  const weightsOf = canvas.smoothedRows(scratch, roughness);
  for (let cell = 0; cell < heights.length; cell++) scratch[cell] *= heights[cell];
  const sumsOf = canvas.smoothedRows(scratch, roughness);
  for (let row = 0, cell = 0; row < canvas.height; row++) {
    const weights = weightsOf(row), sums = sumsOf(row);
    for (let col = 0; col < canvas.width; col++, cell++) {
      if (inland[cell] >= leeway[cell]) continue;
      const fade = smoothstep(1 - inland[cell] / leeway[cell]) *
        smoothstep(leeway[cell] / canvas.cell);
      heights[cell] -= (leeway[cell] / roughness) ** 2 * fade * sums[col] / (weights[col] + 1e-3) ||
        0;
    }
  }
  flood(sea, canvas, (cell) => heights[cell] <= 0);
}

/** Spreads the sea over the cells beside it that are `low`. */
function flood(sea: Uint8Array, canvas: Canvas, low: (cell: number) => boolean): void {
  const queue: number[] = [], { width } = canvas;
  const beside = (cell: number): number[] => [
    canvas.cellAt([cell % width - 1, cell / width]),
    cell - width,
    canvas.cellAt([cell % width + 1, cell / width]),
    cell + width,
  ];
  for (let cell = 0; cell < sea.length; cell++) {
    if (!sea[cell] && low(cell) && beside(cell).some((other) => sea[other])) queue.push(cell);
  }
  for (const cell of queue) {
    if (sea[cell] !== 0 || !low(cell)) continue;
    sea[cell] = 1;
    queue.push(...beside(cell));
  }
}

/** A shelf of varying width, and a slope down to a floor with low hills. */
export function digSeaFloor(
  heights: Float32Array,
  canvas: Canvas,
  sea: Uint8Array,
  design: Design,
  scratch: Float32Array,
): void {
  const { side, rangeHeight } = design.scale, plan = design.canvas;
  const usualShelf = Math.min(0.045 * side, WIDEST_SHELF),
    slope = Math.min(0.07 * side, 2 * WIDEST_SHELF);
  const edge = Math.min(SHELF_BREAK, 0.06 * rangeHeight),
    abyss = Math.min(ABYSS, 0.9 * rangeHeight);
  scratch.set(sea);
  const offshore = plan.depthIn(
    new Uint8Array(plan.taken(scratch, canvas).map((it) => Number(it > 0.5))),
    4 * (usualShelf + slope),
  );
  const widths = plan.noise("shelf", 5 * usualShelf, 4, 0.45),
    hills = plan.noise("floor", 2 * slope, 5, 0.5);
  const depths = plan.smoothed(offshore, 2 * plan.cell).map((metres, cell) => {
    const shelf = usualShelf * Math.exp(0.7 * widths[cell]),
      down = smoothstep((metres - shelf) / slope);
    return edge * Math.min(1, Math.max(0, metres) / shelf) +
      down * (abyss - edge) * (1 + 0.07 * hills[cell]);
  });
  const depthsOf = canvas.rowsOf(depths, plan);
  for (let row = 0, cell = 0; row < canvas.height; row++) {
    for (const depth of depthsOf(row)) {
      if (sea[cell]) heights[cell] = Math.min(0, heights[cell]) - depth - 0.01;
      cell++;
    }
  }
}
