import { cellMetrics } from "../../src/raster/metrics.ts";
import { assertClose } from "../support/assert.ts";

export function mean(values) {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

/** The values of the cells for which `test(col, row)` holds. */
export function where({ grid: { width }, values }, test) {
  return values.filter((_, cell) => test(cell % width, Math.floor(cell / width)));
}

export function assertLedger(dem, { output, report }) {
  const { area } = cellMetrics(dem.grid), unit = dem.zUnit === "ft" ? 0.3048 : 1;
  const change = output.values.reduce(
    (sum, value, cell) =>
      sum + (value - dem.values[cell] || 0) * area[cell / dem.grid.width | 0] * unit,
    0,
  );
  const { erodedVolume, depositedVolume, exportedVolume, addedVolume } = report;
  assertClose(change, depositedVolume - erodedVolume + addedVolume, 1e-4 * erodedVolume, "change");
  assertClose(depositedVolume + exportedVolume, erodedVolume, 1e-6 * erodedVolume, "eroded");
}

/** One terrain of 100 m cells in metres, in feet, and in degrees at 60° north. */
export function inThreeUnits({ grid, values }) {
  const { width, height } = grid, foot = 100 / 0.3048;
  const feet = { geometry: { kind: "projected", metresPerUnit: 0.3048 } };
  const ellipsoid = { radius: 6378137, flattening: 1 / 298.257223563 };
  const degrees = { geometry: { kind: "geographic", ellipsoid, degreesPerUnit: 1 } };
  return [
    { grid: { ...grid, transform: [0, 100, 0, 0, 0, -100] }, values },
    {
      grid: { width, height, transform: [0, foot, 0, 0, 0, -foot], crs: feet },
      values: values.map((metres) => metres / 0.3048),
      zUnit: "ft",
    },
    {
      grid: { width, height, transform: [0, 1 / 558, 0, 60.05, 0, -1 / 1114.1], crs: degrees },
      values,
    },
  ];
}
