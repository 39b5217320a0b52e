// Brings the layers and rasters of a sketch into one CRS, and onto one map.
import { ParameterError } from "../../../src/core/errors.ts";
import { meanOf } from "../../../src/erosion/fields.ts";
import type { Crs } from "../../../src/raster/crs.ts";
import { type Bounds, type Grid, gridBounds } from "../../../src/raster/grid.ts";
import type { Field, Surface } from "../../../src/raster/raster.ts";
import { resample } from "../../../src/raster/resample.ts";
import { newGrid } from "../../../src/terrain/new_grid.ts";
import {
  type Drawing,
  readDrawing,
  SKETCH_LAYERS,
  type SketchLayers,
} from "../../../src/terrain/sketch/drawing.ts";
import { frameOf } from "../../../src/terrain/sketch/frame.ts";
import { guideOf } from "../../../src/terrain/sketch/guide.ts";
import type { SketchSettings } from "../../../src/terrain/sketch/plan.ts";
import type { AlgorithmContext } from "../../declaration/algorithm.ts";
import type { Resolved } from "../../declaration/values.ts";
import { boundsIn, layerIn, transformBetween } from "../reproject.ts";
import type { SKETCH_SPEC } from "./sketch_spec.ts";

interface SketchInputs {
  readonly grid: Grid;
  readonly drawing: Drawing;
  readonly settings: SketchSettings;
  rainOnGrid(): Field;
}

export async function sketchInputs(
  args: Resolved<typeof SKETCH_SPEC>,
  { warn, fieldGrid, draft }: AlgorithmContext<typeof SKETCH_SPEC>,
): Promise<SketchInputs> {
  const { extent, cellSize, precipitation, guideHeight, coastRoughness, age, seed } = args;
  const drawn = SKETCH_LAYERS.filter((name) => args[name]?.features.length);
  const own = [...drawn.map((name) => args[name]!.crs), args.guide?.grid.crs, extent?.crs];
  const crs = args.crs ?? own.find(Boolean) ?? null, layers: SketchLayers = {};
  for (const name of drawn) layers[name] = await layerIn(args[name]!, crs);
  const drawing = readDrawing(layers, warn);
  if (!args.guide && Object.values(drawing).flat().length === 0) {
    throw new ParameterError(
      `There is nothing to go by. Draw in one of ${SKETCH_LAYERS.join(", ")}, or give a guide.`,
    );
  }
  const asked = extent && await boundsIn(extent, crs);
  const guide = args.guide && asked && !args.guide.grid.crs
    ? stretched(args.guide, asked, crs)
    : args.guide;
  const bounds = asked ??
    (guide && await boundsIn({ bounds: gridBounds(guide.grid), crs: guide.grid.crs }, crs));
  const grid = draft.grid(frameOf(drawing, { crs, bounds, cellSize }));

  const sampler = async (raster: Surface): Promise<(on: Grid) => Float32Array> => {
    const toSource = await transformBetween(crs, raster.grid.crs);
    return (on) => resample(raster, on, "bilinear", toSource);
  };
  const rain = typeof precipitation === "number"
    ? undefined
    : await sampler({ grid: guide?.grid ?? fieldGrid!, values: precipitation });
  const mean = meanOf(precipitation);
  const precipitationOn = (on: Grid): Field =>
    rain?.(on).map((value) => value || mean) ?? precipitation;
  const settings = {
    ...{ guideHeight, coastRoughness, age, seed, precipitationOn },
    guide: guide && guideOf(guide, await sampler(guide), args.guideCoast),
  };
  return { grid, drawing, settings, rainOnGrid: () => precipitationOn(grid) };
}

function stretched(image: Surface, bounds: Bounds, crs: Crs | null): Surface {
  const { width, height } = image.grid;
  return {
    ...image,
    dataType: image.dataType === "uint16" ? "uint8" : image.dataType,
    grid: newGrid({ crs, bounds, width, height }),
  };
}
