import type { Context } from "../../core/context.ts";
import { describeSize } from "../../raster/grid.ts";
import type { Band, Surface } from "../../raster/raster.ts";
import type { AttributeTable } from "../../table/table.ts";
import { coverAt } from "../bedrock.ts";
import { meanOf, whyUnchanged } from "../fields.ts";
import { exportedVolume, type Ground } from "../ground.ts";
import { History } from "../history.ts";
import { countedLedger, type Ledger } from "../ledger.ts";
import { evolve, type Level } from "../pyramid.ts";
import { siteOf, type SiteSettings } from "../site.ts";
import { RiverModel } from "./model.ts";
import { planRivers, type RiverPlan, type RiverSettings } from "./plan.ts";

export type RiverOutput = "sediment" | "drainageArea" | "frames" | "history" | "rock";

/** What was chosen or given. Of a field, its mean. */
export type Chosen =
  & Pick<RiverPlan, "duration" | "timeStep" | "levels" | "diffusivity" | "landslides">
  & Record<"steps" | "erodibility" | "meanTalusAngle", number>;

export interface RiverResult {
  readonly heights: Float32Array;
  readonly ledger: Ledger;
  readonly chosen: Chosen;
  readonly sediment?: Float32Array;
  /** The heights of the bedrock, less any uplift. */
  readonly bedrock?: Float32Array;
  readonly drainageArea?: Float32Array;
  readonly frames?: readonly Band[];
  readonly history?: AttributeTable;
}

const USUAL_FRAMES = 10, LAYERED_BYTES_PER_CELL = 92;

export async function erodeByRivers(
  dem: Surface,
  settings: RiverSettings & SiteSettings & { readonly frameInterval?: number },
  wants: (output: RiverOutput) => boolean,
  context: Context,
): Promise<RiverResult> {
  if (settings.strata) {
    const what = `Eroding strata on ${describeSize(dem.grid)}`;
    context.requireMemory(dem.values.length * LAYERED_BYTES_PER_CELL, what);
  }
  const site = siteOf(dem, settings, context), plan = planRivers(site, settings);
  const { duration, timeStep, levels, diffusivity, landslides, erodibility, schedule } = plan;
  const model = new RiverModel(site, plan, wants("sediment") || wants("rock"), context);
  const frameInterval = settings.frameInterval ?? (duration / USUAL_FRAMES || 1);
  const history = wants("frames") || wants("history")
    ? new History(site, model, { duration, timeStep, frameInterval }, wants("frames"), context)
    : undefined;

  async function atEnd({ ground }: Level): Promise<RiverResult> {
    const heights = new Float32Array(ground.heights), steps = schedule.reduce((a, b) => a + b);
    const ledger = countedLedger(site, heights, exportedVolume(ground), ground.uplifted);
    if (!ground.uplifted && ledger.erodedVolume === 0 && steps > 0) {
      const { erodibility = 1, precipitation, mask } = settings;
      context.warn(whyUnchanged(site, { erodibility, precipitation, mask }));
    }
    return {
      heights,
      ledger,
      chosen: {
        ...{ duration, steps, timeStep, levels, erodibility: meanOf(erodibility) },
        ...{ landslides, meanTalusAngle: model.meanTalusAngle, diffusivity },
      },
      sediment: wants("sediment") ? heights.map((_, cell) => coverAt(ground, cell)) : undefined,
      bedrock: wants("rock") ? ground.bedrock : undefined,
      drainageArea: wants("drainageArea")
        ? await drainageAreas(ground, model, context.part(0.95, 1))
        : undefined,
      frames: history?.frames,
      history: history?.table,
    };
  }
  const afterStep = history?.afterStep.bind(history);
  return await evolve(site, model, { afterStep, atEnd }, context.part(0, 0.95));
}

async function drainageAreas(
  { heights }: Ground,
  { rivers }: RiverModel,
  context: Context,
): Promise<Float32Array> {
  const areas = new Float32Array(await rivers!.catchments(context));
  return areas.map((area, cell) => Number.isNaN(heights[cell]) ? NaN : area);
}
