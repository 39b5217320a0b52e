// How large a tile may be.
import type { Context } from "../../../src/core/context.ts";
import { describeSize } from "../../../src/raster/grid.ts";
import type { Size } from "../../../src/raster/rescale.ts";
import { TILE_SIDE } from "../../../src/io/tiff/tiled_writer.ts";
import type { Prepared } from "./prepare.ts";

const BYTES_PER_OVERLAY = 20, BYTES_FOR_FLOAT64 = 44, BYTES_PER_RIM_CELL = 120;
const SMALLEST_SIDE = 16;
// Larger tiles gain nothing, and lose more work when a run is killed.
const MOST_CELLS = 2 ** 26;

/** The largest tiles that fit. A file in strips gets tiles as wide as itself, so none is read twice. */
export function suitableTile(prepared: Prepared, { memory }: Context): Size {
  const { grid, inputs: { dem }, method: { halo }, job: { tileSize } } = prepared;
  const within = (width: number, height: number): Size => ({
    width: Math.min(grid.width, width),
    height: Math.min(grid.height, height),
  });
  if (tileSize) return within(tileSize, tileSize);
  const cells = Math.min(
    MOST_CELLS,
    Math.max(0, memory - heldBytes(prepared)) / bytesPerCell(prepared),
  );
  const round = (side: number): number =>
    side >= TILE_SIDE ? side - side % TILE_SIDE : Math.max(SMALLEST_SIDE, Math.floor(side));
  const rowsAt = (width: number): number => cells / (width + 2 * halo.cols) - 2 * halo.rows;
  const striped = dem?.block.width === grid.width && rowsAt(grid.width) >= TILE_SIDE;
  const width = striped
    ? grid.width
    : Math.min(grid.width, round(Math.sqrt(cells) - 2 * halo.cols));
  return within(width, round(rowsAt(width)));
}

/** The memory that the hungriest task needs. */
export function bytesFor(prepared: Prepared, tile: Size): number {
  const { grid, metrics, method: { halo, joinsRims } } = prepared;
  const width = Math.min(metrics.wraps ? Infinity : grid.width, tile.width + 2 * halo.cols);
  const cells = width * Math.min(grid.height, tile.height + 2 * halo.rows);
  const rimCells = 2 * grid.width * grid.height * (1 / tile.width + 1 / tile.height);
  return heldBytes(prepared) +
    Math.max(cells * bytesPerCell(prepared), joinsRims ? rimCells * BYTES_PER_RIM_CELL : 0);
}

export function requireTileRoom(prepared: Prepared, tile: Size, context: Context): void {
  const what = `Even in tiles, ${prepared.spec.id} on ${describeSize(prepared.grid)}`;
  context.requireMemory(bytesFor(prepared, tile), what);
}

function heldBytes({ inputs, method }: Prepared): number {
  return inputs.overlays.values().reduce(
    (sum, { heldBytes }) => sum + heldBytes,
    method.heldBytes ?? 0,
  );
}

function bytesPerCell({ method, inputs: { overlays, dem } }: Prepared): number {
  return method.bytesPerCell + BYTES_PER_OVERLAY * overlays.size +
    (dem?.mayBeWide ? BYTES_FOR_FLOAT64 : 0);
}
