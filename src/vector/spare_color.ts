import type { Color } from "../core/style.ts";

/** For classes that were given no colour: muted hues a golden angle apart. */
export function spareColor(index: number): Color {
  const channels = [0, 1, 2].map((third) => 160 + 60 * Math.cos(2.39996 * index + 2.0944 * third));
  return `#${channels.map((channel) => Math.round(channel).toString(16)).join("")}`;
}
