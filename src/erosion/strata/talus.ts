// The talus of layered rock for thermal erosion, which changes as each cell wears down.
import { shareable } from "../../compute/memory.ts";
import type { Field } from "../../raster/raster.ts";
import { type Beds, layerAt, type Strata, talusOf } from "./strata.ts";

/** The strata under a block of heights, which may be a window of a DEM. */
export interface LayeredBlock {
  readonly strata: Strata;
  /** Of the whole DEM, and where the block lies in it. */
  readonly beds: Beds;
  readonly corner: { readonly col: number; readonly row: number };
  /** The block before any erosion. What lies above it is scree. */
  readonly original: Float32Array;
}

/** The same as threads see it, for heights that are counted in quanta. */
export interface LayeredTalus extends Omit<LayeredBlock, "strata"> {
  /** For each layer, the two parts of its talus. */
  readonly slopes: Float64Array;
  /** The tangent of ordinary rock, and of scree. */
  readonly usual: Field;
  readonly quantum: number;
  /** In each row, the slope of a fall of one unit over a cell. */
  readonly perFall: Float64Array;
}

export function layeredTalus(
  { strata, original, ...place }: LayeredBlock,
  usual: Field,
  quantum: number,
  perFall: Float64Array,
): LayeredTalus {
  return {
    ...{ ...place, quantum, perFall, original: shareable(original) },
    slopes: new Float64Array(
      strata.layers.map(talusOf).flatMap(({ own, relative }) => [own, relative]),
    ),
    usual: typeof usual === "number" ? usual : shareable(usual),
  };
}

/** Writes the tangents of a row from column `first` up to `end`. Its padded cells begin at `start`. */
export function writeTangents(
  { beds, corner, original, slopes, usual, quantum, perFall }: LayeredTalus,
  heights: Float32Array,
  tangents: Float32Array,
  [row, start, first, end]: readonly number[],
): void {
  const width = original.length / perFall.length, { tops, perHeight, width: turn } = beds;
  const offset = beds.offsets[corner.row + row], stride = beds.strides[corner.row + row];
  for (let col = first, cell = row * width + first; col < end; col++, cell++) {
    const height = heights[start + col] * quantum,
      scree = typeof usual === "number" ? usual : usual[cell];
    const rock = Math.min(height, original[cell]);
    const phase = offset + (corner.col + col + turn) % turn * stride - rock * perHeight;
    const layer = layerAt(tops, phase), next = (layer + 1) % (tops.length - 1);
    const own = slopes[2 * layer] + slopes[2 * layer + 1] * scree;
    const under = slopes[2 * next] + slopes[2 * next + 1] * scree;
    // The last of a layer cannot hold a face that is taller than itself.
    const left = (tops[layer + 1] - phase + Math.floor(phase)) / perHeight * perFall[row];
    const bare = left >= own ? own : left + under * (1 - left / own);
    // Scree slides off a hard ledge, and takes none of the ledge with it.
    tangents[start + col] =
      Math.max(Math.min(scree, bare), bare - (height - rock) * perFall[row]) || 0;
  }
}
