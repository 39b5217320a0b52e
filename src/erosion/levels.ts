// Between the grids of a pyramid: a site goes up by averaging, and a change comes down smoothly.
import { latticeOf } from "../flow/lattice.ts";
import { rimMask } from "../flow/rim.ts";
import { cellMetrics } from "../raster/metrics.ts";
import { stepLengths } from "../raster/neighbours.ts";
import { type Field, fieldAt, valueRange } from "../raster/raster.ts";
import { averaged, fillGaps, rescaledGrid, type Size, splineRows } from "../raster/rescale.ts";
import { coverAt } from "./bedrock.ts";
import { exportedVolume, type Ground } from "./ground.ts";
import type { Site } from "./site.ts";

/** What has happened on one level. Volumes are in the ground's unit. */
export interface Change {
  readonly site: Site;
  /** Of the surface. */
  readonly heights: Float32Array;
  readonly cover: Float32Array;
  /** What the surface gained, and what uplift added. */
  readonly gained: number;
  readonly added: number;
  /** What has left, or is on its way. */
  readonly exported: number;
}

/** What a change must know of its model, on the grid of any level. */
export interface Forcing {
  /** How far the land rises in a step. Unset, it stays. */
  readonly riseOn?: (site: Site) => Field;
  /** How readily the rock wears, in any unit. A fine cell that resists is spared a coarse change. */
  readonly weaknessOn?: (site: Site) => Field;
  /** Land may be cut below the sea. Unset, the fine grid keeps its coast. */
  readonly drowns?: boolean;
}

// A coarse cell lies this far from the mean toward its lowest part. The mean alone dams valleys.
const TOWARD_LOWEST = 0.5;
// Against the depth eroded, how much of the fine grid's own detail goes with it.
const FADE = 0.2;
// The most by which a change is stretched to keep its volume. A fine mask may leave no room for it.
const MOST_EXCESS = 0.25;
// The share of its height above the sea that a coarse change leaves to any land.
const FREEBOARD = 0.02;

/** A site with cells twice as wide. A cell is sea if most of it is. */
export function coarsened(site: Site): Site {
  const { outlets: sea, seaHeight = 0, mask } = site;
  const size = { width: Math.ceil(site.width / 2), height: Math.ceil(site.height / 2) };
  const grid = rescaledGrid(site.grid, size), metrics = cellMetrics(grid);
  // A deep sea would drag the mean of a coastal cell under water.
  const shore = sea
    ? site.heights.map((height, cell) => sea[cell] ? seaHeight : height)
    : site.heights;
  const heights = averaged(shore, site, size);
  lowerToValleys(heights, size, shore, site);
  const wet = sea && averaged(new Float32Array(sea), site, size);
  // A planet's only outlet may be a single cell.
  const enough = wet ? Math.min(0.5, valueRange(wet).max) : 0;
  const outlets = wet && new Uint8Array(wet.map((share) => Number(share >= enough)));
  outlets?.forEach((isSea, cell) => isSea && (heights[cell] = seaHeight));
  return {
    ...site,
    ...latticeOf(grid, metrics),
    ...{ grid, metrics, heights, outlets, steps: stepLengths(metrics) },
    mask: mask && averaged(mask, site, size),
  };
}

function lowerToValleys(means: Float32Array, size: Size, fine: Float32Array, from: Size): void {
  const firstOf = (index: number, scale: number): number => Math.floor((index + 0.5) * scale - 0.5);
  const across = from.width / size.width, down = from.height / size.height;
  for (let row = 0, cell = 0; row < size.height; row++) {
    const start = firstOf(row, down) * from.width;
    for (let col = 0; col < size.width; col++, cell++) {
      const at = start + firstOf(col, across), below = at + from.width;
      const lowest = Math.min(fine[at], fine[at + 1], fine[below], fine[below + 1]);
      if (lowest < means[cell]) means[cell] += TOWARD_LOWEST * (lowest - means[cell]);
    }
  }
}

/** A field of the finest grid, on the grid of a level. */
export function fieldOn(level: Size, finest: Size, field: Field): Field {
  return typeof field === "number" || level.width === finest.width
    ? field
    : averaged(field, finest, level);
}

export function changeOf(site: Site, ground: Ground): Change {
  const { width, height, heights, uplifted, debris, metrics: { area } } = ground;
  const changes = new Float32Array(heights.length), cover = new Float32Array(heights.length);
  let gained = 0, added = 0, exported = exportedVolume(ground);
  for (let row = 0, cell = 0; row < height; row++) {
    for (const end = cell + width; cell < end; cell++) {
      const change = changes[cell] = heights[cell] - site.heights[cell] || 0;
      cover[cell] = coverAt(ground, cell) || 0;
      gained += change * area[row];
      exported += debris[cell];
      if (uplifted) added += uplifted[cell] * area[row];
    }
  }
  return { site, heights: changes, cover, gained, added, exported };
}

export type Target =
  & Pick<Ground, "heights" | "uplifted" | "exported">
  & Partial<Pick<Ground, "bedrock">>;

/**
 * Applies a coarser level's change, made in `steps` steps, to an untouched ground. The fine grid
 * keeps its coast, and its own detail except where that is buried or worn away.
 */
export function handDown(
  change: Change,
  site: Site,
  ground: Target,
  forcing: Forcing,
  steps: number,
): void {
  const added = ground.uplifted ? raise(site, ground.uplifted, forcing.riseOn!(site), steps) : 0;
  if (forcing.drowns) site = { ...site, seaHeight: undefined };
  const { gained, moved } = spread(change, site, ground, forcing);
  const excess = Math.max(
    -MOST_EXCESS,
    Math.min(MOST_EXCESS, (gained - change.gained) / moved || 0),
  );
  const kept = stretch(site, ground, excess);
  // What the finer grid has no place for, such as uplift under the coarse rim, leaves at once.
  ground.exported[0] = change.exported + (added - change.added) + (change.gained - kept);
}

function raise(site: Site, uplifted: Float64Array, rise: Field, steps: number): number {
  const { width, outlets: sea, metrics: { area } } = site, rim = rimMask(site);
  let added = 0;
  for (let cell = 0; cell < uplifted.length; cell++) {
    if (rim[cell] || sea?.[cell]) continue;
    uplifted[cell] = steps * fieldAt(rise, cell);
    added += uplifted[cell] * area[Math.floor(cell / width)];
  }
  return added;
}

function spread(
  change: Change,
  site: Site,
  { heights, bedrock, uplifted }: Target,
  { weaknessOn }: Forcing,
): { gained: number; moved: number } {
  const { width, height, wraps, outlets: sea, seaHeight = -Infinity, metrics } = site;
  const from = change.site, rim = uplifted && rimMask(site);
  const rowsOf = (values: Float32Array): (row: number) => Float32Array =>
    splineRows(values, from, site, wraps);
  /** Row by row, a fine field against the coarse one, up to 1. */
  const sharesOf = (fine?: Field, coarse?: Field): (row: number) => Float32Array => {
    const whole = new Float32Array(width).fill(1);
    if (typeof fine !== "object" || typeof coarse !== "object") return () => whole;
    const rows = rowsOf(coarse);
    return (row) =>
      rows(row).map((smooth, col) => {
        const share = fine[row * width + col] / smooth;
        return share > 0.9999 ? 1 : share || 0;
      });
  };
  const changeRows = rowsOf(change.heights), coverRows = rowsOf(change.cover);
  const smoothRows = rowsOf(fillGaps(from.heights.slice(), from));
  const maskRows = sharesOf(site.mask, from.mask);
  const weakRows = sharesOf(weaknessOn?.(site), weaknessOn?.(from));
  let gained = 0, moved = 0;
  for (let row = 0, cell = 0; row < height; row++) {
    const changes = changeRows(row), covers = coverRows(row), smooth = smoothRows(row);
    const open = maskRows(row), weak = weakRows(row), area = metrics.area[row];
    for (let col = 0; col < width; col++, cell++) {
      const before = heights[cell];
      if (before !== before || (sea && sea[cell]) || (rim && rim[cell])) continue;
      const lift = uplifted ? uplifted[cell] : 0, cover = covers[col];
      const worn = Math.max(0, lift - changes[col]), reach = cover + FADE * worn * weak[col];
      const lost = Math.max(-reach, Math.min(reach, before - smooth[col]));
      const gain = Math.max(
        open[col] * (changes[col] + (1 - weak[col]) * worn - lost),
        Math.min(0, lift, (1 - FREEBOARD) * (seaHeight - before)),
      );
      heights[cell] = before + gain;
      if (bedrock) bedrock[cell] = before + gain - lift - open[col] * cover;
      gained += gain * area, moved += Math.abs(gain) * area;
    }
  }
  return { gained, moved };
}

/** Lowers each cell by `excess` times its change, but none into the sea. Returns the volume gained. */
function stretch(site: Site, { heights, bedrock }: Target, excess: number): number {
  const { width, height, heights: start, seaHeight = -Infinity, metrics: { area } } = site;
  let gained = 0;
  for (let row = 0, cell = 0; row < height; row++) {
    for (const end = cell + width; cell < end; cell++) {
      const now = heights[cell], room = Math.max(0, (now - seaHeight) / 2);
      if (now !== now) continue;
      const cut = Math.min(room, excess * Math.abs(now - start[cell]));
      heights[cell] = now - cut;
      if (bedrock) bedrock[cell] = Math.min(bedrock[cell] - cut, start[cell]);
      gained += (now - cut - start[cell]) * area[row];
    }
  }
  return gained;
}
