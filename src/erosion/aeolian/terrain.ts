// The rock under the sand, and depths of sand on it, from one grid to another.
import type { Field } from "../../raster/raster.ts";
import { averaged, type Size, splined } from "../../raster/rescale.ts";

/** Bare rock without gaps, on cells of a given size. */
export interface Terrain extends Size {
  readonly rock: Float32Array;
  /** Metres, for each row. */
  readonly dx: Float64Array;
  readonly dy: Float64Array;
}

export function onGrid(field: Field, from: Size, to: Size): Float32Array {
  if (typeof field === "number") return new Float32Array(to.width * to.height).fill(field);
  return from.width === to.width && from.height === to.height ? field : averaged(field, from, to);
}

export function terrainOn({ width, height }: Size, finest: Terrain): Terrain {
  const rows = finest.height / height, size = { width, height };
  const stretched = (sizes: Float64Array, by: number): Float64Array =>
    Float64Array.from({ length: height }, (_, row) => by * sizes[Math.floor((row + 0.5) * rows)]);
  return {
    ...size,
    rock: onGrid(finest.rock, finest, size),
    dx: stretched(finest.dx, finest.width / width),
    dy: stretched(finest.dy, rows),
  };
}

/** Sand keeps its smooth surface on a finer grid, and so buries the rock's detail as far as it reaches. */
export function handedDown(sand: Float32Array, coarse: Terrain, fine: Terrain): Float32Array {
  const depths = splined(sand, coarse, fine, false),
    bed = splined(coarse.rock, coarse, fine, false);
  for (let cell = 0; cell < depths.length; cell++) {
    const depth = depths[cell];
    depths[cell] = Math.max(0, depth + Math.min(depth, bed[cell] - fine.rock[cell]));
  }
  return depths;
}

/** Values without their features of less than about `reach` metres. */
export function smoothed(terrain: Terrain, values: Float32Array, reach: number): Float32Array {
  const { width, height, dx, dy } = terrain;
  const size = {
    width: Math.ceil(width * Math.min(1, dx[height >> 1] / reach)),
    height: Math.ceil(height * Math.min(1, dy[height >> 1] / reach)),
  };
  return splined(averaged(values, terrain, size), size, terrain, false);
}

export function volumeOf({ width, height, dx, dy }: Terrain, depths: Float32Array): number {
  let volume = 0;
  for (let row = 0, cell = 0; row < height; row++) {
    for (const end = cell + width; cell < end; cell++) volume += depths[cell] * dx[row] * dy[row];
  }
  return volume;
}

/** Stretches depths, in place, to a volume. */
export function withVolume(terrain: Terrain, depths: Float32Array, volume: number): Float32Array {
  const stretch = volume / volumeOf(terrain, depths) || 0;
  for (let cell = 0; cell < depths.length; cell++) depths[cell] *= stretch;
  return depths;
}
