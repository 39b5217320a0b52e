// Areas of the kind canyons: the gorges of a plateau, whose walls step down through level strata.
import { distanceTo } from "../../raster/distance.ts";
import type { Carving } from "./carve.ts";
import { smoothstep } from "./canvas.ts";
import { type Design, weightsOn } from "./design.ts";

// From the foot up, against the area's height: what a height in even rock becomes. Each step is a
// slope, a cliff and a bench, as river-erosion leaves them in strata. None is lowered, so no bank
// sinks below a drawn river. Chosen by eye.
// deno-fmt-ignore
const PROFILE = [
  [0, 0], [0.06, 0.06], [0.1, 0.2], [0.22, 0.22],
  [0.31, 0.32], [0.37, 0.52], [0.54, 0.55],
  [0.61, 0.63], [0.64, 0.73], [0.72, 0.75],
  [0.77, 0.81], [0.82, 0.98], [1, 1],
];
// In cells: how far from a drawn river or lake the steps begin.
const BANK = 3;

export function stepCanyons(
  heights: Float64Array,
  design: Design,
  { canvas, channels }: Carving,
): void {
  const areas = design.areas.filter(({ kind }) => kind === "canyons");
  if (areas.length === 0) return;
  const waters = new Uint8Array(heights.length), bank = BANK * canvas.cell;
  for (const cell of channels.cells) waters[cell] = 1;
  const distances = distanceTo(waters, canvas.metrics, bank);
  for (const area of areas) {
    weightsOn(canvas, design, area).forEach((weight, cell) => {
      const share = heights[cell] / area.height;
      if (weight === 0 || share <= 0 || share >= 1) return;
      const above = PROFILE.findIndex(([even]) => even > share);
      const [[from, low], [to, high]] = [PROFILE[above - 1], PROFILE[above]];
      const rise = low + (high - low) * (share - from) / (to - from) - share;
      heights[cell] += weight * smoothstep(distances[cell] / bank) * rise * area.height;
    });
  }
}
