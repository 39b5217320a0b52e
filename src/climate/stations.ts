// A few places whose months stand for a map's main climates.
import type { LegendEntry } from "../core/style.ts";
import { cellCentre } from "../raster/grid.ts";
import { cellMetrics } from "../raster/metrics.ts";
import type { Climate } from "./climate.ts";
import { KOPPEN_LEGEND } from "./koppen.ts";
import type { Records } from "./records.ts";

export interface Station extends Required<LegendEntry> {
  /** In the map's CRS. */
  readonly point: readonly [number, number];
  /** Metres. */
  readonly height: number;
  /** °C and mm, January first. */
  readonly temperature: readonly number[];
  readonly precipitation: readonly number[];
}

const STATIONS = 6, SAMPLES = 40_000;

/** The largest class of each group, then the next largest classes; in each, a typical cell. */
export function stationsOf(
  { country: { grid, heights }, monthsAt }: Climate,
  { koppen, temperature, precipitation }: Records,
): Station[] {
  const { width, height } = grid, { area } = cellMetrics(grid);
  const step = Math.ceil(Math.sqrt(koppen.length / SAMPLES));
  const classes = KOPPEN_LEGEND.map((entry) => ({ ...entry, area: 0, cells: [] as number[] }));
  for (let row = Math.min(height, step) >> 1; row < height; row += step) {
    for (let col = Math.min(width, step) >> 1; col < width; col += step) {
      const found = classes[koppen[row * width + col] - 1];
      if (!found) continue;
      found.area += area[row];
      found.cells.push(row * width + col);
    }
  }
  const bySize = classes.filter(({ area }) => area > 0).sort((a, b) => b.area - a.area);
  const leaders = bySize.filter((one) =>
    one === bySize.find(({ label }) => label[0] === one.label[0])
  );
  const chosen = [...new Set([...leaders, ...bySize])].slice(0, STATIONS);
  return chosen.sort((a, b) => a.value - b.value).map(({ value, label, color, cells }) => {
    const median = (values: Float32Array): number =>
      Float32Array.from(cells, (cell) => values[cell]).sort()[cells.length >> 1];
    const warmth = median(temperature), rain = Math.sqrt(median(precipitation));
    // A cell on the border of its class, or of the map, counts as far from typical.
    const oddness = (cell: number): number =>
      Math.abs(temperature[cell] - warmth) + Math.abs(Math.sqrt(precipitation[cell]) - rain) +
      [-3, 3, -3 * width, 3 * width].filter((by) => koppen[cell + by * step] !== value).length +
      5 * +(Math.abs(cell % width / width - 0.5) > 0.47);
    const cell = cells.reduce((best, next) => oddness(next) < oddness(best) ? next : best);
    const months = monthsAt(Math.floor(cell / width));
    return {
      value,
      label,
      color,
      point: cellCentre(grid, cell),
      height: heights[cell],
      temperature: months.temperature.map((row) => row[cell % width]),
      precipitation: months.precipitation.map((row) => row[cell % width]),
    };
  });
}
