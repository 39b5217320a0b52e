// The state of a landscape, which processes advance in turn.
import { shareable, sharedArray } from "../compute/memory.ts";
import { openPool, type Pool, type Tasks, type Work } from "../compute/pool.ts";
import type { Workspace } from "../compute/workspace.ts";
import type { Context } from "../core/context.ts";
import { threadsFor } from "../flow/bands.ts";
import type { DemDomain } from "../flow/domain.ts";
import type { Site } from "./site.ts";

/** Every thread sees its arrays. Heights are in the DEM's unit, and volumes in that times m². */
export interface Ground extends Omit<DemDomain, "heights" | "outlets"> {
  /** Float32 would drop the small changes of a short step. NaN for nodata. */
  readonly heights: Float64Array;
  /** The lowest that each cell has been, uplift aside. What lies above it is loose cover. */
  readonly bedrock: Float32Array;
  /** The volume that has broken off each cell, and waits for water to carry it. */
  readonly debris: Float64Array;
  /** How far each cell has risen, if the land rises or sinks. */
  readonly uplifted?: Float64Array;
  readonly sea?: Uint8Array;
  readonly mask?: Float32Array;
  /** Free for any process during its turn. */
  readonly scratch: readonly [Float32Array, Float32Array];
  /** The volume that has left. Each part of a task books under its own index. */
  readonly exported: Float64Array;
}

/** Land that is being invented keeps no account of what it loses, which saves 12 bytes a cell. */
export type BareGround = Omit<Ground, "bedrock" | "debris">;

/** Something that changes the ground, by one time step at each call. */
export interface Process extends Disposable {
  advance(step: number, context: Context): Promise<void>;
  /** Ends its work on this ground, such as carrying off the last debris. */
  finish?(context: Context): Promise<void>;
}

/** A process that holds nothing open, and is quick enough to take a step without a pause. */
export function stepwise(take: (step: number) => void): Process {
  return {
    advance(step, context): Promise<void> {
      take(step);
      return context.progress(1);
    },
    [Symbol.dispose](): void {},
  };
}

/** Processes that rest except from step `first` up to, but not including, `end`. */
export function during(first: number, end: number, processes: Process[]): Process[] {
  return processes.map((process) => ({
    ...process,
    advance: (step, context) =>
      step >= first && step < end ? process.advance(step, context) : context.progress(1),
  }));
}

/** The ground of a site that nothing has changed yet. */
export function groundOf(site: Site, workspace: Workspace, rises: boolean): Ground {
  const cells = site.heights.length, bedrock = workspace.take("bedrock", Float32Array, cells);
  bedrock.set(site.heights);
  return {
    ...bareGroundOf(site, workspace),
    bedrock,
    debris: workspace.take("debris", Float64Array, cells),
    uplifted: rises ? workspace.take("uplifted", Float64Array, cells) : undefined,
  };
}

export function bareGroundOf(site: Site, workspace: Workspace): BareGround {
  const { width, height, wraps, open, steps, metrics, seaHeight, outlets, mask } = site;
  const cells = width * height;
  const ground: BareGround = {
    ...{ width, height, wraps, open, steps, metrics, seaHeight },
    heights: workspace.take("heights", Float64Array, cells),
    sea: outlets && workspace.take("sea", Uint8Array, cells),
    mask: mask && shareable(mask),
    scratch: [
      workspace.take("scratch", Float32Array, cells),
      workspace.take("more scratch", Float32Array, cells),
    ],
    exported: sharedArray(Float64Array, height + 1),
  };
  ground.heights.set(site.heights);
  ground.sea?.set(outlets!);
  return ground;
}

/** A pool for tasks on a ground, with as many threads as its size repays. */
export function poolOn<Shared extends { readonly ground: BareGround }, T extends Tasks>(
  work: Work<Shared, T>,
  shared: Shared,
  context: Context,
): Pool<T> {
  return openPool(threadsFor(shared.ground, context), work, shared);
}

/** What has left the map, summed in a fixed order. */
export function exportedVolume({ exported }: Pick<Ground, "exported">): number {
  return exported.reduce((sum, volume) => sum + volume, 0);
}
