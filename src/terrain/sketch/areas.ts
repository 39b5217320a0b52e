// Polygons of one kind of land.
import { valueRange } from "../../raster/raster.ts";
import { smoothstep } from "./canvas.ts";
import { blend, type Design } from "./design.ts";
import type { AreaKind, Shape } from "./drawing.ts";

interface Style {
  /** Against the height of a range: its own, unless one is given. */
  readonly height: number;
  readonly maturity: number;
  /** Against the size of its features: the length of a hillslope, and the width of its edge. */
  readonly grain: number;
  readonly edge: number;
  /** How much its height varies, as a natural logarithm. */
  readonly variety: number;
}

const STYLES: Record<AreaKind, Style> = {
  plain: { height: 0.025, maturity: 1.5, grain: 0.09, edge: 0.5, variety: 0.1 },
  hills: { height: 0.2, maturity: 3, grain: 0.028, edge: 0.5, variety: 0.3 },
  plateau: { height: 0.36, maturity: 0.35, grain: 0.04, edge: 0.05, variety: 0.025 },
  mountains: { height: 0.85, maturity: 6, grain: 0.04, edge: 0.7, variety: 0.45 },
  volcano: { height: 1, maturity: 0.55, grain: 0.035, edge: 0, variety: 0 },
  glaciated: { height: 0.85, maturity: 4, grain: 0.05, edge: 0.5, variety: 0.3 },
  canyons: { height: 0.5, maturity: 1.7, grain: 0.045, edge: 0.05, variety: 0.01 },
  dunes: { height: 0.04, maturity: 0.6, grain: 0.12, edge: 0.4, variety: 0.1 },
};
// Against a volcano's radius, that of its crater.
const CRATER = 0.07;

/** Later polygons lie over earlier ones. Returns false if the shape covers no land. */
export function addArea(design: Design, shape: Shape): boolean {
  const { canvas, scale, top, inland } = design, kind = shape.kind!, style = STYLES[kind];
  const inside = canvas.inside([shape]);
  if (!inside.some((it, cell) => it && inland[cell] > 0)) return false;
  const depths = canvas.depthIn(inside, scale.side),
    radius = Math.max(canvas.cell, valueRange(depths).max);
  const size = Math.min(scale.rangeWidth, 2.5 * radius);
  const height = shape.height ?? Math.min(style.height * scale.rangeHeight, radius / 3);
  const character = { maturity: style.maturity, grain: style.grain * size };
  const ragged = canvas.noise("edges", size / 2.5, 5, 0.6),
    variety = canvas.noise(kind, size / 1.5, 3, 0.6);
  const weights = new Map<number, number>(), edge = Math.max(style.edge * size, canvas.cell);
  if (kind === "volcano") addCone(design, inside, height, weights);
  for (let cell = 0; kind !== "volcano" && cell < top.length; cell++) {
    const weight = smoothstep(0.5 + (depths[cell] + 0.13 * size * ragged[cell]) / edge);
    if (weight > 0) weights.set(cell, weight);
    top[cell] += weight * (height * Math.exp(style.variety * (variety[cell] - 0.6)) - top[cell]);
  }
  weights.forEach((weight, cell) => blend(design, cell, character, weight));
  // A cliff needs its own character at its foot too.
  for (let cell = 0; (kind === "plateau" || kind === "canyons") && cell < top.length; cell++) {
    const weight = smoothstep(2.5 + depths[cell] / (0.1 * size));
    blend(design, cell, character, weight);
    if (weight > 0) weights.set(cell, weight);
  }
  if (["mountains", "volcano", "glaciated"].includes(kind)) design.zones.push({ height, weights });
  design.areas.push({ kind, height, weights });
  return true;
}

/** A concave cone about the middle of the cells, with a crater. */
function addCone(
  design: Design,
  inside: Uint8Array,
  height: number,
  weights: Map<number, number>,
): void {
  const { canvas, top } = design, first = canvas.placeOf(inside.indexOf(1));
  let cols = 0, rows = 0, area = 0;
  inside.forEach((isInside, cell) => {
    if (!isInside) return;
    const [col, row] = canvas.near(canvas.placeOf(cell), first), own = canvas.metrics.area[row | 0];
    cols += col * own, rows += row * own, area += own;
  });
  const radius = Math.max(3 * canvas.cell, 1.25 * Math.sqrt(area / Math.PI));
  canvas.around([cols / area, rows / area], radius, (cell, metres) => {
    const away = metres / radius, rim = (1 - CRATER) ** 2.2;
    const cone = away > CRATER ? (1 - away) ** 2.2 / rim : 0.85 + 0.15 * (away / CRATER) ** 2;
    top[cell] += cone * (height - top[cell]);
    weights.set(cell, smoothstep(3 - 3 * away));
  });
}
