// An SRTM tile: one degree square of big-endian whole metres, placed by its file's name alone.
import { basename } from "node:path";
import type { Context } from "../../core/context.ts";
import { ParameterError } from "../../core/errors.ts";
import { WGS84 } from "../../raster/crs.ts";
import { cellToWorld, type Grid, sameGrid } from "../../raster/grid.ts";
import { metresPerHeightUnit, type Raster } from "../../raster/raster.ts";

const SIDES = [1201, 3601], VOID = -32768;

export function requireSrtmTile(path: string, grid: Grid): void {
  const name = tileName(grid);
  if (!name) {
    throw refusal(path, "an SRTM tile is one degree of WGS 84 in 1201² or 3601² cells. Use .tif");
  }
  if (!basename(path).toUpperCase().startsWith(name)) {
    throw refusal(
      path,
      `an SRTM tile is placed by its name, which for this one starts with ${name}`,
    );
  }
}

function refusal(path: string, reason: string): ParameterError {
  return new ParameterError(`Cannot write ${path}: ${reason}.`);
}

export async function writeHgt(
  staged: string,
  path: string,
  raster: Raster,
  context: Context,
): Promise<void> {
  const { values } = raster, metres = metresPerHeightUnit(raster);
  const view = new DataView(new ArrayBuffer(2 * values.length));
  let rounded = false;
  for (let cell = 0; cell < values.length; cell++) {
    const exact = values[cell] * metres, whole = Math.round(exact);
    if (Math.abs(whole) > 32767) {
      throw refusal(path, `an SRTM tile cannot hold a height of ${whole} m`);
    }
    rounded ||= Math.abs(whole - exact) > 0;
    view.setInt16(2 * cell, Number.isNaN(whole) ? VOID : whole);
  }
  if (rounded) context.warn(`${path} holds whole metres, so heights were rounded.`);
  await Deno.writeFile(staged, new Uint8Array(view.buffer));
}

function tileName(grid: Grid): string | undefined {
  const { width } = grid, step = 1 / (width - 1);
  const [west, north] = cellToWorld(grid, 0.5, 0.5).map(Math.round), south = north - 1;
  const transform = [west - step / 2, step, 0, north + step / 2, 0, -step] as const;
  const tile = { width, height: width, transform, crs: WGS84 };
  if (!SIDES.includes(width) || !sameGrid(grid, tile)) return undefined;
  const digits = (degrees: number, count: number): string =>
    String(Math.abs(degrees)).padStart(count, "0");
  return (south < 0 ? "S" : "N") + digits(south, 2) + (west < 0 ? "W" : "E") + digits(west, 3);
}
