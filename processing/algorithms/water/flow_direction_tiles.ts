import { encodeD8 } from "../../../src/flow/d8.ts";
import { DIRECTION_STYLE } from "../../../src/render/water_styles.ts";
import { deliver, FINISH, sumsOf } from "../../declaration/tiles/delivery.ts";
import type { MethodFor, Task } from "../../declaration/tiles/method.ts";
import type { Resolved } from "../../declaration/values.ts";
import type { flowDirection } from "./flow_direction.ts";
import { tiledSea } from "./outlet_stages.ts";
import { routedCodes, ROUTING, routingStages, traceTile, warnOfRouting } from "./routing_stages.ts";

export const method: MethodFor<Resolved<typeof flowDirection.spec>> = ({ seaLevel }, opened) => {
  const sea = tiledSea(seaLevel, opened);
  async function finish(task: Task): Promise<unknown> {
    const codes = await routedCodes(task), loss = await traceTile(task, codes, { sea });
    return deliver(task, { output: () => encodeD8({ codes }, opened.grid) }, loss);
  }
  return {
    ...ROUTING,
    stages: () => [...routingStages(sea), { name: FINISH, label: "Routing", run: finish }],
    report: (task) => (warnOfRouting(task, sea, sumsOf(task)), {}),
    style: () => DIRECTION_STYLE,
    storage: { type: "uint8", nodata: 255 },
  };
};
