// A smooth surface cut into the whole numbers that a biome table is keyed by.
import type { CrossingRule } from "../mesh/region_borders.ts";

export type Faces = readonly [low: number, high: number];
export type Spread = "natural" | "even";

export interface Bands {
  /** The face at each point of a mesh. */
  readonly faces: Int16Array;
  /** Asked only for points whose faces differ. */
  readonly crossing: CrossingRule;
}

const MAX_RANKED = 65536;
// The mean temperatures, in °C, over which a table's faces run from its coldest to its hottest.
const COLDEST = -9, HOTTEST = 36;

/** Face `low` lies below the first of the rising `limits`, and each limit starts the next. */
export function cutIntoBands(values: Float32Array, low: number, limits: readonly number[]): Bands {
  const faces = new Int16Array(values.length);
  for (let point = 0; point < values.length; point++) {
    let band = 0;
    while (band < limits.length && values[point] >= limits[band]) band++;
    faces[point] = low + band;
  }
  return {
    faces,
    crossing(from, to): number {
      if (Math.abs(faces[from] - faces[to]) > 1) return NaN;
      const limit = limits[Math.min(faces[from], faces[to]) - low];
      return (limit - values[from]) / (values[to] - values[from]);
    },
  };
}

/** `natural` rounds; `even` gives each face the same area. */
export function diceBands(values: Float32Array, faces: Faces, spread: Spread): Bands {
  const limits = spread === "even"
    ? quantiles(values, evenShares(faces))
    : evenShares(faces).map((_, band) => faces[0] + band + 0.5);
  return cutIntoBands(values, faces[0], limits);
}

/** Temperatures in °C on the scale of a table's faces, kept within `faces`. */
export function celsiusBands(values: Float32Array, faces: Faces, table: Faces): Bands {
  const limits = evenShares(table).map((share) => COLDEST + share * (HOTTEST - COLDEST));
  return cutIntoBands(values, faces[0], limits.slice(faces[0] - table[0], faces[1] - table[0]));
}

/** The middle of the temperatures that a face stands for. */
export function celsiusOfFace(face: number, [low, high]: Faces): number {
  return COLDEST + (HOTTEST - COLDEST) * (face - low + 0.5) / (high - low + 1);
}

/**
 * The sea takes its own face, and the land is ranked by height into `land`. `natural` makes shores
 * and peaks scarce, and keeps the lowest of four or more faces for maps that have a shore.
 */
export function terrainBands(
  heights: Float32Array,
  seaShare: Float32Array,
  seaFace: number,
  land: Faces,
  spread: Spread,
): Bands {
  const isSea = (point: number): boolean => seaShare[point] > 0.5;
  const landHeights = heights.filter((_, point) => !isSea(point));
  const inland = spread === "natural" && landHeights.length === heights.length &&
    land[0] === seaFace + 1 && land[1] - land[0] >= 3;
  const shares = evenShares(land).map((share) =>
    spread === "even"
      ? share
      : share * share * (3 - 2 * share) + share * (1 - share) * (share - 0.1)
  );
  const skipped = inland ? 1 : 0;
  const { faces, crossing } = cutIntoBands(
    heights,
    land[0] + skipped,
    quantiles(landHeights, shares.slice(skipped)),
  );
  for (let point = 0; point < faces.length; point++) if (isSea(point)) faces[point] = seaFace;
  return {
    faces,
    crossing: (from, to) =>
      isSea(from) === isSea(to)
        ? crossing(from, to)
        : (0.5 - seaShare[from]) / (seaShare[to] - seaShare[from]),
  };
}

function evenShares([low, high]: Faces): number[] {
  return Array.from({ length: high - low }, (_, band) => (band + 1) / (high - low + 1));
}

/** Just above the value at each share, so that a level surface stays in one band. */
function quantiles(values: Float32Array, shares: readonly number[]): number[] {
  const length = Math.min(values.length, MAX_RANKED);
  const ranked = new Float32Array(length)
    .map((_, at) => values[Math.floor(at * values.length / length)]).sort();
  return shares.map((share) => ranked[Math.floor(share * length)] ?? 0)
    .map((value) => value + 1e-5 * Math.abs(value) + 1e-9);
}
