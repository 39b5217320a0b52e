// The rivers of a refined window as lines, with the catchments that they bring from beyond it.
import type { Context } from "../../core/context.ts";
import { dryDomainOf } from "../../flow/domain.ts";
import { OUTLET, stepCode } from "../../flow/lattice.ts";
import { findChannels, valuesAt } from "../../hydrology/rivers/channels.ts";
import { SECONDS_PER_YEAR } from "../../hydrology/rivers/discharge.ts";
import { traceReaches } from "../../hydrology/rivers/reaches.ts";
import { cellMetrics } from "../../raster/metrics.ts";
import { COL_STEP, ROW_STEP } from "../../raster/neighbours.ts";
import type { Surface } from "../../raster/raster.ts";
import type { Feature } from "../../vector/layer.ts";
import { MOUTH } from "./patch.ts";
import type { Refined } from "./refine.ts";
import type { Source } from "./source.ts";

// Metres a year, as `rivers` has it by default.
const RUNOFF = 1;

export async function reachesOf(
  { datum, metresPerUnit }: Source,
  dem: Surface,
  { areas, codes }: Required<Refined>,
  minArea: number,
  context: Context,
): Promise<Feature[]> {
  const { grid, values } = dem, dry = dryDomainOf(dem, cellMetrics(grid)), { width, height } = grid;
  const flow = {
    ...{ width, height, wraps: dry.wraps },
    codes: new Uint8Array(codes.length).fill(OUTLET),
    totals: new Float64Array(areas),
  };
  // Each river is followed until it meets one that was, itself, or the end of the land.
  const walks = new Int32Array(codes.length);
  for (let start = 0; start < codes.length; start++) {
    if (!(areas[start] >= minArea)) continue;
    for (let cell = start; !walks[cell] && codes[cell] < MOUTH;) {
      walks[cell] = start + 1;
      const code = codes[cell], row = Math.floor(cell / width) + ROW_STEP[code];
      const col = cell % width + COL_STEP[code], next = row * width + (col + width) % width;
      if (row < 0 || row === height || (!flow.wraps && (col < 0 || col === width))) break;
      if (walks[next] === start + 1 || Number.isNaN(values[next])) break;
      flow.codes[cell] = stepCode(flow, cell % width, code);
      if (!(flow.totals[next] >= flow.totals[cell])) flow.totals[next] = flow.totals[cell];
      cell = next;
    }
  }
  const channels = findChannels(flow, minArea, context);
  const network = {
    ...channels,
    areas: valuesAt(channels.cells, flow.totals),
    discharges: channels.flows.map((area) => area * RUNOFF / SECONDS_PER_YEAR),
  };
  const outlets = new Uint8Array(values.length).map((_, cell) => Number(values[cell] <= datum));
  const terrain = { ...dry, outlets, seaHeight: datum };
  return await traceReaches(network, terrain, { grid, smooth: true, metresPerUnit }, context);
}
