// A stack of blocks on each cell: bedrock, and on it beds, each of one kind of block. The top bed
// lies with its cell, so that most moves only count up and down; buried beds are linked lists.
import { WASM } from "../../compute/kernels/blocks.ts";
import { type Arena, createArena, growArena, instantiate } from "../../compute/memory.ts";
import type { CellMetrics } from "../../raster/metrics.ts";
import { type Field, fieldAt } from "../../raster/raster.ts";
import { type Material, MAX_MATERIALS } from "./materials.ts";
import { lengthTable, materialTable, waterTable, WAYS, wayTable } from "./tables.ts";

export const FULL_COVER = 255;
/**
 * The rows that one thread sweeps at once. An event writes up to four rows away, and reads one
 * further.
 */
export const BAND_ROWS = 16;
/** What the kernel needs for each band, to note the blocks that are loose. */
export const NOTE_WORDS = 12 * 64;

/** The ground before any weathering. Heights are in the DEM's unit. */
export interface SoilProfile {
  readonly heights: Float32Array;
  readonly metrics: CellMetrics;
  /** Of a block in each row. It varies so that all have one volume. */
  readonly thickness: Float64Array;
  /** No block lies below this height. */
  readonly datum: number;
  /** The blocks of soil above the bedrock, which is material 0. */
  readonly soilBlocks: Field;
  readonly soil: number | Uint8Array;
  readonly materials: readonly Material[];
}

/** What acts on the columns. Heights are in the DEM's unit. */
export interface Exposure {
  readonly rain: Field;
  readonly vegetation: Field;
  readonly activity: Field;
  readonly mask: Field;
  readonly seaHeight: number;
  /** The chance of a move halves with each such depth below the first. */
  readonly waveDepth: number;
  /** Takes the tangent of an angle of repose to the DEM's unit for each metre. */
  readonly slopeScale: number;
}

/** Plain data, which threads share. */
export interface Columns extends Arena<Layout> {
  readonly width: number;
  readonly height: number;
  readonly wraps: boolean;
  readonly rules: readonly [
    seaHeight: number,
    waveDepth: number,
    slopeScale: number,
    datum: number,
  ];
}

type Planes<Name extends string, Type> = Record<Name, readonly [Type, number]>;
type Layout =
  & Planes<"thickness", Float64ArrayConstructor>
  & Planes<"original" | "heights" | "due" | "rain" | "activity" | "mask", Float32ArrayConstructor>
  & Planes<"lengths" | "materials" | "classes", Float32ArrayConstructor>
  & Planes<
    "gained" | "bedrock" | "soils" | "notes" | "tops" | "below" | "ways" | "links",
    Int32ArrayConstructor
  >
  & Planes<"waters" | "plants", Uint8ArrayConstructor>;

export interface BlockKernel {
  schedule(row: number, key: number): void;
  sweep(row: number, key: number, until: number, eastward: boolean, notes: number): number;
}

const BEDROCK = 0, MOVED = MAX_MATERIALS + 1, BLOCK = 256, HALO = 2;

// The kernel claims 64 links at once, on each of up to 256 threads, and skips the first 64.
const SPARE_LINKS = 64 * 257;

export function stackBlocks(profile: SoilProfile, exposure: Exposure): Columns {
  const { heights: original, metrics, thickness, datum, soilBlocks, soil, materials } = profile;
  const cells = original.length, height = thickness.length, width = cells / height;
  const stride = width + 2 * HALO, slots = stride * (height + 2 * HALO), classes = waterTable();
  const field = (
    name: "rain" | "activity" | "mask",
  ): [Float32ArrayConstructor, number] => [
    Float32Array,
    typeof exposure[name] === "number" ? 1 : cells,
  ];
  const { memory, arrays } = createArena<Layout>({
    thickness: [Float64Array, height],
    original: [Float32Array, cells],
    // With a halo: the blocks gained, and the original heights plus those.
    gained: [Int32Array, slots],
    heights: [Float32Array, slots],
    // The first blocks of bedrock; the bed of the first soil, whose count goes on below 0 into the
    // bedrock; the top bed of those that came to lie on it, or 0; and the link to the next, or 0.
    // A bed is its blocks times `BLOCK`, plus its material, plus `MOVED` if they were moved.
    bedrock: [Int32Array, cells],
    soils: [Int32Array, cells],
    tops: [Int32Array, cells],
    below: [Int32Array, cells],
    // When each column's next event comes, in steps since the waters were surveyed.
    due: [Float32Array, cells],
    waters: [Uint8Array, cells],
    plants: [Uint8Array, cells],
    rain: field("rain"),
    activity: field("activity"),
    mask: field("mask"),
    ways: [Int32Array, 4 * WAYS.length],
    lengths: [Float32Array, height * WAYS.length],
    materials: [Float32Array, 8 * materials.length],
    classes: [Float32Array, classes.length],
    notes: [Int32Array, NOTE_WORDS * (Math.ceil(height / BAND_ROWS) + 1)],
    // Their count, then pairs of a bed and the next link. They run on to the end of the memory.
    links: [Int32Array, 2],
  }, { growable: true });
  arrays.thickness.set(thickness);
  arrays.original.set(original);
  arrays.ways.set(wayTable(stride));
  arrays.lengths.set(lengthTable(metrics));
  arrays.materials.set(materialTable(materials));
  arrays.classes.set(classes);
  for (const name of ["rain", "activity", "mask"] as const) {
    const values = exposure[name];
    arrays[name].set(typeof values === "number" ? [values] : values);
  }
  const { heights, bedrock, soils, plants } = arrays, wraps = metrics.wraps && width >= 2 * HALO;
  heights.fill(NaN);
  for (let row = 0; row < height; row++) {
    const line = original.subarray(row * width, (row + 1) * width), start = (row + HALO) * stride;
    heights.set(line, start + HALO);
    if (wraps) heights.set(line.subarray(-HALO), start);
    if (wraps) heights.set(line.subarray(0, HALO), start + HALO + width);
    for (let cell = row * width; cell < (row + 1) * width; cell++) {
      const blocks = Math.floor((original[cell] - datum) / thickness[row]);
      const loose = Math.min(blocks, Math.ceil(fieldAt(soilBlocks, cell)));
      bedrock[cell] = blocks - loose;
      if (loose > 0) soils[cell] = loose * BLOCK + (typeof soil === "number" ? soil : soil[cell]);
      plants[cell] = Math.round(FULL_COVER * fieldAt(exposure.vegetation, cell));
    }
  }
  const rules = [exposure.seaHeight, exposure.waveDepth, exposure.slopeScale, datum] as const;
  return { memory, arrays, width, height, wraps, rules };
}

/** One thread's hold on the columns. No two threads may work near the same cell at once. */
export function kernelFor({ memory, arrays, width, height, wraps, rules }: Columns): BlockKernel {
  type Setter = "setColumns" | "setWalker" | "setArrays" | "setRasters" | "setRules";
  const kernel = instantiate<BlockKernel & Record<Setter, (...values: number[]) => void>>(
    WASM,
    memory,
  );
  const at = (...names: (keyof Layout)[]): number[] => names.map((name) => arrays[name].byteOffset);
  const stacks = at(
    "thickness",
    "original",
    "heights",
    "gained",
    "soils",
    "tops",
    "below",
    "links",
  );
  kernel.setColumns(width, height, Number(wraps), ...stacks);
  kernel.setWalker(...at("ways", "lengths"));
  kernel.setArrays(
    ...at("materials", "classes", "waters", "plants", "due", "rain", "activity", "mask"),
  );
  kernel.setRasters(
    ...[arrays.rain, arrays.activity, arrays.mask].map((it) => Number(it.length > 1)),
  );
  kernel.setRules(...rules);
  return kernel;
}

/** Makes sure of the links for so many events, each of which buries at most one bed. */
export function reserveLinks({ memory, arrays: { links } }: Columns, events: number): void {
  growArena(memory, links.byteOffset + 8 * (links[0] + events + SPARE_LINKS));
}

/** Copies the heights or the gains, without their halo. */
export function copyOut(
  { arrays, width, height }: Columns,
  name: "heights" | "gained",
  target: Float32Array | Int32Array,
): void {
  for (let row = 0; row < height; row++) {
    const start = (row + HALO) * (width + 2 * HALO) + HALO;
    target.set(arrays[name].subarray(start, start + width), row * width);
  }
}

export function topMaterial({ arrays: { tops, soils } }: Columns, cell: number): number {
  const bed = tops[cell] || soils[cell];
  return bed >= BLOCK ? bed & MAX_MATERIALS : BEDROCK;
}

/** Visits the beds of each cell from the top down, and then its bedrock. */
export function forBeds(
  { memory, arrays: { tops, below, soils, bedrock, links: { byteOffset } } }: Columns,
  visit: (cell: number, material: number, blocks: number, moved: boolean) => void,
): void {
  const links = new Int32Array(memory.buffer, byteOffset);
  for (let cell = 0; cell < tops.length; cell++) {
    for (let bed = tops[cell], link = below[cell]; bed !== 0; link = links[2 * link + 1]) {
      visit(cell, bed & MAX_MATERIALS, bed >>> 8, (bed & MOVED) !== 0);
      bed = link && links[2 * link];
    }
    const soil = soils[cell] >> 8;
    if (soil > 0) visit(cell, soils[cell] & MAX_MATERIALS, soil, false);
    visit(cell, BEDROCK, bedrock[cell] + Math.min(0, soil), false);
  }
}
