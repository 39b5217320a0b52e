// Any window of any level, from ever smaller windows of the levels above it.
import { shareable, sharedArray } from "../../compute/memory.ts";
import { openPool, rowBand } from "../../compute/pool.ts";
import type { Context } from "../../core/context.ts";
import type { Window } from "../../raster/grid.ts";
import { makeBlock } from "./kernel.ts";
import { closed, type Patch, PLANES, type Rules, withinLevel } from "./patch.ts";
import { patchOf, type Source } from "./source.ts";

interface Shared {
  readonly rules: Rules;
  readonly parent: Patch;
  readonly child: Patch;
  readonly isLast: boolean;
  readonly blocks: readonly Window[];
}

// In cells of the parent: all that a level reaches. In its own cells, rivers take 13, new streams
// twice their longest and 7, hillsides 12, the holding of means 16, and the beds and the coast 12.
const HALO = 44;
const FOR_CHILDREN = ["owed", "ruggedness", "inland"];

// A smaller block spends most of its time on its halo, and a larger one delays a cancel.
const LEAST_BLOCK = 2e5, MOST_BLOCK = 6e5;

export async function patchAt(
  source: Source,
  level: number,
  window: Window,
  context: Context,
): Promise<Patch> {
  const windows = [window];
  while (windows.length <= level) {
    windows.unshift(parentWindow(source.rules, level + 1 - windows.length, windows[0]));
  }
  const total = windows.reduce((sum, it) => sum + it.width * it.height, 0);
  let patch = patchOf(source, windows[0]), done = 0;
  for (const own of windows.slice(1)) {
    const part = context.part(done / total, (done += own.width * own.height) / total);
    patch = await descend(source.rules, patch, own, own === window, part);
  }
  return patch;
}

/** What a window of a `level` needs of the one above: whole blocks of four by four, whose means are kept. */
function parentWindow(rules: Rules, level: number, window: Window): Window {
  const col = 4 * Math.floor(window.col / 8) - HALO, row = 4 * Math.floor(window.row / 8) - HALO;
  return withinLevel(rules, level - 1, {
    ...{ col, row },
    width: 4 * Math.ceil((window.col + window.width) / 8) + HALO - col,
    height: 4 * Math.ceil((window.row + window.height) / 8) + HALO - row,
  });
}

async function descend(
  rules: Rules,
  above: Patch,
  window: Window,
  isLast: boolean,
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
        : sharedArray(Float32Array, isLast && FOR_CHILDREN.includes(name) ? 0 : cells),
  );
  const shared = { rules, parent, child, isLast, blocks };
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

export default function createTasks(shared: Shared): { make(part: number, first: number): void } {
  const { rules, child, blocks } = shared;
  return {
    make(part, first): void {
      const block = blocks[first + part];
      makeBlock(rules, shared, parentWindow(rules, child.level, block), block);
    },
  };
}
