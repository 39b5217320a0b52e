// What rasters and lakes say about each hex. NaN stands where they say nothing.
import type { Context } from "../core/context.ts";
import { DataError } from "../core/errors.ts";
import type { HexGrid } from "../mesh/hex_grid.ts";
import { centreSteps, HEX_AREA, hexesInside, inLanes, stepsToGround } from "../mesh/hex_lattice.ts";
import { polygonArea } from "../mesh/hex_layout.ts";
import { createSampler } from "../raster/resample.ts";
import type { Position } from "../vector/layer.ts";
import type { Placed } from "./die_drop.ts";

// Rings of sample points around the centre of a hex: 37 points in all.
const RINGS = 3;

/** Six for each hex; −1 where there is none. */
export function neighbourTable(
  { slots, lattice: { rows, cols, orientation } }: HexGrid,
): Int32Array {
  const hexOf = new Int32Array(rows * cols).fill(-1), table = new Int32Array(6 * slots.length);
  slots.forEach((slot, hex) => hexOf[slot] = hex);
  slots.forEach((slot, hex) => {
    const [lane, place] = inLanes(orientation, slot % cols, Math.floor(slot / cols));
    for (let side = 0; side < 6; side++) {
      const across = (side >> 1) - 1, along = across ? (lane & 1) - (side & 1) : 1 - 2 * (side & 1);
      const [col, row] = inLanes(orientation, lane + across, place + along);
      const isInside = col >= 0 && col < cols && row >= 0 && row < rows;
      table[6 * hex + side] = isInside ? hexOf[row * cols + col] : -1;
    }
  });
  return table;
}

export function centreOf({ lattice, slots }: HexGrid, hex: number): Position {
  return stepsToGround(lattice, ...centreSteps(lattice, slots[hex]));
}

/** A copy in which each gap has the nearest value. `name` is that of the raster. */
export function withoutGaps(
  values: Float64Array,
  neighbours: Int32Array,
  name: string,
): Float64Array {
  const filled = values.slice(),
    queue = [...values.keys()].filter((hex) => !Number.isNaN(values[hex]));
  if (!queue.length) {
    throw new DataError(`${name} does not overlap the hexes. Check its extent and its CRS.`);
  }
  for (const hex of queue) {
    for (const other of neighbours.subarray(6 * hex, 6 * hex + 6)) {
      if (other >= 0 && Number.isNaN(filled[other])) filled[other] = filled[hex], queue.push(other);
    }
  }
  // Islands of hexes that the raster does not reach.
  return filled.map((value) => Number.isNaN(value) ? values[queue[0]] : value);
}

/** The commonest class of each hex, among those of water or those of land, whichever cover more. */
export async function commonestClasses(
  grid: HexGrid,
  { raster, toRaster }: Placed,
  isWater: (value: number) => boolean | undefined,
  context: Context,
): Promise<Float64Array> {
  const sample = createSampler(raster, "nearest"), offsets = sampleOffsets(grid);
  const classes = new Float64Array(grid.slots.length).fill(NaN), counts = new Map<number, number>();
  for (let hex = 0; hex < classes.length; hex++) {
    if (hex % 256 === 0) await context.progress(hex / classes.length);
    const [x, y] = centreOf(grid, hex);
    let wetness = 0, most = 0;
    counts.clear();
    for (const [east, north] of offsets) {
      const value = sample(...toRaster(...grid.plane.toMap(x + east, y + north)));
      if (isWater(value) === undefined) continue;
      counts.set(value, (counts.get(value) ?? 0) + 1);
      wetness += isWater(value) ? 1 : -1;
    }
    for (const [value, count] of counts) {
      if (count > most && isWater(value) === wetness > 0) most = count, classes[hex] = value;
    }
  }
  return classes;
}

/**
 * 1 for each hex that lakes half cover. A lake of half a hex or more has at least one, however it
 * lies across their borders. `lakes` are polygons on the ground.
 */
export function lakeHexes(grid: HexGrid, lakes: readonly Position[][][]): Uint8Array {
  const { lattice, slots } = grid, offsets = sampleOffsets(grid);
  const covered = new Map<number, number>(), kept = new Set<number>();
  const hexArea = HEX_AREA * lattice.size ** 2;
  for (const rings of lakes.filter((rings) => polygonArea(rings) > hexArea / offsets.length)) {
    const own = new Map<number, number>();
    for (const [east, north] of offsets) {
      const moved = { ...lattice, left: lattice.left + east, top: lattice.top + north };
      hexesInside(moved, rings, (slot) => own.set(slot, (own.get(slot) ?? 0) + 1));
    }
    for (const [slot, count] of own) covered.set(slot, (covered.get(slot) ?? 0) + count);
    if (own.size && polygonArea(rings) >= hexArea / 2) {
      kept.add([...own].reduce((a, b) => b[1] > a[1] ? b : a)[0]);
    }
  }
  return Uint8Array.from(
    slots,
    (slot) => +(kept.has(slot) || 2 * (covered.get(slot) ?? 0) > offsets.length),
  );
}

/** Points spread evenly over a hex, in metres from its centre, which comes first. */
function sampleOffsets({ lattice: { size, orientation } }: HexGrid): Position[] {
  const step = size / Math.sqrt(3) / (RINGS + 0.5), offsets: Position[] = [];
  for (let q = -RINGS; q <= RINGS; q++) {
    for (let r = Math.max(-RINGS, -RINGS - q); r <= Math.min(RINGS, RINGS - q); r++) {
      offsets.push(inLanes(orientation, (q + r / 2) * step, r * HEX_AREA * step));
    }
  }
  return offsets.sort((a, b) => Math.hypot(...a) - Math.hypot(...b));
}
