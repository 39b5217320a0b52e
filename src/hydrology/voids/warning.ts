// Water ends at nodata, so a few voids in a valley can swallow most of a DEM's rivers.
import { scanCells } from "../../compute/cells.ts";
import type { Context } from "../../core/context.ts";
import type { DemDomain } from "../../flow/domain.ts";
import { type FlowDirections, NODATA } from "../../flow/lattice.ts";
import { drain } from "../../flow/router.ts";
import { rowWeights } from "../../flow/sea/connected.ts";
import { cellsOfBodies, isWithin, nodataBodies, shoresOf } from "../../flow/voids.ts";
import { wholeOf } from "../../raster/grid.ts";
import { labelUpstream } from "../watersheds/watersheds.ts";

/** Less is what any few voids on hillsides catch. */
const NOTABLE_SHARE = 0.02;
/** In cells. Routing more, just to measure a warning, would take several times as long as a fill. */
const MOST_ROUTED = 2 ** 22;

/** Without `directions`, it routes the terrain itself, but only if there are voids. */
export async function warnOfVoids(
  terrain: DemDomain,
  directions: FlowDirections | undefined,
  context: Context,
): Promise<void> {
  const { heights, width, outlets: sea } = terrain, whole = wholeOf(terrain);
  if (!scanCells(heights).holes) return;
  const weights = rowWeights(terrain.metrics), quiet = context.part(1, 1);
  const voids = nodataBodies(heights, whole, weights).filter(({ box }) => isWithin(box, whole));
  if (voids.length === 0) return;
  if (!directions && heights.length > MOST_ROUTED) return warnOfUnmeasuredLoss(context);
  const flow = directions ?? await drain(terrain, quiet);
  const shores = shoresOf(cellsOfBodies(heights, whole, voids.map(({ seed }) => seed)), terrain);
  const labels = await labelUpstream(flow, shores.filter((cell) => !sea?.[cell]), quiet);
  let land = 0, lost = 0;
  for (let cell = 0; cell < labels.length; cell++) {
    if (flow.codes[cell] === NODATA || sea?.[cell]) continue;
    land += weights[cell / width | 0];
    if (labels[cell] >= 0) lost += weights[cell / width | 0];
  }
  warnOfLoss(lost / land, context);
}

/** `share` is that of the land whose water ends in a void. */
export function warnOfLoss(share: number, { warn }: Context): void {
  if (share >= NOTABLE_SHARE) warn(lossOf(`${Math.round(100 * share)}%`));
}

/** For a tool that sees voids, but does not follow the water to them. */
export function warnOfUnmeasuredLoss({ warn }: Context): void {
  warn(lossOf("some"));
}

function lossOf(amount: string): string {
  return `The water of ${amount} of the land ends in voids, holes of nodata inside the DEM. ` +
    "Unless they are real sinks, close them first with fill-voids.";
}
