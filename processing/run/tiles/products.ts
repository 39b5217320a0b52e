// The tasks that turn the finished tiles of each output into files.
import { touching } from "../../../src/io/file_errors.ts";
import { stageCompanions } from "../../../src/io/raster_file.ts";
import { withStaging } from "../../../src/io/staging.ts";
import { TILE_SIDE, type TiledImage, TiledWriter } from "../../../src/io/tiff/tiled_writer.ts";
import type { Window } from "../../../src/raster/grid.ts";
import type { RasterStyle } from "../../../src/core/style.ts";
import { provenanceOf, styleOf } from "../../declaration/finish.ts";
import { overflow, requireFiniteReport } from "../../declaration/overflow.ts";
import type { Prepared } from "./prepare.ts";
import type { ReportValues } from "../../declaration/values.ts";
import { hullOf, type Stage, type Task } from "../../declaration/tiles/method.ts";
import { type Delivery, FINISH } from "../../declaration/tiles/delivery.ts";
import { surveyOf } from "../../declaration/tiles/reading.ts";
import { isMosaicPath, Mosaic } from "./mosaic.ts";

/** The stage in which each tile of a VRT is written, if any output is one. */
export function mosaicStages(prepared: Prepared): Stage[] {
  const mosaics = Object.entries(prepared.job.outputs).filter(([, path]) => isMosaicPath(path));
  async function run(task: Task): Promise<void> {
    for (const [name, path] of mosaics) {
      const image = imageOf(task, prepared, name), { col, row } = task.window;
      await new Mosaic(path, prepared.key, image, task).writeTile(async (writer) => {
        for (const strip of stripsOf(task.window)) {
          await task.context.progress((strip.row - row) / task.window.height);
          const place = { ...strip, col: strip.col - col, row: strip.row - row };
          writer.write(place, cellsOf(task, name, image, strip));
        }
      });
    }
  }
  return mosaics.length > 0 ? [{ name: "store", label: "Writing", run }] : [];
}

export async function writeProducts(task: Task, prepared: Prepared): Promise<ReportValues> {
  const { spec, job, method, checked, placeFor } = prepared, report = method.report(task);
  requireFiniteReport(spec, report);
  const provenance = provenanceOf(spec, checked, report), outputs = Object.entries(job.outputs);
  const mosaics: Mosaic[] = [];
  await withStaging(job, async (staging) => {
    for (const [index, [name, path]] of outputs.entries()) {
      const image = { ...imageOf(task, prepared, name), provenance }, { grid } = image;
      const style = styleOfTiles(task, prepared, name, image);
      const outline = style ? { grid, style, values: new Float32Array() } : {
        kind: "bitmap" as const,
        grid,
        width: grid.width,
        height: grid.height,
        rgba: new Uint8Array(),
      };
      const staged = await (placeFor?.(name, outline) ??
        stageCompanions(staging, path, { style }, task.context));
      if (isMosaicPath(path)) {
        const mosaic = new Mosaic(path, prepared.key, image, task), text = await mosaic.text();
        await touching("write", path, () => Deno.writeTextFile(staged, text));
        mosaics.push(mosaic);
        continue;
      }
      using writer = new TiledWriter(staged, image, path);
      for (let tile = 0; tile < task.tiling.count; tile++) {
        for (const strip of stripsOf(task.tiling.window(tile))) {
          await task.context.progress((index + tile / task.tiling.count) / outputs.length);
          // Columns past a full turn repeat the first ones.
          for (let col = strip.col; col < grid.width; col += task.grid.width) {
            const part = { ...strip, width: Math.min(strip.width, grid.width - col) };
            writer.write({ ...part, col }, cellsOf(task, name, image, part));
          }
        }
      }
      await writer.finish();
    }
  });
  for (const mosaic of mosaics) mosaic.sweep();
  return report;
}

function imageOf(task: Task, { spec, job, method, onDem }: Prepared, name: string): TiledImage {
  const { dem, storedGrid = task.grid } = task.inputs, output = spec.outputs[name];
  const grid = dem && !onDem ? task.grid : storedGrid;
  const { compress } = job;
  if (output.kind !== "raster") return { grid, compress, type: "rgba" };
  if (method.storage) return { grid, compress, ...method.storage };
  return {
    grid,
    compress,
    type: output.edits && surveyOf(task).wide ? "float64" : "float32",
    zUnit: output.style === "flow" ? undefined : dem ? dem.zUnit : "m",
    nodata: output.edits ? dem?.nodata : undefined,
  };
}

function styleOfTiles(
  task: Task,
  { spec, method }: Prepared,
  name: string,
  image: TiledImage,
): RasterStyle | undefined {
  const output = spec.outputs[name];
  if (output.kind !== "raster") return undefined;
  const range = hullOf(task.notes<Delivery>(FINISH).map(({ ranges }) => ranges[name]));
  if (range.min === -Infinity || range.max === Infinity) throw overflow(spec.id, name);
  const own = !output.style || name === "output" ? method.style?.(task, range) : undefined;
  return output.style ? styleOf(output.style, { ...image, style: own }, () => range) : own;
}

/** In strips, a task holds little whatever the size of a tile. */
function stripsOf(window: Window): Window[] {
  return Array.from({ length: Math.ceil(window.height / TILE_SIDE) }, (_, strip) => ({
    ...window,
    row: window.row + strip * TILE_SIDE,
    height: Math.min(TILE_SIDE, window.height - strip * TILE_SIDE),
  }));
}

function cellsOf(
  { scratch }: Task,
  name: string,
  { type }: TiledImage,
  window: Window,
): Float32Array | Float64Array | Uint8Array {
  if (type === "float64" || type === "int32") return scratch.read(name, window, Float64Array);
  const cells = scratch.read(name, window, Float32Array);
  return type === "rgba" ? new Uint8Array(cells.buffer) : cells;
}
