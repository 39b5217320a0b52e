// A grid that one can draw on in metres. Places are in its cells, and may run past a planet's seam.
import { noise } from "../../core/numeric/noise.ts";
import { streamKey } from "../../core/numeric/random.ts";
import { solidNoise } from "../../core/numeric/solid_noise.ts";
import { distanceTo } from "../../raster/distance.ts";
import { cellToWorld, type Grid, locate } from "../../raster/grid.ts";
import {
  type CellMetrics,
  cellMetrics,
  latitudeOf,
  metresPerUnitAt,
  radiansPerX,
} from "../../raster/metrics.ts";
import { averaged, rescaledGrid, type Size, splined, splineRows } from "../../raster/rescale.ts";
import type { Position } from "../../vector/layer.ts";
import { polygonCoverage } from "../../vector/rasterize.ts";
import type { Shape } from "./drawing.ts";

// Noise is evaluated at this many points in each unit, and splined between them.
const SAMPLES = 4;

export class Canvas {
  readonly grid: Grid;
  readonly metrics: CellMetrics;
  readonly width: number;
  readonly height: number;
  /** The longer side of a cell in the middle row, in metres. */
  readonly cell: number;
  readonly #seed: number;

  constructor(grid: Grid, seed: number) {
    this.grid = grid, this.width = grid.width, this.height = grid.height, this.#seed = seed;
    const { dx, dy } = this.metrics = cellMetrics(grid);
    this.cell = Math.max(dx[grid.height >> 1], dy[grid.height >> 1]);
  }

  /** The same ground with so many cells along its longer side. */
  resized(side: number): Canvas {
    const scale = side / Math.max(this.width, this.height);
    const [width, height] = [this.width, this.height].map((it) =>
      Math.max(4, Math.round(it * scale))
    );
    return new Canvas(rescaledGrid(this.grid, { width, height }), this.#seed);
  }

  /** Values of another grid of the same ground, on this one. */
  taken(values: Float32Array, from: Size): Float32Array {
    if (from.width === this.width && from.height === this.height) return values.slice();
    return from.width > this.width
      ? averaged(values, from, this)
      : splined(values, from, this, this.metrics.wraps);
  }

  /** Keeps what is wider than `metres`. */
  smoothed(values: Float32Array, metres: number): Float32Array {
    const coarse = this.#atCell(metres);
    return this.taken(coarse.taken(values, this), coarse);
  }

  /** As `taken`, a row at a time, which spares a large grid its memory. */
  rowsOf(values: Float32Array, from: Size): (row: number) => Float32Array {
    if (from.width < this.width) return splineRows(values, from, this, this.metrics.wraps);
    const own = this.taken(values, from), { width } = this;
    return (row) => own.subarray(row * width, (row + 1) * width);
  }

  smoothedRows(values: Float32Array, metres: number): (row: number) => Float32Array {
    const coarse = this.#atCell(metres);
    return this.rowsOf(coarse.taken(values, this), coarse);
  }

  /** From coordinates to places. A line takes the short way across the seam. */
  path(positions: readonly Position[]): Position[] {
    const places = positions.map(([x, y]) => locate(this.grid, x, y));
    for (let at = 1; this.metrics.wraps && at < places.length; at++) {
      places[at] = this.near(places[at], places[at - 1]);
    }
    return places;
  }

  /** The copy of a place that is nearest to another. */
  near([col, row]: Position, other: Position): Position {
    const turns = this.metrics.wraps ? Math.round((col - other[0]) / this.width) : 0;
    return [col - turns * this.width, row];
  }

  /** -1 off the map. */
  cellAt([col, row]: Position): number {
    const { width, height } = this, x = Math.floor(col), y = Math.floor(row);
    if (y < 0 || y >= height || (!this.metrics.wraps && (x < 0 || x >= width))) return -1;
    return y * width + (x % width + width) % width;
  }

  placeOf(cell: number): Position {
    return [cell % this.width + 0.5, Math.floor(cell / this.width) + 0.5];
  }

  /** The metres in a column and in a row, at a row. */
  sizesAt(row: number): [number, number] {
    const own = Math.max(0, Math.min(this.height - 1, Math.floor(row)));
    return [this.metrics.dx[own], this.metrics.dy[own]];
  }

  metres(from: Position, to: Position): number {
    const [dx, dy] = this.sizesAt((from[1] + to[1]) / 2);
    return Math.hypot((this.near(to, from)[0] - from[0]) * dx, (to[1] - from[1]) * dy);
  }

  moved([col, row]: Position, across: number, down: number): Position {
    const [dx, dy] = this.sizesAt(row);
    return [col + across / dx, row + down / dy];
  }

  /** The part of a path near the map, with points at most `spacing` metres apart. */
  dense(path: readonly Position[], spacing: number): Position[] {
    const most = 8 * (this.width + this.height);
    return path.flatMap((to, at): Position[] => {
      if (at === 0) return [to];
      const from = path[at - 1];
      const parts = Math.max(1, Math.min(most, Math.ceil(this.metres(from, to) / spacing)));
      return Array.from({ length: parts }, (_, part) => {
        const share = (part + 1) / parts;
        return [from[0] + share * (to[0] - from[0]), from[1] + share * (to[1] - from[1])];
      });
    });
  }

  /** Visits the cells within `radius` metres of a place. */
  around(
    [col, row]: Position,
    radius: number,
    visit: (cell: number, metres: number) => void,
  ): void {
    const { width, height, metrics: { wraps } } = this, rows = radius / this.sizesAt(row)[1];
    for (let y = Math.max(0, Math.floor(row - rows)); y < Math.min(height, row + rows); y++) {
      const [dx, dy] = this.sizesAt((y + 0.5 + row) / 2), down = (y + 0.5 - row) * dy;
      const cols = Math.min(wraps ? width / 2 : Infinity, Math.sqrt(radius ** 2 - down ** 2) / dx);
      const first = Math.ceil(col - cols - 0.5), end = col + cols - 0.5;
      for (let x = wraps ? first : Math.max(0, first); x < end && (wraps || x < width); x++) {
        const across = (x + 0.5 - col) * dx;
        visit(y * width + (x % width + width) % width, Math.sqrt(across * across + down * down));
      }
    }
  }

  /** 1 for each cell that lies mostly inside the shapes. */
  inside(shapes: readonly Shape[]): Uint8Array {
    const cover = polygonCoverage({ features: shapes.map(({ feature }) => feature) }, this.grid);
    const inside = new Uint8Array(cover.length);
    for (let cell = 0; cell < cover.length; cell++) inside[cell] = Number(cover[cell] >= 0.5);
    return inside;
  }

  /** Metres to the outline of the cells that are `inside`; below 0 outside, and at most `limit`. */
  depthIn(inside: Uint8Array, limit: number): Float32Array {
    const depths = distanceTo(inside.map((it) => 1 - it), this.metrics, limit);
    const away = distanceTo(inside, this.metrics, limit), { width, metrics: { dx, dy } } = this;
    for (let row = 0, cell = 0; row < this.height; row++) {
      const half = Math.min(dx[row], dy[row]) / 2;
      for (const end = cell + width; cell < end; cell++) {
        depths[cell] = inside[cell]
          ? Math.min(limit, depths[cell] - half)
          : -Math.min(limit, away[cell] - half);
      }
    }
    return depths;
  }

  /**
   * Noise from about −1 to 1 that depends on the place alone, with features `metres` across, and
   * with finer `octaves` as far as the cells can show them.
   */
  noise(name: string, metres: number, octaves = 1, gain = 0.5): Float32Array {
    let values: Float32Array | undefined, last: Canvas | undefined;
    for (let octave = 0; octave < octaves; octave++) {
      const size = metres / 2 ** octave;
      if (octave > 0 && size < 2 * this.cell) break;
      const canvas = this.#atCell(size / SAMPLES);
      values = last ? canvas.taken(values!, last) : new Float32Array(canvas.width * canvas.height);
      canvas.#addNoise(values, this.key(`${name} ${octave}`), size, gain ** octave);
      last = canvas;
    }
    return last === this ? values! : this.taken(values!, last!);
  }

  key(name: string): number {
    return streamKey(this.#seed, name);
  }

  #atCell(metres: number): Canvas {
    if (metres <= this.cell) return this;
    return this.resized(Math.max(this.width, this.height) * this.cell / metres);
  }

  #addNoise(values: Float32Array, key: number, metres: number, amplitude: number): void {
    const { grid, width, height } = this, { crs, transform: t } = grid, geometry = crs?.geometry;
    const curved = geometry && geometry.kind !== "projected" ? geometry : undefined;
    const scale = curved ? curved.ellipsoid.radius / metres : metresPerUnitAt(crs, 0)[0] / metres;
    const xs = Float64Array.from({ length: width }, (_, col) => t[0] + (col + 0.5) * t[1]);
    const [cos, sin] = [Math.cos, Math.sin].map((of) =>
      xs.map((x) => curved ? of(x * radiansPerX(curved)) : 0)
    );
    for (let row = 0, cell = 0; row < height; row++) {
      const [, y] = cellToWorld(grid, 0, row + 0.5),
        north = (latitudeOf(crs, y) ?? 0) * Math.PI / 180;
      const ring = scale * Math.cos(north), z = scale * Math.sin(north);
      for (let col = 0; col < width; col++, cell++) {
        values[cell] += amplitude *
          (curved
            ? solidNoise(key, ring * cos[col], ring * sin[col], z)
            : noise(key, xs[col] * scale, y * scale));
      }
    }
  }
}

/** From 0 at or below 0 to 1 at or above 1, without a kink. */
export function smoothstep(value: number): number {
  return value <= 0 ? 0 : value >= 1 ? 1 : value * value * (3 - 2 * value);
}
