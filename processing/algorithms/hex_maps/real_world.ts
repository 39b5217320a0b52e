// What a hex map takes from real data: the sea, the relief, the climate, rivers and lakes.
import type { Context } from "../../../src/core/context.ts";
import { DataError } from "../../../src/core/errors.ts";
import { connectedSea } from "../../../src/flow/sea/connected.ts";
import type { Placed } from "../../../src/hexmap/die_drop.ts";
import type { Survey } from "../../../src/hexmap/fitted_drop.ts";
import { commonestClasses, lakeHexes } from "../../../src/hexmap/survey.ts";
import type { HexGrid } from "../../../src/mesh/hex_grid.ts";
import { hexesAlong } from "../../../src/mesh/hex_lattice.ts";
import { hexStatistics } from "../../../src/mesh/hex_sampling.ts";
import { cellMetrics } from "../../../src/raster/metrics.ts";
import { metresPerHeightUnit, type Surface, valueRange } from "../../../src/raster/raster.ts";
import { signFor, SIGNS } from "../../../src/render/hex/signs.ts";
import { groundPath, linesOf } from "../../../src/vector/ground_shapes.ts";
import type { Layer, Position } from "../../../src/vector/layer.ts";
import { polygonsOf } from "../../../src/vector/shapes.ts";
import { layerIn, transformBetween } from "../reproject.ts";

export type RealLand = Placed & { readonly sea: Surface };

interface RealData {
  readonly terrain?: RealLand;
  readonly seaLevel: number;
  readonly temperature?: Surface;
  readonly precipitation?: Surface;
  readonly biomes?: Surface;
  readonly lakes?: Layer;
}

// °C, and mm a year: no land on Earth is as hot, and hardly a map is as dry all over.
const HOTTEST = 150, DRIEST = 12;

export async function placed(raster: Surface, { crs }: HexGrid): Promise<Placed> {
  return { raster, toRaster: await transformBetween(crs, raster.grid.crs) };
}

export async function terrainOf(dem: Surface, seaLevel: number, hexes: HexGrid): Promise<RealLand> {
  const level = seaLevel / metresPerHeightUnit(dem);
  const sea = connectedSea(dem, cellMetrics(dem.grid), level);
  const values = dem.values.map((height, cell) => Number.isNaN(height) ? NaN : sea[cell]);
  return { ...await placed(dem, hexes), sea: { grid: dem.grid, values } };
}

export function checkClimate({ temperature, precipitation }: RealData, context: Context): void {
  if (temperature && valueRange(temperature.values).max > HOTTEST) {
    throw new DataError(`temperature passes ${HOTTEST} °C. Is it in kelvins, or in tenths?`);
  }
  const { min = 0, max = Infinity } = precipitation ? valueRange(precipitation.values) : {};
  if (min < 0) {
    throw new DataError(`precipitation falls to ${min.toPrecision(3)} mm. Is it the right raster?`);
  }
  if (max < DRIEST) {
    context.warn(`precipitation is at most ${max.toPrecision(2)}. It must be in mm a year.`);
  }
}

/** The share of sea, which only a fitted map needs, costs another pass over the DEM. */
export async function surveyOf(
  grid: HexGrid,
  { terrain, seaLevel, temperature, precipitation, biomes, lakes }: RealData,
  withSea: boolean,
  context: Context,
): Promise<Survey> {
  const means = async (raster: Surface): Promise<Float64Array> =>
    (await hexStatistics(grid, raster, (await placed(raster, grid)).toRaster, context)).means;
  const survey = {
    celsius: temperature && await means(temperature),
    rain: precipitation && await means(precipitation),
    lakes: lakes && await lakesOn(grid, lakes, context),
    cover: biomes && await coverOf(grid, biomes, context),
  };
  if (!terrain) return survey;
  const { raster, toRaster } = terrain, unit = metresPerHeightUnit(raster);
  const heights = await hexStatistics(grid, raster, toRaster, context);
  const floor = terrain.sea.values.includes(1) ? seaLevel : -Infinity;
  const dry = (height: number): number => Math.max(floor, unit * height);
  return {
    ...survey,
    height: heights.means.map((mean) => unit * mean),
    relief: heights.highs.map((high, hex) => dry(high) - dry(heights.lows[hex])),
    sea: withSea ? await means(terrain.sea) : undefined,
  };
}

/** 1 for each slot of the lattice that a river enters. */
export async function riverSlots(grid: HexGrid, rivers: Layer): Promise<Uint8Array> {
  const { lattice, crs } = grid, wet = new Uint8Array(lattice.rows * lattice.cols);
  for (const { geometry } of (await layerIn(rivers, crs)).features) {
    for (const line of linesOf(geometry)) {
      hexesAlong(lattice, onGround(grid, line), 0, (slot) => wet[slot] = 1);
    }
  }
  return wet;
}

function onGround({ plane, crs }: HexGrid, path: Position[]): Position[] {
  return groundPath(path, plane, crs).filter(([x]) => !Number.isNaN(x));
}

async function lakesOn(grid: HexGrid, lakes: Layer, context: Context): Promise<Uint8Array> {
  const polygons = (await layerIn(lakes, grid.crs)).features
    .flatMap(({ geometry }) => polygonsOf(geometry));
  const shores = polygons.map((rings) => rings.map((ring) => onGround(grid, ring)));
  const wet = lakeHexes(grid, shores);
  let isOnMap = wet.includes(1) || !shores.length;
  for (const [shore] of isOnMap ? [] : shores) {
    hexesAlong(grid.lattice, shore, 0, () => isOnMap = true);
  }
  if (!isOnMap) context.warn("Nothing of lakes lies on the map. Check its CRS.");
  return wet;
}

async function coverOf(grid: HexGrid, raster: Surface, context: Context): Promise<Survey["cover"]> {
  if (raster.style?.kind !== "classes") {
    throw new DataError(
      "biomes has no legend of classes. Give the output of climate-biomes, with its .qml beside " +
        "it; or in QGIS, style a raster as Paletted/Unique values, and save that as its default.",
    );
  }
  const biomes = new Map(raster.style.entries.map(({ value, color, label = `${value}` }) => [
    value,
    { name: label, color: color.slice(0, 7), sign: signFor(label) },
  ]));
  const isWater = (value: number): boolean | undefined =>
    biomes.has(value) ? !!SIGNS[biomes.get(value)!.sign].water : undefined;
  return {
    biomes,
    classes: await commonestClasses(grid, await placed(raster, grid), isWater, context),
  };
}
