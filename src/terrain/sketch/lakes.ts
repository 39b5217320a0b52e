// The shore and the bed of a drawn lake. Its water is part of the channels.
import { noise } from "../../core/numeric/noise.ts";
import { distanceTo } from "../../raster/distance.ts";
import { feature, type Position } from "../../vector/layer.ts";
import { boundsOf } from "../../vector/shapes.ts";
import { type Canvas, smoothstep } from "./canvas.ts";
import { blend, type Design } from "./design.ts";
import type { Shape } from "./drawing.ts";

// Against the length of a drawn side, how far the shore strays from it.
const SWAY = 0.16, PARTS = 16;

/** Bends the long, straight sides of a lake. A shore that was drawn in detail hardly moves. */
export function withNaturalShore({ canvas }: Design, lake: Shape): Shape {
  const key = canvas.key("shores");
  const paths = lake.paths.map((ring) => {
    const [west, south, east, north] = boundsOf([ring]),
      narrow = Math.min(east - west, north - south);
    const around = ring.slice(1).reduce(
      (sum, [x, y], at) => sum + Math.hypot(x - ring[at][0], y - ring[at][1]),
      0,
    );
    const side = Math.min(narrow, around / ring.length), parts = ring.length < 200 ? PARTS : 1;
    const sway = (axis: number, x: number, y: number): number =>
      [1, 2.3, 5].reduce(
          (sum, fine) =>
            sum + noise(key + axis, x * fine / side / 1.5, y * fine / side / 1.5) / fine,
          0,
        ) * SWAY * side || 0;
    return ring.flatMap(([x, y], at) => {
      const [toX, toY] = ring[(at + 1) % ring.length];
      return Array.from({ length: parts }, (_, part): Position => {
        const [u, v] = [x + (toX - x) * part / parts, y + (toY - y) * part / parts];
        return [u + sway(0, u, v), v + sway(1, u, v)];
      });
    });
  });
  return { ...lake, paths, feature: feature({ type: "Polygon", coordinates: paths }) };
}

/** A lake with a level lies on an upland of that height, or in a basin that low. */
export function addLakeShore(design: Design, shape: Shape): void {
  const { canvas, scale, top } = design, level = shape.height!;
  const reach = Math.max(0.5 * scale.rangeWidth, 12 * level);
  const ragged = canvas.noise("uplands", reach, 4);
  canvas.depthIn(canvas.inside([shape]), 3 * reach).forEach((depth, cell) => {
    const weight = smoothstep(1.25 + depth / reach / Math.exp(0.45 * ragged[cell])),
      shore = 1.1 * level + 0.02 * scale.rangeHeight;
    if (weight === 0 || top[cell] > 3 * shore) return;
    top[cell] += weight * Math.max(0, shore - top[cell]);
    blend(
      design,
      cell,
      { maturity: 0.6, grain: design.grain[cell] },
      weight * smoothstep((3 - top[cell] / shore) / 2),
    );
  });
}

/** A bed deepens away from its shore, but stays above the sea. */
export function digLakes(
  heights: Float32Array,
  canvas: Canvas,
  cells: number[],
  rangeHeight: number,
): void {
  if (cells.length === 0) return;
  const shore = new Uint8Array(heights.length).fill(1);
  for (const cell of cells) shore[cell] = 0;
  const distances = distanceTo(shore, canvas.metrics, Infinity);
  for (const cell of cells) {
    const deepest = Math.min(0.025 * rangeHeight, 0.9 * heights[cell]);
    heights[cell] -= deepest * Math.tanh(distances[cell] / (6 * canvas.cell + 15 * deepest));
  }
}
