import { localAttribute } from "../../../src/hydrology/attributes.ts";
import { type Land, usualRiverArea } from "../../../src/hydrology/land.ts";
import { cropped, metricsOf } from "../../../src/raster/tiling.ts";
import { deliver, FINISH, sumsOf } from "../../declaration/tiles/delivery.ts";
import { type MethodFor, ONE_CELL, summed, type Task } from "../../declaration/tiles/method.ts";
import { heightsIn } from "../../declaration/tiles/reading.ts";
import type { Resolved } from "../../declaration/values.ts";
import { seaIn } from "../sea_stages.ts";
import { tiledSea } from "./outlet_stages.ts";
import type { terrainAttributes } from "./terrain_attributes.ts";

export const method: MethodFor<Resolved<typeof terrainAttributes.spec>> = (args, opened) => {
  const { grid, metrics, metresPerUnit: metres, wants } = opened;
  if (wants("wetness") || wants("heightAboveRiver")) {
    return wants("wetness") ? "wetness" : "height-above-river";
  }
  const sea = tiledSea(args.seaLevel, opened);

  async function measure(task: Task): Promise<unknown> {
    const { window, tiling, context } = task, around = tiling.widened(window, ONE_CELL);
    const part = { heights: await heightsIn(task, around), metrics: metricsOf(metrics, around) };
    const products: Record<string, () => Float32Array> = {};
    for (const name of (["slope", "aspect", "curvature"] as const).filter(wants)) {
      const values = await localAttribute(name, part, { grid, metres }, context);
      products[name] = () => cropped(values, around, window);
    }
    const wet = sea.hasSea ? await seaIn(task, window) : undefined, land = { cells: 0, area: 0 };
    cropped(part.heights, around, window).forEach((height, cell) => {
      if (Number.isNaN(height) || wet?.[cell]) return;
      land.cells++, land.area += metrics.area[window.row + Math.floor(cell / window.width)];
    });
    return deliver(task, products, land);
  }
  return {
    bytesPerCell: 32,
    halo: ONE_CELL,
    joinsRims: sea.hasSea,
    scratchBytesPerCell: () => Number(sea.hasSea),
    stages: () => [...sea.stages, { name: FINISH, label: "Measuring", run: measure }],
    report(task) {
      sea.warnIfDry(task);
      const land = summed(sumsOf<Omit<Land, "mean">>(task));
      return { minArea: args.minArea ?? usualRiverArea({ ...land, mean: 1 }) };
    },
    storage: { type: "float32" },
  };
};
