// Where a river meets the sea its load settles as a low cone, cut off just above the water.
import type { CellMetrics } from "../../raster/metrics.ts";
import { COL_STEP, ROW_STEP } from "../../raster/neighbours.ts";
import { MinHeap } from "../../core/numeric/heap.ts";

// In cells. What does not fit this near the mouth in one step is lost offshore.
const MAX_REACH = 32;
// The top of a delta stands this part of a cell's taper above the sea, so that it is land.
const FREEBOARD = 0.01;

export interface Coast {
  readonly heights: Float64Array;
  readonly metrics: CellMetrics;
  readonly mask?: Float32Array;
  readonly sea: Uint8Array;
  readonly seaLevel: number;
  /** Metres by which a deposit thins in each metre from the mouth. */
  readonly taper: number;
}

/** Returns a function that lays a volume down around a cell of the sea. */
export function deltaBuilder(coast: Coast): (mouth: number, volume: number) => void {
  const { heights, metrics: { dx, dy, area, wraps }, mask, sea, seaLevel, taper } = coast;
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
      return;
    }
    // The cone rises. A cell begins to fill when the cone reaches it (event `cell`), and stops
    // when it is full (event `~cell`); between events the volume grows in step with the apex.
    const starts = new Map([[mouth, 0]]), rooms = new Map<number, number>();
    let apex = 0, filling = 0, open = 0;
    events.size = 0;
    events.push(mouth, 0);
    while (events.size > 0) {
      const rise = Math.max(0, events.lowest - apex);
      if (open > 0 && rise * filling >= volume) {
        apex += volume / filling;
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
        if (cols * cols + rows * rows > MAX_REACH * MAX_REACH) continue;
        const start = Math.sqrt((cols * across) ** 2 + (rows * down) ** 2);
        starts.set(next, start);
        events.push(next, start);
      }
    }
    for (const [cell, room] of rooms) {
      heights[cell] += Math.min(room, apex - starts.get(cell)!) * (mask?.[cell] ?? 1);
    }
  };
}
