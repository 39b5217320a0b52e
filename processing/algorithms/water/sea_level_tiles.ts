import {
  type Flooded,
  floodedCells,
  measureFlood,
  waterDepth,
  waterSurface,
} from "../../../src/flow/sea/flood.ts";
import { floodStyle } from "../../../src/render/flood_style.ts";
import { metricsOf } from "../../../src/raster/tiling.ts";
import { floodReport, type seaLevel, warnOfFlood } from "./sea_level.ts";
import type { Resolved } from "../../declaration/values.ts";
import { type MethodFor, NO_HALO, summed, type Task } from "../../declaration/tiles/method.ts";
import { deliver, type Delivery, FINISH, sumsOf } from "../../declaration/tiles/delivery.ts";
import { exactHeights, narrowed, surveyOf } from "../../declaration/tiles/reading.ts";
import { seaIn, seaStages } from "../sea_stages.ts";

export const method: MethodFor<Resolved<typeof seaLevel.spec>> = (
  args,
  { grid, metrics, metresPerUnit },
) => {
  if (args.landPercent !== undefined) return "land-percent";
  const metres = args.seaLevel ?? 0, level = Math.fround(metres / metresPerUnit);
  const connected = args.flood === "connected";

  async function flood(task: Task): Promise<Delivery<Flooded>> {
    const exact = await exactHeights(task), values = narrowed(exact);
    const wet = floodedCells({ grid, values }, metrics, level, "all");
    if (connected) (await seaIn(task, task.window)).forEach((sea, cell) => wet[cell] &= sea);
    const products = {
      output: () => waterSurface(values, wet, level),
      depth: () => waterDepth(values, wet, level),
    };
    return deliver(
      task,
      products,
      measureFlood(values, wet, metricsOf(metrics, task.window), level),
      exact,
    );
  }

  return {
    bytesPerCell: 20,
    halo: NO_HALO,
    joinsRims: connected,
    scratchBytesPerCell: () => Number(connected),
    stages: () => [...connected ? seaStages(() => level) : [], {
      name: FINISH,
      label: "Flooding",
      run: flood,
    }],
    style: (_task, { min, max }) =>
      floodStyle({ min: Math.fround(min), max: Math.fround(max) }, level, metresPerUnit),
    report(task) {
      const report = floodReport(summed(sumsOf<Flooded>(task)), metres, metresPerUnit);
      warnOfFlood(report, surveyOf(task).range.min * metresPerUnit, undefined, task.context);
      return report;
    },
  };
};
