import type { Workspace } from "../../compute/workspace.ts";
import type { Context } from "../../core/context.ts";
import { hash } from "../../core/numeric/random.ts";
import { FlowNetwork, type Routing } from "../../flow/network.ts";
import type { Field } from "../../raster/raster.ts";
import type { BareGround, Process } from "../ground.ts";

export interface RoutingSettings {
  readonly runoff: Field;
  /** Unset, water takes the steepest way. */
  readonly rho8Key?: number;
  /** Each cell keeps its chance from step to step, so that channels stay where they are. */
  readonly steady?: boolean;
  /** Where water ends, if not in the sea alone. */
  readonly outlets?: Uint8Array;
}

export interface RoutingProcess extends Process {
  readonly network: FlowNetwork;
  /** The true catchment of each cell of the ground as it stands, in m². */
  catchments(context: Context): Promise<Float64Array>;
}

/** Finds the rivers of the ground as it stands. */
export function routing(
  ground: BareGround,
  { runoff, rho8Key, steady, outlets = ground.sea }: RoutingSettings,
  workspace: Workspace,
  context: Context,
): RoutingProcess {
  const domain = { ...ground, heights: ground.scratch[0], outlets };
  const network = new FlowNetwork(domain, runoff, workspace, context);
  const update = (step: number, how: Routing, context: Context): Promise<void> => {
    domain.heights.set(ground.heights);
    const key = rho8Key === undefined ? undefined : hash(rho8Key, ground.width, steady ? 0 : step);
    return network.update(context, { ...how, rho8Key: key });
  };
  return {
    network,
    advance: (step, context) => update(step, { wearRim: !ground.uplifted }, context),
    async catchments(context): Promise<Float64Array> {
      await update(-1, { unweighted: true }, context);
      return network.graph.areas;
    },
    [Symbol.dispose]: () => network[Symbol.dispose](),
  };
}
