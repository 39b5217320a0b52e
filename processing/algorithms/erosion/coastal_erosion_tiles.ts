import {
  coastalLedger,
  coastUnchanged,
  cutShore,
  suitableNoiseScale,
} from "../../../src/erosion/coastal/coastal.ts";
import { type CutSample, sampleCut, warnOfInlandCut } from "../../../src/erosion/coastal/inland.ts";
import { volumeChange } from "../../../src/erosion/ledger.ts";
import { placeWaves, type Waves } from "../../../src/erosion/coastal/waves.ts";
import { distanceTo } from "../../../src/raster/distance.ts";
import { cropped, metricsOf } from "../../../src/raster/tiling.ts";
import type { coastalErosion } from "./coastal_erosion.ts";
import type { Resolved } from "../../declaration/values.ts";
import type { MethodFor, Task } from "../../declaration/tiles/method.ts";
import { deliver, type Delivery, FINISH, sumsOf } from "../../declaration/tiles/delivery.ts";
import { exactHeights, narrowed, overlayIn, surveyOf } from "../../declaration/tiles/reading.ts";
import { seaIn, seaStages } from "../sea_stages.ts";

interface Cut {
  readonly lowered: number;
  readonly samples: CutSample[];
}

export const method: MethodFor<Resolved<typeof coastalErosion.spec>> = (
  args,
  { grid, metrics, metresPerUnit, inputs },
) => {
  const { reach } = args,
    settings = { ...args, noiseScale: args.noiseScale ?? suitableNoiseScale(metrics) };
  const cellsIn = (sizes: Float64Array, most: number): number =>
    Math.ceil(Math.min(most, (reach ?? 0) / sizes.reduce((a, b) => Math.min(a, b))));
  const halo = {
    cols: cellsIn(metrics.dx, metrics.wraps ? grid.width / 2 : grid.width),
    rows: cellsIn(metrics.dy, grid.height),
  };
  const wavesOf = (task: Task): Waves => surveyOf<Waves>(task).chosen;

  async function cut(task: Task): Promise<Delivery<Cut>> {
    const { window, tiling } = task, around = tiling.widened(window, halo);
    const exact = await exactHeights(task), values = narrowed(exact);
    const distances = reach === undefined ? undefined : cropped(
      distanceTo(await seaIn(task, around), metricsOf(metrics, around), reach),
      around,
      window,
    );
    const shore = { values, distances, mask: await overlayIn(task, "mask", window) };
    const heights = cutShore(grid, window, shore, wavesOf(task), settings);
    const { lowered } = volumeChange(values, heights, metricsOf(metrics, window), metresPerUnit);
    const change = (): Float32Array => heights.map((height, cell) => height - values[cell]);
    const samples = reach === undefined ? sampleCut(grid, window, values, heights) : [];
    return deliver(task, { output: () => heights, change }, { lowered, samples }, exact);
  }

  return {
    bytesPerCell: 28,
    halo,
    joinsRims: reach !== undefined,
    scratchBytesPerCell: () => reach === undefined ? 0 : 1,
    choose: (_task, range) => placeWaves(range, metresPerUnit, args),
    stages: () => [
      ...reach === undefined ? [] : seaStages((task) => wavesOf(task).water),
      { name: FINISH, label: "Eroding", halo, run: cut },
    ],
    report(task) {
      const cuts = sumsOf<Cut>(task), waves = wavesOf(task);
      const lowered = cuts.reduce((sum, cut) => sum + cut.lowered, 0);
      const given = { ...args, mask: inputs.overlays.get("mask") };
      if (lowered === 0) task.context.warn(coastUnchanged(waves, given, metresPerUnit));
      if (reach === undefined) {
        warnOfInlandCut(grid, cuts.flatMap(({ samples }) => samples), waves.water, task.context);
      }
      return { ...coastalLedger(lowered), ...waves.chosen, noiseScale: settings.noiseScale };
    },
  };
};
