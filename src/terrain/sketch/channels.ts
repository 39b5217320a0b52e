// Drawn rivers and lakes on the grid of one level: a tree of cells, with their banks, that the rest
// of the land drains into. Growing it from the mouths up leaves no loop, however the lines cross.
import { type BareGround, type Process, stepwise } from "../../erosion/ground.ts";
import { COL_STEP, ROW_STEP } from "../../raster/neighbours.ts";
import type { Canvas } from "./canvas.ts";
import type { Shape } from "./drawing.ts";
import type { EdgeHeight } from "./edges.ts";
import { justAbove, reachAt, type Relief, riseOver } from "./profile.ts";
import type { Course } from "./waterways.ts";

interface Node {
  readonly cell: number;
  readonly kind: "river" | "lake" | "bank";
  /** Unset at the sea or an edge. */
  readonly next?: Node;
  /** The level that a lake was given. */
  readonly level?: number;
  area: number;
  /** The metres to the farthest source. */
  length: number;
  /** The lowest ceiling upstream, which keeps a river low across a range. */
  ceiling: number;
  /** The lowest given level upstream. */
  cap: number;
}

// A drawn river acts this much larger than its catchment, so that its valley is the lowest around.
const FAVOUR = 6;
// The catchment of its head, against that of a hillslope; and its own against that of its banks.
const HEAD = 20, BANK = 6;
// Below a lake with a given level, a river climbs this much faster, to reach it.
const BELOW_LAKE = 8;

export class Channels {
  /** Each after the one that it drains to. */
  readonly #nodes = new Map<number, Node>();
  readonly #canvas: Canvas;
  readonly #sea: Uint8Array;
  readonly #lakes = new Map<number, Shape>();

  /** `courses` are in the cells of `design`. */
  constructor(
    canvas: Canvas,
    sea: Uint8Array,
    design: Canvas,
    courses: readonly Course[],
    lakes: readonly Shape[],
  ) {
    this.#canvas = canvas, this.#sea = sea;
    for (const lake of lakes) {
      canvas.inside([lake]).forEach((inside, cell) =>
        inside && !sea[cell] && this.#lakes.set(cell, lake)
      );
    }
    const across = canvas.width / design.width, down = canvas.height / design.height;
    const bends = courses.length > 0
      ? ["east", "south"].map((name) => canvas.noise(name, 14 * canvas.cell))
      : [];
    for (const course of courses) {
      // A drawn line is straighter than any river; it may stray by a little over a cell.
      this.#grow(course.map(([col, row]): Course[0] => [col * across, row * down]), bends);
    }
    // A course that ends on a shore may stop a cell short of the water.
    for (let left; (left = [...this.#lakes.keys()].filter((it) => !this.#nodes.has(it))).length;) {
      if (!this.#leadOut(left)) break;
    }
    this.#addBanks();
  }

  get cells(): Iterable<number> {
    return this.#nodes.keys();
  }

  get lakeCells(): number[] {
    return [...this.#nodes.values()].filter(({ kind }) => kind === "lake").map(({ cell }) => cell);
  }

  /** Sets their heights from the areas that drain into them. */
  process(ground: BareGround, areas: Float64Array, relief: Relief, atEdge: EdgeHeight): Process {
    return stepwise(() => this.#grade(ground.heights, areas, relief, atEdge));
  }

  #grade(heights: Float64Array, areas: Float64Array, relief: Relief, atEdge: EdgeHeight): void {
    const nodes = [...this.#nodes.values()], canvas = this.#canvas;
    for (const node of nodes) {
      node.area = areas[node.cell],
        node.ceiling = relief.ceiling[node.cell],
        node.cap = node.level ?? Infinity;
    }
    for (const { next, kind, area, length, ceiling, cap } of nodes.toReversed()) {
      if (next) next.area += area;
      if (!next || kind === "bank") continue;
      next.length = Math.max(next.length, length + canvas.cell);
      next.ceiling = Math.min(next.ceiling, ceiling);
      next.cap = Math.min(next.cap, kind === "lake" ? cap : cap * (1 - 1e-6));
    }
    for (const node of nodes) {
      const { cell, next, kind, level, ceiling, cap } = node;
      // Hack's law gives a river the catchment that it has yet to win. Its banks are its floodplain.
      const own = Math.max(node.area, node.length ** 2 / 3 + HEAD / relief.perArea[cell]);
      const area = areas[cell] = kind === "bank"
        ? Math.max(node.area, areas[next!.cell] / BANK)
        : own;
      const base = next ? heights[next.cell] : 0;
      const length = next
        ? canvas.metres(canvas.placeOf(cell), canvas.placeOf(next.cell))
        : canvas.cell;
      const reach = reachAt(relief, cell, kind === "bank" ? area : FAVOUR * area) /
        (cap < Infinity ? BELOW_LAKE : 1);
      let height = justAbove(base) +
        Math.max(relief.gentlest * length, riseOver(relief, ceiling, base, reach, length));
      if (!next && !this.#neighbours(cell).some((it) => this.#sea[it])) {
        height = atEdge(cell, FAVOUR * area);
      }
      if (kind === "lake") height = next?.kind === "lake" ? base : level ?? height;
      heights[cell] = Math.min(height, cap);
    }
    // The sill stands at the lake's level, and the rest of its shore higher.
    for (const cell of this.lakeCells) {
      for (const other of this.#neighbours(cell)) {
        const kind = this.#nodes.get(other)?.kind, level = heights[cell];
        if (kind && kind !== "lake") {
          heights[other] = Math.max(heights[other], kind === "bank" ? justAbove(level) : level);
        }
      }
    }
  }

  #neighbours(cell: number): number[] {
    const [col, row] = this.#canvas.placeOf(cell);
    return COL_STEP.map((step, way) => this.#canvas.cellAt([col + step, row + ROW_STEP[way]]))
      .filter((it) => it >= 0);
  }

  #add(cell: number, kind: Node["kind"], next?: Node): Node {
    const node = {
      cell,
      kind,
      next,
      level: this.#lakes.get(cell)?.height,
      area: 0,
      length: 0,
      ceiling: 0,
      cap: 0,
    };
    this.#nodes.set(cell, node);
    return node;
  }

  #grow(course: Course, [east, south]: Float32Array[]): void {
    const canvas = this.#canvas, step = 0.4 * Math.min(...canvas.sizesAt(course[0][1]));
    const bent = canvas.dense(course, canvas.cell).map(([col, row]): Course[0] => {
      const cell = canvas.cellAt([col, row]);
      return cell < 0 ? [col, row] : [col + 1.5 * east[cell], row + 1.5 * south[cell]];
    });
    const cells = canvas.dense(bent, step).map((place) => canvas.cellAt(place)).filter((cell) =>
      cell >= 0
    );
    let last: Node | undefined;
    for (const cell of cells) {
      if (this.#sea[cell] || this.#nodes.has(cell)) last = this.#nodes.get(cell);
      else if (last && this.#neighbours(cell).includes(last.cell)) last = this.#join(cell, last);
      else last = this.#leadOut([cell]) ?? last;
    }
  }

  /** Joins the one of some cells that has the shortest way out. */
  #leadOut(cells: number[]): Node | undefined {
    return this.#wayOut(cells).map((link) =>
      this.#nodes.get(link) ?? this.#join(link, this.#beside(link))
    ).at(-1);
  }

  /** The node that is farthest downstream beside a cell, unless the sea is there. */
  #beside(cell: number): Node | undefined {
    const around = this.#neighbours(cell);
    if (around.some((it) => this.#sea[it])) return undefined;
    return around.map((it) => this.#nodes.get(it)).find(Boolean);
  }

  /** A lake joins whole, at the first of its cells that a river touches. */
  #join(cell: number, next?: Node): Node {
    const first = this.#add(cell, this.#lakes.has(cell) ? "lake" : "river", next);
    const queue = first.kind === "lake" ? [first] : [];
    for (const node of queue) {
      for (const other of this.#neighbours(node.cell)) {
        if (this.#lakes.has(other) && !this.#nodes.has(other)) {
          queue.push(this.#add(other, "lake", node));
        }
      }
    }
    return first;
  }

  /** The shortest way from a cell beside the sea, an edge or the tree, to one of these. */
  #wayOut(starts: number[]): number[] {
    const from = new Map(starts.map((start) => [start, -1]));
    for (const [cell] of from) {
      const around = this.#neighbours(cell);
      if (around.length < 8 || around.some((it) => this.#sea[it] || this.#nodes.has(it))) {
        const way = [cell];
        while (from.get(way.at(-1)!)! >= 0) way.push(from.get(way.at(-1)!)!);
        return way;
      }
      for (const other of around) if (!from.has(other)) from.set(other, cell);
    }
    return [];
  }

  /** A bank drains to the highest water beside it, so no river can spill over it. */
  #addBanks(): void {
    for (const node of [...this.#nodes.values()].reverse()) {
      for (const other of this.#neighbours(node.cell)) {
        if (!this.#sea[other] && !this.#nodes.has(other)) this.#add(other, "bank", node);
      }
    }
  }
}
