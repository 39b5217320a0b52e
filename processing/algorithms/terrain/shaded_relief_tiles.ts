import { ParameterError } from "../../../src/core/errors.ts";
import { reliefPainter } from "../../../src/render/relief.ts";
import {
  lookOfSamples,
  type ReliefLook,
  type ReliefSample,
  sampleRelief,
} from "../../../src/render/relief_look.ts";
import { RELIEF_HALO } from "../../../src/render/shading.ts";
import { latticeStep } from "../../../src/raster/sampling.ts";
import { cropped, onLattice, padded } from "../../../src/raster/tiling.ts";
import type { shadedRelief } from "./shaded_relief.ts";
import type { Resolved } from "../../declaration/values.ts";
import type { MethodFor, Task } from "../../declaration/tiles/method.ts";
import { FINISH } from "../../declaration/tiles/delivery.ts";
import { heightsIn, surveyOf } from "../../declaration/tiles/reading.ts";

const halo = { cols: RELIEF_HALO, rows: RELIEF_HALO };
const BAND_CELLS = 2 ** 19;

export const method: MethodFor<Resolved<typeof shadedRelief.spec>> = (
  args,
  { grid, metrics, metresPerUnit },
) => {
  if (args.tilt !== undefined || args.azimuth !== undefined) {
    throw new ParameterError(
      "A view in perspective cannot be made in tiles. Give it more memory and no tile size, " +
        "or a coarser DEM, or leave out tilt and azimuth.",
    );
  }
  async function paint(task: Task): Promise<void> {
    const { window } = task, around = padded(window, halo), heights = await heightsIn(task, around);
    const painter = reliefPainter(grid, metrics, surveyOf<ReliefLook>(task).chosen);
    const rgba = new Uint8Array(4 * window.width * window.height),
      rows = Math.ceil(BAND_CELLS / window.width);
    for (let row = 0; row < window.height; row += rows) {
      await task.context.progress(row / window.height);
      const band = {
        ...window,
        row: window.row + row,
        height: Math.min(rows, window.height - row),
      };
      rgba.set(painter(cropped(heights, around, padded(band, halo)), band), 4 * row * window.width);
    }
    task.scratch.put("output", task.tile, rgba);
  }
  return {
    bytesPerCell: 28,
    halo,
    joinsRims: false,
    scratchBytesPerCell: () => 0,
    sample(task, heights, around): ReliefSample[] {
      const heightAt = (col: number, row: number): number =>
        heights[(row - around.row) * around.width + col - around.col];
      return sampleRelief(grid, metrics, heightAt, onLattice(task.window, latticeStep(grid)));
    },
    choose: (_task, _range, samples) =>
      lookOfSamples(samples as ReliefSample[], metresPerUnit, metrics, args),
    stages: () => [{ name: FINISH, label: "Painting", run: paint }],
    report: (task) => ({ exaggeration: surveyOf<ReliefLook>(task).chosen.exaggeration }),
  };
};
