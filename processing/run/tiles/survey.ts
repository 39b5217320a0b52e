// The first two stages of every job with a DEM: what must be known of the whole grid.
import { scanCells } from "../../../src/compute/cells.ts";
import { sound } from "../../../src/flow/sea/guess.ts";
import { CellCensus } from "../../../src/io/raster/suspects.ts";
import { cropped } from "../../../src/raster/tiling.ts";
import { kebabCase } from "../../declaration/names.ts";
import {
  gapValue,
  noOverlap,
  requireHeights,
  requireWithin,
  resampledNote,
  totalOf,
} from "../../declaration/resolve.ts";
import { exactHeights, narrowed, type Survey } from "../../declaration/tiles/reading.ts";
import {
  hullOf,
  type Method,
  NO_HALO,
  ONE_CELL,
  type Range,
  type Stage,
  summed,
  type Task,
} from "../../declaration/tiles/method.ts";

interface TileSurvey extends Pick<Survey, "range" | "holes" | "soundings" | "wide"> {
  readonly census: number[];
  readonly overlays: Record<string, { range: Range; total: { sum: number; count: number } }>;
  readonly samples: unknown[];
}

export function surveyStages(method: Method): Stage[] {
  return [
    { name: "survey", label: "Surveying", run: (task) => surveyTile(task, method) },
    { name: "settle", label: "Surveying", single: true, run: (task) => settle(task, method) },
  ];
}

async function surveyTile(task: Task, method: Method): Promise<TileSurvey> {
  const { window, inputs } = task,
    around = task.tiling.widened(window, method.sample ? ONE_CELL : NO_HALO);
  const exact = await exactHeights(task, around),
    heights = narrowed(exact),
    census = new CellCensus();
  const own = cropped(heights, around, window), { holes, ...range } = scanCells(own);
  census.add(own);
  const overlays: TileSurvey["overlays"] = {};
  for (const [name, { parameter, read }] of inputs.overlays) {
    const values = await read(window);
    requireWithin(kebabCase(name), values, parameter, window);
    overlays[name] = { range: scanCells(values), total: totalOf(values) };
  }
  const samples = method.sample?.(task, heights, around) ?? [];
  const soundings = sound(task.grid, own, window);
  return {
    range,
    holes,
    soundings,
    wide: exact !== heights,
    census: census.tally,
    overlays,
    samples,
  };
}

function settle(task: Task, method: Method): Survey {
  const { inputs, grid, context } = task, tiles = task.notes<TileSurvey>("survey");
  const census = new CellCensus(), range = hullOf(tiles.map(({ range }) => range));
  for (const tile of tiles) census.merge(tile.census);
  census.report(inputs.files.get("dem")!.path, context);
  requireHeights("dem", range);
  const overlays = Array.from(inputs.overlays, ([name, { parameter, source }]) => {
    const flag = kebabCase(name), total = summed(tiles.map(({ overlays }) => overlays[name].total));
    const { min, max } = hullOf(tiles.map(({ overlays }) => overlays[name].range));
    if (total.count === 0 || (source === "polygons" && max === 0)) throw noOverlap(flag);
    if (source === "other grid") context.warn(resampledNote(flag, "bilinear"));
    const gap = total.count < grid.width * grid.height
      ? gapValue(flag, parameter, total, context)
      : min;
    return [name, { gap, least: Math.min(min, Math.fround(gap)) }];
  });
  return {
    range,
    holes: tiles.some(({ holes }) => holes),
    soundings: summed(tiles.map(({ soundings }) => soundings)),
    wide: tiles.some(({ wide }) => wide),
    overlays: Object.fromEntries(overlays),
    chosen: method.choose?.(task, range, tiles.flatMap(({ samples }) => samples)),
  };
}
