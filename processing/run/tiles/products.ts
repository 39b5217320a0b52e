// The task that joins the finished tiles of each output into files.
import { stageCompanions } from "../../../src/io/raster_file.ts";
import { withStaging } from "../../../src/io/staging.ts";
import { TILE_SIDE, TiledWriter } from "../../../src/io/tiff/tiled_writer.ts";
import { rasterStyle } from "../../../src/render/raster_styles.ts";
import { provenanceOf } from "../../declaration/finish.ts";
import { overflow, requireFiniteReport } from "../../declaration/overflow.ts";
import type { Prepared } from "./prepare.ts";
import type { ReportValues } from "../../declaration/values.ts";
import { hullOf, type Task } from "../../declaration/tiles/method.ts";
import { type Delivery, FINISH } from "../../declaration/tiles/delivery.ts";
import { surveyOf } from "../../declaration/tiles/reading.ts";

export async function writeProducts(
  task: Task,
  { spec, job, method, checked, placeFor }: Prepared,
): Promise<ReportValues> {
  const { tiling, scratch, inputs: { dem, storedGrid: grid = task.grid }, metresPerUnit } = task,
    report = method.report(task);
  requireFiniteReport(spec, report);
  const provenance = provenanceOf(spec, checked, report), outputs = Object.entries(job.outputs);
  await withStaging(job, async (staging) => {
    for (const [index, [name, path]] of outputs.entries()) {
      const output = spec.outputs[name], edits = output.kind === "raster" && output.edits;
      const styleOf = (
        styleName?: Parameters<typeof rasterStyle>[0],
      ): ReturnType<typeof rasterStyle> => {
        const range = hullOf(task.notes<Delivery>(FINISH).map(({ ranges }) => ranges[name]));
        if (range.min === -Infinity || range.max === Infinity) throw overflow(spec.id, name);
        return styleName
          ? rasterStyle(styleName, range, metresPerUnit)
          : method.style!(task, range);
      };
      const style = output.kind === "raster" ? styleOf(output.style) : undefined;
      const type = !style ? "rgba" : edits && surveyOf(task).wide ? "float64" : "float32";
      const outline = style ? { grid, style, values: new Float32Array() } : {
        kind: "bitmap" as const,
        grid,
        width: grid.width,
        height: grid.height,
        rgba: new Uint8Array(),
      };
      using writer = new TiledWriter(
        await (placeFor?.(name, outline) ??
          stageCompanions(staging, path, { style }, task.context)),
        {
          grid,
          type,
          provenance,
          compress: job.compress,
          zUnit: style && (dem ? dem.zUnit : "m"),
          nodata: edits ? dem?.nodata : undefined,
        },
        path,
      );
      for (let tile = 0; tile < tiling.count; tile++) {
        const window = tiling.window(tile);
        // In strips, so that this task holds little whatever the size of a tile.
        for (let row = 0; row < window.height; row += TILE_SIDE) {
          await task.context.progress(
            (index + (tile + row / window.height) / tiling.count) / outputs.length,
          );
          const strip = {
            ...window,
            row: window.row + row,
            height: Math.min(TILE_SIDE, window.height - row),
          };
          // Columns past a full turn repeat the first ones.
          for (let col = strip.col; col < grid.width; col += task.grid.width) {
            const part = { ...strip, width: Math.min(strip.width, grid.width - col) };
            const cells = type === "float64"
              ? scratch.read(name, part, Float64Array)
              : scratch.read(name, part, Float32Array);
            writer.write({ ...part, col }, type === "rgba" ? new Uint8Array(cells.buffer) : cells);
          }
        }
      }
      await writer.finish();
    }
  });
  return report;
}
