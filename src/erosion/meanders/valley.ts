// A river's valley as it is found: how it falls, and where it is open enough to meander.
import type { Position } from "../../vector/layer.ts";
import { cellAt } from "./courses.ts";
import type { Floodplain } from "./floodplain.ts";
import { channelDepth, type MeanderPlan } from "./plan.ts";

/** A place on a river, in columns and rows. Heights are in the DEM's unit. */
export interface Station {
  readonly col: number;
  readonly row: number;
  /** Metres. */
  readonly width: number;
  readonly depth: number;
  /** The height of the floodplain. */
  readonly level: number;
  /** That of the next lake, river or sea downstream, below which nothing is cut. */
  readonly base: number;
  /** From 0 in a gorge, in a lake or under a mask, to 1 on a plain. */
  readonly lowland: number;
  readonly isLake?: boolean;
}

// All were chosen by eye. The gradient that halves meandering, and in channel depths the height of
// valley sides that does, at `SIDES` widths from the river.
const STEEP = 0.025, CONFINED = 9, SIDES = 2.5;
// Against the largest river, the width under which a stream wanders and cuts ever less.
const FULL_VIGOUR = 0.6;
// In cells: a narrower stream keeps its course.
const NARROWEST = 0.5;

/** A course that `joins` ends in another river's channel. */
export function surveyValley(
  { site, heights, shores }: Floodplain,
  course: { place: Position; width: number }[],
  joins: boolean,
  plan: MeanderPlan,
): Station[] {
  const { metresPerUnit, metrics: { dx, dy }, seaHeight = -Infinity } = site,
    last = course.length - 1;
  const cells = course.map(({ place }) => cellAt(site, ...place));
  const depths = course.map(({ width }) => channelDepth(width) / metresPerUnit);
  const lakes = cells.map(shores.lakeAt), isLake = lakes.map((level) => !Number.isNaN(level));
  let lowest = Infinity;
  const profile = cells.map((cell, at) =>
    lowest = Math.min(lowest, Math.max(seaHeight, isLake[at] ? lakes[at] : heights[cell]))
  );
  const bases = profile.slice();
  for (let at = last, base = joins ? profile[last] : seaHeight; at >= 0; at--) {
    bases[at] = base = isLake[at] ? profile[at] : base;
  }
  const spans = course.map(({ place, width }) =>
    Math.ceil(3 * width / Math.sqrt(dx[place[1] | 0] * dy[place[1] | 0]))
  );
  const open = course.map(({ place: [col, row], width }, at) => {
    const up = Math.max(0, at - spans[at]), down = Math.min(last, at + spans[at]);
    const [x, y] = [dx, dy].map((sizes, axis) =>
      (course[down].place[axis] - course[up].place[axis]) * sizes[row | 0]
    );
    const length = Math.hypot(x, y), reach = SIDES * width / length;
    const sides = [reach, -reach].map((by) =>
      heights[cellAt(site, col - by * y / dx[row | 0], row + by * x / dy[row | 0])] - profile[at] ||
      0
    );
    const gradient = (profile[up] - profile[down]) * metresPerUnit / length;
    const confinement = Math.max(0, Math.min(...sides)) / (CONFINED * depths[at]);
    return 1 / (1 + (gradient / STEEP) ** 4 + confinement ** 4) || 0;
  });
  const lowland = runningMean(open, spans), graded = runningMean(profile, spans);
  const entersMap = course[0].place.some((it, axis) =>
    it < 1 || it > (axis ? site.height : site.width) - 1
  );
  const incision = plan.incision * Math.min(1, plan.steps / 100);
  return course.map(({ place: [col, row], width }, at) => {
    const crossesSeam = Math.abs(course[Math.min(last, at + 1)].place[0] - col) > site.width / 2;
    const isHeld = isLake[at] || crossesSeam || width < NARROWEST * plan.cellSize;
    const head = entersMap ? 1 : Math.min(1, 0.1 + at / spans[at]);
    const vigour = Math.min(1, (width / (FULL_VIGOUR * plan.width)) ** 1.3);
    const share = isHeld ? 0 : head * vigour * lowland[at] * shores.erodible[cells[at]];
    const base = bases[at], top = Math.max(base, profile[at] + share * (graded[at] - profile[at]));
    const level = lowered(top, share * incision * depths[at], base);
    return { col, row, width, depth: depths[at], level, base, lowland: share, isLake: isLake[at] };
  });
}

/** A height less a depth, which shrinks near the base level so as not to drown the land. */
export function lowered(height: number, depth: number, base: number): number {
  return height - Math.min(depth, Math.max(0, height - base) / 2);
}

/** The mean of each value and as many on both sides, up to its span. */
export function runningMean(values: readonly number[], spans: readonly number[]): number[] {
  const sums = [0];
  for (const value of values) sums.push(sums.at(-1)! + value);
  return values.map((_, at) => {
    const span = Math.min(spans[at], at, values.length - 1 - at);
    return (sums[at + span + 1] - sums[at - span]) / (2 * span + 1);
  });
}

/** A station between two others. */
export function between(from: Station, to: Station, share: number): Station {
  return {
    col: from.col + share * (to.col - from.col),
    row: from.row + share * (to.row - from.row),
    width: from.width + share * (to.width - from.width),
    depth: from.depth + share * (to.depth - from.depth),
    level: from.level + share * (to.level - from.level),
    lowland: from.lowland + share * (to.lowland - from.lowland),
    base: to.base,
    isLake: from.isLake,
  };
}
