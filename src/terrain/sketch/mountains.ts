// Ranges and peaks, as additions to a design.
import type { Position } from "../../vector/layer.ts";
import { smoothstep } from "./canvas.ts";
import { blend, type Design } from "./design.ts";

/** Lengths are in metres, and places in the design's cells. */
export interface Range {
  readonly paths: Position[][];
  readonly height?: number;
  readonly width?: number;
}

export interface Peak {
  readonly place: Position;
  readonly height?: number;
}

// Against its height, the least width of a range that valleys still have room in.
const NARROWEST = 5;
// Foothills reach this many half-widths from the crest.
const FOOTHILLS = 1.7;
// In half-widths, how far the crest strays from its line.
const SWAY = 0.14;

export function addRanges(design: Design, ranges: readonly Range[]): void {
  const { canvas, scale, top } = design, base = top.slice();
  const fields = new Map<number, Float32Array[]>();
  const rises = ranges.map(({ paths, ...given }) => {
    const height = given.height ?? scale.rangeHeight;
    const usual = Math.max(
      scale.rangeWidth * Math.sqrt(height / scale.rangeHeight),
      NARROWEST * height,
    );
    const half = Math.max(given.width ?? usual, 4 * canvas.cell) / 2;
    // Ranges of about one width share their noise, so that moving one leaves it as it was.
    const size = 2 ** Math.round(Math.log2(half));
    if (!fields.has(size)) {
      fields.set(size, [
        canvas.noise("massifs", 2 * size, 2, 0.7),
        canvas.noise("spurs", 1.1 * size, 4, 0.6),
        canvas.noise("foothills", 0.9 * size, 3, 0.6),
      ]);
    }
    const [massifs, spurs, foothills] = fields.get(size)!, rise = new Map<number, number>();
    const crests = paths.map((path) =>
      canvas.dense(path, half / 10).map((place) => {
        const cell = canvas.cellAt(place), sway = SWAY * half;
        return cell < 0 ? place : canvas.moved(place, sway * spurs[cell], sway * foothills[cell]);
      })
    );
    const distances = distancesTo(design, crests, FOOTHILLS * half, half / 10);
    distances.forEach((metres, cell) => {
      const away = metres / half, out = Math.min(1, away / Math.exp(0.45 * spurs[cell]));
      const core = (1 - out ** 1.3) ** 1.6 *
        Math.exp(0.4 * massifs[cell] + 0.8 * out * spurs[cell]);
      const apron = smoothstep(1 - away / FOOTHILLS) * 0.2 * Math.exp(0.9 * foothills[cell]);
      rise.set(cell, core + apron * Math.min(1, 2 * out));
      const character = { maturity: 3.5 + 2 * Math.min(1, 2 * away), grain: half / 14 };
      blend(design, cell, character, smoothstep(FOOTHILLS - away));
    });
    let most = 0;
    rise.forEach((value, cell) => most = Math.max(most, design.inland[cell] > 0 ? value : 0));
    rise.forEach((value, cell) => {
      const own = Math.fround(base[cell] + Math.max(0, height - base[cell]) * value / (most || 1));
      top[cell] = Math.max(top[cell], own);
      rise.set(cell, own);
    });
    return { height, half, rise, distances };
  });
  for (const { height, half, rise, distances } of rises) {
    distances.forEach((metres, cell) => {
      // Where a higher range crosses, this one has no say.
      const say = smoothstep((rise.get(cell)! / top[cell] - 0.8) * 5);
      distances.set(cell, say * smoothstep(FOOTHILLS - metres / half));
    });
    design.zones.push({ height, weights: distances });
  }
}

export function addPeaks(design: Design, peaks: readonly Peak[]): void {
  const { canvas, scale, top, zones } = design;
  const spurs = peaks.length > 0 ? canvas.noise("peaks", scale.rangeWidth / 4, 4, 0.6) : undefined;
  const byHeight = peaks.map(({ place, height }) => ({
    place,
    height: height ?? Math.max(1.1 * scale.rangeHeight, 1.25 * top[canvas.cellAt(place)]),
  })).sort((a, b) => a.height - b.height);
  for (const { place, height } of byHeight) {
    const radius = Math.max(
      0.4 * scale.rangeWidth * Math.sqrt(height / scale.rangeHeight),
      2.5 * height,
      5 * canvas.cell,
    );
    const weights = new Map<number, number>(), around = top[canvas.cellAt(place)];
    canvas.around(place, radius, (cell, metres) => {
      const away = metres / radius, out = Math.min(1, away * Math.exp(-0.4 * spurs![cell]));
      const near = smoothstep(1 - 2.5 * away), cone = (1 - out) ** 1.8 * smoothstep(4 - 4 * away);
      // A peak that is lower than its range must still stand clear of it.
      top[cell] *= 1 + smoothstep(1 - away) * (Math.min(1, 0.75 * height / around) - 1);
      top[cell] += cone * (height - top[cell]);
      blend(
        design,
        cell,
        { maturity: 0.7 + 6 * away, grain: radius / 12 },
        smoothstep(2 - 2 * away),
      );
      for (const zone of zones) {
        const weight = zone.weights.get(cell);
        if (weight) zone.weights.set(cell, weight * (1 - smoothstep(1.5 - 2 * away)));
      }
      weights.set(cell, Math.max(near, smoothstep(1 - 1.3 * away)));
    });
    zones.push({ height, weights, summit: place });
  }
}

/** The metres to the paths, by cell, up to `reach`. */
export function distancesTo(
  { canvas }: Pick<Design, "canvas">,
  paths: readonly Position[][],
  reach: number,
  spacing: number,
): Map<number, number> {
  const nearest = new Float32Array(canvas.width * canvas.height).fill(Infinity),
    cells: number[] = [];
  for (const path of paths) {
    let last: Position | undefined;
    const places = canvas.dense(path, spacing / 2);
    for (const place of places) {
      if (last && place !== places.at(-1) && canvas.metres(last, place) < spacing) continue;
      canvas.around(last = place, reach, (cell, metres) => {
        if (nearest[cell] === Infinity) cells.push(cell);
        if (metres < nearest[cell]) nearest[cell] = metres;
      });
    }
  }
  return new Map(cells.map((cell) => [cell, nearest[cell]]));
}
