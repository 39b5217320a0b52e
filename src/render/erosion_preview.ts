import type { Bitmap, Picture } from "../raster/picture.ts";
import type { Surface } from "../raster/raster.ts";
import { colorize } from "./color.ts";
import { CHANGE } from "./palettes.ts";
import { applyLight, hillshade } from "./relief.ts";
import { quantile, reliefLook } from "./relief_look.ts";
import { painterWithSea, type RunSea } from "./run_relief.ts";
import { drawSheet, type Embed, roundLabel } from "./sheet.ts";
import { inView, northUpView } from "./view.ts";

const SMALLEST_SIDE = 480, LARGEST_SIDE = 800, LONGEST = 1400;
// Small changes get more of the colours.
const LEGEND_STEPS = [-1, -0.5, -0.2, 0, 0.2, 0.5, 1];

/** The terrain before and after in one look, and the change. */
export function erosionPreview(
  before: Surface,
  after: Surface,
  embed: Embed,
  sea: RunSea,
): Picture {
  const pixels = Math.max(SMALLEST_SIDE ** 2, Math.min(LARGEST_SIDE ** 2, before.values.length));
  const { grid, metresPerPixel } = northUpView(before.grid, pixels, LONGEST);
  const old = inView(before, grid), eroded = inView(after, grid);
  // Uplift can raise mountains from a plain, so the look is that of the greater relief.
  const [oldLook, newLook] = [old, eroded].map((dem) => reliefLook(dem, { seaLevel: sea.level }));
  const [oldRelief, newRelief] = [oldLook, newLook].map((it) => it.highestLand - it.lowestLand);
  const look = newRelief > 1.2 * oldRelief ? newLook : oldLook;
  const paint = painterWithSea(before, grid, sea, look);

  const change = eroded.values.map((height, cell) => height - old.values[cell]);
  const sizes = change.map(Math.abs).filter((size) => size > 0).sort();
  const limit = roundUp(quantile(sizes, 0.99) ?? 1);
  const entries = CHANGE.map(({ color }, index) => ({ color, value: limit * LEGEND_STEPS[index] }));
  const rgba = colorize(change, { kind: "ramp", entries });
  applyLight(rgba, hillshade(eroded, look), 0.3);
  const changeMap: Bitmap = { kind: "bitmap", width: grid.width, height: grid.height, rgba };
  const unit = (before.zUnit ?? "m") === "m" ? "m" : "ft";
  const legend = entries.map((entry) => ({
    ...entry,
    label: (entry.value > 0 ? "+" : "") + roundLabel(entry.value),
  }));

  return drawSheet([
    { title: "Before", bitmap: paint(old), metresPerPixel },
    {
      title: "After",
      bitmap: paint(eroded),
      note: look.exaggeration > 1 ? `Slopes shaded ${look.exaggeration} times as steep` : undefined,
    },
    sizes.length > 0
      ? { title: `Change in height (${unit})`, bitmap: changeMap, legend }
      : { title: "No change", bitmap: changeMap },
  ], embed);
}

/** The next number that has one digit. */
function roundUp(value: number): number {
  const decade = 10 ** Math.floor(Math.log10(value));
  return decade * Math.ceil(value / decade);
}
