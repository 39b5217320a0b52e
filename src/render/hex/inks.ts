// The colours with which to draw on a hex, so that everything shows on any colour of hex.
import type { Mark, Paint } from "../../core/marks.ts";
import type { Color } from "../../core/style.ts";
import { formatColor, parseColor, type Rgba } from "../color.ts";
import { PLAIN_COLORS, type Role, SIGNS } from "./signs.ts";

export const INK = "#26221e", PAPER = "#ffffff";
// WCAG 2's least contrast for small text, and one for lines that is chosen by eye.
const TEXT_CONTRAST = 4.5, BORDER_CONTRAST = 2.3, SIGN_CONTRAST = 3.6;
// In the units of signs, and in points.
const SIGN_STROKE = 2.3, THINNEST = 0.55;

// The light of each value of an sRGB channel.
const LINEAR = Float64Array.from({ length: 256 }, (_, byte) => {
  const value = byte / 255;
  return value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4;
});

function blend(a: Rgba, b: Rgba, share: number): Rgba {
  const channel = (at: number): number => Math.round(a[at] + share * (b[at] - a[at]));
  return [channel(0), channel(1), channel(2), 255];
}

export function mix(from: Color, to: Color, share: number): Color {
  return formatColor(blend(parseColor(from), parseColor(to), share));
}

/** A colour as it looks on white paper. */
export function opaque(color: Color): Color {
  return mix(PAPER, color, parseColor(color)[3] / 255);
}

/** The colours that suit a biome which was given none, the best first. */
export function fittingColors(biome: string, sign: string): Color[] {
  const plain = PLAIN_COLORS.map((_, at, all) => all[(biome.length + at) % all.length]);
  const bases = sign === "none" ? plain : [SIGNS[sign].color];
  return [0, 1, 2, 3, 4, 5].flatMap((step) =>
    bases.map((base) => mix(base, step % 2 ? PAPER : "#20301c", 0.2 * Math.ceil(step / 2)))
  );
}

/** The first of them that is not `taken`. */
export function fittingColor(
  biome: string,
  sign: string,
  taken: ReadonlySet<Color | undefined>,
): Color {
  const colors = fittingColors(biome, sign);
  return colors.find((color) => !taken.has(color)) ?? colors[0];
}

/** WCAG 2's ratio, from 1 to 21. */
export function contrast(a: Color, b: Color): number {
  return contrastOf(parseColor(a), parseColor(b));
}

function contrastOf(a: Rgba, b: Rgba): number {
  const light = (it: Rgba): number =>
    0.2126 * LINEAR[it[0]] + 0.7152 * LINEAR[it[1]] + 0.0722 * LINEAR[it[2]] + 0.05;
  return Math.max(light(a), light(b)) / Math.min(light(a), light(b));
}

/** The nearest shade of a colour that stands out so much, or a tint if no shade does. */
function standingOut(color: Color, ratio: number, least: number): Color {
  const from = parseColor(color);
  const towards = parseColor(contrast(color, "#000000") >= TEXT_CONTRAST ? "#000000" : PAPER);
  let share = least;
  while (share < 1 && contrastOf(from, blend(from, towards, share)) < ratio) share += 0.02;
  return formatColor(blend(from, towards, Math.min(1, share)));
}

export function numberInk(color: Color): Color {
  return standingOut(color, TEXT_CONTRAST, 0.82);
}

export function borderInk(color: Color): Color {
  return standingOut(color, BORDER_CONTRAST, 0.2);
}

/** A sign in the shades of the hex under it. `scale` is in points for each of its units. */
export function signMarks(sign: string, color: Color, scale = 1): Mark[] {
  const width = Math.max(SIGN_STROKE, Math.min(3.2, THINNEST / scale));
  const isDark = contrast(color, "#000000") < TEXT_CONTRAST;
  // Pale ripples, which leave the eye to the land.
  const ink = SIGNS[sign].water && contrast(color, PAPER) > 2.3
    ? mix(color, PAPER, 0.6)
    : standingOut(color, SIGN_CONTRAST, 0.62);
  const stone = isDark ? mix(color, "#000000", 0.1) : mix(color, PAPER, 0.5);
  const outlined = (fill: Color): Paint => ({ fill, stroke: ink, width });
  const paints: Record<Role, Paint> = {
    line: { stroke: ink, width },
    shade: { fill: mix(color, isDark ? "#000000" : ink, 0.36) },
    stone: outlined(stone),
    leaf: outlined(isDark ? mix(color, "#000000", 0.3) : mix(color, "#f4ffd8", 0.3)),
    snow: outlined(PAPER),
    fire: outlined("#e8642c"),
    water: outlined("#8cc4e8"),
  };
  return SIGNS[sign].parts.map(([role, d]) => ({ kind: "path", d, ...paints[role] }));
}
