// Thermal erosion in rounds: each runs as many iterations as its halo is good for.
import { volumeChange } from "../../../src/erosion/ledger.ts";
import { forSlopes, SlopeHistogram, surveySpacing } from "../../../src/raster/slope_survey.ts";
import {
  suitableTalusAngle,
  thermalLedger,
  warnOfCrumblingSea,
} from "../../../src/erosion/hillslope/thermal.ts";
import {
  heightQuantum,
  runThermal,
  thermalReach,
} from "../../../src/erosion/hillslope/thermal_run.ts";
import { bedsOn, type Land, landOf } from "../../../src/erosion/strata/strata.ts";
import { cropped, metricsOf, onLattice, type Tiling } from "../../../src/raster/tiling.ts";
import { strataOf, strataReport, strataScales } from "./strata.ts";
import type { thermalErosion } from "./thermal_erosion.ts";
import type { Resolved } from "../../declaration/values.ts";
import { type MethodFor, type Stage, summed, type Task } from "../../declaration/tiles/method.ts";
import { deliver, type Delivery, FINISH, sumsOf } from "../../declaration/tiles/delivery.ts";
import { exactHeights, narrowed, overlayIn, surveyOf } from "../../declaration/tiles/reading.ts";

type Change = ReturnType<typeof volumeChange>;

// A halo is at most this share of a tile's side, which is allowed for in the bytes of a cell.
const HALO_SHARE = 1 / 12;

export const method: MethodFor<Resolved<typeof thermalErosion.spec>> = (
  args,
  { metresPerUnit, metrics, grid, inputs, wants },
) => {
  if (wants("rock")) return "rock";
  const landIn = (task: Task): Land => landOf(surveyOf(task).range, metresPerUnit);
  const { iterations, deposit } = args, reach = thermalReach(args);
  const perRound = ({ tile }: Tiling): number =>
    Math.max(1, Math.floor(HALO_SHARE * Math.min(tile.width, tile.height) / reach));
  const roundsOf = (tiling: Tiling): number =>
    Math.max(1, Math.ceil(iterations / perRound(tiling)));
  const talusOf = (task: Task): number =>
    surveyOf(task).overlays.talusAngle?.least ?? args.talusAngle as number ?? surveyOf(task).chosen;

  function round(index: number, rounds: number, tiling: Tiling): Stage {
    const steps = Math.floor(iterations * (index + 1) / rounds) -
      Math.floor(iterations * index / rounds);
    // As wide in every round, so that whoever reads a tile is also waited for by the next round.
    const width = reach * Math.min(iterations, perRound(tiling)),
      halo = { cols: width, rows: width };
    async function run(task: Task): Promise<Delivery<Change> | void> {
      const { scratch, tile, window } = task, around = tiling.widened(window, halo);
      const before = index === 0
        ? await exactHeights(task, around)
        : await tiling.gather(around, (piece) =>
          scratch.read(`round-${index}`, piece, Float32Array));
      const quantum = heightQuantum(surveyOf(task).range);
      const strata = await strataOf(args, () => landIn(task));
      const terrain = {
        values: narrowed(before),
        metrics: metricsOf(metrics, around),
        metresPerUnit,
        quantum,
        layers: strata && {
          strata,
          beds: bedsOn(grid, metresPerUnit, strata),
          corner: around,
          original: narrowed(index === 0 ? before : await exactHeights(task, around)),
        },
      };
      const talusAngle = await overlayIn(task, "talusAngle", around) ?? talusOf(task);
      const settings = {
        ...args,
        iterations: steps,
        talusAngle,
        mask: await overlayIn(task, "mask", around),
      };
      const heights = cropped(
        (await runThermal(terrain, settings, task.context)).heights,
        around,
        window,
      );
      scratch.drop(`round-${index - 1}`, tile);
      if (index < rounds - 1) return scratch.put(`round-${index + 1}`, tile, heights);

      const exact = index === 0 ? cropped(before, around, window) : await exactHeights(task);
      const original = narrowed(exact);
      // A cell that left −0 in one round and came back in another.
      for (let cell = 0; rounds > 1 && (cell = original.indexOf(0, cell)) >= 0; cell++) {
        if (heights[cell] === 0) heights[cell] = original[cell];
      }
      const change = (): Float32Array => heights.map((height, cell) => height - original[cell]);
      const sums = volumeChange(original, heights, metricsOf(metrics, window), metresPerUnit);
      return deliver(task, { output: () => heights, change }, sums, exact);
    }
    return {
      name: index < rounds - 1 ? `round-${index + 1}` : FINISH,
      label: "Eroding",
      halo,
      run,
    };
  }

  const surveys = args.talusAngle === undefined && !inputs.overlays.has("talusAngle");
  return {
    bytesPerCell: args.strata ? 60 : 44,
    halo: { cols: reach, rows: reach },
    joinsRims: false,
    scratchBytesPerCell: (tiling) => 4 * Math.min(2, roundsOf(tiling) - 1),
    sample: !surveys ? undefined : (task, heights, around) => {
      const spacing = surveySpacing(grid.width * grid.height), slopes: number[] = [];
      const { col, row, ...size } = onLattice(task.window, spacing);
      const part = { ...size, col: col - around.col, row: row - around.row };
      forSlopes(
        heights,
        metricsOf(metrics, around),
        metresPerUnit,
        spacing,
        (it) => slopes.push(it),
        part,
      );
      return slopes;
    },
    choose(_task, _range, samples): number {
      const slopes = new SlopeHistogram();
      for (const slope of samples) slopes.add(slope as number);
      return suitableTalusAngle(slopes);
    },
    stages: (tiling) =>
      Array.from(
        { length: roundsOf(tiling) },
        (_, index) => round(index, roundsOf(tiling), tiling),
      ),
    report(task) {
      if (iterations > 0 && !inputs.overlays.has("mask")) {
        warnOfCrumblingSea(surveyOf(task).soundings, task.context);
      }
      const sums = summed(sumsOf<Change>(task)), talusAngle = talusOf(task);
      if (sums.lowered === 0 && iterations > 0) {
        task.context.warn(
          `Nothing changed: no debris moved at ${talusAngle}°. Try a lower talus-angle.`,
        );
      }
      const scales = args.strata === undefined ? undefined : strataScales(args, landIn(task));
      return { ...thermalLedger(sums, deposit), talusAngle, ...strataReport(scales) };
    },
  };
};
