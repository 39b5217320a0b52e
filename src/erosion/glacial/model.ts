// The steps of glacial-erosion: the ice advances three times and drops its moraines; then, in the
// thaw, water and landslides work on the ground that it bared.
import { shareable } from "../../compute/memory.ts";
import type { Context } from "../../core/context.ts";
import { streamKey } from "../../core/numeric/random.ts";
import type { BandedGraph } from "../../flow/network_tasks.ts";
import { meanCellSize } from "../../raster/metrics.ts";
import { type Field, fieldAt } from "../../raster/raster.ts";
import { bedrockTracking } from "../bedrock.ts";
import { scaled, USUAL_PRECIPITATION } from "../fields.ts";
import { floodplains } from "../fluvial/floodplains.ts";
import { incision } from "../fluvial/incision.ts";
import { routing } from "../fluvial/routing.ts";
import { during, type Process, stepwise } from "../ground.ts";
import { landslides } from "../hillslope/landslides.ts";
import { talusOfSite } from "../hillslope/talus.ts";
import { fieldOn } from "../levels.ts";
import { type Level, levelsFor, type Model } from "../pyramid.ts";
import type { Site } from "../site.ts";
import { flowLines } from "./flow_lines.ts";
import { type Glaciers, STAGES } from "./glaciers.ts";
import { findKnobs } from "./knobs.ts";
import { moraines } from "./moraines.ts";
import type { GlacierPlan } from "./plan.ts";
import { troughs } from "./troughs.ts";

// All were chosen by eye. Against the relief, the heights above the snow line at which all that
// falls stays, and below it at which as much melts.
const ALL_SNOW = 0.1, AS_MUCH_MELT = 0.3;
// The cells across a cirque from which the early stages can run on a coarser grid.
const COARSE_CELLS = 8;
const THAW_STEPS = 3;
// In a step of the thaw, in cells: how far a gully of 20 cells' catchment retreats, how far a cliff
// does, and how far a floor spreads. The low exponent spares the lips of hanging valleys.
const GULLY = 0.25, GULLY_CELLS = 20, GULLY_EXPONENT = 0.25, RETREAT = 0.7, SPREAD = 0.8;
// The talus against the DEM's slopes, and in squared cirque widths a river with a full floodplain.
const TALUS = 3.5, FLOODPLAIN = 200;
// Against the rise of a trough's side over a cirque's width, the cut that bares the ground fully.
const BARED = 0.05;

export class GlacierModel implements Model {
  readonly schedule: readonly number[];
  readonly drowns = true;
  /** Of the latest level. */
  glaciers?: Glaciers;
  readonly #finest: Site;
  readonly #plan: GlacierPlan;
  readonly #context: Context;

  constructor(finest: Site, plan: GlacierPlan, context: Context) {
    this.#finest = finest, this.#plan = plan, this.#context = context;
    const fine = plan.cirqueWidth >= COARSE_CELLS * meanCellSize(finest.metrics);
    this.schedule = levelsFor(finest, fine ? 2 : 1) === 2
      ? [STAGES.length - 1, 1 + THAW_STEPS]
      : [STAGES.length + THAW_STEPS];
  }

  readonly weaknessOn = (site: Site): Field => fieldOn(site, this.#finest, this.#plan.erodibility);

  processesOn(level: Level): Process[] {
    const { ground, workspace, steps, finest } = level, context = this.#context;
    const rho8Key = streamKey(this.#plan.seed, "glaciers");
    const rivers = routing(ground, { runoff: 1, rho8Key }, workspace, context);
    const { graph } = rivers.network, glaciers = this.glaciers = this.#glaciersOn(level);
    const icy = finest ? steps - THAW_STEPS : steps, firstStage = finest ? STAGES.length - icy : 0;
    const ice = [
      flowLines({ ...glaciers, graph }, firstStage, context),
      troughs(glaciers, firstStage, context),
      bedrockTracking(ground, context),
    ];
    if (!finest) return [rivers, ...ice];
    return [
      rivers,
      ...during(0, icy, ice),
      ...during(icy - 1, icy, [moraines(glaciers, context)]),
      ...during(icy, steps, this.#thaw(level.site, glaciers, graph)),
    ];
  }

  #glaciersOn({ site, ground, workspace }: Level): Glaciers {
    const plan = this.#plan, { cirqueWidth, steepness, relief } = plan, { heights } = site;
    const [before, balance, knobs, radii, thicknesses, surfaces] = [0, 1, 2, 3, 4, 5].map((index) =>
      workspace.take(`glaciers ${index}`, Float32Array, heights.length)
    );
    const [snowLine, snowfall, work] = [
      scaled(fieldOn(site, this.#finest, plan.snowLine), 1 / site.metresPerUnit),
      scaled(fieldOn(site, this.#finest, plan.precipitation), 1 / USUAL_PRECIPITATION),
      scaled(this.weaknessOn(site), plan.duration),
    ];
    before.set(heights);
    // From the heights before any ice, which stand for its surface better than its bed does.
    for (let cell = 0; relief > 0 && cell < heights.length; cell++) {
      const above = (heights[cell] - fieldAt(snowLine, cell)) / relief;
      balance[cell] = above > 0
        ? Math.min(1, above / ALL_SNOW) * fieldAt(snowfall, cell)
        : above / AS_MUCH_MELT;
    }
    findKnobs(knobs, site, plan);
    return {
      ...{ ground, before, balance, knobs, radii, thicknesses, surfaces },
      ...{ cirqueWidth, steepness, relief },
      work: typeof work === "number" ? work : shareable(work),
    };
  }

  #thaw(site: Site, glaciers: Glaciers, graph: BandedGraph): Process[] {
    const { ground, before, work, steepness, cirqueWidth } = glaciers, { heights, mask } = ground;
    const { slope, seed } = this.#plan, context = this.#context, size = meanCellSize(site.metrics);
    // The ice is done with these two.
    const { knobs: bared, balance: strength } = glaciers;
    const pace = GULLY * size / (GULLY_CELLS * size * size) ** GULLY_EXPONENT;
    const survey = stepwise(() => {
      for (let cell = 0; cell < heights.length; cell++) {
        const cut = (before[cell] - heights[cell]) / (BARED * steepness * cirqueWidth);
        const weight = Math.min(1, fieldAt(work, cell)) * (mask ? mask[cell] : 1);
        bared[cell] = cut > 0 ? Math.min(1, cut) * weight : 0;
        strength[cell] = pace * bared[cell];
      }
    });
    const floors = { spread: SPREAD, fullArea: FLOODPLAIN * cirqueWidth ** 2 };
    const law = { strength, areaExponent: GULLY_EXPONENT, slopeExponent: 1 };
    const talus = talusOfSite(site, slope, TALUS, streamKey(seed, "rock"));
    return [
      survey,
      floodplains({ ...ground, mask: bared }, { ...floors, areas: graph.areas }, context),
      incision({ ground, graph, law }, true, context),
      landslides(ground, { talus, retreat: RETREAT, weakness: bared }, context),
      bedrockTracking(ground, context),
    ];
  }
}
