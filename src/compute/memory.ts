import { formatBytes } from "../core/context.ts";
import { ResourceError } from "../core/errors.ts";

export interface ArrayType<A> {
  readonly BYTES_PER_ELEMENT: number;
  new (buffer: ArrayBufferLike, byteOffset: number, length: number): A;
}

/** A zeroed array that every thread sees. */
export function sharedArray<A>(type: ArrayType<A>, length: number): A {
  return new type(new SharedArrayBuffer(length * type.BYTES_PER_ELEMENT), 0, length);
}

/** The array itself if threads can already share it, else a copy that they can. */
export function shareable<A extends Float32Array | Uint8Array>(values: A): A {
  if (values.buffer instanceof SharedArrayBuffer) return values;
  const copy = sharedArray(values.constructor as unknown as ArrayType<A>, values.length);
  copy.set(values);
  return copy;
}

/** The size of the shared memory that a value refers to. */
export function sharedBytes(value: unknown, seen: Set<unknown> = new Set()): number {
  if (typeof value !== "object" || value === null || seen.has(value)) return 0;
  seen.add(value);
  if (value instanceof SharedArrayBuffer) return value.byteLength;
  const holder = ArrayBuffer.isView(value) || value instanceof WebAssembly.Memory;
  const parts = holder ? [value.buffer] : Object.values(value);
  return parts.reduce((sum: number, part) => sum + sharedBytes(part, seen), 0);
}

export type ArenaLayout = Record<string, readonly [type: ArrayType<unknown>, length: number]>;

/** Arrays inside one shared WebAssembly memory. A kernel takes an array's `byteOffset`. */
export interface Arena<Layout extends ArenaLayout> {
  readonly memory: WebAssembly.Memory;
  readonly arrays: {
    readonly [Name in keyof Layout]: Layout[Name][0] extends ArrayType<infer A> ? A : never;
  };
}

const PAGE_BYTES = 65536;
const MAX_PAGES = 65536;
// Before and after each array, so that a vector load may overhang its ends.
const GUARD_BYTES = 64;

/** What wasm32 can address. */
export const MAX_ARENA_BYTES: number = PAGE_BYTES * MAX_PAGES;

/** The last array of a `growable` arena may run on into what `growArena` adds. */
export function createArena<const Layout extends ArenaLayout>(
  layout: Layout,
  { growable = false }: { growable?: boolean } = {},
): Arena<Layout> {
  let end = GUARD_BYTES;
  const placed = Object.entries(layout).map(([name, [type, length]]) => {
    const offset = end;
    end += Math.ceil(length * type.BYTES_PER_ELEMENT / GUARD_BYTES + 1) * GUARD_BYTES;
    return { name, type, length, offset };
  });
  const pages = pagesFor(end), maximum = growable ? MAX_PAGES : pages;
  const memory = new WebAssembly.Memory({ initial: pages, maximum, shared: true });
  const arrays = Object.fromEntries(
    placed.map(({ name, type, length, offset }) => [name, new type(memory.buffer, offset, length)]),
  );
  return { memory, arrays: arrays as Arena<Layout>["arrays"] };
}

/** Makes an arena at least so large. Call it only while no kernel is running in it. */
export function growArena(memory: WebAssembly.Memory, bytes: number): void {
  const missing = pagesFor(bytes) - memory.buffer.byteLength / PAGE_BYTES;
  if (missing > 0) memory.grow(missing);
}

function pagesFor(bytes: number): number {
  if (bytes <= MAX_ARENA_BYTES) return Math.ceil(bytes / PAGE_BYTES);
  throw new ResourceError(
    `This job needs ${formatBytes(bytes)} in one piece, but WebAssembly ends at 4 GiB.`,
  );
}

const modules = new Map<string, WebAssembly.Module>();

/** The exports of a built kernel, working on an arena's memory. */
export function instantiate<Exports>(base64: string, memory: WebAssembly.Memory): Exports {
  const module = modules.get(base64) ?? new WebAssembly.Module(Uint8Array.fromBase64(base64));
  modules.set(base64, module);
  return new WebAssembly.Instance(module, { env: { memory } }).exports as Exports;
}
