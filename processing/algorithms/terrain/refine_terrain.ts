import type { Context } from "../../../src/core/context.ts";
import { refine } from "../../../src/terrain/zoom/refine.ts";
import { ParameterError } from "../../../src/core/errors.ts";
import { type Crs, planetCrs, WGS84 } from "../../../src/raster/crs.ts";
import { type Bounds, describeSize } from "../../../src/raster/grid.ts";
import { latitudeOf, metresPerUnitAt } from "../../../src/raster/metrics.ts";
import { metresPerHeightUnit } from "../../../src/raster/raster.ts";
import { guessSeaLevel } from "../../../src/flow/sea/guess.ts";
import { newGrid } from "../../../src/terrain/new_grid.ts";
import {
  cellSizeAt,
  localProjection,
  suitableBounds,
  zoomInto,
} from "../../../src/terrain/zoom/window.ts";
import { type Algorithm, defineAlgorithm } from "../../declaration/algorithm.ts";
import { DEM, SEED } from "../common.ts";
import { boundsIn, transformBetween } from "../reproject.ts";

const spec = {
  id: "refine-terrain",
  group: "terrain",
  label: "Refine terrain",
  help: "Zooms into a coarse DEM, and invents valleys and ridges that fit it.\n\n" +
    "Averaged back, the result is the coarse DEM again, with its coasts and main rivers in " +
    "place. The detail is believable, not true.",
  tiling: "global",
  parameters: {
    dem: DEM,
    extent: {
      kind: "extent",
      optional: true,
      label: "Extent",
      help: "The part to refine, in the DEM's CRS unless it names another. Unset, the whole DEM; " +
        "of a planet, its most mountainous coast.",
    },
    cellSize: {
      kind: "number",
      unit: "m",
      above: 0,
      optional: true,
      label: "Cell size",
      help:
        "Of the result. Unset, it gives about a million cells, from 2 to 32 across each old one.",
    },
    roughness: {
      kind: "number",
      unit: "",
      min: 0,
      max: 4,
      default: 1,
      label: "Roughness",
      help: "How deep the new valleys are. At 0 the terrain stays smooth, and only drains.",
    },
    seaLevel: {
      kind: "number",
      unit: "m",
      optional: true,
      label: "Sea level",
      help:
        "The height of the coast. Unset, it is 0 where over a hundredth of the DEM lies that low.",
    },
    crs: {
      kind: "crs",
      optional: true,
      advanced: true,
      label: "CRS",
      help: "That of the result. Unset, a projected DEM keeps its own, and one in degrees or " +
        "Mercator gets an equal-area projection centred on the extent.",
    },
    seed: SEED,
  },
  outputs: {
    output: {
      kind: "raster",
      style: "elevation",
      label: "Refined terrain",
      help: "The finer heights, in the DEM's unit.",
    },
  },
  report: {
    width: { label: "Width", unit: "cells" },
    height: { label: "Height", unit: "cells" },
    cellSize: { label: "Cell size", unit: "m" },
    zoom: { label: "New cells across an old one" },
    extent: { kind: "text", label: "Extent, in the DEM's CRS" },
  },
} as const;

const USUAL_CELLS = 1e6, LEAST_USUAL_ZOOM = 2, MOST_USUAL_ZOOM = 32, LEAST_ZOOM = 1.2;
const BYTES_PER_CELL = 140;
const MANY_GAPS = 0.2;

/** @internal */
type Declaration = typeof spec;

/** Zooms into a coarse DEM, and invents valleys and ridges that fit it. */
export const refineTerrain: Algorithm<Declaration> = defineAlgorithm(
  spec,
  async ({ dem, extent, roughness, seed, ...args }, context) => {
    const own = dem.grid.crs, unit = metresPerHeightUnit(dem);
    const seaLevel = args.seaLevel ?? guessSeaLevel(dem);
    const part = extent ? await boundsIn(extent, own) : suitableBounds(dem, (seaLevel ?? 0) / unit);
    const crs = args.crs ?? await localCrs(own, part);
    const bounds = await boundsIn({ bounds: extent?.bounds ?? part, crs: extent?.crs ?? own }, crs);
    const [perX, perY] = metresPerUnitAt(crs, (bounds[1] + bounds[3]) / 2);
    const coarse = cellSizeAt(dem.grid, (part[1] + part[3]) / 2);
    const usual = Math.sqrt(
      (bounds[2] - bounds[0]) * perX * (bounds[3] - bounds[1]) * perY / USUAL_CELLS,
    );
    const cellSize = args.cellSize ??
      coarse / Math.max(LEAST_USUAL_ZOOM, Math.min(MOST_USUAL_ZOOM, Math.round(coarse / usual)));
    const zoom = coarse / cellSize;
    if (!(zoom >= LEAST_ZOOM)) {
      throw new ParameterError(
        `cell-size must be well below the DEM's own, ${
          Number(coarse.toPrecision(3))
        } m here; found ${cellSize}.`,
      );
    }
    const grid = newGrid({ crs, bounds, cellSize }), { width, height } = grid;
    context.requireMemory(
      width * height * BYTES_PER_CELL,
      `A refined terrain of ${describeSize(grid)}`,
    );
    const { smooth, ...footprints } = zoomInto(
      dem,
      grid,
      await transformBetween(crs, own),
      (seaLevel ?? -Infinity) / unit,
    );
    if (extent) warnOfGaps(smooth.values, context);
    const values = await refine({ smooth, footprints, zoom, roughness, seaLevel, seed }, context);
    return {
      outputs: { output: () => ({ ...smooth, values }) },
      report: {
        width,
        height,
        cellSize,
        zoom,
        extent: part.map((it) => Number(it.toPrecision(9))).join(),
      },
    };
  },
);

function warnOfGaps(heights: Float32Array, context: Context): void {
  const gaps = heights.reduce((count, height) => count + +Number.isNaN(height), 0);
  if (gaps <= MANY_GAPS * heights.length) return;
  const share = Math.round(100 * gaps / heights.length);
  context.warn(`The DEM has no heights in ${share}% of extent, which is left as nodata.`);
}

async function localCrs(crs: Crs | null, [west, south, east, north]: Bounds): Promise<Crs | null> {
  if (!crs || crs.geometry.kind === "projected") return crs;
  const { ellipsoid } = crs.geometry, y = (south + north) / 2;
  const toDegrees = await transformBetween(
    crs,
    ellipsoid.flattening ? WGS84 : planetCrs(ellipsoid.radius),
  );
  const [longitude] = toDegrees((west + east) / 2, y);
  const { parseCrs } = await import("../../../src/io/crs_lookup.ts");
  return await parseCrs(localProjection(crs, longitude, latitudeOf(crs, y)!));
}
