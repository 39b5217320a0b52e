import type { Context } from "../../../src/core/context.ts";
import { warnOfCoarseCells } from "../../../src/erosion/glacial/plan.ts";
import { cellMetrics, meanCellSize } from "../../../src/raster/metrics.ts";
import { type Field, type Raster, valueRange } from "../../../src/raster/raster.ts";
import { cirqueWidthOfSketch } from "../../../src/terrain/sketch/glaciated.ts";
import { sketch } from "../../../src/terrain/sketch/sketch.ts";
import type { Layer } from "../../../src/vector/layer.ts";
import type { Picture } from "../../../src/raster/picture.ts";
import { type Algorithm, defineAlgorithm, runnableIn } from "../../declaration/algorithm.ts";
import { sketchInputs } from "./sketch_inputs.ts";
import { SKETCH_SPEC } from "./sketch_spec.ts";

/** @internal */
type Declaration = typeof SKETCH_SPEC;

/** Turns a drawing of coasts, ranges, rivers and lakes into a landscape that drains. */
export const sketchTerrain: Algorithm<Declaration> = defineAlgorithm(
  SKETCH_SPEC,
  async (args, context) => {
    const { grid, drawing, settings, rainOnGrid } = await sketchInputs(args, context);
    const { heights, plan } = await sketch(grid, drawing, settings, context.part(0, 0.9));
    if (!context.draft.isCoarse && plan.design.areas.some(({ kind }) => kind === "glaciated")) {
      warnOfCoarseCells(grid, cirqueWidthOfSketch(grid), context);
    }
    const dem = { grid, values: heights, zUnit: "m" as const };
    const wanted = [
      "output",
      ...context.wants("water") ? ["lakes"] : [],
      ...context.wants("map") ? ["map"] : [],
    ];
    let traced: Promise<Waters> | undefined;
    const waters = (): Promise<Waters> =>
      traced ??= trace(dem, rainOnGrid(), wanted, context.part(0.9, 1));
    return {
      outputs: {
        output: () => dem,
        network: async () => ({ ...(await waters()).output, name: "network" }),
        water: async () => ({ ...(await waters()).lakes, name: "water" }),
        map: async () => (await waters()).map,
      },
      report: {
        width: grid.width,
        height: grid.height,
        meanCellSize: meanCellSize(cellMetrics(grid)),
        coastRoughness: plan.roughness,
        rangeCount: plan.ranges,
        highest: valueRange(heights).max,
      },
    };
  },
);

type Waters = { output: Layer; lakes: Layer; map: Picture };

async function trace(
  dem: Raster,
  rain: Field,
  wanted: string[],
  context: Context,
): Promise<Waters> {
  const precipitation = typeof rain === "number" ? rain : { grid: dem.grid, values: rain };
  const sea = valueRange(dem.values).min <= 0 ? { seaLevel: 0 } : {};
  // Only lakes that were drawn, or left by ice, are there to find.
  const args = { dem, precipitation, minLakeArea: 0, minLakeDepth: 0.01, ...sea };
  const rivers = runnableIn(await import("../water/rivers.ts"));
  return (await rivers.execute(args, wanted, context)).outputs as Waters;
}
