// Where a glacier melts, it drops some of its rock in ridges along its margin.
import { sharedArray } from "../../compute/memory.ts";
import type { Context } from "../../core/context.ts";
import { runBands } from "../../flow/bands.ts";
import { bandCells, bandCount } from "../../flow/lattice.ts";
import { fieldAt, valueRange } from "../../raster/raster.ts";
import { exportedVolume, poolOn, type Process } from "../ground.ts";
import { forDiscs, type Glaciers, REACH, type Stroke } from "./glaciers.ts";

type Shared = Glaciers & { readonly volumes: Float64Array };
type MoraineTasks = Record<"shape" | "drop", (part: number, first: number, value: number) => void>;

// All were chosen by eye. In radii from the middle line: each ridge's place and half its width.
const RIDGES = [{ at: 1.2, width: 0.4, height: 1 }, { at: 0.65, width: 0.25, height: 0.35 }];
// Against the rise of a trough's side over the radius: a ridge's height. Against that over a
// cirque's width: the knob that would push a ridge aside by a radius, and what it adds to its height.
const HEIGHT = 0.27, HUMMOCK = 0.6, GAPS = 7;
// Against a trough's side, the slope on which half as much till stays.
const SLIPPING = 1;
// The melt from which ridges have their full height, and the most of all worn rock that they hold.
const FULL_MELT = 0.1, MOST_KEPT = 0.5;

export function moraines(glaciers: Glaciers, context: Context): Process {
  const { ground, radii } = glaciers, volumes = sharedArray(Float64Array, bandCount(ground));
  const pool = poolOn({ url: import.meta.url, createTasks }, { ...glaciers, volumes }, context);
  return {
    async advance(_, context): Promise<void> {
      await runBands(pool, "shape", ground, context.part(0, 0.9), valueRange(radii).max);
      const wanted = volumes.reduce((sum, volume) => sum + volume);
      const share = Math.min(1, MOST_KEPT * exportedVolume(ground) / wanted);
      if (share > 0) await runBands(pool, "drop", ground, context.part(0.9, 1), share);
    },
    [Symbol.dispose]: pool[Symbol.dispose],
  };
}

export default function createTasks(shared: Shared): MoraineTasks {
  const { ground, volumes } = shared, { heights, scratch: [nearest, tills] } = ground;
  const stroke = margin(shared);
  return {
    shape(part, first, widest): void {
      const [start, end] = bandCells(ground, first + part);
      nearest.fill(Infinity, start, end);
      tills.fill(0, start, end);
      forDiscs(shared, first + part, widest, stroke);
      volumes[first + part] = shape(shared, start, end);
    },
    drop(part, first, share): void {
      const [start, end] = bandCells(ground, first + part);
      for (let cell = start; cell < end; cell++) {
        if (tills[cell] > 0) heights[cell] += share * tills[cell];
      }
      ground.exported[first + part] -= share * volumes[first + part];
    },
  };
}

/** Notes each cell's squared distance from the nearest line, and how high a ridge may be there. */
function margin({ ground, radii, balance, steepness, cirqueWidth }: Shared): Stroke {
  const [nearest, tills] = ground.scratch;
  return (node, start, end, offset, stride, aside) => {
    const size = Math.min(radii[node], cirqueWidth / 2);
    const height = HEIGHT * steepness * size * Math.min(1, -balance[node] / FULL_MELT);
    for (let cell = start; cell < end; cell++, offset += stride) {
      const square = offset * offset + aside;
      if (square < nearest[cell]) nearest[cell] = square;
      if (height <= tills[cell]) continue;
      tills[cell] = Math.max(tills[cell], height * Math.min(1, REACH * REACH - square));
    }
  };
}

/** Turns that height into the thickness of till. Returns its volume. */
function shape(
  { ground, knobs, work, steepness, cirqueWidth }: Shared,
  start: number,
  end: number,
): number {
  const { width, height, heights, mask, seaHeight = -Infinity, scratch: [nearest, tills] } = ground;
  const { dx, dy, area } = ground.metrics;
  let volume = 0;
  for (let cell = start; cell < end; cell++) {
    if (tills[cell] === 0) continue;
    const row = cell / width | 0, col = cell - row * width, distance = Math.sqrt(nearest[cell]);
    const east = heights[cell + Number(col + 1 < width)] - heights[cell - Number(col > 0)];
    const south = heights[row + 1 < height ? cell + width : cell] -
      heights[row > 0 ? cell - width : cell];
    const steep = ((east / dx[row]) ** 2 + (south / dy[row]) ** 2) /
      (2 * SLIPPING * steepness) ** 2;
    const knob = knobs[cell] / (HUMMOCK * steepness * cirqueWidth);
    // Where the hummocks are low, streams find a gap.
    const hummock = Math.max(0, Math.min(1.3, 0.9 + GAPS * knob));
    let ridge = 0;
    for (const { at, width, height } of RIDGES) {
      ridge += height * Math.max(0, 1 - Math.abs(distance - knob - at) / width) ** 1.3;
    }
    const weight = Math.min(1, fieldAt(work, cell)) * (mask ? mask[cell] : 1);
    // Waves take what would stand in the sea, and dam a fjord.
    tills[cell] = heights[cell] > seaHeight
      ? tills[cell] * weight * hummock * ridge / (1 + steep * steep) || 0
      : 0;
    volume += tills[cell] * area[row];
  }
  return volume;
}
