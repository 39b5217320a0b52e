// Any window of any level, from ever smaller windows of the levels above it.
import { shareable, sharedArray } from "../../compute/memory.ts";
import { openPool, rowBand } from "../../compute/pool.ts";
import type { Context } from "../../core/context.ts";
import type { Window } from "../../raster/grid.ts";
import { cropped } from "../../raster/tiling.ts";
import { childOf, HALO } from "./level.ts";
import { closed, type Patch, PLANES, type Rules } from "./patch.ts";
import { patchOf, type Source } from "./source.ts";

interface Shared {
  readonly rules: Rules;
  readonly parent: Patch;
  readonly child: Patch;
  readonly blocks: readonly Window[];
}

// A smaller block spends most of its time on its halo, and a larger one delays a cancel.
const LEAST_BLOCK = 1e5, MOST_BLOCK = 6e5;

export async function patchAt(
  source: Source,
  level: number,
  window: Window,
  context: Context,
): Promise<Patch> {
  const windows = [window];
  while (windows.length <= level) windows.unshift(parentWindow(windows[0]));
  const total = windows.reduce((sum, it) => sum + it.width * it.height, 0);
  let patch = patchOf(source, windows[0]), done = 0;
  for (const own of windows.slice(1)) {
    const part = context.part(done / total, (done += own.width * own.height) / total);
    patch = await descend(source.rules, patch, own, part);
  }
  return patch;
}

/** It holds whole blocks of four by four, whose means are kept. */
function parentWindow(window: Window): Window {
  const col = 4 * Math.floor(window.col / 8) - HALO, row = 4 * Math.floor(window.row / 8) - HALO;
  return {
    ...{ col, row },
    width: 4 * Math.ceil((window.col + window.width) / 8) + HALO - col,
    height: 4 * Math.ceil((window.row + window.height) / 8) + HALO - row,
  };
}

async function descend(
  rules: Rules,
  above: Patch,
  window: Window,
  context: Context,
): Promise<Patch> {
  const cells = window.width * window.height;
  const threads = Math.max(1, Math.min(context.threads, Math.floor(cells / LEAST_BLOCK)));
  const blocks = blocksOf(window, threads * Math.ceil(cells / MOST_BLOCK / threads));
  const parent = withPlanes(above, (name) => shareable(above[name]));
  const child = withPlanes(
    { ...window, level: above.level + 1 },
    (name) =>
      above[name] instanceof Uint8Array
        ? sharedArray(Uint8Array, cells)
        : sharedArray(Float32Array, cells),
  );
  const shared = { rules, parent, child, blocks };
  using pool = openPool({ threads }, { url: import.meta.url, createTasks }, shared);
  for (let first = 0; first < blocks.length; first += threads) {
    await context.progress(first / blocks.length);
    pool.run("make", Math.min(threads, blocks.length - first), first);
  }
  return closed(child);
}

/** About `count` nearly square parts of a window. */
export function blocksOf({ col, row, width, height }: Window, count: number): Window[] {
  let across = Math.max(1, Math.min(count, Math.round(Math.sqrt(count * width / height))));
  while (count <= 16 && count % across) across--;
  const down = Math.min(height, Math.ceil(count / across));
  return Array.from({ length: across * down }, (_, at) => {
    const [left, right] = rowBand(width, at % across, across);
    const [top, bottom] = rowBand(height, Math.floor(at / across), down);
    return { col: col + left, row: row + top, width: right - left, height: bottom - top };
  });
}

function withPlanes(
  { level, col, row, width, height }: Window & { level: number },
  plane: (name: typeof PLANES[number]) => Float32Array | Uint8Array,
): Patch {
  const planes = Object.fromEntries(PLANES.map((name) => [name, plane(name)]));
  return { level, col, row, width, height, ...planes } as Patch;
}

export default function createTasks(
  { rules, parent, child, blocks }: Shared,
): { make(part: number, first: number): void } {
  return {
    make(part, first): void {
      const block = blocks[first + part], above = parentWindow(block);
      const own = withPlanes(
        { ...above, level: parent.level },
        (name) => cropped(parent[name], parent, above).slice(),
      );
      const made = childOf(rules, closed(own));
      for (const name of PLANES) {
        for (let row = block.row; row < block.row + block.height; row++) {
          const from = (row - made.row) * made.width + block.col - made.col;
          const to = (row - child.row) * child.width + block.col - child.col;
          child[name].set(made[name].subarray(from, from + block.width), to);
        }
      }
    },
  };
}
