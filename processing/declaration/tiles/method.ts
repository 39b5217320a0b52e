// What an algorithm provides to run in tiles.
import type { Context } from "../../../src/core/context.ts";
import type { Grid, Window } from "../../../src/raster/grid.ts";
import type { CellMetrics } from "../../../src/raster/metrics.ts";
import type { Scratch } from "../../../src/io/tile_scratch.ts";
import type { Halo, Tiling } from "../../../src/raster/tiling.ts";
import type { RasterStyle } from "../../../src/core/style.ts";
import type { OpenRaster } from "../../../src/io/raster_file.ts";
import type { TiledImage } from "../../../src/io/tiff/tiled_writer.ts";
import type { ParameterSpec } from "../spec.ts";
import type { ReportValues } from "../values.ts";

export interface Range {
  readonly min: number;
  readonly max: number;
}

/** A field or a mask on the DEM's grid. */
export interface Overlay {
  readonly parameter: ParameterSpec;
  readonly source: "same grid" | "other grid" | "polygons";
  /** Memory that it holds for the whole run. */
  readonly heldBytes: number;
  /** NaN where it has no value. */
  read(window: Window): Float32Array | Promise<Float32Array>;
}

/** The files of a job, by parameter, read a window at a time. */
export interface Inputs {
  readonly files: ReadonlyMap<string, { readonly path: string }>;
  /** The raster that sets the grid and is surveyed, and its parameter. */
  readonly dem: OpenRaster | undefined;
  readonly demName: string;
  /** The grid of the DEM's file, and so of the outputs, with any meridians that it repeats. */
  readonly storedGrid?: Grid;
  readonly rasters: ReadonlyMap<string, OpenRaster>;
  readonly overlays: ReadonlyMap<string, Overlay>;
}

/** A job whose files are open, before it is cut into tiles. */
export interface Opened {
  readonly inputs: Inputs;
  readonly grid: Grid;
  readonly metrics: CellMetrics;
  readonly metresPerUnit: number;
  wants(output: string): boolean;
}

export interface Task extends Opened {
  readonly tiling: Tiling;
  readonly scratch: Scratch;
  readonly context: Context;
  /** 0 in a stage that is one task. */
  readonly tile: number;
  readonly window: Window;
  /** What the one task of an earlier stage returned. */
  note<Note>(stage: string): Note;
  /** What each tile's task of an earlier stage returned. */
  notes<Note>(stage: string): Note[];
}

/** It follows the stage before it: all of it, or only the tiles within `halo` if both are in tiles. */
export interface Stage {
  readonly name: string;
  readonly label: string;
  /** One task, in place of one for each tile. */
  readonly single?: boolean;
  readonly halo?: Halo;
  /** Returns plain data for later tasks. It may run again, so it leaves its inputs alone. */
  run(task: Task): unknown;
}

export interface Method {
  /** Of memory, for each cell of a tile and its `halo`, besides fields and float64 heights. */
  readonly bytesPerCell: number;
  /** Of memory, whatever the size of a tile. */
  readonly heldBytes?: number;
  readonly halo: Halo;
  /** Of scratch space, besides the outputs. */
  scratchBytesPerCell(tiling: Tiling): number;
  /** Whether a single task holds the rims of all tiles. */
  readonly joinsRims: boolean;
  /** Taken from each tile by the survey, which gives it the heights with a halo of one cell. */
  sample?(task: Task, heights: Float32Array, window: Window): unknown[];
  /** Whole-grid settings, from the survey. Later tasks find them in its `chosen`. */
  choose?(task: Task, range: Range, samples: unknown[]): unknown;
  /** The last calls `deliver` for each output. */
  stages(tiling: Tiling): Stage[];
  report(task: Task): ReportValues;
  /** For outputs that are no heights. Those of 32-bit integers are delivered as float64. */
  readonly storage?: Pick<TiledImage, "type" | "nodata">;
  /** In place of the style that the main output declares. */
  style?(task: Task, range: Range): RasterStyle;
}

/** A method, or the option that cannot run in tiles. */
export type MethodFor<Args> = (args: Args, opened: Opened) => Method | string;

/** What the module `<algorithm>_tiles.ts`, beside a declaration, exports. */
export interface InTiles<Args> {
  readonly method: MethodFor<Args>;
  /** The grid of an algorithm that makes its own, and so has no survey. Rasters come without values. */
  readonly gridOf?: (args: Args, inputs: Inputs, context: Context) => Promise<Grid>;
}

export const ONE_CELL: Halo = { cols: 1, rows: 1 };
export const NO_HALO: Halo = { cols: 0, rows: 0 };

/** The sums of the fields of some records. */
export function summed<Sums extends Record<keyof Sums, number>>(records: readonly Sums[]): Sums {
  const names = Object.keys(records[0]) as (keyof Sums)[];
  const sumOf = (name: keyof Sums): number =>
    records.reduce((sum, record) => sum + record[name], 0);
  return Object.fromEntries(names.map((name) => [name, sumOf(name)])) as Sums;
}

export function hullOf(ranges: readonly Range[]): Range {
  return ranges.reduce((a, b) => ({ min: Math.min(a.min, b.min), max: Math.max(a.max, b.max) }));
}
