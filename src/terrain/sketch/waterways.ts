// Joins drawn rivers and lakes into trees that end at the sea or an edge, whichever way each was
// drawn: the end that is nearest to what already drains is the mouth.
import { MinHeap } from "../../core/numeric/heap.ts";
import { COL_STEP, ROW_STEP } from "../../raster/neighbours.ts";
import type { Position } from "../../vector/layer.ts";
import { type Canvas, smoothstep } from "./canvas.ts";
import type { Design } from "./design.ts";
import type { Shape } from "./drawing.ts";
import { distancesTo } from "./mountains.ts";

/** From its mouth up, in the design's cells. It comes after the course that it flows into. */
export type Course = Position[];

// Ends are joined straight across this share of the land's side. Farther ones are led downhill.
const NEARLY = 0.02;
// The cells along the longer side of the grid on which they are led.
const SEARCH_SIDE = 160;

export function joinWaterways(
  design: Design,
  rivers: readonly Shape[],
  lakes: readonly Shape[],
  warn: (message: string) => void,
): Course[] {
  const { canvas, inland, top, scale } = design,
    nearly = Math.max(NEARLY * scale.side, 2 * canvas.cell);
  const lines = rivers.flatMap((river) => stretchesOnLand(design, river, warn));
  const ponds = lakes.map((lake) => shoreOf(canvas, lake)).filter((shore) => shore.length > 0);
  const courses: Course[] = [], drained: Position[][] = [];
  const heightAt = (place: Position): number => top[canvas.cellAt(place)];

  /** The nearest place that drains, or the place itself beside the sea or an edge. */
  function outletFor(place: Position): { to: Position; metres: number } {
    let best = { to: place, metres: Math.min(inland[canvas.cellAt(place)], toEdge(canvas, place)) };
    for (const other of drained.flat()) {
      const metres = canvas.metres(place, other);
      if (metres < best.metres) best = { to: canvas.near(other, place), metres };
    }
    return best;
  }
  function add(course: Course): void {
    courses.push(course);
    drained.push(course);
    for (
      const shore of ponds.filter((it) =>
        it.some((a) => course.some((b) => canvas.metres(a, b) < canvas.cell))
      )
    ) {
      drained.push(...ponds.splice(ponds.indexOf(shore), 1));
    }
  }
  /** A river that ends or begins just short of a lake is meant to touch it. */
  function touchingLakes(line: Course): Course {
    const [head] = ponds.flat().map((place) => ({
      place,
      metres: canvas.metres(line.at(-1)!, place),
    }))
      .filter(({ metres }) => metres < nearly).sort((a, b) => a.metres - b.metres);
    return head
      ? canvas.dense([...line, canvas.near(head.place, line.at(-1)!)], canvas.cell)
      : line;
  }

  /** It ends on the middle of another line, and so waits for that. */
  const isTributary = (line: Course): boolean =>
    lines.some((other) =>
      other !== line && [line[0], line.at(-1)!].some((end) => {
        const touches = (place: Position): boolean => canvas.metres(end, place) < nearly;
        return other.some(touches) && !touches(other[0]) && !touches(other.at(-1)!);
      })
    );

  while (lines.length + ponds.length > 0) {
    const ends = lines.flatMap((line) =>
      [line, line.toReversed()].map((way) => ({ line, way, ...outletFor(way[0]) }))
    );
    const close = ends.filter(({ metres }) => metres < nearly).sort((a, b) =>
      heightAt(a.way[0]) - heightAt(b.way[0])
    );
    if (close.length > 0) {
      const { line, way, to } = close[0];
      lines.splice(lines.indexOf(line), 1);
      add(touchingLakes(canvas.dense([to, ...way], canvas.cell)));
      continue;
    }
    const search = waysDown(design, drained.flat());
    const trunks = ends.filter(({ line }) => !isTributary(line));
    // Long rivers go first, by their lower end. Water would rather leave by a lake than by a short one.
    const [best] = [
      ...(trunks.length > 0 ? trunks : ends).map(({ line, way }) => ({
        line,
        way,
        cost: search.cost(way[0]) * (1 + heightAt(way[0]) / scale.rangeHeight) ** 4 * nearly /
          (nearly + canvas.cell * way.length),
      })),
      ...ponds.flat().map((place) => ({
        line: undefined,
        way: [place],
        cost: 0.15 * search.cost(place),
      })),
    ].sort((a, b) => a.cost - b.cost);
    if (best.line) lines.splice(lines.indexOf(best.line), 1);
    add(touchingLakes(canvas.dense([...search.path(best.way[0]), ...best.way], canvas.cell)));
  }
  return courses;
}

/** A valley floor that swells and narrows, so that a straight river does not lie in a canal. */
export function addFloodplains(design: Design, courses: readonly Course[]): void {
  const { canvas, top, scale: { rangeWidth, rangeHeight } } = design, usual = 0.05 * rangeWidth;
  if (courses.length === 0) return;
  const swell = canvas.noise("floodplains", 4 * usual, 3, 0.6);
  distancesTo(design, courses, 4 * usual, usual / 4).forEach((metres, cell) => {
    const half = usual * Math.min(4, Math.exp(1.3 * swell[cell])) /
      (1 + 2 * top[cell] / rangeHeight);
    top[cell] *= 0.25 + 0.75 * smoothstep(1.5 * metres / half - 0.5);
  });
}

function toEdge(canvas: Canvas, [col, row]: Position): number {
  if (canvas.metrics.wraps) return Infinity;
  const [dx, dy] = canvas.sizesAt(row);
  return Math.min(dx * Math.min(col, canvas.width - col), dy * Math.min(row, canvas.height - row));
}

function stretchesOnLand(
  { canvas, inland }: Design,
  river: Shape,
  warn: (message: string) => void,
): Course[] {
  const stretches: Course[] = [];
  for (const path of river.paths) {
    stretches.push([]);
    for (const place of canvas.dense(canvas.path(path), canvas.cell)) {
      if (inland[canvas.cellAt(place)] > 0) stretches.at(-1)!.push(place);
      else if (stretches.at(-1)!.length > 0) stretches.push([]);
    }
  }
  const kept = stretches.filter((stretch) => stretch.length > 2);
  const atCoast = (place: Position): boolean => inland[canvas.cellAt(place)] < 2 * canvas.cell;
  if (kept.length === 0) warn(`${river.label} lies in the sea or off the map, and is left out.`);
  if (kept.some((it) => it.length > 20 && atCoast(it[0]) && atCoast(it.at(-1)!))) {
    warn(`${river.label} runs from sea to sea. It flows to its lower end.`);
  }
  return kept;
}

function shoreOf(canvas: Canvas, { paths }: Shape): Position[] {
  return paths.flatMap((ring) => canvas.dense(canvas.path(ring), canvas.cell))
    .filter((place) => canvas.cellAt(place) >= 0);
}

/** The cheapest ways to the sea, an edge or what is `drained`, where high ground costs more. */
function waysDown(
  design: Design,
  drained: readonly Position[],
): { cost(place: Position): number; path(place: Position): Position[] } {
  const fine = design.canvas, canvas = fine.resized(SEARCH_SIDE);
  const across = canvas.width / fine.width, down = canvas.height / fine.height;
  const cellOf = ([col, row]: Position): number => canvas.cellAt([col * across, row * down]);
  const inland = canvas.taken(design.inland, fine),
    bends = canvas.noise("bends", 5 * canvas.cell, 2);
  const tolls = canvas.taken(design.top, fine).map((top, cell) =>
    (0.05 + top / design.scale.rangeHeight) * Math.exp(1.2 * bends[cell])
  );
  const costs = new Float64Array(tolls.length).fill(Infinity),
    next = new Int32Array(tolls.length).fill(-1);
  const heap = new MinHeap(), ends = new Map(drained.map((place) => [cellOf(place), place]));
  inland.forEach((metres, cell) => {
    if (metres > 0 && !ends.has(cell) && toEdge(canvas, canvas.placeOf(cell)) > canvas.cell) return;
    heap.push(cell, costs[cell] = 0);
  });
  while (heap.size > 0) {
    const cost = heap.lowest, cell = heap.pop(), place = canvas.placeOf(cell);
    for (let way = 0; cost === costs[cell] && way < 8; way++) {
      const to: Position = [place[0] + COL_STEP[way], place[1] + ROW_STEP[way]],
        other = canvas.cellAt(to);
      const total = cost + canvas.metres(place, to) * tolls[other];
      if (total < costs[other]) heap.push(other, costs[other] = total), next[other] = cell;
    }
  }
  return {
    cost: (place) => costs[cellOf(place)],
    path(place): Position[] {
      const path = [place];
      for (let cell = cellOf(place); cell >= 0; cell = next[cell]) {
        const [col, row] = canvas.placeOf(cell);
        path.push(fine.near(ends.get(cell) ?? [col / across, row / down], path.at(-1)!));
      }
      // The mean of three rounds off the steps of the grid.
      return path.map((own, at): Position => {
        const [a, b] = [path[at - 1], path[at + 1]];
        return a && b ? [(a[0] + own[0] + b[0]) / 3, (a[1] + own[1] + b[1]) / 3] : own;
      }).reverse();
    },
  };
}
