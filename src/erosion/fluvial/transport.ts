// Rivers that cut, carry and lay down sediment, in lakes, along their course and at the coast.
import type { Workspace } from "../../compute/workspace.ts";
import type { Context } from "../../core/context.ts";
import { runBands } from "../../flow/bands.ts";
import { downstream, upstream } from "../../flow/network.ts";
import { poolOn, type Process } from "../ground.ts";
import { TRANSPORT_WORK, type TransportSettings } from "./transport_tasks.ts";

// For n other than 1 the law is made linear about a guess at the slope. Any guess gives a stable
// step that keeps the volume; these passes make the guess good.
const PASSES = 4;

/** What reaches the sea stays as debris on the cell at the river's mouth. */
export function transport(
  settings: TransportSettings,
  workspace: Workspace,
  context: Context,
): Process {
  const { ground, graph, law } = settings, cells = ground.heights.length;
  const guesses = law.slopeExponent === 1 ? undefined : {
    slopes: workspace.take("slopes", Float32Array, cells),
    debris: workspace.take("first debris", Float64Array, cells),
  };
  const rooms = workspace.take("rooms", Float32Array, cells);
  const pool = poolOn(TRANSPORT_WORK, { ...settings, rooms, guesses }, context);

  async function solve(active: number, passes: number, context: Context): Promise<void> {
    upstream(pool, "flood", graph, active);
    if (guesses) guesses.debris.set(ground.debris);
    for (let pass = 0; pass < passes; pass++) {
      const part = context.part(0.9 * pass / passes, 0.9 * (pass + 1) / passes);
      await runBands(pool, "prepare", ground, part.part(0, 0.2), pass);
      downstream(pool, "carry", graph, active);
      await part.progress(0.7);
      upstream(pool, "follow", graph);
      if (pass + 1 < passes) await runBands(pool, "improve", ground, part.part(0.9, 1));
    }
    await runBands(pool, "apply", ground, context.part(0.9, 1));
  }
  return {
    advance: (_, context) => solve(1, guesses ? PASSES : 1, context),
    finish: (context) => solve(0, 1, context),
    [Symbol.dispose]: pool[Symbol.dispose],
  };
}
