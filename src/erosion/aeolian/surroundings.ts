// The wind knows no edge of the map, no shore and no mask. It works on a site that has none, and
// reaches farther upwind, so that dunes arrive full-grown. What lies beyond is then cut away.
import { distanceTo } from "../../raster/distance.ts";
import { meanCellSize } from "../../raster/metrics.ts";
import { type Field, fieldAt } from "../../raster/raster.ts";
import { fillGaps, type Size } from "../../raster/rescale.ts";
import type { Site } from "../site.ts";
import { TRAVEL, type WindPlan } from "./plan.ts";
import type { Terrain } from "./terrain.ts";

// In wavelengths: the margin on every side, and the strip in which dunes fade toward a shore or a mask.
const MARGIN = 0.3, FADE = 0.6;
// Against a side of the map, the widest margin, and the cells that any map can spare beyond that.
const WIDEST = 0.15, SPARE = 48;

export class Surroundings {
  readonly terrain: Terrain;
  /** The first column and row of the map. */
  readonly left: number;
  readonly top: number;
  readonly #site: Site;

  constructor(site: Site, { winds, wavelength }: WindPlan) {
    const { metrics, outlets, seaHeight } = this.#site = site;
    const [left, right, top, bottom] = [[0, 1], [0, -1], [1, 1], [1, -1]].map(([axis, sign]) => {
      const inward = winds.reduce((sum, wind) => sum + sign * wind[axis], 0) / winds.length;
      const size = (axis ? metrics.dy : metrics.dx)[site.height >> 1];
      const cells = (MARGIN + 1.3 * TRAVEL * Math.max(0, inward)) * wavelength / size;
      return Math.ceil(Math.min(cells, WIDEST * (axis ? site.height : site.width) + SPARE));
    });
    this.left = left, this.top = top;
    const size = { width: left + site.width + right, height: top + site.height + bottom };
    const ofRows = (sizes: Float64Array): Float64Array =>
      Float64Array.from({ length: size.height }, (_, row) => sizes[this.#rowOf(row)]);
    const dry = site.heights.map((height, cell) => outlets?.[cell] ? seaHeight! : height);
    const rock = this.#widened(fillGaps(dry, site), size);
    this.terrain = { ...size, rock, dx: ofRows(metrics.dx), dy: ofRows(metrics.dy) };
  }

  /** A field of the map, carried on beyond its edges. */
  widened(field: Field): Field {
    return typeof field === "number" ? field : this.#widened(field, this.terrain);
  }

  #widened(values: Float32Array, size: Size): Float32Array {
    const { width, wraps } = this.#site, wide = new Float32Array(size.width * size.height);
    const cols = Int32Array.from({ length: size.width }, (_, col) => {
      const own = col - this.left;
      return wraps ? (own % width + width) % width : Math.max(0, Math.min(width - 1, own));
    });
    for (let row = 0, cell = 0; row < size.height; row++) {
      const start = this.#rowOf(row) * width;
      for (let col = 0; col < size.width; col++) wide[cell++] = values[start + cols[col]];
    }
    return wide;
  }

  #rowOf(row: number): number {
    return Math.max(0, Math.min(this.#site.height - 1, row - this.top));
  }

  /** The volume of a depth on the wide terrain, in two parts: what the map keeps, and the rest. */
  split(depths: Field, shares: Field, kept?: Float32Array): [inside: number, beyond: number] {
    const { width, height, dx, dy } = this.terrain, site = this.#site;
    let inside = 0, beyond = 0;
    for (let row = 0; row < height; row++) {
      const own = row - this.top, area = dx[row] * dy[row];
      for (let col = -this.left, at = row * width; at < (row + 1) * width; col++, at++) {
        const isOnMap = own >= 0 && own < site.height && col >= 0 && col < site.width;
        const cell = own * site.width + col, depth = fieldAt(depths, at);
        const stays = isOnMap ? depth * fieldAt(shares, cell) : 0;
        if (isOnMap && kept) kept[cell] = stays;
        inside += stays * area, beyond += (depth - stays) * area;
      }
    }
    return [inside, beyond];
  }
}

/** Not 0 where no sand may lie. */
export function closedCells({ heights, outlets, mask }: Site): Uint8Array {
  const closed = outlets?.slice() ?? new Uint8Array(heights.length);
  for (let cell = 0; cell < closed.length; cell++) {
    if (Number.isNaN(heights[cell]) || mask?.[cell] === 0) closed[cell] = 1;
  }
  return closed;
}

/** The share of its sand that each cell of the map keeps. */
export function keptShares({ metrics, mask }: Site, closed: Uint8Array, wavelength: number): Field {
  if (!closed.includes(1)) return mask ?? 1;
  const reach = Math.max(FADE * wavelength, meanCellSize(metrics));
  return distanceTo(closed, metrics, reach).map((metres, cell) => {
    const share = Math.min(1, metres / reach);
    return Math.min(share * (2 - share), mask?.[cell] ?? 1);
  });
}
