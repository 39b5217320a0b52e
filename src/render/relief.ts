// Shaded relief: height tints under warm light and cool shade, with the sea floor in blues.
import type { Context } from "../core/context.ts";
import type { Grid, Window } from "../raster/grid.ts";
import { type CellMetrics, cellMetrics } from "../raster/metrics.ts";
import type { Bitmap } from "../raster/picture.ts";
import type { Surface } from "../raster/raster.ts";
import { rampColor } from "./color.ts";
import { LAND, landReach, type Palette, SEA, seaReach } from "./palettes.ts";
import { type ReliefLook, reliefLook, type ReliefOptions } from "./relief_look.ts";
import { LEVEL_LIGHT, RELIEF_HALO, shadeWindow, withHalo } from "./shading.ts";

const TINTS = 2048;
const BAND_CELLS = 2 ** 19;
// What deep shade leaves of red, green and blue, and the colour of full light.
const SHADE = [0.2, 0.24, 0.35] as const;
const SUNLIGHT = [255, 251, 232] as const;
const SEA_CONTRAST = 0.42;
const SHORELINE = [52, 98, 133] as const;
// How far a pixel of sea turns to that colour for each side on which it touches land.
const SHORELINE_SHARE = 0.24;

/** Gives the pixels of a window, from its heights as `withHalo` gives them. */
export type ReliefPainter = (padded: Float32Array, window: Window) => Uint8Array;

export function shadedRelief(dem: Surface, options: ReliefOptions = {}): Bitmap {
  return paintRelief(dem, reliefLook(dem, options));
}

/** The relief in a given look, which may be another DEM's. */
export function paintRelief(dem: Surface, look: ReliefLook): Bitmap {
  const bitmap = blankBitmap(dem.grid);
  Array.from(paintBands(dem, look, bitmap));
  return bitmap;
}

/** As `paintRelief`, with progress and cancellation. */
export async function paintReliefInSteps(
  dem: Surface,
  look: ReliefLook,
  context: Context,
): Promise<Bitmap> {
  const bitmap = blankBitmap(dem.grid);
  for (const fraction of paintBands(dem, look, bitmap)) await context.progress(fraction);
  return bitmap;
}

/** The light on each cell from 0 to 1, `LEVEL_LIGHT` on level ground; NaN on nodata. */
export function hillshade(
  dem: Surface,
  options: Pick<ReliefOptions, "exaggeration"> = {},
): Float32Array {
  const { grid, values } = dem;
  const metrics = cellMetrics(grid), look = reliefLook(dem, options);
  const light = new Float32Array(values.length);
  for (const band of bandsOf(grid)) {
    const padded = withHalo(values, grid, metrics.wraps, band);
    light.set(shadeWindow(padded, band, grid, metrics, look), band.row * grid.width);
  }
  return light;
}

/** Lights flat colours in place. `contrast` runs from 0 (none) to 1 (as in a relief). */
export function applyLight(rgba: Uint8Array, light: Float32Array, contrast = 1): void {
  for (let cell = 0; cell < light.length; cell++) {
    if (!Number.isNaN(light[cell])) shine(rgba, cell * 4, rgba, cell * 4, light[cell], contrast);
  }
}

export function reliefPainter(grid: Grid, metrics: CellMetrics, look: ReliefLook): ReliefPainter {
  const { seaLevel, deepest, lowestLand, medianLand, highestLand, metresPerUnit } = look;
  const relief = highestLand - lowestLand, depth = Math.max(0, seaLevel - deepest);
  // Most land is low, so the tints are bent until its median lies near a third of the way up.
  const median = Math.max(0.02, Math.min(0.9, (medianLand - lowestLand) / relief || 0.3));
  const bend = Math.max(0.55, Math.min(1.3, Math.log(0.33) / Math.log(median)));
  const top = landReach(relief * metresPerUnit), bottom = seaReach(depth * metresPerUnit);
  const land = tints(LAND, (at) => top * at ** bend);
  const sea = tints(SEA, (at) => depth > 0 ? bottom * at ** 0.62 : 0.2);
  const landScale = relief > 0 ? (TINTS - 1) / relief : 0;
  const seaScale = depth > 0 ? (TINTS - 1) / depth : 0;

  return (padded, window) => {
    const { width, height } = window, stride = width + 2 * RELIEF_HALO;
    const light = shadeWindow(padded, window, grid, metrics, look);
    const rgba = new Uint8Array(width * height * 4);
    for (let y = 0, cell = 0; y < height; y++) {
      const start = (y + RELIEF_HALO) * stride + RELIEF_HALO;
      for (let x = 0; x < width; x++, cell++) {
        const value = padded[start + x];
        if (Number.isNaN(value)) continue;
        if (value > seaLevel) {
          const tint = Math.max(0, Math.min(TINTS - 1, (value - lowestLand) * landScale)) | 0;
          // Aerial perspective: lowlands are farther from the eye, and so softer.
          shine(rgba, cell * 4, land, tint * 4, light[cell], 0.82 + 0.18 * tint / TINTS);
        } else {
          const tint = Math.min(TINTS - 1, (seaLevel - value) * seaScale) | 0;
          // A sea stored as a flat at its own level has no floor to shade.
          shine(rgba, cell * 4, sea, tint * 4, light[cell], value < seaLevel ? SEA_CONTRAST : 0);
          const at = start + x;
          const shores = +(padded[at - 1] > seaLevel) + +(padded[at + 1] > seaLevel) +
            +(padded[at - stride] > seaLevel) + +(padded[at + stride] > seaLevel);
          if (shores > 0) drawShore(rgba, cell * 4, SHORELINE_SHARE * Math.min(shores, 2));
        }
        rgba[cell * 4 + 3] = 255;
      }
    }
    return rgba;
  };
}

function shine(
  rgba: Uint8Array,
  pixel: number,
  colors: Uint8Array,
  color: number,
  light: number,
  contrast: number,
): void {
  const shade = contrast * Math.max(0, 1 - light / LEVEL_LIGHT);
  const glow = contrast * 0.5 * Math.max(0, light - LEVEL_LIGHT) / (1 - LEVEL_LIGHT);
  for (let channel = 0; channel < 3; channel++) {
    const base = colors[color + channel];
    rgba[pixel + channel] = base * (1 - shade * (1 - SHADE[channel])) +
      glow * (SUNLIGHT[channel] - base) + 0.5;
  }
}

function drawShore(rgba: Uint8Array, pixel: number, share: number): void {
  for (let channel = 0; channel < 3; channel++) {
    rgba[pixel + channel] += share * (SHORELINE[channel] - rgba[pixel + channel]);
  }
}

function tints(palette: Palette, positionOf: (share: number) => number): Uint8Array {
  const table = new Uint8Array(TINTS * 4);
  for (let tint = 0; tint < TINTS; tint++) {
    table.set(rampColor(palette, positionOf(tint / (TINTS - 1))).map(Math.round), tint * 4);
  }
  return table;
}

function blankBitmap(grid: Grid): Bitmap {
  const { width, height } = grid;
  return { kind: "bitmap", width, height, rgba: new Uint8Array(width * height * 4), grid };
}

function* paintBands({ grid, values }: Surface, look: ReliefLook, into: Bitmap): Generator<number> {
  const metrics = cellMetrics(grid);
  const paint = reliefPainter(grid, metrics, look);
  for (const band of bandsOf(grid)) {
    const pixels = paint(withHalo(values, grid, metrics.wraps, band), band);
    into.rgba.set(pixels, band.row * grid.width * 4);
    yield (band.row + band.height) / grid.height;
  }
}

function* bandsOf({ width, height }: Grid): Generator<Window> {
  const rows = Math.max(4 * RELIEF_HALO, Math.ceil(BAND_CELLS / width));
  for (let row = 0; row < height; row += rows) {
    yield { col: 0, row, width, height: Math.min(rows, height - row) };
  }
}
