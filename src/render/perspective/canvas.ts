// Triangles with blended colours, the nearest in front, at four samples to a pixel.
import type { Bitmap } from "../../raster/picture.ts";

/** A vertex is x and y in pixels, nearness (the inverse of its distance), red, green and blue. */
export const VERTEX = 6;

export class Canvas {
  readonly #width: number;
  readonly #height: number;
  readonly #nearness: Float32Array;
  readonly #rgb: Uint8ClampedArray;

  constructor(width: number, height: number) {
    this.#width = 2 * width, this.#height = 2 * height;
    this.#nearness = new Float32Array(4 * width * height);
    this.#rgb = new Uint8ClampedArray(12 * width * height);
  }

  /** `a`, `b` and `c` are where its vertices start in `v`. One with a NaN draws nothing. */
  triangle(v: Float32Array, a: number, b: number, c: number): void {
    const ax = 2 * v[a] - 0.5, ay = 2 * v[a + 1] - 0.5;
    const bx = 2 * (v[b] - v[a]), by = 2 * (v[b + 1] - v[a + 1]);
    const cx = 2 * (v[c] - v[a]), cy = 2 * (v[c + 1] - v[a + 1]);
    const area = bx * cy - by * cx, nearness = this.#nearness, rgb = this.#rgb;
    if (!area) return;
    const left = Math.max(0, Math.ceil(ax + Math.min(0, bx, cx)));
    const right = Math.min(this.#width - 1, ax + Math.max(0, bx, cx));
    const bottom = Math.min(this.#height - 1, ay + Math.max(0, by, cy));
    for (let y = Math.max(0, Math.ceil(ay + Math.min(0, by, cy))); y <= bottom; y++) {
      for (let x = left; x <= right; x++) {
        const s = ((x - ax) * cy - (y - ay) * cx) / area;
        const t = ((y - ay) * bx - (x - ax) * by) / area, r = 1 - s - t;
        if (s < -1e-6 || t < -1e-6 || r < -1e-6) continue;
        const at = y * this.#width + x, near = r * v[a + 2] + s * v[b + 2] + t * v[c + 2];
        if (near <= nearness[at]) continue;
        nearness[at] = near;
        for (let k = 3; k < VERTEX; k++) {
          rgb[3 * at + k - 3] = r * v[a + k] + s * v[b + k] + t * v[c + k];
        }
      }
    }
  }

  /** Transparent where nothing was drawn. */
  bitmap(): Bitmap {
    const width = this.#width / 2, height = this.#height / 2;
    const rgba = new Uint8Array(4 * width * height), near = this.#nearness, rgb = this.#rgb;
    for (let y = 0, pixel = 0; y < height; y++) {
      for (let x = 0; x < width; x++, pixel += 4) {
        const a = 2 * (y * this.#width + x), b = a + this.#width;
        const count = +(near[a] > 0) + +(near[a + 1] > 0) + +(near[b] > 0) + +(near[b + 1] > 0);
        for (let k = 0; count && k < 3; k++) {
          const sum = rgb[3 * a + k] + rgb[3 * a + 3 + k] + rgb[3 * b + k] + rgb[3 * b + 3 + k];
          rgba[pixel + k] = sum / count + 0.5;
        }
        rgba[pixel + 3] = 255 * count / 4;
      }
    }
    return { kind: "bitmap", width, height, rgba };
  }
}
