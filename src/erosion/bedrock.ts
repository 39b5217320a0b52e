// Whatever is cut from rock is loose when it comes to rest, whichever process moved it.
import type { Context } from "../core/context.ts";
import { runBands } from "../flow/bands.ts";
import { bandCells } from "../flow/lattice.ts";
import { type Ground, poolOn, type Process } from "./ground.ts";

type BedrockTasks = { lower(part: number, firstBand: number): void };

/** Keeps the ground's `bedrock` under its surface. It comes last in a step. */
export function bedrockTracking(ground: Ground, context: Context): Process {
  const pool = poolOn({ url: import.meta.url, createTasks }, { ground }, context);
  return {
    advance: (_, context) => runBands(pool, "lower", ground, context),
    [Symbol.dispose]: pool[Symbol.dispose],
  };
}

/** The thickness of loose material on a cell. */
export function coverAt({ heights, bedrock, uplifted }: Ground, cell: number): number {
  return Math.max(0, Math.fround(heights[cell] - (uplifted ? uplifted[cell] : 0)) - bedrock[cell]);
}

export default function createTasks({ ground }: { ground: Ground }): BedrockTasks {
  return { lower: (part, first) => lower(ground, ...bandCells(ground, first + part)) };
}

function lower({ heights, bedrock, uplifted }: Ground, start: number, end: number): void {
  for (let cell = start; cell < end; cell++) {
    bedrock[cell] = Math.min(bedrock[cell], heights[cell] - (uplifted ? uplifted[cell] : 0));
  }
}
