// Where a river meets the sea its load settles as a low cone, cut off just above the water.
import { COL_STEP, ROW_STEP } from "../../raster/neighbours.ts";
import { MinHeap } from "../../core/numeric/heap.ts";
import type { Ground, Process } from "../ground.ts";

// In cells. A cone that has spread this far in one step stops rising, or it would end in a rim. The
// rest is lost offshore.
const MAX_REACH = 96;
// The top of a delta stands this part of a cell's taper above the sea, so that it is land.
const FREEBOARD = 0.01;

export interface Deltas {
  /** The part of a river's load that stays at its mouth. */
  readonly share: number;
  /** How much a deposit thins in each metre from the mouth. */
  readonly taper: number;
  /**
   * The coast's share of what reached it so far and is not yet laid down. Coarse grids only add
   * to it, and the finest pays it off over its `steps`, so that deltas have a fine outline.
   */
  readonly owed: { volume: number };
  readonly steps?: number;
}

/** Takes the debris off the sea's cells: it builds deltas, or currents carry it off. */
export function deltas(ground: Ground, { share, taper, owed, steps }: Deltas): Process {
  const { debris, exported } = ground, sea = ground.sea!, build = deltaBuilder(ground, taper);
  function lay(stepsLeft?: number): void {
    const mouths = [];
    for (let cell = 0; cell < sea.length; cell++) if (sea[cell] && debris[cell]) mouths.push(cell);
    const total = mouths.reduce((sum, cell) => sum + Math.max(0, debris[cell]), 0);
    const paid = stepsLeft ? owed.volume / stepsLeft : 0;
    owed.volume += stepsLeft === undefined ? share * total : -paid;
    for (const cell of mouths) {
      const load = debris[cell], builds = stepsLeft !== undefined && load > 0;
      exported[0] += load - (builds ? build(cell, load * (share + paid / total)) : 0);
      debris[cell] = 0;
    }
  }
  return {
    advance: (step, context) => (lay(steps && steps - step), context.progress(1)),
    finish: (context) => (lay(steps && 0), context.progress(1)),
    [Symbol.dispose](): void {},
  };
}

/** Returns a function that lays a volume down around a cell of the sea, and tells how much fit. */
function deltaBuilder(ground: Ground, taper: number): (mouth: number, volume: number) => number {
  const { heights, metrics: { dx, dy, area, wraps }, mask } = ground;
  const sea = ground.sea!, seaLevel = ground.seaHeight!;
  const height = area.length, width = heights.length / height;
  const roomAt = (cell: number, top: number): number =>
    heights[cell] < seaLevel ? top - heights[cell] : 0;
  const events = new MinHeap();

  return (mouth, volume) => {
    const mouthRow = Math.floor(mouth / width), mouthCol = mouth - mouthRow * width;
    const across = dx[mouthRow] * taper, down = dy[mouthRow] * taper, freeboard = FREEBOARD * down;
    const thickness = volume / area[mouthRow];
    if (!mask && thickness <= Math.min(across, down, seaLevel - heights[mouth])) {
      heights[mouth] += thickness;
      return volume;
    }
    // The cone rises. A cell begins to fill when the cone reaches it (event `cell`), and stops
    // when it is full (event `~cell`); between events the volume grows in step with the apex.
    const starts = new Map([[mouth, 0]]), rooms = new Map<number, number>();
    const highest = MAX_REACH * Math.min(across, down);
    let apex = 0, filling = 0, open = 0;
    events.size = 0;
    events.push(mouth, 0);
    while (events.size > 0) {
      const rise = Math.max(0, Math.min(highest, events.lowest) - apex);
      const isSpent = open > 0 && rise * filling >= volume;
      if (isSpent || events.lowest >= highest) {
        apex += isSpent ? volume / filling : rise;
        break;
      }
      if (open > 0) volume -= rise * filling;
      apex += rise;
      const event = events.pop(), cell = event < 0 ? ~event : event;
      const row = Math.floor(cell / width), footprint = area[row] * (mask?.[cell] ?? 1);
      if (event < 0) {
        filling -= footprint;
        open--;
        continue;
      }
      const room = roomAt(cell, seaLevel + freeboard * down / (down + starts.get(cell)!));
      if (room > 0 && footprint > 0) {
        starts.set(cell, apex);
        rooms.set(cell, room);
        events.push(~cell, apex + room);
        filling += footprint;
        open++;
      } else if (heights[cell] === seaLevel) continue; // A flat sea has no floor to build on.
      for (let direction = 0; direction < 8; direction++) {
        const nextRow = row + ROW_STEP[direction];
        let col = cell - row * width + COL_STEP[direction];
        if (wraps) col = (col + width) % width;
        const next = nextRow * width + col;
        if (col < 0 || col >= width || !sea[next] || starts.has(next)) continue;
        const apart = Math.abs(col - mouthCol),
          cols = wraps ? Math.min(apart, width - apart) : apart;
        const rows = nextRow - mouthRow;
        const start = Math.sqrt((cols * across) ** 2 + (rows * down) ** 2);
        starts.set(next, start);
        events.push(next, start);
      }
    }
    let laid = 0;
    for (const [cell, room] of rooms) {
      const gain = Math.min(room, apex - starts.get(cell)!) * (mask?.[cell] ?? 1);
      heights[cell] += gain;
      laid += gain * area[Math.floor(cell / width)];
    }
    return laid;
  };
}
