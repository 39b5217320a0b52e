// A page of titled maps of one size, with legends and a scale bar.
import type { Bitmap, Drawing } from "../raster/picture.ts";
import type { LegendEntry } from "../core/style.ts";
import { escapeXml, svgDocument, svgText } from "./svg.ts";

/** Turns a bitmap into an address that an SVG image can hold. */
export type Embed = (bitmap: Bitmap) => string;

export interface Panel {
  readonly title: string;
  readonly bitmap: Bitmap;
  /** A line under the map, where there is no legend. */
  readonly note?: string;
  /** Draws a scale bar under the map, where there is no legend. */
  readonly metresPerPixel?: number;
  /** Colours at even steps under the map. Entries without a label get no tick. */
  readonly legend?: readonly LegendEntry[];
  /** Named swatches under the map, below its scale bar. */
  readonly key?: readonly LegendEntry[];
}

const MARGIN = 20, HEAD = 30, FOOT = 42, MIN_COLUMN = 320;
/** Where on the page the first map starts. */
export const FIRST_MAP_CORNER = [MARGIN, MARGIN / 2 + HEAD] as const;
const KEY_LINE = 24, SWATCH = 26, LETTER = 7.2;
const SMALL = { size: 14, color: "#4a5057" } as const;

/** Unless `columns` is given, wide maps are stacked and others stand side by side. */
export function drawSheet(panels: readonly Panel[], embed: Embed, columns?: number): Drawing {
  const { width: mapWidth, height: mapHeight } = panels[0].bitmap;
  columns ??= mapWidth > 1.7 * mapHeight ? 1 : panels.length;
  const columnWidth = Math.max(mapWidth, MIN_COLUMN);
  const keyLines = Math.max(...panels.map(({ key = [] }) => keyLayout(key, columnWidth).lines));
  const rowHeight = HEAD + mapHeight + FOOT + keyLines * KEY_LINE;
  const width = MARGIN + columns * (columnWidth + MARGIN);
  const height = MARGIN + Math.ceil(panels.length / columns) * rowHeight;
  const elements = panels.flatMap(({ title, bitmap, note, metresPerPixel, legend, key }, index) => {
    const x = MARGIN + index % columns * (columnWidth + MARGIN);
    const y = MARGIN / 2 + Math.floor(index / columns) * rowHeight + HEAD;
    const foot = y + mapHeight + 10;
    return [
      svgText(title, x, y - 9, { size: 19, bold: true }),
      `<image x="${x}" y="${y}" width="${mapWidth}" height="${mapHeight}" href="${
        embed(bitmap)
      }"/>`,
      ...legend ? colorBar(legend, `ramp${index}`, x, foot, Math.min(columnWidth, 520)) : [],
      ...metresPerPixel ? scaleBar(metresPerPixel, x, foot, columnWidth / 3) : [],
      ...note ? [svgText(note, x, foot + 12, SMALL)] : [],
      ...key ? swatches(key, x, foot + (metresPerPixel ? 30 : 8), columnWidth) : [],
    ];
  });
  return { kind: "drawing", width, height, svg: svgDocument(width, height, elements) };
}

function colorBar(
  entries: readonly LegendEntry[],
  id: string,
  x: number,
  y: number,
  width: number,
): string[] {
  const last = entries.length - 1;
  const stops = entries.map(({ color }, index) =>
    `<stop offset="${index / last}" stop-color="${escapeXml(color)}"/>`
  );
  return [
    `<linearGradient id="${id}">${stops.join("")}</linearGradient>`,
    `<rect x="${x}" y="${y}" width="${width}" height="10" fill="url(#${id})"/>`,
    ...entries.flatMap(({ label }, index) => {
      const anchor = index === 0 ? "start" : index === last ? "end" : "middle";
      return label ? [svgText(label, x + width * index / last, y + 26, { ...SMALL, anchor })] : [];
    }),
  ];
}

function keyLayout(key: readonly LegendEntry[], room: number): { lines: number; pitch: number } {
  const letters = Math.max(0, ...key.map(({ label = "" }) => label.length));
  const pitch = SWATCH + MARGIN + letters * LETTER;
  return { lines: Math.ceil(key.length / Math.max(1, Math.floor(room / pitch))), pitch };
}

function swatches(key: readonly LegendEntry[], left: number, top: number, room: number): string[] {
  const { lines, pitch } = keyLayout(key, room);
  return key.flatMap(({ color, label = "" }, index) => {
    const x = left + Math.round(Math.floor(index / lines) * pitch);
    const y = top + index % lines * KEY_LINE;
    return [
      `<rect x="${x + 0.5}" y="${y + 0.5}" width="${SWATCH - 7}" height="14" ` +
      `fill="${escapeXml(color)}" stroke="#00000040"/>`,
      svgText(label, x + SWATCH, y + 13, SMALL),
    ];
  });
}

export function scaleBar(metresPerPixel: number, x: number, y: number, room: number): string[] {
  const decade = 10 ** Math.floor(Math.log10(room * metresPerPixel));
  const metres = decade * ([5, 2].find((step) => step * decade <= room * metresPerPixel) ?? 1);
  const length = metres / metresPerPixel;
  const label = metres >= 1000 ? `${roundLabel(metres / 1000)} km` : `${roundLabel(metres)} m`;
  return [
    `<path d="M${x + 0.75} ${y + 3}v7h${length}v-7" fill="none" stroke="${SMALL.color}" ` +
    'stroke-width="1.5"/>',
    svgText(label, x + length + 8, y + 12, SMALL),
  ];
}

/** A number to two digits, with a true minus sign. */
export function roundLabel(value: number): string {
  return (value + 0).toLocaleString("en", { maximumSignificantDigits: 2 }).replace("-", "−");
}
