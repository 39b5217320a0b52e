// The first two stages of every job with a DEM: what must be known of the whole grid.
import { scanCells } from "../../../src/compute/cells.ts";
import { sound } from "../../../src/flow/sea/guess.ts";
import { CellCensus } from "../../../src/io/raster/suspects.ts";
import { cropped } from "../../../src/raster/tiling.ts";
import { gapFilling, type GapSurvey, requireWithin, surveyGaps } from "../../declaration/fields.ts";
import { kebabCase } from "../../declaration/names.ts";
import { noOverlap, requireHeights, resampledNote } from "../../declaration/resolve.ts";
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
  readonly census: CellCensus["tally"];
  readonly overlays: Record<string, { range: Range; gaps: GapSurvey }>;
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
    overlays[name] = { range: scanCells(values), gaps: surveyGaps(values, own, window, task.grid) };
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
  census.report(inputs.files.get(inputs.demName)!.path, context);
  requireHeights(inputs.demName, range);
  const overlays = Array.from(inputs.overlays, ([name, { parameter, source }]) => {
    const flag = kebabCase(name), surveys = tiles.map(({ overlays }) => overlays[name].gaps);
    const { min, max } = hullOf(tiles.map(({ overlays }) => overlays[name].range));
    if (min > max || (source === "polygons" && max === 0)) throw noOverlap(flag);
    requireHeights(flag, { min, max });
    if (source === "other grid") context.warn(resampledNote(flag, "bilinear"));
    const gaps = gapFilling(flag, parameter, surveys, grid, context);
    return [name, { gaps, least: gaps.values.reduce((a, b) => Math.min(a, Math.fround(b)), min) }];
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
