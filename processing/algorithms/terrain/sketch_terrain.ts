import type { Context } from "../../../src/core/context.ts";
import { warnOfCoarseCells } from "../../../src/erosion/glacial/plan.ts";
import { warnOfCoarseCells as warnOfCoarseDunes } from "../../../src/erosion/aeolian/plan.ts";
import { scaled } from "../../../src/erosion/fields.ts";
import { domainOf } from "../../../src/flow/domain.ts";
import { wavelengthOfSketch } from "../../../src/terrain/sketch/dunes.ts";
import { cellMetrics, meanCellSize } from "../../../src/raster/metrics.ts";
import { type Field, type Surface, valueRange } from "../../../src/raster/raster.ts";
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
    const { heights, erg, plan } = await sketch(grid, drawing, settings, context.part(0, 0.9));
    if (!context.draft.isCoarse && plan.design.areas.some(({ kind }) => kind === "glaciated")) {
      warnOfCoarseCells(grid, cirqueWidthOfSketch(grid), context);
    }
    if (!context.draft.isCoarse && erg) warnOfCoarseDunes(grid, wavelengthOfSketch(grid), context);
    const firm = { grid, values: heights, zUnit: "m" as const };
    const dem = { ...firm, values: erg?.heights ?? heights };
    const wanted = [
      "output",
      ...context.wants("water") || context.wants("map") ? ["lakes"] : [],
    ];
    let traced: Promise<Waters> | undefined;
    // Rain sinks into dunes, and their hollows hold no lakes.
    const waters = (): Promise<Waters> =>
      traced ??= trace(firm, scaled(rainOnGrid(), 1, erg?.runoff), wanted, context.part(0.9, 1));
    return {
      outputs: {
        output: () => dem,
        network: async () => ({ ...(await waters()).output, name: "network" }),
        water: async () => ({ ...(await waters()).lakes, name: "water" }),
        map: async () => mapOf(dem, await waters()),
      },
      report: {
        width: grid.width,
        height: grid.height,
        meanCellSize: meanCellSize(cellMetrics(grid)),
        coastRoughness: plan.roughness,
        rangeCount: plan.ranges,
        highest: valueRange(dem.values).max,
      },
    };
  },
);

type Waters = { output: Layer; lakes: Layer };

async function trace(
  dem: Surface,
  rain: Field,
  wanted: string[],
  context: Context,
): Promise<Waters> {
  const precipitation = typeof rain === "number" ? rain : { grid: dem.grid, values: rain };
  // Only lakes that were drawn, or left by ice, are there to find.
  const args = {
    dem,
    precipitation,
    minLakeArea: 0,
    minLakeDepth: 0.01,
    seaLevel: seaLevelOf(dem),
  };
  const rivers = runnableIn(await import("../water/rivers.ts"));
  return (await rivers.execute(args, wanted, context)).outputs as Waters;
}

function seaLevelOf({ values }: Surface): number | undefined {
  return valueRange(values).min <= 0 ? 0 : undefined;
}

async function mapOf(dem: Surface, { output, lakes }: Waters): Promise<Picture> {
  const { waterMap } = await import("../../../src/render/water_map.ts");
  const { seaOfDomain } = await import("../../../src/render/run_relief.ts");
  const { pngDataUri } = await import("../../../src/io/picture_file.ts");
  const sea = seaOfDomain(domainOf(dem, seaLevelOf(dem), { warn() {} }), 1);
  return waterMap(dem, sea, { rivers: output, lakes }, pngDataUri);
}
