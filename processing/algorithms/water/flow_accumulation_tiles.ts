import { type Runoff, sumInParts } from "../../../src/flow/accumulation.ts";
import { type Clashes, codingDoubt, countClashes, decodeD8 } from "../../../src/flow/d8.ts";
import { ringed, Slots } from "../../../src/flow/tiled/paths.ts";
import { accumulateTile } from "../../../src/flow/tiled/tile_sums.ts";
import {
  checkSource,
  countsCells,
  doubting,
  runoffOf,
} from "../../../src/hydrology/drained_area.ts";
import { cropped } from "../../../src/raster/tiling.ts";
import { deliver, FINISH } from "../../declaration/tiles/delivery.ts";
import {
  type MethodFor,
  ONE_CELL,
  type Stage,
  summed,
  type Task,
} from "../../declaration/tiles/method.ts";
import { heightsIn, overlayIn } from "../../declaration/tiles/reading.ts";
import type { Resolved } from "../../declaration/values.ts";
import type { flowAccumulation } from "./flow_accumulation.ts";
import { tiledSea } from "./outlet_stages.ts";
import {
  joinOutflows,
  routedCodes,
  ROUTING,
  routingStages,
  traceTile,
  warnOfRouting,
} from "./routing_stages.ts";

const label = "Accumulating";

export const method: MethodFor<Resolved<typeof flowAccumulation.spec>> = (args, opened) => {
  const { grid, metrics, inputs: { files } } = opened, coding = args.codes;
  const settings = files.has("weight") ? { ...args, weight: new Float32Array() } : args;
  checkSource(files.has("dem"), files.has("direction"), settings);
  if (args.routing !== "d8") return `routing ${args.routing}`;
  const sea = files.has("dem") ? tiledSea(args.seaLevel, opened) : undefined;
  const doubtOf = (task: Task): string => sea ? "" : task.note("join-codes");

  const whole = runoffOf(grid.width, metrics, settings);

  async function runoffIn(task: Task, { perRow, weight, rest }: Runoff = whole): Promise<Runoff> {
    const { window } = task;
    return {
      perRow: perRow.subarray(window.row, window.row + window.height),
      weight: await overlayIn(task, "weight", window) ?? weight,
      rest: rest && await runoffIn(task, rest),
    };
  }
  async function decode(task: Task): Promise<Clashes> {
    const { window, tiling, scratch, tile, context } = task,
      around = tiling.widened(window, ONE_CELL);
    const values = await heightsIn(task, around);
    const { codes } = await decodeD8({ grid, values }, coding, context, around);
    scratch.put("routed", tile, cropped(codes, around, window));
    // Each block of 2 × 2 is counted by the tile of its first cell.
    const width = Math.min(window.width + 1, grid.width - window.col);
    const blocks = {
      ...window,
      width,
      height: Math.min(window.height + 1, grid.height - window.row),
    };
    return countClashes({ grid, values: cropped(values, around, blocks) }, width, coding);
  }
  const decoding: Stage[] = [
    { name: "codes", label, run: decode },
    {
      name: "join-codes",
      label,
      single: true,
      run: (task) => codingDoubt(summed(task.notes<Clashes>("codes")), coding),
    },
  ];
  async function trace(task: Task): Promise<unknown> {
    const { scratch, tile } = task, runoff = await runoffIn(task);
    const codes = sea ? await routedCodes(task) : scratch.get("routed", tile, Uint8Array);
    if (sea) scratch.put("routed", tile, codes);
    return await doubting(doubtOf(task), () => traceTile(task, codes, { runoff, sea }));
  }
  async function join(task: Task): Promise<void> {
    const slots = new Slots(task.tiling);
    for (const part of whole.rest ? ["", "rest-"] : [""]) {
      const inflows = await doubting(doubtOf(task), () => joinOutflows(task, `${part}outflows`));
      for (let tile = 0; tile < task.tiling.count; tile++) {
        task.scratch.put(`${part}inflows`, tile, slots.of(inflows, tile));
      }
    }
  }
  async function finish(task: Task): Promise<unknown> {
    const { scratch, tile, window, context } = task;
    const paths = ringed(scratch.get("routed", tile, Uint8Array), window);
    const runoff = await runoffIn(task);
    const totals = await sumInParts(runoff, context, (part, context) => {
      const inflows = scratch.get(part === runoff ? "inflows" : "rest-inflows", tile, Float64Array);
      return accumulateTile(paths, part, inflows, context);
    });
    return deliver(task, { output: () => totals }, {});
  }
  return {
    ...ROUTING,
    stages: () => [
      ...sea ? routingStages(sea) : decoding,
      { name: "trace", label, run: trace },
      { name: "join-flows", label, single: true, run: join },
      { name: FINISH, label, run: finish },
    ],
    report(task) {
      if (sea) warnOfRouting(task, sea, task.notes("trace"));
      if (doubtOf(task)) task.context.warn(doubtOf(task));
      return {};
    },
    storage: countsCells(settings) && grid.width * grid.height < 2 ** 31
      ? { type: "int32", nodata: -(2 ** 31) }
      : { type: "float64" },
  };
};
