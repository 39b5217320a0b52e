// What a task may read: the survey of the whole grid, and windows of the job's files.
import type { Window } from "../../../src/raster/grid.ts";
import type { Soundings } from "../../../src/flow/sea/guess.ts";
import { type Backdrop, withoutGaps } from "../../../src/raster/gaps.ts";
import type { Range, Task } from "./method.ts";

export interface Survey<Chosen = unknown> {
  readonly range: Range;
  readonly holes: boolean;
  readonly soundings: Soundings;
  /** Some height has more digits than float32. */
  readonly wide: boolean;
  /** For each field and mask, what its gaps take, and its least value. */
  readonly overlays: Readonly<Record<string, { gaps: Backdrop; least: number }>>;
  readonly chosen: Chosen;
}

export function surveyOf<Chosen>(task: Task): Survey<Chosen> {
  return task.note("settle");
}

/** The DEM as it is stored: float64 where float32 would round it. */
export function exactHeights(
  { tiling, inputs, window: own }: Task,
  window = own,
): Promise<Float32Array | Float64Array> {
  return tiling.gather(window, (piece) => inputs.dem!.readWindow(piece));
}

export async function heightsIn(task: Task, window?: Window): Promise<Float32Array> {
  return narrowed(await exactHeights(task, window));
}

/** A field or a mask with its gaps closed, if it was given as a file. */
export async function overlayIn(
  task: Task,
  name: string,
  window: Window,
): Promise<Float32Array | undefined> {
  const overlay = task.inputs.overlays.get(name);
  if (!overlay) return undefined;
  const { gaps } = surveyOf(task).overlays[name];
  return await task.tiling.gather(
    window,
    async (piece) => withoutGaps(await overlay.read(piece), piece, gaps),
  );
}

export function narrowed(values: Float32Array | Float64Array): Float32Array {
  return values instanceof Float32Array ? values : new Float32Array(values);
}
