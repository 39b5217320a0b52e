import { closeVoidsIn, warnIfUnchanged } from "../../../src/hydrology/voids/close_voids.ts";
import { deliver, FINISH } from "../../declaration/tiles/delivery.ts";
import { type MethodFor, NO_HALO, type Task } from "../../declaration/tiles/method.ts";
import { exactHeights, heightsIn } from "../../declaration/tiles/reading.ts";
import type { Resolved } from "../../declaration/values.ts";
import type { fillVoids } from "./fill_voids.ts";
import { voidReport, voidsOf, voidStages } from "./void_stages.ts";

export const method: MethodFor<Resolved<typeof fillVoids.spec>> = (
  { maxArea },
  { grid, metrics },
) => {
  async function close(task: Task): Promise<unknown> {
    const { window, context } = task, original = await exactHeights(task);
    const closed = new Float32Array(original), read = heightsIn.bind(null, task);
    await closeVoidsIn(closed, window, voidsOf(task).voids, { grid, metrics, read }, context);
    return deliver(task, { output: () => closed }, {}, original);
  }
  return {
    bytesPerCell: 24,
    halo: NO_HALO,
    joinsRims: true,
    scratchBytesPerCell: () => 0,
    stages: () => [...voidStages(maxArea), { name: FINISH, label: "Closing voids", run: close }],
    report(task) {
      warnIfUnchanged(voidReport(task), task.context);
      return voidReport(task);
    },
  };
};
