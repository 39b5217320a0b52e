// What a hex map takes from real data: the sea, the rivers and the relief.
import type { Placed } from "../../../src/hexmap/die_drop.ts";
import { groundPath, linesOf } from "../../../src/vector/ground_shapes.ts";
import type { Layer } from "../../../src/vector/layer.ts";
import { createCubicSampler } from "../../../src/raster/cubic.ts";
import { cellToWorld, type Grid } from "../../../src/raster/grid.ts";
import { cellMetrics, meanCellSize } from "../../../src/raster/metrics.ts";
import { metresPerHeightUnit, type Surface } from "../../../src/raster/raster.ts";
import { averaged, rescaledGrid } from "../../../src/raster/rescale.ts";
import { connectedSea } from "../../../src/flow/sea/connected.ts";
import type { HexGrid } from "../../../src/mesh/hex_grid.ts";
import { hexesAlong } from "../../../src/mesh/hex_lattice.ts";
import type { HexSheet } from "../../../src/render/hex_map.ts";
import { layerIn, transformBetween } from "../reproject.ts";

type Rivers = NonNullable<HexSheet["rivers"]>;
export type RealLand = Placed & { readonly sea: Surface };

// The sea floor is shaded this much more gently than the land.
const SEA_FLOOR_RELIEF = 0.15;

export async function placed(raster: Surface, { crs }: HexGrid): Promise<Placed> {
  return { raster, toRaster: await transformBetween(crs, raster.grid.crs) };
}

export async function terrainOf(dem: Surface, seaLevel: number, hexes: HexGrid): Promise<RealLand> {
  const level = seaLevel / metresPerHeightUnit(dem);
  const sea = connectedSea(dem, cellMetrics(dem.grid), level);
  const values = dem.values.map((height, cell) => Number.isNaN(height) ? NaN : sea[cell]);
  return { ...await placed(dem, hexes), sea: { grid: dem.grid, values } };
}

/** Lines on the ground, weighted by their `width` where they have one. */
export async function riversOn({ crs, plane }: HexGrid, layer: Layer): Promise<Rivers> {
  const { features } = await layerIn(layer, crs);
  const widthOf = (index: number): number => Math.max(0, Number(features[index].properties.width));
  const widest = features.reduce((most, _, index) => Math.max(most, widthOf(index) || 0), 0);
  return features.flatMap(({ geometry }, index) =>
    linesOf(geometry).map((line) => ({
      line: groundPath(line, plane, crs).filter(([x]) => !Number.isNaN(x)),
      weight: widthOf(index) / widest || 0.3,
    }))
  ).filter(({ line }) => line.length > 1);
}

/** 1 for each slot of the lattice that a river enters. */
export function riverSlots({ lattice }: HexGrid, rivers: Rivers): Uint8Array {
  const wet = new Uint8Array(lattice.rows * lattice.cols);
  for (const { line } of rivers) hexesAlong(lattice, line, 0, (slot) => wet[slot] = 1);
  return wet;
}

export function reliefOn(
  { plane }: HexGrid,
  { raster, toRaster }: Placed,
  seaLevel: number,
): (ground: Grid) => Surface {
  return (ground) => {
    const shrink = Math.max(1, ground.transform[1] / meanCellSize(cellMetrics(raster.grid)));
    const [width, height] = [raster.grid.width, raster.grid.height]
      .map((side) => Math.ceil(side / shrink));
    const grid = rescaledGrid(raster.grid, { width, height }), unit = metresPerHeightUnit(raster);
    const sample = createCubicSampler({ grid, values: averaged(raster.values, raster.grid, grid) });
    const values = new Float32Array(ground.width * ground.height).map((_, cell) => {
      const place = cellToWorld(ground, cell % ground.width + 0.5, (cell / ground.width | 0) + 0.5);
      const above = unit * sample(...toRaster(...plane.toMap(...place))) - seaLevel;
      return above > 0 ? above : above * SEA_FLOOR_RELIEF;
    });
    return { grid: ground, values };
  };
}
