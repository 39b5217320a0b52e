import type { Color, LegendEntry, RasterStyle } from "../core/style.ts";

export type Rgba = readonly [number, number, number, number];

export function parseColor(color: Color): Rgba {
  const channel = (index: number): number =>
    parseInt(color.slice(1 + 2 * index, 3 + 2 * index) || "ff", 16);
  return [channel(0), channel(1), channel(2), channel(3)];
}

export function formatColor(rgba: Rgba): Color {
  const channels = rgba[3] === 255 ? rgba.slice(0, 3) : rgba;
  return "#" + channels.map((value) => Math.round(value).toString(16).padStart(2, "0")).join("");
}

/** The colour of a value on a ramp; beyond its ends, theirs. */
export function rampColor(entries: readonly LegendEntry[], value: number): Rgba {
  const next = entries.findIndex((entry) => entry.value >= value);
  if (next <= 0) return parseColor(entries.at(next)!.color);
  const low = entries[next - 1], high = entries[next];
  const share = (value - low.value) / (high.value - low.value);
  const from = parseColor(low.color), to = parseColor(high.color);
  const mix = (channel: number): number => from[channel] + share * (to[channel] - from[channel]);
  return [mix(0), mix(1), mix(2), mix(3)];
}

/** Values in the colours of a style, as QGIS draws them. Nodata is transparent. */
export function colorize(values: ArrayLike<number>, { kind, entries }: RasterStyle): Uint8Array {
  const rgba = new Uint8Array(values.length * 4);
  const colors = entries.map(({ color }) => parseColor(color));
  const last = entries.length - 1;
  for (let cell = 0; cell < values.length; cell++) {
    const value = values[cell];
    let next = 0;
    while (next < last && entries[next].value < value) next++;
    if (Number.isNaN(value) || (kind === "classes" && entries[next].value !== value)) continue;
    const previous = Math.max(0, next - 1);
    const span = entries[next].value - entries[previous].value;
    const share = span > 0 ? Math.min(1, (value - entries[previous].value) / span) : 1;
    for (let channel = 0; channel < 4; channel++) {
      const from = colors[previous][channel];
      rgba[cell * 4 + channel] = from + share * (colors[next][channel] - from) + 0.5;
    }
  }
  return rgba;
}
