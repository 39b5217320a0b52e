// A block diagram: the land in perspective, cut out along its edges, under a low sun.
import type { Context } from "../../core/context.ts";
import { DataError } from "../../core/errors.ts";
import { cellMetrics } from "../../raster/metrics.ts";
import type { Bitmap } from "../../raster/picture.ts";
import { type Surface, valueRange } from "../../raster/raster.ts";
import { paintRelief } from "../relief.ts";
import { reliefLook, type ReliefOptions } from "../relief_look.ts";
import { inView, northUpView } from "../view.ts";
import { Canvas, VERTEX } from "./canvas.ts";
import { type Relief, skylight, sunlight } from "./light.ts";

export interface ViewOptions extends ReliefOptions {
  /** Degrees from looking straight down. */
  readonly tilt?: number;
  /** The bearing that the eye looks along. */
  readonly azimuth?: number;
}

type Color = readonly [number, number, number];
/** Writes the place in the picture, and the nearness, of a point of the relief. */
type Camera = (into: Float32Array, at: number, col: number, row: number, z: number) => void;

const DEGREE = Math.PI / 180;
const USUAL_TILT = 58, PIXELS = 1600, MARGIN = 16;
// The mesh has about as many cells as the picture has pixels, unless the DEM is far coarser.
const MOST_CELLS = 1_200_000, MOST_ENLARGEMENT = 8;
const BYTES = 160e6;
// The rest is chosen by eye. These are shares of the map's longer side.
const DISTANCE = 2.1, MOST_RELIEF = 0.09, PLINTH = 0.025, DEEPEST_CUT = 0.03;
// The sun stands to the left of the eye, and a little behind it.
const SUN_BEARING = -105;
const SUN: Color = [0.58, 0.52, 0.39], SKY: Color = [0.37, 0.43, 0.53];
const HAZE: Color = [205, 218, 232], MOST_HAZE = 0.2;
const SOIL: Color = [150, 126, 100], BEDROCK: Color = [98, 84, 74], DEEP: Color = [36, 78, 122];

/** The picture, and how many times heights are stretched in it. */
export async function paintBlock(
  dem: Surface,
  { tilt = USUAL_TILT, azimuth = 0, ...options }: ViewOptions,
  context: Context,
): Promise<{ picture: Bitmap; exaggeration: number }> {
  context.requireMemory(BYTES, "A view in perspective");
  const cells = Math.min(MOST_CELLS, dem.values.length * MOST_ENLARGEMENT ** 2);
  const view = northUpView(dem.grid, cells, 1.25 * PIXELS), { width, height } = view.grid;
  const land = inView(dem, view.grid), look = reliefLook(dem, options);
  await context.progress(0.2);
  const { min, max } = valueRange(land.values), side = Math.max(width, height);
  if (!(max >= min) || Math.min(width, height) < 2) {
    throw new DataError(
      "The DEM is too narrow, or has too few heights, for a view in perspective.",
    );
  }
  const shore = Math.max(min, look.seaLevel), above = Math.max(0, max - shore);
  const trueScale = look.metresPerUnit / cellMetrics(view.grid).dy[height >> 1];
  const fitting = Math.min(1.3 * look.exaggeration, MOST_RELIEF * side / (above * trueScale));
  const exaggeration = options.exaggeration ?? Number(Math.max(1, fitting).toPrecision(2));
  const scale = exaggeration * trueScale;
  const floor = land.values.map((value) => (value - shore) * scale);
  const relief = { width, height, z: floor.map((z) => Math.max(0, z)) };
  const deepest = Math.max(-DEEPEST_CUT * side, (min - shore) * scale);
  const base = deepest - PLINTH * side;

  const tints = paintRelief(land, { ...look, exaggeration: 0 }).rgba;
  await context.progress(0.35);
  const sun = sunlight(relief, azimuth + SUN_BEARING), sky = skylight(relief);
  const seabed = min < shore ? sunlight({ ...relief, z: floor }, azimuth + SUN_BEARING) : sun;
  await context.progress(0.55);
  const { camera, canvas, hazeAt } = framed(relief, base, above * scale, tilt, azimuth);
  const mesh = new Float32Array(VERTEX * floor.length);
  for (let cell = 0, at = 0; cell < floor.length; cell++, at += VERTEX) {
    camera(mesh, at, cell % width, Math.floor(cell / width), relief.z[cell]);
    // Water shows a little of its floor, and less of the shadows on it.
    const lit = land.values[cell] <= look.seaLevel
      ? 0.4 + 0.5 * sun[cell] + 0.1 * seabed[cell]
      : sun[cell];
    const haze = hazeAt(mesh[at + 2]);
    for (let k = 0; k < 3; k++) {
      const color = unclipped(tints[4 * cell + k] * (SUN[k] * lit + SKY[k] * sky[cell]));
      mesh[at + 3 + k] = color + haze * (HAZE[k] - color);
    }
  }

  const isWhole = (col: number, row: number): boolean => {
    const cell = row * width + col;
    return col >= 0 && row >= 0 && col + 1 < width && row + 1 < height &&
      !Number.isNaN(floor[cell] + floor[cell + 1] + floor[cell + width] + floor[cell + width + 1]);
  };
  const wall = new Float32Array(4 * VERTEX);
  /** The cut below the line between two cells, which faces a bearing: water, then rock. */
  const drawWall = (from: number, to: number, facing: number): void => {
    const light = 0.86 + 0.24 * Math.cos((facing - azimuth - SUN_BEARING) * DEGREE);
    for (const isWater of [true, false]) {
      [from, to, from, to].forEach((cell, corner) => {
        const ground = Math.max(deepest, floor[cell]), isTop = corner < 2, at = corner * VERTEX;
        const z = isWater === isTop ? isTop ? relief.z[cell] : base : ground;
        camera(wall, at, cell % width, Math.floor(cell / width), z);
        const [low, high] = isWater ? [DEEP, tints.subarray(4 * cell)] : [BEDROCK, SOIL];
        const share = isWater ? 1 - (z / deepest || 0) : (z - base) / (above * scale / 2 - base);
        for (let k = 0; k < 3; k++) {
          wall[at + 3 + k] = light * (low[k] + share * (high[k] - low[k]));
        }
      });
      canvas.triangle(wall, 0, VERTEX, 2 * VERTEX);
      canvas.triangle(wall, VERTEX, 2 * VERTEX, 3 * VERTEX);
    }
  };
  for (let row = 0; row + 1 < height; row++) {
    if (row % 64 === 0) await context.progress(0.65 + 0.3 * row / height);
    for (let col = 0; col + 1 < width; col++) {
      if (!isWhole(col, row)) continue;
      const cell = row * width + col, below = cell + width;
      canvas.triangle(mesh, VERTEX * cell, VERTEX * (cell + 1), VERTEX * below);
      canvas.triangle(mesh, VERTEX * (cell + 1), VERTEX * below, VERTEX * (below + 1));
      if (!isWhole(col, row - 1)) drawWall(cell, cell + 1, 0);
      if (!isWhole(col + 1, row)) drawWall(cell + 1, below + 1, 90);
      if (!isWhole(col, row + 1)) drawWall(below, below + 1, 180);
      if (!isWhole(col - 1, row)) drawWall(cell, below, 270);
    }
  }
  return { picture: canvas.bitmap(), exaggeration };
}

/** Sunlit snow keeps its shape: the brightest tones near white, and never reach it. */
function unclipped(tone: number): number {
  return tone < 200 ? tone : 200 + 55 * (tone - 200) / (tone - 145);
}

/** A camera that has the whole block in view, and a canvas that just holds it. */
function framed(
  { width, height, z }: Relief,
  base: number,
  top: number,
  tilt: number,
  azimuth: number,
): { camera: Camera; canvas: Canvas; hazeAt: (nearness: number) => number } {
  const side = Math.max(width, height, top), distance = DISTANCE * side;
  const [sinA, cosA] = [Math.sin(azimuth * DEGREE), Math.cos(azimuth * DEGREE)];
  const [sinT, cosT] = [Math.sin(tilt * DEGREE), Math.cos(tilt * DEGREE)];
  const cameraOf = (zoom: number, x: number, y: number): Camera => (into, at, col, row, up) => {
    const east = col - (width - 1) / 2, north = (height - 1) / 2 - row;
    const ahead = east * sinA + north * cosA;
    const nearness = distance / (distance + ahead * sinT - up * cosT);
    into[at] = x + zoom * nearness * (east * cosA - north * sinA);
    into[at + 1] = y - zoom * nearness * (ahead * cosT + up * sinT);
    into[at + 2] = nearness;
  };
  const plain = cameraOf(1, 0, 0), point = new Float32Array(3);
  let left = Infinity, right = -Infinity, upper = Infinity, lower = -Infinity;
  for (let at = 0; at < 2 * z.length; at++) {
    const cell = at >> 1;
    if (Number.isNaN(z[cell])) continue;
    plain(point, 0, cell % width, Math.floor(cell / width), at & 1 ? base : z[cell]);
    left = Math.min(left, point[0]), right = Math.max(right, point[0]);
    upper = Math.min(upper, point[1]), lower = Math.max(lower, point[1]);
  }
  const zoom = (PIXELS - 2 * MARGIN) / Math.max(1, right - left, lower - upper);
  const sizeOf = (span: number): number => Math.round(zoom * span) + 2 * MARGIN;
  return {
    camera: cameraOf(zoom, MARGIN - zoom * left, MARGIN - zoom * upper),
    canvas: new Canvas(sizeOf(right - left), sizeOf(lower - upper)),
    hazeAt: (nearness) => MOST_HAZE * Math.max(0, 0.3 + (1 / nearness - 1) * DISTANCE),
  };
}
