// A draft is a run on fewer cells that shows the same land sooner. Each algorithm knows how to make
// its own, with these tools; in a full run they change nothing.
import type { Grid } from "../../src/raster/grid.ts";
import type { Surface } from "../../src/raster/raster.ts";
import { resample } from "../../src/raster/resample.ts";
import { averaged, rescaledGrid } from "../../src/raster/rescale.ts";
import { isRaster } from "./parameters.ts";
import type { Spec } from "./spec.ts";

// A draft with more of the full side than this would save too little.
const MOST_SHARE = 0.7;

// A warm engine keeps its inputs, and drafts of them at a few sizes.
const coarseCopies = new WeakMap<Float32Array, Map<number, Float32Array>>();

export class Draft {
  /** Whether the run has fewer cells than it was asked for. */
  isCoarse = false;
  /** The most cells along a side. */
  readonly side: number;
  readonly #spec: Spec;

  constructor(spec: Spec, side = Infinity) {
    this.#spec = spec, this.side = side;
  }

  /** The grid to work on in place of `full`, over the same ground. */
  grid(full: Grid): Grid {
    const share = this.side / Math.max(full.width, full.height);
    if (share > MOST_SHARE) return full;
    this.isCoarse = true;
    const [width, height] = [full.width, full.height].map((cells) =>
      Math.max(Math.min(cells, 4), Math.round(cells * share))
    );
    return rescaledGrid(full, { width, height });
  }

  /**
   * The arguments with the DEM, and all that lies on it, on that grid. `adapt` gives the settings
   * that do the same work on cells so many times as wide.
   */
  coarsen<Args extends { readonly dem: Surface }>(
    args: Args,
    adapt?: (coarsening: number) => Partial<Args>,
  ): Args {
    const full = args.dem.grid, grid = this.grid(full);
    if (grid === full) return args;
    const mean = (values: Float32Array): Float32Array => {
      const copies = coarseCopies.get(values) ?? new Map<number, Float32Array>();
      coarseCopies.set(values, copies);
      if (!copies.has(grid.width)) copies.set(grid.width, averaged(values, full, grid));
      return copies.get(grid.width)!;
    };
    const entries = Object.entries({ ...args, ...adapt?.(full.width / grid.width) });
    return Object.fromEntries(entries.map(([name, value]: [string, unknown]) => {
      if (value instanceof Float32Array) return [name, mean(value)];
      if (!isRaster(value) || value.grid !== full) return [name, value];
      const parameter = this.#spec.parameters[name];
      const values = "align" in parameter && parameter.align === "nearest"
        ? resample(value, grid, "nearest")
        : mean(value.values as Float32Array);
      return [name, { ...value, grid, values }];
    })) as Args;
  }
}
