import { sharedArray } from "../../compute/memory.ts";
import { withPool } from "../../compute/pool.ts";
import type { Context } from "../../core/context.ts";
import { describeSize, type Grid, wholeOf, type Window } from "../../raster/grid.ts";
import { cellMetrics, meanCellSize } from "../../raster/metrics.ts";
import { NOISE_WORK, type NoiseSettings } from "./noise_heights.ts";

type Derived = "wavelength" | "octaves" | "relief";

export const MAX_OCTAVES = 24;
const USUAL_WAVELENGTH = 10_000;
const USUAL_RELIEF = 2000;
const CELLS_PER_BATCH = 2 ** 16;

/** Fills in what was left unset, from the whole grid. */
export function noiseSettings(
  grid: Grid,
  given: Omit<NoiseSettings, Derived> & Partial<Pick<NoiseSettings, Derived>>,
): NoiseSettings {
  const { dx, dy } = cellMetrics(grid), middle = grid.height >> 1;
  const span = Math.max(grid.width * dx[middle], grid.height * dy[middle]);
  // One value serves a wide range of maps, so that they join without being told to.
  const usual = !given.island && span >= 2000 && span <= 200_000;
  const wavelength = given.wavelength ??
    USUAL_WAVELENGTH * (usual ? 1 : 2 ** Math.round(Math.log2(span / 2.5 / USUAL_WAVELENGTH)));
  const size = wavelength / USUAL_WAVELENGTH;
  const finest = Math.floor(Math.log2(wavelength / (3 * dy[middle]))) + 1;
  return {
    kind: given.kind,
    island: given.island,
    seed: given.seed,
    wavelength,
    octaves: given.octaves ?? Math.max(1, Math.min(MAX_OCTAVES, finest)),
    relief: given.relief ?? Number((USUAL_RELIEF * Math.min(size, size ** 0.2)).toPrecision(2)),
  };
}

/** Also warns of noise too fine for the grid. */
export function noiseReport(
  grid: Grid,
  settings: NoiseSettings,
  context: Context,
): Record<Derived | "width" | "height" | "meanCellSize", number> {
  const { wavelength, octaves, relief } = settings;
  const cellSize = meanCellSize(cellMetrics(grid));
  if (wavelength < 2 * cellSize) {
    context.warn(
      `A wavelength of ${wavelength} m is under two cells of ${cellSize.toPrecision(3)} m, so ` +
        "the terrain is speckle. Raise wavelength, which is in metres.",
    );
  }
  const { width, height } = grid;
  return { width, height, wavelength, octaves, relief, meanCellSize: cellSize };
}

/** The heights of a grid, or of a window of it, in metres. */
export async function generateNoise(
  grid: Grid,
  settings: NoiseSettings,
  context: Context,
  window: Window = wholeOf(grid),
): Promise<Float32Array> {
  const cells = window.width * window.height;
  context.requireMemory(cells * 4, `A terrain of ${describeSize(grid)}`);
  const heights = sharedArray(Float32Array, cells);
  const threads = Math.min(context.threads, Math.ceil(cells / CELLS_PER_BATCH / 2));
  const batch = Math.ceil(threads * CELLS_PER_BATCH / window.width);
  await withPool({ threads }, NOISE_WORK, { grid, window, settings, heights }, async (pool) => {
    for (let row = 0; row < window.height; row += batch) {
      await context.progress(row / window.height);
      const rows = Math.min(batch, window.height - row), parts = Math.min(rows, 4 * threads);
      pool.run("fill", parts, row, rows, parts);
    }
  });
  return heights;
}
