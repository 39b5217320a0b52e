// Ice wears its bed to a bowl about each point of its middle line. Bowls in a row are a trough, the
// first of a row is a cirque, and what two leave between them is an arête.
import type { Context } from "../../core/context.ts";
import { runBands } from "../../flow/bands.ts";
import { bandCells } from "../../flow/lattice.ts";
import { fieldAt, valueRange } from "../../raster/raster.ts";
import { poolOn, type Process } from "../ground.ts";
import {
  floorAt,
  forDiscs,
  type Glaciers,
  REACH,
  type Stage,
  STAGES,
  type Stroke,
} from "./glaciers.ts";

type TroughTasks = {
  measure(part: number, firstBand: number, widest: number, stage: number): void;
  wear(part: number, firstBand: number): void;
};

// All were chosen by eye. A bowl rises by the square and the fourth power of the distance.
const SQUARE = 0.4, FOURTH = 0.3;
// What the thickness of the ice adds to the height of its walls.
const WALL = 0.8;
// Against the rise of a trough's side over a cirque's width, the ice that halves the knobs under it.
const POLISH = 0.5;
// Against the knobs, the buttresses on the wall of a thin glacier. Thick ice leaves larger ones.
const RIBS = 0.55;
// The work from which a bed takes the whole shape of its bowl.
const FULL_WORK = 0.5;

/** Cuts the beds of stage `firstStage + step`. Meltwater carries the rock off. */
export function troughs(glaciers: Glaciers, firstStage: number, context: Context): Process {
  const { ground, radii } = glaciers;
  const pool = poolOn({ url: import.meta.url, createTasks }, glaciers, context);
  return {
    async advance(step, context): Promise<void> {
      const widest = valueRange(radii).max;
      await runBands(pool, "measure", ground, context.part(0, 0.9), widest, firstStage + step);
      await runBands(pool, "wear", ground, context.part(0.9, 1));
    },
    [Symbol.dispose]: pool[Symbol.dispose],
  };
}

export default function createTasks(glaciers: Glaciers): TroughTasks {
  const { ground } = glaciers;
  return {
    measure(part, first, widest, stage): void {
      ground.scratch[1].fill(0, ...bandCells(ground, first + part));
      forDiscs(glaciers, first + part, widest, bowl(glaciers, STAGES[stage]));
    },
    wear(part, first): void {
      ground.exported[first + part] += wear(glaciers, ...bandCells(ground, first + part));
    },
  };
}

/** Notes the most by which each cell stands above any bowl. */
function bowl(glaciers: Glaciers, stage: Stage): Stroke {
  const { ground: { heights, scratch: [, excesses] }, radii, thicknesses, knobs, steepness } =
    glaciers;
  const polishing = POLISH * steepness * glaciers.cirqueWidth;
  return (node, start, end, offset, stride, aside) => {
    const floor = floorAt(glaciers, node, stage), thickness = thicknesses[node];
    const wall = steepness * radii[node] + WALL * thickness;
    const rough = 1 / (1 + (thickness / polishing) ** 4),
      ribbed = RIBS * (1 + 2 * thickness / polishing);
    // Thick ice leaves a flatter floor.
    const second = wall * SQUARE * (1 + 2 * rough) / 3, fourth = wall * (SQUARE + FOURTH) - second;
    for (let cell = start; cell < end; cell++, offset += stride) {
      const square = offset * offset + aside;
      const bed = floor + square * (second + fourth * square) +
        knobs[cell] * (rough + ribbed * square);
      const excess = heights[cell] - bed;
      if (!(excess > excesses[cell])) continue;
      excesses[cell] = Math.max(excesses[cell], excess * Math.min(1, REACH * REACH - square));
    }
  };
}

function wear({ ground, work }: Glaciers, start: number, end: number): number {
  const { width, heights, mask, metrics: { area }, scratch: [, excesses] } = ground;
  let volume = 0;
  for (let cell = start; cell < end; cell++) {
    if (excesses[cell] === 0) continue;
    const cut = excesses[cell] * Math.min(1, fieldAt(work, cell) / FULL_WORK) *
      (mask ? mask[cell] : 1);
    heights[cell] -= cut;
    volume += cut * area[cell / width | 0];
  }
  return volume;
}
