// Threshold hillslopes: a slope retreats as fast as it is steeper than its talus, which leaves
// planar valley walls and sharp ridges. What falls is debris, for the rivers to carry.
import { shareable } from "../../compute/memory.ts";
import type { Context } from "../../core/context.ts";
import { runBands } from "../../flow/bands.ts";
import { bandCells } from "../../flow/lattice.ts";
import type { Field } from "../../raster/raster.ts";
import { type BareGround, type Ground, poolOn, type Process } from "../ground.ts";
import { BandWindow, roundsOf } from "./band_window.ts";

export interface Landslides {
  /** In the DEM's unit for each metre. */
  readonly talus: Field;
  /** The cells by which a cliff retreats in a step, where `weakness` is 1. */
  readonly retreat: number;
  /** From 0 to 1. */
  readonly weakness: Field;
  /** Beside a river with a catchment of `fullArea` hardly any slope stands, so its valley widens. */
  readonly undercut?: { readonly areas: Float64Array; readonly fullArea: number };
  /** Cells that keep their height. */
  readonly rim?: Uint8Array;
}

type Slopes = BareGround & Partial<Pick<Ground, "debris">>;
type Shared = Landslides & { readonly ground: Slopes };
type LandslideTasks = Record<"copy" | "slide", (part: number, firstBand: number) => void>;

// In cells. A sweep of up to 1/√2 never lowers a cell below its neighbours.
const STRIDE = 0.7;
const MOST_ROUNDS = 4;

export function landslides(ground: Slopes, settings: Landslides, context: Context): Process {
  const [talus, weakness] = [settings.talus, settings.weakness].map((field) =>
    typeof field === "number" ? field : shareable(field)
  );
  const shared = { ...settings, ground, talus, weakness };
  const pool = poolOn({ url: import.meta.url, createTasks }, shared, context);
  const { rounds } = roundsOf(settings.retreat / STRIDE, MOST_ROUNDS);
  return {
    async advance(_, context): Promise<void> {
      for (let round = 0; round < rounds; round++) {
        await runBands(pool, "copy", ground, context.part(round / rounds, round / rounds));
        await runBands(pool, "slide", ground, context.part(round / rounds, (round + 1) / rounds));
      }
    },
    [Symbol.dispose]: pool[Symbol.dispose],
  };
}

export default function createTasks(shared: Shared): LandslideTasks {
  const { ground, talus, weakness, retreat } = shared, { metrics: { dx, dy } } = ground;
  const { sweeps, share } = roundsOf(retreat / STRIDE, MOST_ROUNDS);
  const window = new BandWindow(ground), numbers = new Float32Array(4 * ground.height);
  dx.forEach((x, row) => {
    const y = dy[row];
    numbers.set([1 / x, 1 / y, 1 / Math.hypot(x, y), share * STRIDE * Math.min(x, y)], 4 * row);
  });
  return {
    copy(part, first): void {
      const [start, end] = bandCells(ground, first + part);
      copyShore(ground, start, end);
      if (shared.undercut) undercutTalus(shared, start, end);
    },
    slide(part, first): void {
      window.moveTo(first + part, numbers);
      window.load("heights", ground.scratch[0], NaN);
      window.load("first", shared.undercut ? ground.scratch[1] : talus, 0);
      window.load("second", weakness, 0);
      const slid = window.sweep("slide", sweeps);
      for (let row = window.firstRow; row < window.endRow; row++) {
        drop(shared, slid, window.offsetOf(row), row);
      }
    },
  };
}

/** A cliff stands on the water's surface. */
function copyShore(ground: Slopes, start: number, end: number): void {
  const { heights, sea, seaHeight, scratch: [copy] } = ground;
  copy.set(heights.subarray(start, end), start);
  for (let cell = start; sea && cell < end; cell++) if (sea[cell]) copy[cell] = seaHeight!;
}

function undercutTalus({ ground, talus, undercut }: Shared, start: number, end: number): void {
  const { width, scratch: [, slopes] } = ground, { areas, fullArea } = undercut!;
  const perArea = 1 / fullArea;
  if (typeof talus === "number") slopes.fill(talus, start, end);
  else slopes.set(talus.subarray(start, end), start);
  for (let row = start; row < end; row += width) {
    const up = row > 0 ? width : 0, down = row + width < areas.length ? width : 0;
    for (let cell = row + 1; cell < row + width - 1; cell++) {
      const beside = areas[cell - 1] + areas[cell + 1] + areas[cell - up] + areas[cell + down];
      // A river is not its own bank.
      const river = beside - 3 * areas[cell];
      slopes[cell] /= 1 + (river + Math.abs(river)) / 2 * perArea;
    }
  }
}

function drop({ ground, rim }: Shared, slid: Float32Array, at: number, row: number): void {
  const { width, heights, debris, sea, scratch: [before] } = ground;
  const area = ground.metrics.area[row];
  for (let cell = row * width, end = cell + width; cell < end; cell++, at++) {
    const fall = before[cell] - slid[at];
    if (fall !== fall || (rim && rim[cell]) || (sea && sea[cell])) continue;
    heights[cell] -= fall;
    if (debris) debris[cell] += fall * area;
  }
}
