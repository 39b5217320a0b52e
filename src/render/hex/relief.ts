import type { Bitmap } from "../../raster/picture.ts";
import type { Surface } from "../../raster/raster.ts";
import { hillshade } from "../relief.ts";
import { LEVEL_LIGHT } from "../shading.ts";

// The most that light and shadow cover, of 255: chosen by eye, so that signs stay clear.
const MOST_LIGHT = 70, MOST_SHADOW = 60;
// The change of light at which three quarters of that is reached.
const STRONG = 0.3;

/** Light and shadow as a see-through layer, which fades over `fade` pixels where heights end. */
export function reliefOverlay(heights: Surface, fade: number): Bitmap {
  const inside = depthWithin(heights);
  const light = hillshade(heights), rgba = new Uint8Array(4 * light.length);
  for (let cell = 0; cell < light.length; cell++) {
    const lit = Math.tanh((light[cell] - LEVEL_LIGHT || 0) / STRONG) *
        Math.min(1, inside[cell] / fade),
      at = 4 * cell;
    if (lit > 0) rgba[at] = 255, rgba[at + 1] = 252, rgba[at + 2] = 235;
    else rgba[at] = 22, rgba[at + 1] = 28, rgba[at + 2] = 52;
    rgba[at + 3] = lit > 0 ? MOST_LIGHT * lit : -MOST_SHADOW * lit;
  }
  return { kind: "bitmap", width: heights.grid.width, height: heights.grid.height, rgba };
}

/** The steps along rows and columns from each cell to nodata. */
function depthWithin({ grid: { width }, values }: Surface): Float32Array {
  const depth = values.map((value) => Number.isNaN(value) ? 0 : Infinity);
  for (const way of [1, -1]) {
    for (let cell = way > 0 ? 0 : depth.length - 1; cell >= 0 && cell < depth.length; cell += way) {
      const before = Math.min(depth[cell - way] ?? Infinity, depth[cell - way * width] ?? Infinity);
      depth[cell] = Math.min(depth[cell], before + 1);
    }
  }
  return depth;
}
