// One lowland reach through time: it migrates, sweeps its floodplain, and sheds oxbows.
import type { Context } from "../../core/context.ts";
import { noise } from "../../core/numeric/noise.ts";
import { streamKey } from "../../core/numeric/random.ts";
import { type Centreline, cutOff, migrate, respaced, SPACING } from "./centreline.ts";
import { cellAt } from "./courses.ts";
import type { Floodplain } from "./floodplain.ts";
import type { MeanderPlan } from "./plan.ts";
import { between, runningMean, type Station } from "./valley.ts";

/** A loop that was cut off. `time` is the floodplain's, and `age` the years since. */
export interface Oxbow {
  readonly stations: Station[];
  readonly time: number;
  readonly age: number;
}

// All were chosen by eye. In channel depths: the bank that retreats half as fast, above the bluffs.
const BANK = 3.5;
// In widths: the first slight bends and their length, a body of firmer ground, and the end of a
// reach in which it is held.
const NUDGE = 0.9, NUDGE_LENGTH = 8, FIRM_GROUND = 14, HELD = 3;
// In widths from the valley's axis, where migration halves, as if against the plugs of old oxbows.
const BELT = 12;
// In channel depths: how much higher the first floodplain lies than the last, and a scroll bar.
const TERRACE = 0.6, SCROLL = 0.05;
// In steps: from one sweep of the floodplain to the next, and from one scroll bar to the next.
const SWEEP = 4, SCROLL_STEPS = 28;

export async function wander(
  valley: Station[],
  plain: Floodplain,
  plan: MeanderPlan,
  context: Context,
): Promise<{ stations: Station[]; oxbows: Oxbow[] }> {
  const { site } = plain, last = valley.length - 1, middle = valley[last >> 1].row | 0;
  const dx = site.metrics.dx[middle], dy = site.metrics.dy[middle], size = Math.sqrt(dx * dy);
  const widths = Float64Array.from(valley, ({ width }) => width),
    key = streamKey(plan.seed, "banks");
  const smoothed = (by: number): Centreline => {
    const spans = valley.map(({ width, lowland }) => Math.round(by * lowland * width / size));
    const mean = (values: number[]): number[] => runningMean(runningMean(values, spans), spans);
    const [x, y] = [valley.map(({ col }) => col * dx), valley.map(({ row }) => row * dy)].map(mean);
    return { x, y, along: valley.map((_, at) => at) };
  };
  const axis = smoothed(4),
    freedom = Float64Array.from(
      valley,
      ({ lowland, width }, at) =>
        lowland * Math.min(1, Math.min(at, last - at) * size / (HELD * width)),
    );
  const stationsOf = ({ x, y, along }: Centreline): Station[] =>
    along.map((place, node) => {
      const at = Math.min(last - 1, Math.floor(place));
      const station = between(valley[at], valley[at + 1], place - at);
      return Object.assign(station, { col: x[node] / dx, row: y[node] / dy });
    });
  const yields = (x: number, y: number, along: number): number => {
    const cell = cellAt(site, x / dx, y / dy), { level, depth } = valley[along | 0];
    if (cell < 0) return 0;
    // Nor does a river leave its valley for lower ground.
    const rise = (plain.bankAt(cell) - level) / depth;
    const bank = rise > 0
      ? Math.max(0, rise - plan.incision - 0.5) / BANK
      : Math.min(0, rise + 0.5);
    const east = x - axis.x[along | 0], south = y - axis.y[along | 0];
    const astray = (east * east + south * south) / (BELT * widths[along | 0]) ** 2;
    return freedom[along | 0] / (1 + astray * astray) *
        plain.softnessAt(cell, FIRM_GROUND * plan.width, key) /
        (1 + bank * bank * Math.abs(bank)) || 0;
  };

  let line = respaced(smoothed(1), widths, SPACING);
  nudge(line, widths, yields, key + 1);
  const oxbows: Oxbow[] = [];
  for (let step = 1; step <= plan.steps; step++) {
    migrate(line, widths, yields);
    const left = plan.steps - step;
    if (left % SWEEP > 0) continue;
    for (const loop of cutOff(line, widths)) {
      const stations = stationsOf(respaced(loop, widths, SPACING / 2));
      oxbows.push({ stations, time: plain.time, age: plan.duration * left / plan.steps });
    }
    line = respaced(line, widths, SPACING);
    project(line, axis);
    const scroll = SCROLL * (1 - Math.cos(2 * Math.PI * left / SCROLL_STEPS));
    plain.sweep(stationsOf(line), TERRACE * left / plan.steps + scroll);
    await context.progress(step / plan.steps);
  }
  return { stations: stationsOf(respaced(line, widths, SPACING / 3)), oxbows };
}

/** A straight channel would stay straight. */
function nudge(
  { x, y, along }: Centreline,
  widths: Float64Array,
  yields: (x: number, y: number, along: number) => number,
  key: number,
): void {
  const [fromX, fromY] = [x.slice(), y.slice()];
  for (let node = 1; node < x.length - 1; node++) {
    const east = fromX[node + 1] - fromX[node - 1], south = fromY[node + 1] - fromY[node - 1];
    const width = widths[along[node] | 0],
      length = NUDGE_LENGTH * 2 ** Math.round(Math.log2(width));
    const by =
      NUDGE * width * noise(key, x[node] / length, y[node] / length) / Math.hypot(east, south) || 0;
    const share = yields(x[node] + by * south, y[node] - by * east, along[node]);
    x[node] += share * by * south, y[node] -= share * by * east;
  }
}

/** Moves each inner node's `along` to the nearest point of the axis, from where it was. */
function project({ x, y, along }: Centreline, axis: Centreline): void {
  const last = axis.x.length - 1;
  for (let node = 1; node < x.length - 1; node++) {
    const at = Math.round(along[node]), up = Math.max(0, at - 2), down = Math.min(last, at + 2);
    const east = axis.x[down] - axis.x[up], south = axis.y[down] - axis.y[up];
    const ahead = (x[node] - axis.x[at]) * east + (y[node] - axis.y[at]) * south;
    const aim = at + (ahead * (down - up) / (east * east + south * south) || 0);
    along[node] = Math.max(0, Math.min(last, (along[node] + aim) / 2));
  }
}
