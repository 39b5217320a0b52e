import type { Context } from "../../core/context.ts";
import { descend, type Level } from "../../erosion/pyramid.ts";
import { describeSize, type Grid } from "../../raster/grid.ts";
import { Canvas } from "./canvas.ts";
import { stepCanyons } from "./canyons.ts";
import { type BareLand, type Carving, SketchPyramid } from "./carve.ts";
import { digSeaFloor, drown } from "./coast.ts";
import type { AreaKind, Drawing } from "./drawing.ts";
import { type Erg, layDunes } from "./dunes.ts";
import { glaciate } from "./glaciated.ts";
import { zoneFactors } from "./heights.ts";
import { digLakes } from "./lakes.ts";
import { planSketch, type SketchPlan, type SketchSettings } from "./plan.ts";

export const SKETCH_BYTES_PER_CELL = 80;
// For the kinds that run a process of their own on the carved land.
const FURTHER_BYTES_PER_CELL: Partial<Record<AreaKind, number>> = { glaciated: 110, dunes: 90 };

/** Heights in metres, with the sea at 0. `erg` is the same land with its dunes, if it has any. */
export async function sketch(
  grid: Grid,
  drawing: Drawing,
  settings: SketchSettings,
  context: Context,
): Promise<{ heights: Float32Array; erg?: Erg; plan: SketchPlan }> {
  const kinds = new Set(drawing.areas.map(({ kind }) => kind!));
  const further = Math.max(0, ...kinds.values().map((kind) => FURTHER_BYTES_PER_CELL[kind] ?? 0));
  const thawed = kinds.has("dunes") ? 0.6 : 1,
    carved = kinds.has("glaciated") ? 0.55 * thawed : thawed;
  context.requireMemory(
    grid.width * grid.height * (SKETCH_BYTES_PER_CELL + further),
    `A terrain of ${describeSize(grid)}`,
  );
  const canvas = new Canvas(grid, settings.seed),
    plan = planSketch(canvas, drawing, settings, context);
  const pyramid = new SketchPyramid(canvas, plan, settings, context);
  const atEnd = (level: Level<BareLand>): Promise<Float32Array> =>
    finish(level, pyramid.carving!, plan, context.part(0.85 * carved, carved));
  const land = await descend(pyramid, { atEnd }, context.part(0.1, 0.85 * carved));
  const heights = await glaciate(
    land,
    plan.design,
    pyramid.carving!,
    settings.seed,
    context.part(carved, thawed),
  );
  const erg = await layDunes(
    heights,
    plan.design,
    pyramid.carving!,
    settings.seed,
    context.part(thawed, 1),
  );
  return { heights, erg, plan };
}

async function finish(
  { site, ground, workspace }: Level<BareLand>,
  carving: Carving,
  plan: SketchPlan,
  context: Context,
): Promise<Float32Array> {
  const { canvas, coast, channels, held, rivers, profiles } = carving,
    { design } = plan,
    { heights } = ground;
  if (design.zones.length > 0) {
    const factorsOf = canvas.rowsOf(zoneFactors(design, heights, canvas), design.canvas);
    for (let row = 0, cell = 0; row < canvas.height; row++) {
      const factors = factorsOf(row);
      for (let col = 0; col < canvas.width; col++, cell++) {
        if (!held[cell]) heights[cell] *= factors[col];
      }
    }
  }
  stepCanyons(heights, design, carving);
  drown(heights, canvas, coast, plan.roughness, ground.scratch[0]);
  for (let cell = 0; cell < held.length; cell++) {
    held[cell] |= coast.sea[cell];
    // An outlet on an edge is not raised by draining.
    if (!coast.sea[cell]) heights[cell] = Math.max(heights[cell], 0.01);
  }
  await workspace.sweep();
  await rivers!.catchments(context.part(0.2, 0.7));
  profiles!.drain();
  await workspace.sweep();
  const result = site.heights;
  result.set(heights);
  if (coast.sea.includes(1)) digSeaFloor(result, canvas, coast.sea, design, ground.scratch[0]);
  digLakes(result, canvas, channels.lakeCells, design.scale.rangeHeight);
  await context.progress(1);
  return result;
}
