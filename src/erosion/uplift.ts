import { shareable } from "../compute/memory.ts";
import type { Context } from "../core/context.ts";
import { runBands } from "../flow/bands.ts";
import { bandCells } from "../flow/lattice.ts";
import type { Field } from "../raster/raster.ts";
import { type Ground, poolOn, type Process } from "./ground.ts";

interface Shared {
  readonly ground: Ground;
  readonly rise: Field;
  readonly rim: Uint8Array;
}

type UpliftTasks = { raise(part: number, firstBand: number): void };

/** Raises all but the sea and the `rim` by `rise` in each step. */
export function uplift(ground: Ground, rise: Field, rim: Uint8Array, context: Context): Process {
  const shared = { ground, rim, rise: typeof rise === "number" ? rise : shareable(rise) };
  const pool = poolOn({ url: import.meta.url, createTasks }, shared, context);
  return {
    advance: (_, context) => runBands(pool, "raise", ground, context),
    [Symbol.dispose]: pool[Symbol.dispose],
  };
}

export default function createTasks(shared: Shared): UpliftTasks {
  return { raise: (part, first) => raise(shared, ...bandCells(shared.ground, first + part)) };
}

function raise({ ground, rise, rim }: Shared, start: number, end: number): void {
  const { heights, sea } = ground, uplifted = ground.uplifted!;
  const varied = typeof rise === "number" ? undefined : rise;
  const even = typeof rise === "number" ? rise : 0;
  for (let cell = start; cell < end; cell++) {
    if (rim[cell] || (sea && sea[cell])) continue;
    const gain = varied ? varied[cell] : even;
    heights[cell] += gain;
    uplifted[cell] += gain;
  }
}
