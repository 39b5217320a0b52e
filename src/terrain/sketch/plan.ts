// From a drawing to all that the carving needs, with a warning for each feature that cannot be had.
import type { Context } from "../../core/context.ts";
import { DataError } from "../../core/errors.ts";
import { openEdges } from "../../flow/edges.ts";
import type { Grid } from "../../raster/grid.ts";
import type { Field } from "../../raster/raster.ts";
import { addArea } from "./areas.ts";
import { addLakeShore, withNaturalShore } from "./lakes.ts";
import { type Canvas, smoothstep } from "./canvas.ts";
import type { Landmass } from "./coast.ts";
import { type Design, lowlandDesign, scaleOf, wornAt } from "./design.ts";
import type { Drawing, Shape } from "./drawing.ts";
import { addGuide, type Guide } from "./guide.ts";
import { inventRanges } from "./invented_ranges.ts";
import { addPeaks, addRanges, distancesTo } from "./mountains.ts";
import { addFloodplains, type Course, joinWaterways } from "./waterways.ts";

export interface SketchSettings {
  readonly guide?: Guide;
  /** Metres, as is the next. */
  readonly guideHeight?: number;
  readonly coastRoughness?: number;
  /** From 0, young, to 1. */
  readonly age: number;
  readonly seed: number;
  /** In mm/yr. */
  readonly precipitationOn: (grid: Grid) => Field;
}

export interface SketchPlan {
  readonly design: Design;
  readonly land: Landmass;
  readonly roughness: number;
  /** How far the coast may move at each cell of the design. */
  readonly leeway: Float32Array;
  readonly courses: readonly Course[];
  readonly lakes: readonly Shape[];
  /** The mean heights of a guide, where nothing else was drawn. */
  readonly means?: Float32Array;
  readonly ranges: number;
}

const DESIGN_SIDE = 512;
// The coast moves by this much of a drawn side, and by no more and no less of the land's own side.
const OF_DRAWN_SIDE = 0.3, ROUGHEST = 0.05, SMOOTHEST = 0.006;
// Radians: the least turn that counts as a whole corner.
const CORNER = 0.3;

export function planSketch(
  finest: Canvas,
  drawing: Drawing,
  settings: SketchSettings,
  { warn }: Context,
): SketchPlan {
  const canvas = finest.resized(DESIGN_SIDE), { guide } = settings;
  const land: Landmass = drawing.land.length > 0
    ? (on) => on.inside(drawing.land)
    : guide?.hasSea
    ? (on) => Uint8Array.from(guide.on(on.grid), (value) => Number(value > 0))
    : (on) => new Uint8Array(on.width * on.height).fill(1);
  const inside = land(canvas), scale = scaleOf(sideOf(canvas, inside), wornAt(settings.age));
  const design = lowlandDesign(canvas, canvas.depthIn(inside, scale.side), scale);
  const onLand = (shape: Shape): boolean => {
    const places = shape.paths.flatMap((path) => canvas.dense(canvas.path(path), canvas.cell));
    const isOn = places.some((place) => inside[canvas.cellAt(place)]);
    if (!isOn) warn(`${shape.label} lies in the sea or off the map, and is left out.`);
    return isOn;
  };
  const pathsOf = (shape: Shape): Course[] => shape.paths.map((path) => canvas.path(path));

  const usualHeight = guide?.metresPerValue ? guide.span * guide.metresPerValue : scale.rangeHeight;
  const guideHeight = guide ? settings.guideHeight ?? usualHeight : 0;
  const means = guide && addGuide(design, guide, guideHeight / guide.span || 0),
    guided = design.top.slice();
  for (const area of drawing.areas) {
    if (!addArea(design, area)) warn(`${area.label} covers no land, and is left out.`);
  }
  const lakes = drawing.lakes.filter(onLand).map((lake) =>
    settings.coastRoughness === 0 ? lake : withNaturalShore(design, lake)
  );
  for (const lake of lakes) if (lake.height) addLakeShore(design, lake);
  const peaks = drawing.peaks.flatMap((peak) =>
    peak.paths.flat().map((point) => ({ ...peak, paths: [[point]] })).filter(onLand)
  ).map((peak) => ({ place: pathsOf(peak)[0][0], height: peak.height }));
  const isBare = !guide &&
    drawing.ranges.length + drawing.peaks.length + drawing.areas.length === 0;
  const ranges = isBare
    ? inventRanges(design, [...drawing.rivers, ...lakes].flatMap(pathsOf))
    : drawing.ranges.filter(onLand).map((range) => ({ ...range, paths: pathsOf(range) }));
  addRanges(design, ranges);
  addPeaks(design, peaks);
  means?.forEach((_, cell) => design.top[cell] > 1.02 * guided[cell] && (means[cell] = NaN));

  const courses = joinWaterways(design, drawing.rivers, lakes, warn);
  addFloodplains(design, courses);
  const roughness = inside.includes(0)
    ? settings.coastRoughness ?? usualRoughness(design, drawing.land, guide)
    : 0;
  const waters = [...courses, ...lakes.flatMap(pathsOf), ...peaks.map(({ place }) => [place])];
  const leeway = leewayOf(design, roughness, waters);
  return { design, land, roughness, leeway, courses, lakes, means, ranges: ranges.length };
}

function sideOf(canvas: Canvas, inside: Uint8Array): number {
  const { area } = canvas.metrics;
  const land = inside.reduce((sum, it, cell) => sum + it * area[cell / canvas.width | 0], 0);
  if (land === 0) {
    throw new DataError("No land lies on the map. Check extent, and the CRS of land.");
  }
  if (inside.includes(0) || Object.values(openEdges(canvas.grid, canvas.metrics)).includes(true)) {
    return Math.sqrt(land);
  }
  throw new DataError("A whole planet needs some sea for its rivers to end in. Draw its land.");
}

/** A coast that was drawn in detail needs little more. */
function usualRoughness({ canvas, scale }: Design, land: readonly Shape[], guide?: Guide): number {
  let length = 0, corners = 0;
  for (const ring of land.flatMap(({ paths }) => paths.map((ring) => canvas.path(ring)))) {
    const headings = ring.slice(1).map((to, at) => {
      length += canvas.metres(ring[at], to);
      return Math.atan2(to[1] - ring[at][1], to[0] - ring[at][0]);
    });
    // A vertex along a straight side, as reprojecting adds, is no detail.
    headings.forEach((heading, at) => {
      corners += Math.min(1, Math.acos(Math.cos(heading - headings.at(at - 1)!)) / CORNER);
    });
  }
  const drawn = corners > 0 ? length / corners : 4 * (guide ?? canvas).cell;
  const share = Math.max(SMOOTHEST, Math.min(ROUGHEST, OF_DRAWN_SIDE * drawn / scale.side));
  return Number((share * scale.side).toPrecision(2));
}

/** Some coasts are smooth and some ragged. One stays put beside what was drawn near it. */
function leewayOf(design: Design, roughness: number, fixed: readonly Course[]): Float32Array {
  const { canvas } = design;
  if (roughness === 0) return new Float32Array(design.top.length);
  const leeway = canvas.noise("ragged", 8 * roughness, 2).map((it) =>
    roughness * (0.55 + 0.45 * smoothstep(1.5 * it + 0.5))
  );
  const reach = 1.5 * (roughness + canvas.cell);
  distancesTo(design, fixed, reach, reach / 8).forEach((metres, cell) => {
    leeway[cell] *= smoothstep(metres / reach);
  });
  return leeway;
}
