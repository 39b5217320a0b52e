// A shaded relief with its lakes, and with rivers that widen as they gather water.
import type { Feature, Layer, Position } from "../vector/layer.ts";
import { pathsOf } from "../vector/shapes.ts";
import { type Grid, worldToCell } from "../raster/grid.ts";
import type { Drawing } from "../raster/picture.ts";
import type { Surface } from "../raster/raster.ts";
import { formatColor, rampColor } from "./color.ts";
import { evenly } from "./palettes.ts";
import { reliefLook } from "./relief_look.ts";
import { painterWithSea, type RunSea } from "./run_relief.ts";
import { type Embed, scaleBar } from "./sheet.ts";
import { svgDocument } from "./svg.ts";
import { inView, northUpView } from "./view.ts";
import { LAKE_COLOR, RIVER_COLOR, SALT_LAKE_COLOR, widthRange } from "./water_styles.ts";

const SMALLEST_SIDE = 1000, LARGEST_SIDE = 1600, LONGEST = 2400, FOOT = 30;
/** Pixels: at the tip of a source, for the least river, and at most for the greatest. */
const TIP = 0.25, THIN = 0.8, THICK = 4.2;
const WIDTH_STEP = 0.1, SHORTEST_STEP = 0.8;
const RIVER_TINTS = evenly("#4f93cc", RIVER_COLOR, "#2869ab");

export interface Waters {
  /** Reaches with `id`, `next_id` and `width`. */
  readonly rivers: Layer;
  readonly lakes: Layer;
}

export function waterMap(dem: Surface, sea: RunSea, waters: Waters, embed: Embed): Drawing {
  const pixels = Math.max(SMALLEST_SIDE ** 2, Math.min(LARGEST_SIDE ** 2, dem.values.length));
  const { grid, metresPerPixel } = northUpView(dem.grid, pixels, LONGEST);
  const heights = inView(dem, grid), look = reliefLook(heights, { seaLevel: sea.level });
  const relief = painterWithSea(dem, grid, sea, look)(heights);
  const { width } = grid, height = grid.height + (metresPerPixel ? FOOT : 0);
  const salt = shores(waters.lakes.features.filter(({ properties }) => properties.salt), grid);
  const svg = svgDocument(width, height, [
    `<image width="${width}" height="${grid.height}" href="${embed(relief)}"/>`,
    ...drawRivers(waters.rivers.features, grid),
    // Over the rivers, which so end at the shore. Across a lake they are only straight spokes.
    `<path fill-rule="evenodd" d="${shores(waters.lakes.features, grid)}" fill="${LAKE_COLOR}" ` +
    `stroke="${RIVER_COLOR}" stroke-width="0.6" stroke-linejoin="round"/>`,
    ...salt ? [`<path fill-rule="evenodd" d="${salt}" fill="${SALT_LAKE_COLOR}"/>`] : [],
    ...metresPerPixel ? scaleBar(metresPerPixel, 12, grid.height + 8, width / 5) : [],
  ]);
  return { kind: "drawing", width, height, svg };
}

function shores(lakes: readonly Feature[], view: Grid): string {
  return lakes.flatMap(({ geometry }) => pathsOf(geometry))
    .map((ring) => pathData(inPixels(ring, view)) + "z").join("");
}

/** SVG strokes cannot taper, so each reach is cut into pieces of nearly one width. */
function drawRivers(reaches: readonly Feature[], view: Grid): string[] {
  const strokeOf = strokeScale(reaches), inflows = new Map<unknown, number>();
  // Discharges add up, and each goes with the square of a width.
  for (const { properties: { next_id, width } } of reaches) {
    inflows.set(next_id, Math.hypot(inflows.get(next_id) ?? 0, Number(width)));
  }
  const pieces: string[][] = [];
  for (const { geometry, properties: { id, width } } of reaches) {
    const from = inflows.has(id) ? strokeOf(inflows.get(id)!) : TIP, to = strokeOf(Number(width));
    const lines = pathsOf(geometry).map((line) => rounded(inPixels(line, view)));
    const total = lines.reduce((sum, line) => sum + line.length - 1, 0);
    const stepAt = (done: number): number =>
      Math.round((from + (to - from) * Math.sqrt((done + 0.5) / total)) / WIDTH_STEP);
    let done = 0;
    for (const line of lines) {
      for (let first = 0, last = 1; last < line.length; last++) {
        const step = stepAt(done++);
        if (last < line.length - 1 && stepAt(done) === step) continue;
        (pieces[step] ??= []).push(pathData(line.slice(first, last + 1)));
        first = last;
      }
    }
  }
  const paths = pieces.flatMap((data, step) => {
    const stroke = step * WIDTH_STEP, color = formatColor(rampColor(RIVER_TINTS, stroke / 2.5));
    return `<path stroke="${color}" stroke-width="${stroke.toFixed(1)}" d="${data.join("")}"/>`;
  });
  return ['<g fill="none" stroke-linecap="round" stroke-linejoin="round">', ...paths, "</g>"];
}

/** From a river's width in metres to pixels. A small network's main stream stays slender. */
function strokeScale(reaches: readonly Feature[]): (width: number) => number {
  const [least, most] = widthRange(reaches);
  const thin = THIN * Math.max(0.5, Math.min(1, (3000 / reaches.length) ** 0.25));
  const power = Math.min(0.6, Math.log(THICK / thin) / Math.log(most / least) || 0);
  return (width) => Math.min(THICK, thin * (width / least || 1) ** power);
}

/** Vertices too close to tell apart are dropped, but never an end. */
function inPixels(line: Position[], view: Grid): Position[] {
  const kept: Position[] = [];
  line.forEach((position, index) => {
    const [x, y] = worldToCell(view, ...position), last = kept.at(-1);
    const apart = !last || Math.hypot(x - last[0], y - last[1]) >= SHORTEST_STEP;
    if (apart || index === line.length - 1) kept.push([x, y]);
  });
  return kept;
}

/** Cuts each corner between steps long enough to show as straight (Chaikin's rule). */
function rounded(line: Position[]): Position[] {
  const toward = ([x, y]: Position, [toX, toY]: Position): Position => {
    return [x + (toX - x) / 4, y + (toY - y) / 4];
  };
  return line.flatMap((point, index) => {
    const before = line[index - 1], after = line[index + 1];
    const long = before && after && Math.hypot(after[0] - before[0], after[1] - before[1]) > 5;
    return long ? [toward(point, before), toward(point, after)] : [point];
  });
}

function pathData(line: Position[]): string {
  return "M" + line.map(([x, y]) => `${x.toFixed(1)} ${y.toFixed(1)}`).join(" ");
}
