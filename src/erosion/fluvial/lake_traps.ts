// Lakes catch the sediment that rivers bring, until they are full.
import type { BasinGraph } from "../../flow/router.ts";

/** The lakes of one routing. Volumes are in m² times the DEM's unit. */
export class LakeTraps {
  /** How far each cell lies under water. */
  readonly depths: Float32Array;
  readonly #areas: Float64Array;
  readonly #mask?: Float32Array;
  #labels: Int32Array = new Int32Array();
  /** For each basin, the one through which its lake overflows. */
  #lakes = new Int32Array();
  #rooms = new Float64Array();
  #caught = new Float64Array();

  /** `areas` holds a cell's area for each row. */
  constructor(depths: Float32Array, areas: Float64Array, mask?: Float32Array) {
    this.depths = depths;
    this.#areas = areas;
    this.#mask = mask;
  }

  /** `heights` are those that were routed. They may be the same array as `depths`. */
  survey(heights: Float32Array, { labels, levels, order, spills, passes }: BasinGraph): void {
    const lakes = this.#lakes = new Int32Array(levels.length);
    for (const basin of order) {
      const pass = spills[basin], below = passes.from[pass] ^ passes.to[pass] ^ basin;
      lakes[basin] = passes.heights[pass] < levels[basin] ? lakes[below] : basin;
    }
    this.#labels = labels;
    this.#caught = new Float64Array(levels.length);
    const rooms = this.#rooms = new Float64Array(levels.length);
    const { depths } = this, areas = this.#areas, mask = this.#mask;
    const width = depths.length / areas.length;
    for (let row = 0, cell = 0; row < areas.length; row++) {
      for (const end = cell + width; cell < end; cell++) {
        const basin = labels[cell], depth = levels[basin] - heights[cell];
        depths[cell] = depth > 0 ? depth : 0;
        if (depth > 0) rooms[lakes[basin]] += depths[cell] * areas[row] * (mask ? mask[cell] : 1);
      }
    }
  }

  /** Offers a volume to the lake that covers a cell, and returns what it has no room for. */
  trap(cell: number, volume: number): number {
    const lake = this.#lakes[this.#labels[cell]];
    const taken = Math.max(0, Math.min(volume, this.#rooms[lake] - this.#caught[lake]));
    this.#caught[lake] += taken;
    return volume - taken;
  }

  /** Forgets what was caught. */
  release(): void {
    this.#caught.fill(0);
  }

  /** Raises each lake's floor by one share of its depth, so that a full lake becomes a plain. */
  settle(heights: Float32Array | Float64Array): void {
    const { depths } = this, mask = this.#mask, labels = this.#labels, lakes = this.#lakes;
    const rooms = this.#rooms, shares = this.#caught.map((caught, lake) => caught / rooms[lake]);
    for (let cell = 0; cell < depths.length; cell++) {
      if (depths[cell] === 0) continue;
      const share = shares[lakes[labels[cell]]];
      if (share > 0) heights[cell] += depths[cell] * share * (mask ? mask[cell] : 1);
    }
  }
}
