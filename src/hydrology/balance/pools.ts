// Shares a hollow's water among its pits: Fill-Spill-Merge (Barnes, Callaghan and Wickert 2021),
// where a pool holds not a volume, but the flow that its surface evaporates.
import type { Hollows } from "./hollows.ts";

/** Water over one pit, or over two smaller pools that have met at a pass. */
interface Pool {
  parent?: Pool;
  readonly parts?: readonly [Pool, Pool];
  /** The basin whose pass joins the parts; the first part holds it. */
  readonly joint: number;
  readonly pit: number;
  /** The cells that it covers as it rises and its parts do not, the lowest first. */
  readonly cells: number[];
  /** The height at which it overflows, the flow that it then evaporates, and the flow it gets. */
  brim: number;
  capacity: number;
  inflow: number;
}

export interface Standing {
  readonly level: number;
  /** The cells under the level. */
  readonly cells: number[];
  readonly pit: number;
  /** The flow that it evaporates beyond what the dry ground would. */
  readonly loss: number;
  /** The cell from which it overflows, or −1, and the flow there. */
  readonly exit: number;
  readonly overflow: number;
}

export interface Filled {
  readonly waters: Standing[];
  /** The basins whose passes no water crosses. */
  readonly dryPasses: number[];
}

/** `flows` holds what reaches each pit, and `thirstOf` what a cell loses more once it is flooded. */
export function fillHollow(
  hollows: Hollows,
  { members, cells }: Hollows["hollows"][number],
  heights: Float32Array,
  flows: Float64Array,
  thirstOf: (cell: number) => number,
): Filled {
  const { basins } = hollows, filled: Filled = { waters: [], dryPasses: [] };
  const leaves = new Map(members.map((basin): [number, Pool] => {
    const { pit } = basins[basin];
    return [basin, { joint: -1, pit, cells: [], brim: 0, capacity: 0, inflow: flows[pit] }];
  }));
  const top = nest(hollows, members, cells, leaves, heights, thirstOf);
  const overflow = (pool: Pool, exit: number): void => {
    const { brim: level, pit, capacity: loss, inflow } = pool;
    const under = cellsOf(pool).filter((cell) => heights[cell] < level);
    filled.waters.push({ level, cells: under, pit, loss, exit, overflow: inflow - loss });
  };
  if (top.inflow >= top.capacity) {
    overflow(top, basins[members[0]].exit);
    return filled;
  }
  filled.dryPasses.push(members[0]);
  for (const closed = [top]; closed.length > 0;) {
    const pool = closed.pop()!, { parts, pit, inflow } = pool;
    const held = parts ? parts[0].capacity + parts[1].capacity : 0;
    if (!parts || inflow >= held) {
      const level = levelOf(pool, inflow - held, heights, thirstOf);
      const under = cellsOf(pool).filter((cell) => heights[cell] < level);
      filled.waters.push({ level, cells: under, pit, loss: inflow, exit: -1, overflow: 0 });
      continue;
    }
    const side = parts.findIndex((part) => part.inflow >= part.capacity);
    if (side < 0) {
      filled.dryPasses.push(pool.joint);
      closed.push(...parts);
      continue;
    }
    const { exit, beyond, next } = basins[pool.joint],
      spill = parts[side].inflow - parts[side].capacity;
    overflow(parts[side], side === 0 ? exit : beyond);
    for (
      let below = leaves.get(side === 0 ? next : pool.joint)!;
      below !== pool;
      below = below.parent!
    ) {
      below.inflow += spill;
    }
    closed.push(parts[1 - side]);
  }
  return filled;
}

/** Raises the water through the whole hollow, joining pools at their passes. Returns the last. */
function nest(
  { basins, labels }: Hollows,
  [outer, ...inner]: readonly number[],
  cells: Int32Array,
  leaves: ReadonlyMap<number, Pool>,
  heights: Float32Array,
  thirstOf: (cell: number) => number,
): Pool {
  const brim = basins[outer].passHeight, shortcuts = new Map<Pool, Pool>();
  const bed = cells.filter((cell) => heights[cell] < brim).sort((a, b) => heights[a] - heights[b]);
  const poolOver = (basin: number): Pool => {
    const path = [leaves.get(basin)!];
    for (let pool = path[0]; pool.parent;) path.push(pool = shortcuts.get(pool) ?? pool.parent);
    const top = path.pop()!;
    for (const pool of path) shortcuts.set(pool, top);
    return top;
  };
  let risen = 0;
  const riseTo = (level: number): void => {
    for (; risen < bed.length && heights[bed[risen]] < level; risen++) {
      const pool = poolOver(labels[bed[risen]]);
      pool.cells.push(bed[risen]);
      pool.capacity += thirstOf(bed[risen]);
    }
  };
  for (const joint of inner.sort((a, b) => basins[a].passHeight - basins[b].passHeight)) {
    riseTo(basins[joint].passHeight);
    const a = poolOver(joint), b = poolOver(basins[joint].next);
    a.brim = b.brim = basins[joint].passHeight;
    a.parent = b.parent = {
      parts: [a, b],
      joint,
      pit: heights[a.pit] < heights[b.pit] ? a.pit : b.pit,
      cells: [],
      brim,
      capacity: a.capacity + b.capacity,
      inflow: a.inflow + b.inflow,
    };
  }
  riseTo(brim);
  return Object.assign(poolOver(outer), { brim });
}

function cellsOf(pool: Pool): number[] {
  const pools = [pool];
  for (const { parts = [] } of pools) pools.push(...parts);
  return pools.flatMap(({ cells }) => cells);
}

/** Cells of one height flood together, once there is water for half of them. */
function levelOf(
  { cells, parts, brim }: Pool,
  water: number,
  heights: Float32Array,
  thirstOf: (cell: number) => number,
): number {
  let below = parts?.[0].brim ?? heights[cells[0]];
  for (let at = 0; at < cells.length;) {
    const height = heights[cells[at]];
    let thirst = 0;
    while (heights[cells[at]] === height) thirst += thirstOf(cells[at++]);
    if (water < thirst) {
      const past = water / thirst - 0.5, above = heights[cells[at]] ?? brim;
      return height + past * (past > 0 ? above - height : height - below);
    }
    water -= thirst;
    below = height;
  }
  return brim;
}
