import type { Bitmap } from "../../raster/picture.ts";
import type { Surface } from "../../raster/raster.ts";
import { hillshade } from "../relief.ts";
import { LEVEL_LIGHT } from "../shading.ts";

// The most that light and shadow cover, of 255: chosen by eye, so that signs stay clear.
const MOST_LIGHT = 70, MOST_SHADOW = 72;
// The change of light at which three quarters of that is reached.
const STRONG = 0.3;

/** Light and shadow as a see-through layer. */
export function reliefOverlay(heights: Surface): Bitmap {
  const light = hillshade(heights), rgba = new Uint8Array(4 * light.length);
  for (let cell = 0; cell < light.length; cell++) {
    const lit = Math.tanh((light[cell] - LEVEL_LIGHT || 0) / STRONG), at = 4 * cell;
    if (lit > 0) rgba[at] = 255, rgba[at + 1] = 252, rgba[at + 2] = 235;
    else rgba[at] = 22, rgba[at + 1] = 28, rgba[at + 2] = 52;
    rgba[at + 3] = lit > 0 ? MOST_LIGHT * lit : -MOST_SHADOW * lit;
  }
  return { kind: "bitmap", width: heights.grid.width, height: heights.grid.height, rgba };
}
