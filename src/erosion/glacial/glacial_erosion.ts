import type { Context } from "../../core/context.ts";
import { bandCount } from "../../flow/lattice.ts";
import { type Surface, valueRange } from "../../raster/raster.ts";
import { coverAt } from "../bedrock.ts";
import { meanOf, whyUnchanged } from "../fields.ts";
import { exportedVolume } from "../ground.ts";
import { countedLedger, type Ledger } from "../ledger.ts";
import { evolve, type Level } from "../pyramid.ts";
import { type Site, siteOf, type SiteSettings } from "../site.ts";
import { floorAt, forDiscs, type Glaciers, STAGES, type Stroke } from "./glaciers.ts";
import { GlacierModel } from "./model.ts";
import { type GlacierPlan, type GlacierSettings, planGlaciers } from "./plan.ts";

export interface GlacierResult {
  readonly heights: Float32Array;
  readonly ledger: Ledger;
  /** In metres. Of a field, its mean. */
  readonly chosen: Record<"meanSnowLine" | "cirqueWidth", number>;
  readonly ice?: Float32Array;
  readonly sediment?: Float32Array;
}

// In radii, where the ice ends: at the foot of its outer moraine.
const MARGIN = 1.15;

export async function erodeByIce(
  dem: Surface,
  settings: GlacierSettings & SiteSettings,
  wants: (output: "ice" | "sediment") => boolean,
  context: Context,
): Promise<GlacierResult> {
  const site = siteOf(dem, settings, context), plan = planGlaciers(site, settings);
  const model = new GlacierModel(site, plan, context);

  async function atEnd({ ground }: Level): Promise<GlacierResult> {
    const heights = new Float32Array(ground.heights);
    const ledger = countedLedger(site, heights, exportedVolume(ground));
    if (ledger.erodedVolume === 0 && plan.duration > 0) context.warn(whyNoIce(site, plan));
    return {
      heights,
      ledger,
      chosen: { meanSnowLine: meanOf(plan.snowLine), cirqueWidth: plan.cirqueWidth },
      ice: wants("ice") ? await iceOf(model.glaciers!, context.part(0.95, 1)) : undefined,
      sediment: wants("sediment") ? heights.map((_, cell) => coverAt(ground, cell)) : undefined,
    };
  }
  return await evolve(site, model, { atEnd }, context.part(0, 0.95));
}

function whyNoIce(site: Site, { erodibility, precipitation, snowLine }: GlacierPlan): string {
  const top = Math.round(valueRange(site.heights).max * site.metresPerUnit);
  return whyUnchanged(
    site,
    { erodibility, precipitation, mask: site.mask },
    `too little land lies above the snow line of ${Math.round(meanOf(snowLine))} m to feed a ` +
      `glacier. The highest ground is at ${top} m. Try a lower snow-line.`,
  );
}

/** The thickness of the last glaciers, over the bed that they left. */
async function iceOf(glaciers: Glaciers, context: Context): Promise<Float32Array> {
  const { ground, radii, thicknesses } = glaciers, { heights } = ground;
  const ice = new Float32Array(heights.length);
  heights.forEach((height, cell) => Number.isNaN(height) && (ice[cell] = NaN));
  const stroke: Stroke = (node, start, end, offset, stride, aside) => {
    const thickness = thicknesses[node], top = floorAt(glaciers, node, STAGES.at(-1)!) + thickness;
    for (let cell = start; cell < end; cell++, offset += stride) {
      const dome = thickness * (1 - (offset * offset + aside) / (MARGIN * MARGIN));
      if (dome > ice[cell]) ice[cell] = Math.max(ice[cell], Math.min(dome, top - heights[cell]));
    }
  };
  const widest = valueRange(radii).max, bands = bandCount(ground);
  for (let band = 0; band < bands; band++) {
    forDiscs(glaciers, band, widest, stroke);
    await context.progress((band + 1) / bands);
  }
  return ice;
}
