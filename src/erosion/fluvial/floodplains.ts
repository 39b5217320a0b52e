// A river on the grid is one cell wide, but over the years it wanders: it undercuts its banks and
// spreads its sediment. That is a diffusion which grows with the river and with the loose cover.
import type { Context } from "../../core/context.ts";
import { runBands } from "../../flow/bands.ts";
import { bandCells } from "../../flow/lattice.ts";
import { meanCellSize } from "../../raster/metrics.ts";
import { coverAt } from "../bedrock.ts";
import { type BareGround, type Ground, poolOn, type Process } from "../ground.ts";
import { BandWindow, roundsOf } from "../hillslope/band_window.ts";

export interface Floodplains {
  /** The diffusivity of a floodplain times the step, in cells. */
  readonly spread: number;
  /** The catchment, in m², of a river that gives its banks that diffusivity. */
  readonly fullArea: number;
  /** The thickness of cover that does the same. */
  readonly fullCover?: number;
  readonly areas: Float64Array;
  /** Cells that keep their height. */
  readonly rim?: Uint8Array;
}

type Shared = Floodplains & { readonly ground: Ground | BareGround };
type FloodplainTasks = Record<"survey" | "wash", (part: number, firstBand: number) => void>;

// The most of a difference in height that crosses one face in a sweep. Beyond ¼ it is unstable.
const STABLE = 0.2;
const MOST_ROUNDS = 3;

export function floodplains(
  ground: Ground | BareGround,
  settings: Floodplains,
  context: Context,
): Process {
  const pool = poolOn({ url: import.meta.url, createTasks }, { ...settings, ground }, context);
  const { rounds } = roundsOf(settings.spread / STABLE, MOST_ROUNDS);
  return {
    async advance(_, context): Promise<void> {
      for (let round = 0; round < rounds; round++) {
        await runBands(pool, "survey", ground, context.part(round / rounds, round / rounds));
        await runBands(pool, "wash", ground, context.part(round / rounds, (round + 1) / rounds));
      }
    },
    [Symbol.dispose]: pool[Symbol.dispose],
  };
}

export default function createTasks(shared: Shared): FloodplainTasks {
  const { ground } = shared, { width, heights, scratch } = ground;
  const { sweeps, share } = roundsOf(shared.spread / STABLE, MOST_ROUNDS);
  const window = new BandWindow(ground), numbers = faceWeights(ground, share * STABLE);
  return {
    survey: (part, first) => survey(shared, ...bandCells(ground, first + part)),
    wash(part, first): void {
      window.moveTo(first + part, numbers);
      window.load("heights", scratch[0], NaN);
      window.load("first", scratch[1], 0);
      window.load("second", 0, 0);
      window.sweep("wash", sweeps);
      for (let row = window.firstRow; row < window.endRow; row++) {
        add(heights, row * width, window.planes.second, window.offsetOf(row), width);
      }
    },
  };
}

/** Each face carries the same volume seen from either side. Narrow cells get less than `spread`. */
function faceWeights({ height, metrics }: BareGround, spread: number): Float32Array {
  const { dx, dy, area } = metrics, numbers = new Float32Array(4 * height);
  const square = spread * meanCellSize(metrics) ** 2;
  const between = (a: number, b: number): number =>
    b < 0 || b === height ? 0 : Math.min(
      square * (dx[a] + dx[b]) / (dy[a] + dy[b]),
      STABLE * Math.min(area[a], area[b]),
    );
  area.forEach((own, row) => {
    const side = Math.min(square * dy[row] / dx[row], STABLE * own);
    numbers.set([side / own, between(row, row - 1) / own, between(row, row + 1) / own], 4 * row);
  });
  return numbers;
}

/** Copies the heights, with NaN for what may not change, and finds how mobile each cell is. */
function survey(
  { ground, areas, fullArea, fullCover = Infinity, rim }: Shared,
  start: number,
  end: number,
): void {
  const { heights, sea, mask, scratch: [copy, mobilities] } = ground;
  const perArea = 1 / fullArea, perCover = 1 / fullCover;
  const layered = "bedrock" in ground ? ground : undefined;
  for (let cell = start; cell < end; cell++) {
    const weight = mask ? mask[cell] : 1;
    copy[cell] = weight === 0 || (sea && sea[cell]) || (rim && rim[cell]) ? NaN : heights[cell];
    // Squared, so that a thin cover does not eat into the hills beside it.
    const cover = layered ? coverAt(layered, cell) * perCover : 0;
    mobilities[cell] = weight * Math.min(1, Math.sqrt(areas[cell] * perArea) + cover * cover);
  }
}

function add(
  heights: Float64Array,
  to: number,
  moved: Float32Array,
  from: number,
  count: number,
): void {
  for (let col = 0; col < count; col++) heights[to + col] += moved[from + col];
}
