import {
  generateNoise,
  noiseReport,
  noiseSettings,
} from "../../../src/terrain/noise/noise_terrain.ts";
import type { noiseTerrain } from "./noise_terrain.ts";
import type { Resolved } from "../../declaration/values.ts";
import { type MethodFor, NO_HALO, type Task } from "../../declaration/tiles/method.ts";
import { deliver, type Delivery, FINISH } from "../../declaration/tiles/delivery.ts";

export { noiseGrid as gridOf } from "./noise_terrain.ts";

export const method: MethodFor<Resolved<typeof noiseTerrain.spec>> = (args, { grid }) => {
  const settings = noiseSettings(grid, args);
  async function run(task: Task): Promise<Delivery> {
    const heights = await generateNoise(grid, settings, task.context, task.window);
    return deliver(task, { output: () => heights }, null);
  }
  return {
    bytesPerCell: 10,
    halo: NO_HALO,
    joinsRims: false,
    scratchBytesPerCell: () => 0,
    stages: () => [{ name: FINISH, label: "Raising land", run }],
    report: (task) => noiseReport(grid, settings, task.context),
  };
};
