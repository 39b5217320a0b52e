// The step of river-erosion: route, lift, cut and fill, slide, spread, creep.
import { shareable } from "../../compute/memory.ts";
import type { Context } from "../../core/context.ts";
import { hash, streamKey } from "../../core/numeric/random.ts";
import type { FlowNetwork } from "../../flow/network.ts";
import { rimMask } from "../../flow/rim.ts";
import { meanCellSize } from "../../raster/metrics.ts";
import { type Field, valueRange } from "../../raster/raster.ts";
import { degreesOf } from "../../raster/slope_survey.ts";
import { bedrockTracking } from "../bedrock.ts";
import { meanOf, scaled, USUAL_PRECIPITATION } from "../fields.ts";
import type { Process } from "../ground.ts";
import type { Site } from "../site.ts";
import { creep, creepToBaseLevel } from "../hillslope/creep.ts";
import { landslides } from "../hillslope/landslides.ts";
import { talusOfAngles, talusOfSite } from "../hillslope/talus.ts";
import { fieldOn } from "../levels.ts";
import type { Level, Model } from "../pyramid.ts";
import { shoreline } from "../shoreline.ts";
import { outcrops } from "../strata/outcrops.ts";
import { uplift } from "../uplift.ts";
import { deltas } from "./deltas.ts";
import { floodplains } from "./floodplains.ts";
import { incision } from "./incision.ts";
import { type RiverPlan, usualSlope } from "./plan.ts";
import { routing, type RoutingProcess } from "./routing.ts";
import type { StreamPower } from "./stream_power.ts";
import { transport } from "./transport.ts";

// All were chosen by eye, on noise and on DEMs from 1 m to 9 km.
// Against the pace of the rivers: the retreat of cliffs, and the spreading of floodplains.
const RETREAT = 8, SPREAD = 1.5;
// Against the usual slope: that of a small fan, and of a delta's front.
const FAN = 0.13, DELTA_FRONT = 0.1;
// Against the usual fall over one cell: cover that is a floodplain, and a lake that is shallow.
const COVER = 2.5, SHALLOW = 2;
// In cells, the catchments of a small fan, and of a river that halves the talus of its banks.
const FAN_CELLS = 500, UNDERCUT_CELLS = 600;
// The talus against the DEM's slopes, and the catchment in cells that has a floodplain. A coarse
// level may keep steep, narrow valleys, since finer ones open them up.
const FINE = { talus: 1.45, floodplain: 2000 }, COARSE = { talus: 2.3, floodplain: 100_000 };

/** What the processes of one level share. Slopes are in the DEM's unit for each metre. */
interface Scales extends Level {
  readonly size: number;
  readonly slope: number;
  readonly network: FlowNetwork;
  readonly rim?: Uint8Array;
}

export class RiverModel implements Model {
  readonly schedule: readonly number[];
  readonly riseOn?: (site: Site) => Field;
  /** Of the latest level. */
  rivers?: RoutingProcess;
  meanTalusAngle = 90;
  readonly #finest: Site;
  readonly #plan: RiverPlan;
  readonly #tracksBedrock: boolean;
  readonly #context: Context;
  readonly #owed = { volume: 0 };

  constructor(finest: Site, plan: RiverPlan, wantsCover: boolean, context: Context) {
    this.schedule = plan.schedule;
    this.#finest = finest, this.#plan = plan, this.#context = context;
    this.#tracksBedrock = wantsCover || plan.deposition > 0 || plan.levels > 1;
    if (scaled(plan.uplift, 1) === 0) return;
    this.riseOn = (site) =>
      this.#field(site, plan.uplift, plan.timeStep / site.metresPerUnit, site.mask);
  }

  readonly weaknessOn = (site: Site): Field => fieldOn(site, this.#finest, this.#plan.erodibility);

  processesOn(level: Level): Process[] {
    const { site, ground, workspace, finest } = level, plan = this.#plan, context = this.#context;
    const rivers = this.rivers = routing(
      ground,
      {
        runoff: this.#field(site, plan.precipitation, 1 / USUAL_PRECIPITATION),
        rho8Key: plan.routing === "random" ? streamKey(plan.seed, "rivers") : undefined,
      },
      workspace,
      context,
    );
    const { network } = rivers, { graph } = network;
    const slides = plan.landslides === "on" && plan.pace > 0, settles = plan.deposition > 0;
    const slope = slides || settles ? usualSlope(site, plan.raisedSlope) / site.metresPerUnit : 0;
    const rise = this.riseOn?.(site), rim = rise === undefined ? undefined : rimMask(site);
    const sinks = (typeof rise === "object" ? valueRange(rise).min : rise ?? 0) < 0;
    const scales = { ...level, size: meanCellSize(site.metrics), slope, network, rim };
    const spread = plan.diffusivity * plan.timeStep;
    const held = spread > 0 && rim &&
      creepToBaseLevel(ground, { spread, rim, spare: graph.areas }, workspace, context);
    const talus = slides ? this.#talus(scales) : 0, even = this.#law(site);
    const rock = plan.strata && outcrops(level, graph, plan.strata, { ...even, talus }, context);
    const law = { ...even, strength: (rock ?? even).strength };
    return [
      rivers,
      rim && uplift(ground, rise!, rim, context),
      held && held.forecast,
      rock,
      settles ? this.#transport(scales, law) : incision({ ground, graph, law }, slides, context),
      settles && ground.sea && this.#deltas(scales),
      slides && this.#landslides(scales, rock?.talus ?? talus),
      settles && plan.pace > 0 && this.#floodplains(scales),
      held ? held.correct : spread > 0 && creep(ground, spread, workspace, context),
      ground.sea && (sinks || (settles && finest)) && shoreline(ground, site.grid, sinks),
      this.#tracksBedrock && bedrockTracking(ground, context),
    ].filter((process) => !!process);
  }

  #law(site: Site): StreamPower {
    const { erodibility, timeStep, areaExponent, slopeExponent } = this.#plan;
    const factor = timeStep * site.metresPerUnit ** (slopeExponent - 1);
    return {
      strength: this.#field(site, erodibility, factor, site.mask),
      areaExponent,
      slopeExponent,
    };
  }

  #transport(
    { ground, workspace, network: { graph }, size, slope }: Scales,
    law: StreamPower,
  ): Process {
    const cell = meanCellSize(this.#finest.metrics);
    const fan = { slope: FAN * slope, area: FAN_CELLS * cell * cell, cover: COVER * slope * cell };
    const { deposition } = this.#plan, shallow = SHALLOW * slope * size;
    return transport({ ground, graph, law, deposition, shallow, fan }, workspace, this.#context);
  }

  #deltas({ ground, slope, finest, steps }: Scales): Process {
    const share = this.#plan.delta / 100, taper = DELTA_FRONT * slope;
    return deltas(ground, { share, taper, owed: this.#owed, steps: finest ? steps : undefined });
  }

  #talus({ site, slope, finest }: Scales): Field {
    const { talusAngle, seed } = this.#plan;
    const talus = talusAngle === undefined
      ? talusOfSite(
        site,
        slope,
        (finest ? FINE : COARSE).talus,
        hash(streamKey(seed, "rock"), site.width),
      )
      : fieldOn(site, this.#finest, talusOfAngles(talusAngle, site.metresPerUnit));
    this.meanTalusAngle = degreesOf(meanOf(talus) * site.metresPerUnit);
    return talus;
  }

  #landslides({ site, ground, network, size, rim }: Scales, talus: Field): Process {
    const { erodibility, deposition, pace } = this.#plan;
    // Rock that is harder than most slides more slowly. A number and a raster of it must agree.
    const relative = this.#field(site, erodibility, 1 / meanOf(erodibility), site.mask);
    const capped = (value: number): number => value > 0.9999 ? 1 : value;
    const weakness = typeof relative === "number" ? capped(relative) : relative.map(capped);
    const undercut = deposition > 0
      ? { areas: network.graph.areas, fullArea: UNDERCUT_CELLS * size * size }
      : undefined;
    return landslides(
      ground,
      { talus, retreat: RETREAT * pace, weakness, undercut, rim },
      this.#context,
    );
  }

  #floodplains(
    { ground, network: { graph: { areas } }, size, slope, finest, rim }: Scales,
  ): Process {
    const spread = SPREAD * this.#plan.pace, fullCover = COVER * slope * size;
    const fullArea = (finest ? FINE : COARSE).floodplain * size * size;
    return floodplains(ground, { spread, fullArea, fullCover, areas, rim }, this.#context);
  }

  /** A setting on a level's grid, times a factor and a mask. Threads can share it. */
  #field(site: Site, field: Field, factor: number, mask?: Float32Array): Field {
    const own = scaled(fieldOn(site, this.#finest, field), factor, mask);
    return typeof own === "number" ? own : shareable(own);
  }
}
