// A place's year: bars of rain under a line of temperature.
import type { Color } from "../core/style.ts";
import { roundLabel } from "./sheet.ts";
import { svgText } from "./svg.ts";

export interface Station {
  /** Its class, and that class's colour. */
  readonly label: string;
  readonly color: Color;
  /** In the map's CRS. */
  readonly point: readonly [number, number];
  /** Metres. */
  readonly height: number;
  /** °C and mm, January first. */
  readonly temperature: readonly number[];
  readonly precipitation: readonly number[];
}

export const DIAGRAM_WIDTH = 236, DIAGRAM_HEIGHT = 216;
const LEFT = 32, TOP = 62, WIDTH = 156, HEIGHT = 120, TICKS = 4;
const WARMTH = "#c2372b", RAIN = "#2f74b5", GREY = "#4a5057";

export function stationMarker(number: number, x: number, y: number): string {
  return `<circle cx="${x}" cy="${y}" r="10" fill="#ffffff" stroke="#2b2f33" stroke-width="1.5"/>` +
    svgText(String(number), x, y + 5, { bold: true, anchor: "middle" });
}

/** One for each station, with its corner at the origin. All share their scales. */
export function climateDiagrams(stations: readonly Station[]): string[] {
  const degrees = stations.flatMap(({ temperature }) => temperature);
  const coldest = 10 * Math.floor(Math.min(0, ...degrees) / 10);
  const warmthStep = 5 * Math.max(1, Math.ceil((Math.max(...degrees) - coldest) / TICKS / 5));
  const wettest = Math.max(...stations.flatMap(({ precipitation }) => precipitation));
  const rainStep = 25 * Math.max(1, Math.ceil(wettest / TICKS / 25));
  const xOf = (month: number): number => LEFT + WIDTH * (month + 0.5) / 12;
  const yOf = (ticks: number): number => Number((TOP + HEIGHT * (1 - ticks / TICKS)).toFixed(1));
  const small = (text: string, x: number, y: number, color: string, anchor?: "middle" | "end") =>
    svgText(text.replace("-", "−"), x, y, { size: 12, color, anchor });
  const axes = [
    ...Array.from(
      { length: TICKS + 1 },
      (_, tick) =>
        `<path d="M${LEFT} ${yOf(tick)}h${WIDTH}" stroke="#d5d8dc"/>` +
        small(String(coldest + tick * warmthStep), LEFT - 5, yOf(tick) + 4, WARMTH, "end") +
        small(String(tick * rainStep), LEFT + WIDTH + 5, yOf(tick) + 4, RAIN),
    ),
    small("°C", LEFT - 5, TOP - 10, WARMTH, "end"),
    small("mm", LEFT + WIDTH + 5, TOP - 10, RAIN),
    ...[..."JFMAMJJASOND"].map((letter, month) =>
      small(letter, xOf(month), yOf(0) + 15, GREY, "middle")
    ),
  ];
  return stations.map(({ label, color, height, temperature, precipitation }, index) => {
    const mean = temperature.reduce((a, b) => a + b) / 12,
      total = precipitation.reduce((a, b) => a + b);
    const line = temperature.map((value, month) =>
      `${xOf(month)},${yOf((value - coldest) / warmthStep)}`
    );
    const figures = `${Math.round(mean)} °C, ${roundLabel(Math.round(total))} mm a year, ` +
      `at ${roundLabel(Math.round(height))} m`;
    return [
      stationMarker(index + 1, 11, 11),
      svgText(label, 28, 16, { size: 13, bold: true }),
      `<rect x="2" y="26" width="18" height="10" fill="${color}" stroke="#00000040"/>`,
      small(figures, 28, 35, GREY),
      ...axes,
      ...precipitation.map((rain, month) =>
        `<path d="M${xOf(month)} ${yOf(0)}V${
          yOf(rain / rainStep)
        }" stroke="#7db0dc" stroke-width="10"/>`
      ),
      `<polyline points="${line.join(" ")}" fill="none" stroke="${WARMTH}" stroke-width="2"/>`,
    ].join("\n");
  });
}
