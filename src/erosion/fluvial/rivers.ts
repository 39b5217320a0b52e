import { sharedArray } from "../../compute/memory.ts";
import type { Context } from "../../core/context.ts";
import { fieldAt, metresPerHeightUnit, type Surface } from "../../raster/raster.ts";
import { withRouter } from "../../flow/router.ts";
import { domainOf } from "../../flow/domain.ts";
import { warnOfSeaFloor } from "../../flow/sea/guess.ts";
import { whyUnchanged } from "../fields.ts";
import { Landscape } from "./landscape.ts";
import { type Ledger, netLedger } from "../ledger.ts";
import { type Chosen, planRivers, type RiverSettings } from "./river_plan.ts";

export interface RiverResult {
  readonly heights: Float32Array;
  readonly ledger: Ledger;
  readonly chosen: Chosen;
  readonly sediment?: Float32Array;
  readonly drainageArea?: Float32Array;
}

export async function erodeByRivers(
  dem: Surface,
  settings: RiverSettings,
  wanted: { readonly sediment: boolean; readonly drainageArea: boolean },
  context: Context,
): Promise<RiverResult> {
  const heights = sharedArray(Float32Array, dem.values.length);
  heights.set(dem.values);
  warnOfSeaFloor(dem, settings.seaLevel, context);
  const terrain = { ...domainOf(dem, settings.seaLevel, context), heights };
  const metresPerUnit = metresPerHeightUnit(dem);
  const { forces, chosen } = planRivers(terrain, metresPerUnit, settings), { steps } = chosen;

  return await withRouter(terrain, context, async (router) => {
    const landscape = new Landscape(dem.grid, terrain, router, forces);
    const bedrock = wanted.sediment ? dem.values.slice() : undefined;
    const datumAt = (cell: number, done: number): number =>
      landscape.rests ? fieldAt(forces.lift, cell) * (done - landscape.rests[cell]) : 0;
    for (let step = 0; step < steps; step++) {
      await landscape.step(step, context.part(step / (steps + 1), (step + 1) / (steps + 1)));
      // Bedrock is the lowest that the surface has been, leaving uplift aside.
      for (let cell = 0; bedrock && cell < heights.length; cell++) {
        bedrock[cell] = Math.min(bedrock[cell], landscape.heights[cell] - datumAt(cell, step + 1));
      }
    }
    const lifted = landscape.rests &&
      dem.values.map((height, cell) => height + datumAt(cell, steps));
    const ledger = netLedger(dem.values, heights, terrain.metrics, metresPerUnit, lifted);
    if (!lifted && ledger.erodedVolume === 0 && steps > 0) {
      const { erodibility = 1, precipitation, mask } = settings;
      context.warn(whyUnchanged(terrain, { erodibility, precipitation, mask }));
    }
    const sediment = bedrock?.map((floor, cell) =>
      Math.max(0, Math.fround(landscape.heights[cell] - datumAt(cell, steps)) - floor)
    );
    const drainageArea = wanted.drainageArea
      ? await landscape.drainageAreas(context.part(steps / (steps + 1), 1))
      : undefined;
    return { heights, ledger, chosen, sediment, drainageArea };
  });
}
