// Glaciers as lines, after Hergarten 2021: ice gathers down the flow graph, its width and thickness
// follow its flux, and the slope that counts is that of its surface. So a bed may sink below its
// outlet, and a tributary is graded to the top of its trunk, not to its floor.
import type { Context } from "../../core/context.ts";
import { runBands } from "../../flow/bands.ts";
import { bandCells } from "../../flow/lattice.ts";
import { downstream, upstream } from "../../flow/network.ts";
import type { BandedGraph } from "../../flow/network_tasks.ts";
import { fieldAt } from "../../raster/raster.ts";
import { poolOn, type Process } from "../ground.ts";
import { DEEPENING, type Glaciers, type Stage, STAGES } from "./glaciers.ts";

type Shared = Glaciers & { readonly graph: BandedGraph };
type Task = (part: number, first: number, stage: number) => void;
type FlowTasks = Record<"clear" | "gather" | "grade", Task>;

// All were chosen by eye, beside Yosemite and Aigüestortes. A flux is the area that feeds it, in
// squares of a cirque's width: the least that makes a glacier, and that at which growth slows.
const LEAST_FLUX = 0.2, GREAT_FLUX = 1000, EXPONENT = 1 / 3;
// In cirque widths: the radius of any glacier, and what a flux of 1 adds to it.
const LEAST_RADIUS = 0.38, RADIUS = 0.15;
// Against the rise of a trough's side over a cirque's width: the thickness for a flux of 1, and what
// is added at a glacier's head, where the ice turns in its hollow and leaves a tarn.
const THICKNESS = 0.17, HEAD = 0.07;
// Against the relief, a thickness that is never reached.
const THICKEST = 0.6;
// For each metre that a tongue runs, the metres by which its radius may shrink.
const TAPER = 0.03;
// Out on a plain it spreads into a lobe: the metres by which it grows, and the melt that this adds.
const LOBE = 0.22, LOBE_MELT = 3;
// Against its width in a valley, that at which a lobe stops growing.
const WIDEST_LOBE = 1.8;
// Against a trough's side, the slope of a valley that keeps it from spreading.
const CONFINING = 0.12;
// Against its thickness, how high a glacier stands above the sea, and above the land at an edge.
const AT_SEA = 0.25, AT_EDGE = 0.6;
// Against a trough's side, the least slope of the ice. Against a river, how fast its steps retreat.
const GENTLEST = 0.02, RETREAT = 0.3;

/** Finds the glaciers of stage `firstStage + step`. It uses up the graph's areas. */
export function flowLines(shared: Shared, firstStage: number, context: Context): Process {
  const pool = poolOn({ url: import.meta.url, createTasks }, shared, context);
  return {
    async advance(step, context): Promise<void> {
      await runBands(pool, "clear", shared.ground, context.part(0, 0.1));
      downstream(pool, "gather", shared.graph, firstStage + step);
      await context.progress(0.6);
      upstream(pool, "grade", shared.graph, firstStage + step);
      await context.progress(1);
    },
    [Symbol.dispose]: pool[Symbol.dispose],
  };
}

export default function createTasks(shared: Shared): FlowTasks {
  const { ground, graph: { spans, areas }, radii } = shared;
  const onSpan = (pass: typeof gather): Task => (part, first, stage) =>
    pass(shared, spans[2 * (first + part)], spans[2 * (first + part) + 1], STAGES[stage]);
  return {
    clear(part, first): void {
      for (const array of [areas, radii]) array.fill(0, ...bandCells(ground, first + part));
    },
    gather: onSpan(gather),
    grade: onSpan(grade),
  };
}

/** A tongue melts over its whole width. It grows thin toward its snout, but hardly narrower. */
function gather(shared: Shared, start: number, end: number, stage: Stage): void {
  const { ground, graph: { order, receivers, lengths, areas: fluxes } } = shared;
  const { radii, thicknesses, balance, steepness, relief } = shared;
  const cellAreas = ground.metrics.area, rowsPerCell = 1 / ground.width;
  const cirque = stage.size * shared.cirqueWidth, perArea = 1 / (cirque * cirque);
  // The smaller glaciers melt sooner too, or their troughs would run on past the last moraines.
  const span = 2 / stage.size ** 2;
  for (let rank = end - 1; rank >= start; rank--) {
    const node = order[rank], next = receivers[node], gain = balance[node], above = radii[node];
    const area = cellAreas[(node + 0.5) * rowsPerCell | 0];
    const isTongue = gain < 0 && above > 0, open = isTongue ? openness(shared, node, above) : 0;
    const exposed = isTongue ? Math.max(area, span * above * lengths[node]) : area;
    const flux = fluxes[node] = Math.max(0, fluxes[node] + (gain - LOBE_MELT * open) * exposed);
    const own = flux * perArea;
    fluxes[next] += flux;
    if (own === 0 || (above === 0 && own < LEAST_FLUX)) {
      radii[node] = 0;
      continue;
    }
    const size = (own / (1 + own / GREAT_FLUX)) ** EXPONENT;
    const head = gain > 0 ? HEAD * Math.min(1, LEAST_FLUX / own) : 0;
    const thickness = steepness * cirque * (THICKNESS * size + head);
    thicknesses[node] = thickness / Math.sqrt(1 + (thickness / (THICKEST * relief)) ** 2);
    const radius = cirque * (LEAST_RADIUS + RADIUS * size);
    const growth = above < WIDEST_LOBE * radius ? LOBE * open : 0;
    radii[node] = Math.max(radius, above + (growth - TAPER) * lengths[node]);
    if (receivers[next] !== next) radii[next] = Math.max(radii[next], radii[node]);
  }
}

/** 1 on a plain, and 0 where the land rises around a glacier. */
function openness({ ground, before, steepness }: Shared, node: number, radius: number): number {
  const { width, height, wraps, metrics: { dx, dy } } = ground, row = node / width | 0;
  const col = node - row * width, away = 2 * radius, start = row * width;
  const cols = Math.min(width, Math.ceil(away / dx[row])), rows = Math.ceil(away / dy[row]);
  const east = before[start + (wraps ? (col + cols) % width : Math.min(width - 1, col + cols))];
  const west = before[start + (wraps ? (col - cols + width) % width : Math.max(0, col - cols))];
  const north = before[Math.max(0, row - rows) * width + col];
  const south = before[Math.min(height - 1, row + rows) * width + col];
  const rise = Math.max(east + west, north + south) / 2 - before[node];
  return Math.min(1, Math.max(0, 1 - rise / (CONFINING * steepness * away))) || 0;
}

/** The ice sinks with its bed, and its steps retreat by an implicit step of stream power. */
function grade(shared: Shared, start: number, end: number, stage: Stage): void {
  const { graph: { order, receivers, lengths, areas: fluxes } } = shared;
  const { ground: { heights, sea, seaHeight = 0 }, radii, thicknesses, surfaces, before } = shared;
  for (let rank = start; rank < end; rank++) {
    const node = order[rank], next = receivers[node], thickness = thicknesses[node];
    if (radii[node] === 0) continue;
    let base = radii[next] > 0 ? surfaces[next] : before[next];
    if (sea && sea[next]) base = seaHeight + AT_SEA * thickness;
    else if (receivers[next] === next) base += AT_EDGE * thickness;
    base += GENTLEST * shared.steepness * lengths[node];
    const work = stage.share * fieldAt(shared.work, node);
    const drop = Math.max(0, heights[node] + thickness * (1 - DEEPENING * work) - base);
    surfaces[node] = base + drop / (1 + RETREAT * work * Math.sqrt(fluxes[node]) / lengths[node]);
  }
}
