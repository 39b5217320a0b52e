// From a DEM, or any raster, to the pixels and scales that an engine takes.
import type { Context } from "../../core/context.ts";
import { DataError, ParameterError } from "../../core/errors.ts";
import { closeVoids } from "../../hydrology/voids/close_voids.ts";
import { describeSize, type Grid } from "../../raster/grid.ts";
import { metresPerHeightUnit, type Surface, valueRange } from "../../raster/raster.ts";
import { fillGaps } from "../../raster/rescale.ts";
import { type Content, contentOf, logarithms } from "./content.ts";
import type { Engine } from "./engines.ts";
import {
  type Fit,
  nearestSize,
  nearestTap,
  sampleVertices,
  type VertexGrid,
  vertexGrid,
} from "./heightmap.ts";

export interface ExportSettings {
  readonly engine: Engine;
  readonly size?: number;
  readonly fit: Fit;
  readonly tiles: number;
  /** In metres, or in the raster's own unit if it holds no heights. */
  readonly minHeight?: number;
  readonly maxHeight?: number;
  readonly content?: Content;
  readonly keepVoids: boolean;
  readonly bits?: number;
}

/** The values of black and of white. Where there are holes, black is theirs alone. */
interface Greys {
  readonly black: number;
  readonly white: number;
  readonly holes: boolean;
}

type Lengths = `terrain${"Width" | "Length" | "Height"}` | "baseHeight" | `spacing${"X" | "Y"}`;

export interface Exported {
  /** The input, with its voids closed. */
  readonly source: Surface;
  readonly vertices: VertexGrid;
  /** A value for each pixel, with north on top. */
  readonly map: Surface;
  readonly size?: number;
  readonly content: Content;
  readonly greys: Greys;
  /** Of one tile, in metres. */
  readonly scales: Record<"columns" | "rows" | Lengths, number> & { north: string };
}

const MAX_SIDE = 32769;

export async function exportTerrain(
  dem: Surface,
  settings: ExportSettings,
  context: Context,
): Promise<Exported> {
  const { engine, tiles, content = contentOf(dem) } = settings;
  const { size, vertices } = layOut(dem.grid, settings, context);
  let { values } = dem;
  if (content === "flow") values = logarithms(values);
  if (content === "heights" && !settings.keepVoids && values.includes(NaN)) {
    context.warn("dem has nodata cells. They were closed with the heights around them.");
    values = fillGaps((await closeVoids(dem, undefined, context.part(0, 0.5))).values, dem.grid);
  }
  const source = { ...dem, values }, taps = content === "classes" ? nearestTap : undefined;
  const map = await sampleVertices(source, vertices, context.part(0.5, 1), taps);
  const metres = metresPerHeightUnit(dem), greys = greysOf(map, content, settings, context);
  await context.progress(1);
  if (content === "classes") warnOfSharedGreys(map, greys, settings.bits ?? 16, context);
  const [spacingX, spacingY] = vertices.spacing;
  const across = (map.grid.width - 1) / tiles, down = (map.grid.height - 1) / tiles;
  const scales = {
    columns: across + 1,
    rows: down + 1,
    north: describeNorth(map.grid, engine),
    terrainWidth: across * spacingX,
    terrainLength: down * spacingY,
    terrainHeight: (greys.white - greys.black) * metres,
    baseHeight: greys.black * metres,
    spacingX,
    spacingY,
  };
  return { source, vertices, map, size, content, greys, scales };
}

function layOut(
  grid: Grid,
  { engine, tiles, ...given }: ExportSettings,
  context: Context,
): { size?: number; vertices: VertexGrid } {
  const { sizes } = engine, fit = engine.oneSpacing && given.fit === "stretch" ? "crop" : given.fit;
  const size = given.size ?? (sizes && nearestSize(sizes, grid, fit, tiles));
  if (sizes && !sizes.includes(size!)) {
    context.warn(`A size of ${size} may not suit ${engine.name}, which wants ${sizes.join(", ")}.`);
  }
  if (size === undefined && fit !== "stretch") {
    throw new ParameterError(`fit ${fit} needs a size or an engine.`);
  }
  if ((size !== undefined || tiles > 1) && (grid.width < 2 || grid.height < 2)) {
    throw new DataError(`dem has ${describeSize(grid)}; resizing needs at least 2 × 2.`);
  }
  const vertices = vertexGrid(grid, size, fit, tiles), { across, down } = vertices;
  const what = `A heightmap of ${across.count} × ${down.count} pixels`;
  if (size !== undefined && Math.max(across.count, down.count) > MAX_SIDE) {
    throw new ParameterError(`${what} is too large. Lower size, which is of one tile, or tiles.`);
  }
  const between = (grid.width + across.count) * grid.height;
  context.requireMemory(4 * between + 12 * across.count * down.count, what);
  const kept = Math.abs(across.step * down.step) * (across.count - 1) * (down.count - 1) /
    ((grid.width - 1) * (grid.height - 1));
  if (fit !== given.fit && kept < 0.995) {
    context.warn(
      `${engine.name} has one spacing, so the DEM was cropped to the square in its middle, ` +
        `${Math.round(100 * kept)}% of it. Set fit to whole to keep it all.`,
    );
  }
  if (fit === "whole" && engine.southFirst && across.count !== down.count) {
    context.warn(`${engine.name} takes only squares, and fit whole makes none of this DEM.`);
  }
  return { size, vertices };
}

function greysOf(
  map: Surface,
  content: Content,
  { minHeight, maxHeight }: ExportSettings,
  context: Context,
): Greys {
  const { min, max } = valueRange(map.values), holes = map.values.includes(NaN);
  if (min > max) throw new DataError("The heightmap would hold nothing but nodata.");
  const metres = metresPerHeightUnit(map), isLog = content === "flow";
  const [low, high] = [minHeight, maxHeight].map((given) => {
    if (given === undefined) return undefined;
    if (!isLog || given > 0) return isLog ? Math.log10(given) : given / metres;
    throw new ParameterError(`On a log scale, min-height and max-height must be above 0.`);
  });
  const shown = (value: number): number =>
    Number((isLog ? 10 ** value : value * metres).toPrecision(6));
  const white = high ?? (max > min || (low ?? min) < max ? max : min + 1);
  // The gap below the lowest height is a level of 8 bits, so that the range suits 8 and 16.
  const black = low ?? (holes ? min - (white - min) / 254 : min);
  if (!(white > black)) {
    throw new ParameterError(
      `max-height must be above min-height; they are ${shown(white)} and ${shown(black)}.`,
    );
  }
  if (min < Math.fround(black) || max > Math.fround(white)) {
    context.warn(
      `The values run from ${shown(min)} to ${shown(max)}. Those beyond min-height and ` +
        "max-height are cut off, except in an EXR.",
    );
  }
  if (holes && content === "heights") {
    context.warn("dem has nodata cells. They are black: pits, to a game engine.");
  }
  return { black, white, holes };
}

function warnOfSharedGreys(
  { values }: Surface,
  { black, white }: Greys,
  bits: number,
  context: Context,
): void {
  const perUnit = (2 ** bits - 1) / (white - black);
  if (perUnit >= 1) return;
  const classes = [...new Set(values)].filter((it) => it >= black && it <= white);
  const greys = new Set(classes.map((it) => Math.round((it - black) * perUnit)));
  if (greys.size === classes.length) return;
  context.warn(
    `${classes.length} classes share ${greys.size} greys. ` +
      `Use ${bits < 16 ? "16 bits" : "an EXR"}, or pick some with min-height and max-height.`,
  );
}

function describeNorth({ transform: t }: Grid, { name, north, southFirst }: Engine): string {
  const turn = Math.round(Math.atan2(t[2], -t[5]) * 180 / Math.PI + 360) % 360;
  if (turn !== 0) return `${turn}° clockwise from the top of an image`;
  const inFile = southFirst ? "the last row of a RAW and the top of an image" : "the first row";
  return north ? `${inFile}; ${north} in ${name}` : inFile;
}
