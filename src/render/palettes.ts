import type { Color, LegendEntry } from "../core/style.ts";

/** Colours along values from 0 to 1. */
export type Palette = readonly LegendEntry[];

export function evenly(...colors: Color[]): Palette {
  return colors.map((color, index) => ({ value: index / (colors.length - 1), color }));
}

/** From the lowest land to snow. */
export const LAND: Palette = [
  { value: 0, color: "#7fa878" },
  { value: 0.14, color: "#9bb983" },
  { value: 0.3, color: "#c0cb96" },
  { value: 0.45, color: "#ddd5a3" },
  { value: 0.6, color: "#d9bf90" },
  { value: 0.74, color: "#c4a585" },
  { value: 0.86, color: "#c6b7aa" },
  { value: 0.94, color: "#e4e0dc" },
  { value: 1, color: "#f8f8f8" },
];

/** From the shore to the deepest sea. */
export const SEA: Palette = evenly("#b4d9e6", "#93c4dd", "#72a9cf", "#548cbb", "#3a6b9f");

/** From the greatest loss, through none, to the greatest gain. */
export const CHANGE: Palette = evenly(
  "#8c1d18",
  "#d1603d",
  "#f2b893",
  "#f7f6f2",
  "#a5cde3",
  "#4690c4",
  "#17457f",
);

/** How far along `LAND` the highest point of a relief in metres lies: low hills get no snow. */
export function landReach(relief: number): number {
  return Math.max(0.6, Math.min(1, 0.6 + 0.4 * Math.log(relief / 200) / Math.log(10)));
}

/** How far along `SEA` the deepest point lies: a lagoon is no abyss. */
export function seaReach(depth: number): number {
  return Math.max(0.4, Math.min(1, Math.sqrt(depth / 6000)));
}
