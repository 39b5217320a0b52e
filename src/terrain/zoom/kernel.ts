// Runs src/compute/assembly/zoom.ts, in a memory of the thread's own.
import { WASM } from "../../compute/kernels/zoom.ts";
import { createArena, instantiate } from "../../compute/memory.ts";
import { streamKey } from "../../core/numeric/random.ts";
import type { Window } from "../../raster/grid.ts";
import type { Size } from "../../raster/rescale.ts";
import { copyRows } from "../../raster/tiling.ts";
import { type Patch, PLANES, type Rules, spacingOf } from "./patch.ts";

type Call = (...args: number[]) => number;

interface Kernel extends Record<"newPatch" | "floats" | "release" | "descend" | "drain", Call> {
  readonly memory: WebAssembly.Memory;
}

/** The addresses with which the kernel's own patch begins. */
const FIELDS = [...PLANES, "sizes", "aspects", "cellAreas", "cols"] as const;

// Kept while it is in use, since fresh pages cost as much as the work on them.
let latest: WeakRef<Kernel> | undefined;

function emptyKernel(): Kernel {
  let kernel = latest?.deref();
  if (!kernel) {
    const { memory } = createArena({}, { growable: true });
    latest = new WeakRef(kernel = { ...instantiate<Kernel>(WASM, memory), memory });
  }
  kernel.release(0);
  return kernel;
}

/** Makes a `block` of the `child`, from the window `above` it of the `parent`. */
export function makeBlock(
  rules: Rules,
  { parent, child, isLast }: { parent: Patch; child: Patch; isLast: boolean },
  above: Window,
  block: Window,
): void {
  const kernel = emptyKernel(), { col, row, width, height } = above;
  const below = { col: 2 * col, row: 2 * row, width: 2 * width, height: 2 * height };
  const from = placePatch(kernel, rules, parent.level, above);
  const to = placePatch(kernel, rules, child.level, below);
  const planeAt = (patch: number, index: number): Float32Array | Uint8Array =>
    parent[PLANES[index]] instanceof Uint8Array
      ? new Uint8Array(kernel.memory.buffer, addressOf(kernel, patch, index))
      : new Float32Array(kernel.memory.buffer, addressOf(kernel, patch, index));
  PLANES.forEach((name, at) => copyRows(parent[name], parent, planeAt(from, at), above, above));
  const leeway = rules.hasSea ? rules.coastRoughness : -1;
  // Each level builds on the slopes of the last, so more than the usual would soon run away.
  const roughness = Math.min(rules.roughness, Math.sqrt(rules.roughness));
  kernel.descend(from, to, roughness, leeway, Number(rules.flatSea), Number(isLast));
  PLANES.forEach((name, at) => {
    if (child[name].length > 0) copyRows(planeAt(to, at), below, child[name], child, block);
  });
}

function addressOf({ memory }: Kernel, patch: number, field: number): number {
  return new Uint32Array(memory.buffer, patch, FIELDS.length)[field];
}

function placePatch(kernel: Kernel, rules: Rules, level: number, window: Window): number {
  const { col, row, width, height } = window, turn = rules.width * 2 ** level;
  const patch = kernel.newPatch(width, height, level, row, streamKey(rules.seed, `zoom ${level}`));
  const placeOf = (name: typeof FIELDS[number]): number =>
    addressOf(kernel, patch, FIELDS.indexOf(name));
  const spacing = spacingOf(rules, { level, row, height }), { buffer } = kernel.memory;
  for (const name of ["sizes", "aspects", "cellAreas"] as const) {
    new Float32Array(buffer, placeOf(name), height).set(spacing[name]);
  }
  // On a planet the columns come round again.
  const cols = new Int32Array(buffer, placeOf("cols"), width);
  for (let at = 0; at < width; at++) {
    cols[at] = rules.metrics.wraps ? ((col + at) % turn + turn) % turn : col + at;
  }
  return patch;
}

/** The ground, cut down to the `levels` of its rivers, and filled within `reach` of them. */
export function drained(
  ground: Float32Array,
  levels: Float32Array,
  { width, height }: Size,
  reach: number,
): Float32Array {
  const kernel = emptyKernel(), cells = ground.length;
  const [groundAt, levelsAt] = [kernel.floats(cells), kernel.floats(cells)];
  const planeAt = (at: number): Float32Array => new Float32Array(kernel.memory.buffer, at, cells);
  planeAt(groundAt).set(ground), planeAt(levelsAt).set(levels);
  kernel.drain(groundAt, levelsAt, width, height, reach);
  return planeAt(groundAt).slice();
}
