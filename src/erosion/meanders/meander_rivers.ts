// The largest river wanders first. Each smaller one then runs down its old course until it meets a
// channel, so tributaries stay joined and none cross.
import type { Context } from "../../core/context.ts";
import { ParameterError } from "../../core/errors.ts";
import { drain } from "../../flow/router.ts";
import type { Surface } from "../../raster/raster.ts";
import type { Layer } from "../../vector/layer.ts";
import { whyUnchanged } from "../fields.ts";
import { countedLedger, type Ledger } from "../ledger.ts";
import { siteOf, type SiteSettings } from "../site.ts";
import { cellAt, drawnCourses, stemsOf, tracedCourses } from "./courses.ts";
import { Floodplain } from "./floodplain.ts";
import { channelLayer, Network } from "./network.ts";
import { digOxbows } from "./oxbows.ts";
import { type MeanderPlan, type MeanderSettings, planMeanders } from "./plan.ts";
import { shoresOf } from "./shores.ts";
import { type Station, surveyValley } from "./valley.ts";
import { type Oxbow, wander } from "./wandering.ts";

export interface MeanderResult {
  readonly heights: Float32Array;
  readonly channels: Layer;
  readonly oxbows: Layer;
  readonly ledger: Ledger;
  /** Metres, of the largest river. */
  readonly width: number;
}

// A reach wanders if it is this open, over so many widths.
const LEAST_LOWLAND = 0.2, SHORTEST = 8;

/** `rivers` are in the DEM's CRS. */
export async function meander(
  dem: Surface,
  settings: MeanderSettings & SiteSettings & { readonly rivers?: Layer },
  context: Context,
): Promise<MeanderResult> {
  const site = siteOf(dem, settings, context), drainage = await drain(site, context.part(0, 0.15));
  const courses = settings.rivers
    ? drawnCourses(site, settings.rivers, context)
    : await tracedCourses(site, drainage, context.part(0.15, 0.2));
  if (settings.rivers && courses.places.length === 0) {
    throw new ParameterError(
      "No line of rivers lies on the DEM's land. Check its CRS, or leave it unset to trace them.",
    );
  }
  const plan = planMeanders(site, courses, settings, context), stems = stemsOf(courses);
  const plain = new Floodplain(site, shoresOf(site, drainage.basins, plan.width));
  const network = new Network(plain), oxbows: Oxbow[] = [], work = context.part(0.2, 0.95);
  let done = 0;
  for (const { source, share } of stems) {
    const course = [];
    let joins = false;
    for (let node = source, width = 0;; node = courses.receivers[node]) {
      const place = courses.places[node];
      width = Math.max(width, Math.min(share, courses.shares[node]) * plan.width);
      course.push({ place, width });
      joins = network.holds(cellAt(site, ...place));
      if (joins || courses.receivers[node] === node) break;
    }
    if (course.length < 2) continue;
    const part = work.part(done, done = Math.min(1, done + course.length / courses.places.length));
    const valley = surveyValley(plain, course, joins, plan);
    await part.progress(0);
    network.add(await wanderLowlands(valley, plain, plan, oxbows, part));
  }
  const lakes = digOxbows(oxbows, plain, network);
  if (plan.steps > 0) network.dig();
  await context.progress(1);
  if (plain.time === 0 && plan.steps > 0) {
    context.warn(
      whyUnchanged(
        site,
        { mask: site.mask },
        "the rivers are too steep, confined or short, or lie in lakes. Try a smaller width, or " +
          "river-erosion first, which builds valley floors.",
      ).replace("Nothing changed", "No river meanders"),
    );
  }
  return {
    heights: plain.heights,
    channels: channelLayer(network, site),
    oxbows: lakes,
    ledger: countedLedger(site, plain.heights, plain.exported),
    width: plan.width,
  };
}

/** The new course: lowland reaches wander, and the rest stays. */
async function wanderLowlands(
  valley: Station[],
  plain: Floodplain,
  plan: MeanderPlan,
  oxbows: Oxbow[],
  context: Context,
): Promise<Station[]> {
  const parts: Station[][] = [], { dx, dy } = plain.site.metrics;
  for (let first = 0, end = 0; first < valley.length; first = end) {
    const isLow = valley[first].lowland >= LEAST_LOWLAND;
    while (end < valley.length && valley[end].lowland >= LEAST_LOWLAND === isLow) end++;
    const reach = valley.slice(first, end), { row, width } = reach.at(-1)!;
    const length = (reach.length - 1) * Math.sqrt(dx[row | 0] * dy[row | 0]);
    if (!isLow || length < SHORTEST * width || plan.steps === 0) {
      parts.push(reach.map((station) => ({ ...station, lowland: 0 })));
      continue;
    }
    const part = context.part(first / valley.length, end / valley.length);
    const wandered = await wander(reach, plain, plan, part);
    parts.push(wandered.stations), oxbows.push(...wandered.oxbows);
  }
  return parts.flat();
}
