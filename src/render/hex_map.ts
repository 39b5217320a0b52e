// A hex map for printing, drawn in metres on the ground so that its hexes are regular.
import { ParameterError } from "../core/errors.ts";
import { boundsOf } from "../vector/shapes.ts";
import type { Position } from "../vector/layer.ts";
import type { Grid } from "../raster/grid.ts";
import type { Bitmap, Drawing } from "../raster/picture.ts";
import type { Surface } from "../raster/raster.ts";
import type { Color } from "../core/style.ts";
import { formatColor, parseColor } from "./color.ts";
import { signOf } from "./hex_symbols.ts";
import { hillshade } from "./relief.ts";
import { LEVEL_LIGHT } from "./shading.ts";
import { type Embed, scaleBar } from "./sheet.ts";
import { escapeXml, svgDocument, svgText } from "./svg.ts";
import { RIVER_COLOR } from "./water_styles.ts";

interface Named {
  readonly name: string;
  readonly color: Color;
}

export interface HexSheet {
  /** Metres, flat to flat. */
  readonly hexSize: number;
  readonly hexes: readonly { rings: Position[][]; biome: Named; label?: string }[];
  readonly legend: readonly Named[];
  /** `weight` runs from 0 for a brook to 1 for the greatest river. */
  readonly rivers?: readonly { line: Position[]; weight: number }[];
  /** Heights in metres on a grid of the ground. */
  readonly relief?: (grid: Grid) => Surface;
}

const MAX_HEXES = 100_000;
// Pixels.
const HEX = 64, LEAST_LABELLED = 26, SHORTEST = 700, LONGEST = 6000, LONGEST_RELIEF = 1400;
const MARGIN = 28, KEY_LINE = 34, LETTER = 8.2;
const INK = "#23272b";

export function requireDrawable(hexes: number): void {
  if (hexes <= MAX_HEXES) return;
  throw new ParameterError(
    `map draws at most ${MAX_HEXES.toLocaleString("en")} hexes; this one has ` +
      `${hexes.toLocaleString("en")}. Leave map out, and print parts of the layer from QGIS.`,
  );
}

export function hexMap(sheet: HexSheet, embed: Embed): Drawing {
  const { hexSize, hexes, legend, rivers = [], relief } = sheet;
  const [west, south, east, north] = boundsOf(hexes.flatMap(({ rings }) => rings));
  const span = Math.max(east - west, north - south);
  const metres = Math.max(span / LONGEST, Math.min(hexSize / HEX, span / SHORTEST));
  const across = (east - west) / metres, down = (north - south) / metres, hex = hexSize / metres;
  const pixel = ([x, y]: Position): string =>
    `${((x - west) / metres).toFixed(1)} ${((north - y) / metres).toFixed(1)}`;
  const path = (line: readonly Position[]): string => `M${line.map(pixel).join(" ")}`;

  const patches = [...Map.groupBy(hexes, ({ biome }) => biome)];
  const outlines = patches.map(([, members]) =>
    members.flatMap(({ rings }) => rings).map((ring) => `${path(ring.slice(1))}z`).join("")
  );
  const marks = hex < LEAST_LABELLED ? [] : patches.map(([biome, members]) => {
    const ink = inkOn(biome.color), sign = signOf(biome.name);
    return members.map(({ rings, label }) => {
      const [left, bottom, right, top] = boundsOf(rings);
      const [x, y] = pixel([(left + right) / 2, (bottom + top) / 2]).split(" ").map(Number);
      const style = { size: round(0.17 * hex), anchor: "middle", color: ink } as const;
      return (sign ? signAt(sign, x, y, hex, ink) : "") +
        (label ? svgText(label, x, round(y - 0.29 * hex), style) : "");
    }).join("");
  });
  const shading = relief && shadeOf(relief, [west, north], [across, down], metres);
  const strokes = [...Map.groupBy(rivers, ({ weight }) => round(hex * (0.02 + 0.055 * weight)))];

  const zoom = Math.max(1, Math.max(across, down) / 1700);
  const key = keyOf(legend, hexSize, metres * zoom, Math.max(across / zoom, 420));
  const width = Math.ceil(Math.max(across, 420) + 2 * MARGIN);
  const height = Math.ceil(down + 3 * MARGIN + key.height * zoom);
  const svg = svgDocument(width, height, [
    `<defs><path id="hexes" d="${outlines.join("")}"/>`,
    '<clipPath id="inside"><use href="#hexes"/></clipPath></defs>',
    `<g transform="translate(${MARGIN} ${MARGIN})" stroke-linecap="round" stroke-linejoin="round">`,
    ...patches.map(([{ color }], at) =>
      `<path fill="${escapeXml(color)}" fill-rule="evenodd" d="${outlines[at]}"/>`
    ),
    '<g clip-path="url(#inside)" fill="none">',
    shading ? `<image width="${across}" height="${down}" href="${embed(shading)}"/>` : "",
    ...strokes.map(([stroke, lines]) =>
      `<path stroke="${RIVER_COLOR}" stroke-width="${stroke}" d="${
        lines.map(({ line }) => path(line)).join("")
      }"/>`
    ),
    "</g>",
    `<use href="#hexes" fill="none" stroke="${INK}" stroke-opacity="0.4" ` +
    `stroke-width="${round(hex / 60)}"/>`,
    ...marks,
    `</g><g transform="translate(${MARGIN} ${round(down + 2 * MARGIN)}) scale(${zoom})">`,
    ...key.elements,
    "</g>",
  ]);
  return { kind: "drawing", width, height, svg };
}

function keyOf(
  legend: readonly Named[],
  hexSize: number,
  metresPerPixel: number,
  room: number,
): { elements: string[]; height: number } {
  const pitch = 56 + LETTER * legend.reduce((most, { name }) => Math.max(most, name.length), 0);
  const lines = Math.ceil(legend.length / Math.max(1, Math.floor(room / pitch)));
  const entries = legend.flatMap(({ name, color }, index) => {
    const x = round(Math.floor(index / lines) * pitch + 17), y = index % lines * KEY_LINE + 15;
    const sign = signOf(name);
    return [
      `<path d="M${x - 17} ${y}l8.5-15h17l8.5 15l-8.5 15h-17z" fill="${escapeXml(color)}" ` +
      `stroke="${INK}" stroke-opacity="0.4"/>`,
      sign ? signAt(sign, x, y - 2, 36, inkOn(color)) : "",
      svgText(name, x + 25, y + 6, { size: 16 }),
    ];
  });
  const [size, unit] = hexSize >= 1000 ? [hexSize / 1000, "km"] : [hexSize, "m"];
  const note = `1 hex = ${size.toLocaleString("en", { maximumSignificantDigits: 3 })} ${unit}`;
  const foot = lines * KEY_LINE + 12;
  return {
    elements: [
      ...entries,
      svgText(note, 0, foot + 12, { size: 16, bold: true }),
      ...scaleBar(metresPerPixel, 160, foot, Math.min(300, room - 230)),
    ],
    height: foot + 14,
  };
}

function signAt(sign: string, x: number, y: number, hex: number, ink: Color): string {
  return `<path transform="translate(${x} ${y}) scale(${round(hex) / 100})" d="${sign}" ` +
    `fill="none" stroke="${ink}" stroke-width="2.4" stroke-opacity="0.8"/>`;
}

/** A darker shade of a light colour, or a lighter one of a dark. */
function inkOn(color: Color): Color {
  const [red, green, blue] = parseColor(color);
  const light = 0.3 * red + 0.59 * green + 0.11 * blue > 112;
  const mix = (channel: number): number => light ? 0.36 * channel : 255 - 0.25 * (255 - channel);
  return formatColor([mix(red), mix(green), mix(blue), 255]);
}

/** Shadow and light as a see-through layer. */
function shadeOf(
  relief: (grid: Grid) => Surface,
  [west, north]: Position,
  size: Position,
  metres: number,
): Bitmap {
  const shrink = Math.max(1, Math.max(...size) / LONGEST_RELIEF), step = metres * shrink;
  const [width, height] = size.map((side) => Math.max(1, Math.round(side / shrink)));
  const light = hillshade(
    relief({ width, height, transform: [west, step, 0, north, 0, -step], crs: null }),
  );
  const rgba = new Uint8Array(4 * light.length);
  light.forEach((value, cell) => {
    const lit = value - LEVEL_LIGHT || 0;
    rgba.set(lit > 0 ? [255, 252, 235, 230 * lit] : [22, 28, 52, -190 * lit], 4 * cell);
  });
  return { kind: "bitmap", width, height, rgba };
}

function round(value: number): number {
  return Number(value.toFixed(1));
}
