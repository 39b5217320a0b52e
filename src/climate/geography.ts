// Puts a DEM on the globe.
import { cellCentre, type Grid } from "../raster/grid.ts";
import { type CellMetrics, cellMetrics, meanCellSize } from "../raster/metrics.ts";
import { metresPerHeightUnit, type Surface } from "../raster/raster.ts";
import { averaged, rescaledGrid } from "../raster/rescale.ts";
import {
  type Cells,
  cellsOf,
  FULL_WIDTH,
  type Globe,
  RADIANS,
  ROWS,
  smoothStep,
  STEP,
  vectorsOf,
} from "./globe/globe.ts";
import { Transport } from "./globe/transport.ts";
import { type Shore, waterOf } from "./water.ts";

/** Degrees east and north at a point of a DEM's CRS; NaN off the planet. */
export type PlaceAt = (x: number, y: number) => readonly [longitude: number, latitude: number];

export type Rotation = "prograde" | "retrograde";

/** A DEM as the climate sees it. */
export interface Country {
  readonly grid: Grid;
  /** Metres above the sea: 0 at sea, NaN on nodata. */
  readonly heights: Float32Array;
  readonly water: Uint8Array;
  readonly placeAt: PlaceAt;
}

export interface Geography {
  readonly globe: Globe;
  /** 1, or −1 where the globe is the planet's mirror image. */
  readonly eastward: number;
  /** Whether the DEM has cells at or near a place. */
  shows(longitude: number, latitude: number): boolean;
  /** Writes the four cells of the globe around a place, and their bilinear weights. */
  around(longitude: number, latitude: number, cells: Int32Array, weights: Float64Array): void;
}

const EARTH_RADIUS = 6_371_000;
// The DEM is read in cells of this share of the radius, as it was in the fit, but no more of them.
const POINT_SIZE = 0.00696, MOST_POINTS = 300_000;
// A planet that only a region shows is a quarter turn wider than the region, and 30% land.
// The region's land and heights fade into that over these metres.
const UNSEEN_COLUMNS = FULL_WIDTH / 4, UNSEEN_LAND = 0.3, LAND_REACH = 1.5e6, HEIGHT_REACH = 3e5;
/** Unseen ground that is more land than this tends to a continent. */
const UNBROKEN = 0.5;

/** The same ground in cells `factor` times as wide, but at least two each way. */
export function coarsened(grid: Grid, factor: number): Grid {
  // A cell is cut into whole parts, so that it matters not where a planet's map begins.
  const scale = factor < 1 ? Math.round(1 / factor) : 1 / factor;
  const [width, height] = [grid.width, grid.height].map((n) => Math.max(2, Math.round(n * scale)));
  return rescaledGrid(grid, { width, height });
}

/** Cell sizes on `grid`, which covers `dem`. Finer rows than the DEM's may lie past a pole. */
export function sizesOn(grid: Grid, dem: Grid): Pick<CellMetrics, "dx" | "dy" | "area" | "wraps"> {
  if (grid.height <= dem.height) return cellMetrics(grid);
  const { dx, dy, area, wraps } = cellMetrics(dem);
  const across = dem.width / grid.width, down = dem.height / grid.height;
  const shared = (sizes: Float64Array, share: number): Float64Array =>
    Float64Array.from({ length: grid.height }, (_, row) => share * sizes[(row + 0.5) * down | 0]);
  return { dx: shared(dx, across), dy: shared(dy, down), area: shared(area, across * down), wraps };
}

export function cellSizeOf(grid: Grid): number {
  return meanCellSize(cellMetrics(grid));
}

export function countryOf(dem: Surface, shore: Shore, placeAt: PlaceAt): Country {
  const water = waterOf(dem, shore), metres = metresPerHeightUnit(dem);
  const heights = dem.values.map((height, cell) =>
    water[cell] ? 0 : height * metres - shore.seaLevel
  );
  return { grid: dem.grid, heights, water, placeAt };
}

export function geographyOf(country: Country, rotation: Rotation): Geography {
  const points = pointsOf(country), eastward = rotation === "prograde" ? 1 : -1;
  // Columns count from the middle of the land, so that it matters not where a map is cut.
  let x = 0, y = 0;
  for (const { longitude, area, land } of points) {
    x += area * (land + 1e-3) * Math.cos(longitude * RADIANS);
    y += area * (land + 1e-3) * Math.sin(longitude * RADIANS);
  }
  const middle = Math.atan2(y, x) / RADIANS;
  const columnOf = (longitude: number): number =>
    eastward * (longitude - middle - 360 * Math.round((longitude - middle) / 360)) / STEP;
  const reach = points.reduce((most, at) => Math.max(most, Math.abs(columnOf(at.longitude))), 0);
  const width = Math.min(FULL_WIDTH, 2 * Math.ceil(reach) + UNSEEN_COLUMNS);

  const around: Geography["around"] = (longitude, latitude, cells, weights) => {
    const col = Math.max(-width / 2, Math.min(width / 2, columnOf(longitude))) + 1.5 * width - 0.5;
    const row = Math.max(0, Math.min(ROWS - 1, (90 - latitude) / STEP - 0.5));
    const left = Math.floor(col), top = Math.min(ROWS - 2, Math.floor(row));
    for (let corner = 0; corner < 4; corner++) {
      cells[corner] = (top + (corner >> 1)) * width + (left + (corner & 1)) % width;
      weights[corner] = (corner & 1 ? col - left : 1 - col + left) *
        (corner & 2 ? row - top : 1 - row + top);
    }
  };

  const [seen, land, height, square] = [0, 0, 0, 0].map(() => new Float64Array(width * ROWS));
  const cells = new Int32Array(4), weights = new Float64Array(4);
  for (const point of points) {
    around(point.longitude, point.latitude, cells, weights);
    for (let corner = 0; corner < 4; corner++) {
      const cell = cells[corner], weight = weights[corner] * point.area;
      seen[cell] += weight;
      land[cell] += weight * point.land;
      height[cell] += weight * point.height;
      square[cell] += weight * point.height ** 2;
    }
  }
  const barrier = height.map((sum, cell) =>
    sum + Math.sqrt(Math.max(0, square[cell] * seen[cell] - sum * sum))
  );
  const globe = { width, radius: radiusOf(country.grid), land, height, barrier };
  spreadMeans(globe, seen, land, UNSEEN_LAND, LAND_REACH);
  // Land that is a fifth water would wet its air as a sea does, so a continent goes on unbroken.
  land.forEach((share, cell) => {
    if (seen[cell] > 0) return;
    land[cell] += (1 - share) * smoothStep((share - UNBROKEN) / (UNBROKEN - UNSEEN_LAND));
  });
  spreadMeans(globe, seen, height, 0, HEIGHT_REACH);
  spreadMeans(globe, seen, barrier, 0, HEIGHT_REACH);
  const shows: Geography["shows"] = (longitude, latitude) => {
    around(longitude, latitude, cells, weights);
    return cells.some((cell) => seen[cell] > 0);
  };
  return { globe, eastward, shows, around };
}

function radiusOf({ crs }: Grid): number {
  return crs && "ellipsoid" in crs.geometry ? crs.geometry.ellipsoid.radius : EARTH_RADIUS;
}

type Point = Record<"longitude" | "latitude" | "area" | "land" | "height", number>;

function pointsOf({ grid: fine, heights, water, placeAt }: Country): Point[] {
  const factor = Math.max(
    POINT_SIZE * radiusOf(fine) / cellSizeOf(fine),
    Math.sqrt(heights.length / MOST_POINTS),
  );
  const grid = coarsened(fine, factor), { area } = sizesOn(grid, fine), points: Point[] = [];
  const dry = heights.map((height, cell) => Number.isNaN(height) ? NaN : 1 - water[cell]);
  const land = averaged(dry, fine, grid);
  averaged(heights, fine, grid).forEach((height, cell) => {
    const [longitude, latitude] = placeAt(...cellCentre(grid, cell));
    if (Number.isNaN(height + longitude + latitude)) return;
    const row = Math.floor(cell / grid.width);
    points.push({ longitude, latitude, area: area[row], land: land[cell], height });
  });
  return points;
}

/** Turns sums into means, in place, and fades those into `far` where nothing was seen. */
function spreadMeans(globe: Globe, seen: Cells, sums: Cells, far: number, reach: number): void {
  sums.forEach((sum, cell) => sums[cell] = seen[cell] > 0 ? sum / seen[cell] : far);
  if (!seen.includes(0)) return;
  const fading = new Transport(globe);
  fading.setFlow(vectorsOf(globe), cellsOf(globe, reach * reach));
  sums.forEach((mean, cell) => {
    fading.sink[cell] = seen[cell] > 0 ? 1e9 : 1;
    fading.source[cell] = fading.sink[cell] * mean;
  });
  fading.solve(sums, 40);
}
