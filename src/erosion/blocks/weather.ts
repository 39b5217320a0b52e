// One attempt on one column: its top block may break down, and may drop.
import type { CellMetrics } from "../../raster/metrics.ts";
import { type Field, fieldAt } from "../../raster/raster.ts";
import { hash, randomAt } from "../../core/numeric/random.ts";
import type { Columns } from "./columns.ts";
import type { Material } from "./materials.ts";
import { FAR, NEAR, Walker } from "./walker.ts";
import { LAKE, PLUNGE, SEA, STREAM, STREAM_CLASSES } from "./waters.ts";

export const FULL_COVER = 255;

/** Heights are in the DEM's unit. */
export interface WeatherSettings {
  readonly materials: readonly Material[];
  readonly waters: Uint8Array;
  /** From 0 to `FULL_COVER`. */
  readonly plants: Uint8Array;
  readonly rain: Field;
  readonly activity: Field;
  readonly mask?: Float32Array;
  readonly seaHeight: number;
  /** The chance of a move halves with each such depth below the first. */
  readonly waveDepth: number;
  /** Takes the tangent of an angle of repose to the DEM's unit for each metre. */
  readonly slopeScale: number;
}

// What multiplies a material's chances: always, in full rain, and by the class of water.
const CALM = 0.02, STORM = 0.23;
const streams = (rule: (discharge: number) => number): number[] =>
  Array.from({ length: STREAM_CLASSES }, (_, size) => rule(2 ** (size / 2)));
const FORCE = Float64Array.of(0, 0.125, 0.25, 0.5, 0.5, 40, ...streams((flow) => flow ** 0.35));
// A stream carries blocks down ever gentler slopes as it grows.
const GRADE = Float64Array.of(1, 1, 1, 1, 1, 1, ...streams((flow) => 0.8 * flow ** -0.3));
// Full cover stops this share of moves and of the rain, and holds slopes this much steeper.
const ROOTS = 0.86, CANOPY = 0.5, ROOTED_REPOSE = 0.6;
// Brooks run only in storms, so they do not count as water for what needs it to break down.
const RIVER = STREAM + 7;
// In wave depths, where the sea becomes deep.
const DEEP = 2;
// A plunge hole gets as deep as this share of the fall into it.
const PLUNGE_DEPTH = 0.25;
// Columns are picked within one tile at a time, which stays in the cache.
const TILE = 96;

export class Weather {
  attempts = 0;
  moves = 0;
  readonly #columns: Columns;
  readonly #climate: WeatherSettings;
  readonly #walker: Walker;

  constructor(columns: Columns, metrics: CellMetrics, climate: WeatherSettings) {
    this.#columns = columns;
    this.#climate = climate;
    this.#walker = new Walker(columns, metrics);
  }

  /** As many attempts as there are cells, each on one picked at random. Yields its progress. */
  *step(key: number): Generator<number> {
    const { width, thickness: { length: height } } = this.#columns.ground;
    const across = Math.ceil(width / TILE) + 1, down = Math.ceil(height / TILE) + 1;
    // Tiles lie elsewhere, and are taken in another direction, in each step.
    const shiftX = hash(key, -1) % TILE, shiftY = hash(key, -2) % TILE, order = hash(key, -3);
    for (let band = 0; band < down; band++) {
      const top = (order & 1 ? band : down - 1 - band) * TILE - shiftY;
      for (let tile = 0; tile < across; tile++) {
        const left = (order & 2 ? tile : across - 1 - tile) * TILE - shiftX;
        const col = Math.max(0, left), cols = Math.min(width, left + TILE) - col;
        const row = Math.max(0, top), rows = Math.min(height, top + TILE) - row;
        if (cols > 0 && rows > 0) this.#pickIn(col, row, cols, rows, hash(key, band, tile) | 0);
      }
      yield (band + 1) / down;
    }
  }

  #pickIn(left: number, top: number, cols: number, rows: number, key: number): void {
    for (let index = 0; index < cols * rows; index++) {
      const place = hash(key, index);
      const col = left + ((place & 0xffff) * cols >>> 16),
        row = top + ((place >>> 16) * rows >>> 16);
      this.#attempt(col, row, key ^ Math.imul(index + 1, 0x632be5ab));
    }
    this.attempts += cols * rows;
  }

  #attempt(col: number, row: number, key: number): void {
    const columns = this.#columns, cell = row * columns.ground.width + col;
    const { waters, plants, rain, activity, mask, materials } = this.#climate;
    const water = waters[cell], cover = plants[cell] / FULL_COVER;
    const force = CALM + STORM * fieldAt(rain, cell) * (1 - CANOPY * cover) + FORCE[water];
    // One number decides whether anything can happen, which is all that most attempts cost.
    const busy = fieldAt(activity, cell) * (mask ? mask[cell] : 1), draw = randomAt(key, 0) / busy;
    if (!(draw < force && draw < 1) || Number.isNaN(columns.heights[cell])) return;

    const { seaHeight, waveDepth, slopeScale } = this.#climate, strength = Math.max(1, force);
    const depth = water === SEA ? (seaHeight - columns.heights[cell]) / waveDepth : 0;
    let material = materials[columns.tops[cell]];
    const setting = water < LAKE || water >= STREAM && water < RIVER
      ? 0
      : water !== SEA
      ? 1
      : depth > DEEP
      ? 3
      : 2;
    if (setting >= material.needs && randomAt(key, 1) < strength * material.degrades) {
      columns.degrade(cell, material.becomes);
      material = materials[material.becomes];
    }
    const calm = depth > 1 ? 2 ** (1 - depth) : 1;
    if (randomAt(key, 2) >= strength * material.moves * calm * (1 - ROOTS * cover)) return;

    const wet = water >= LAKE, luck = hash(key, 3) | 0;
    const repose = (wet ? material.wetRepose * GRADE[water] : material.dryRepose) *
      (1 + ROOTED_REPOSE * cover) * slopeScale;
    const reach = wet && water < STREAM || material.needs > 1 ? FAR : NEAR;
    let target = this.#walker.drop(col, row, repose, reach, luck);
    if (target < 0 && water === PLUNGE) target = this.#splash(col, row, luck);
    else if (waters[target] === PLUNGE) {
      const { width } = columns.ground;
      target = this.#splash(target % width, target / width | 0, luck);
    }
    if (target < 0 || target === cell || (mask && randomAt(key, 4) >= mask[target])) return;
    columns.move(cell, target);
    plants[cell] = plants[target] = 0;
    this.moves++;
  }

  /** A waterfall throws up out of its pool the blocks that it loosens, and those that fall in. */
  #splash(col: number, row: number, luck: number): number {
    const { heights, ground: { width, datum, thickness } } = this.#columns;
    const here = heights[row * width + col];
    let fall = 0;
    for (let at = 0; at < NEAR; at++) {
      fall = Math.max(fall, heights[this.#walker.beside(col, row, at)] - here || 0);
    }
    const target = this.#walker.beside(col, row, (luck >>> 8) % FAR);
    const clears = heights[target] - here < PLUNGE_DEPTH * fall;
    return clears && here - 2 * thickness[row] > datum ? target : -1;
  }
}
