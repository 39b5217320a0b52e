// Where droplets end, their water gathers and runs on as streams, over every rim and to the sea.
// The streams take what droplets still carried and what slumps from the banks, and silt up lakes.
import type { Context } from "../../core/context.ts";
import type { DemDomain } from "../../flow/domain.ts";
import { codeOffsets, STOP } from "../../flow/lattice.ts";
import type { Drainage, Router } from "../../flow/router.ts";
import { type BatchVisitor, walkDownstream } from "../../flow/walk.ts";
import { meanCellSize } from "../../raster/metrics.ts";
import { type Field, fieldAt } from "../../raster/raster.ts";
import { notcher, undercutBanks } from "./banks.ts";

// Chosen by eye on noise. In usual falls over one cell, and for one overflow: what the water of one
// cell cuts from a rim at a rate of 1, the most that any stream cuts, and the most silt on a lake's
// floor. More would trench the rims of large basins, and bury their fans.
const STREAM_POWER = 3, DEEPEST_CUT = 10, DEEPEST_SILT = 0.7;
// In usual slopes: the banks of gullies, and of the notches in rims.
const BANK_SLOPE = 1.1, NOTCH_SLOPE = 0.3;
const SHOWERS_PER_SLUMP = 2, SHOWERS_PER_OVERFLOW = 6;

/** Volumes are in m² times the DEM's unit. */
export interface Streams {
  /** The fall over one cell on a usual slope, in the DEM's unit. */
  readonly typicalDrop: number;
  readonly rates: Field;
  readonly mask?: Float32Array;
  /** The water and the volume that droplets left on each cell. Both are used up. */
  readonly pooled: Float32Array;
  readonly loads: Float32Array;
  /** The streams are added to it. */
  readonly flow?: Float32Array;
}

/** Hollows that share one sheet of water, each known by the basin through which it overflows. */
interface Lakes {
  readonly ofBasin: Int32Array;
  readonly levels: Float32Array;
}

/**
 * Returns what follows each shower, which changes the router's heights, and gives the volume that
 * reached the sea or an edge. Showers are counted from the end, so that no load is left over.
 */
export function runoffStep(
  terrain: DemDomain,
  router: Router,
  streams: Streams,
): (showersLeft: number, context: Context) => Promise<number> {
  const { heights } = terrain, { typicalDrop, mask, pooled, loads, flow } = streams;
  const before = heights.slice(), scratch = new Float32Array(heights.length);
  const order = new Int32Array(heights.length),
    usualSlope = typicalDrop / meanCellSize(terrain.metrics);
  const banks = { before, loads, mask };

  async function overflow(context: Context): Promise<number> {
    const drainage = await router.route(context.part(0, 0.6)), lakes = lakesOf(drainage);
    const notch = notcher(terrain, banks, NOTCH_SLOPE * usualSlope);
    const cut = rimCutter(terrain, drainage, lakes, streams, scratch.fill(Infinity), before, notch);
    let ordered = 0;
    await walkDownstream(drainage, context.part(0.6, 0.9), (cells, count) => {
      order.set(cells.subarray(0, count), ordered);
      ordered += count;
      cut(cells, count);
    });
    for (let cell = 0; flow && cell < flow.length; cell++) flow[cell] += pooled[cell];
    const exported = siltLakes(
      terrain,
      drainage,
      order.subarray(0, ordered),
      lakes,
      streams,
      scratch,
    );
    before.set(heights);
    pooled.fill(0);
    loads.fill(0);
    return exported;
  }

  return async (showersLeft, context) => {
    if (showersLeft % SHOWERS_PER_SLUMP !== 0) return 0;
    // The last rills stay sharp.
    if (showersLeft > 0) {
      await undercutBanks(terrain, banks, BANK_SLOPE * usualSlope, context.part(0, 0.2));
    }
    before.set(heights);
    return showersLeft % SHOWERS_PER_OVERFLOW === 0 ? overflow(context.part(0.2, 1)) : 0;
  };
}

function lakesOf({ basins: { levels, order, spills, passes } }: Drainage): Lakes {
  const ofBasin = new Int32Array(levels.length);
  for (const basin of order) {
    const pass = spills[basin], below = passes.from[pass] ^ passes.to[pass] ^ basin;
    ofBasin[basin] = passes.heights[pass] < levels[basin] ? ofBasin[below] : basin;
  }
  return { ofBasin, levels: levels.slice() };
}

/** A stream cuts into what stands above the lowest bed upstream, its floor, and so lowers lakes. */
function rimCutter(
  { heights, metrics, seaHeight = -Infinity }: DemDomain,
  drainage: Drainage,
  lakes: Lakes,
  { typicalDrop, rates, mask, pooled }: Streams,
  floors: Float32Array,
  before: Float32Array,
  notch: (cell: number, bed: number) => void,
): BatchVisitor {
  const { codes, basins: { labels, levels } } = drainage, offsets = codeOffsets(drainage);
  const power = STREAM_POWER / meanCellSize(metrics);
  return (cells, count) => {
    for (let index = 0; index < count; index++) {
      const cell = cells[index], water = pooled[cell];
      if (water === 0) continue;
      const next = cell + offsets[codes[cell]], height = before[cell];
      if (floors[cell] < height) {
        const reach = typicalDrop * fieldAt(rates, cell) *
          Math.min(DEEPEST_CUT, power * Math.sqrt(water));
        const lowest = height > seaHeight ? Math.max(floors[cell], seaHeight) : floors[cell];
        const level = levels[labels[cell]], surface = Math.max(height, level);
        const bed = surface - Math.min(reach, surface - lowest) * (mask ? mask[cell] : 1);
        const lake = lakes.ofBasin[labels[cell]];
        if (level >= height) lakes.levels[lake] = Math.min(lakes.levels[lake], bed);
        if (bed < height) notch(cell, bed);
      }
      floors[next] = Math.min(floors[next], floors[cell], heights[cell]);
      pooled[next] += water;
    }
  };
}

/**
 * Carries the loads down `order`. Each lake catches them until it has its layer of silt, which
 * thins out toward the shore. Returns the volume that arrives at outlets.
 */
function siltLakes(
  { heights, width, metrics: { area } }: DemDomain,
  drainage: Drainage,
  order: Int32Array,
  { ofBasin, levels }: Lakes,
  { typicalDrop, mask, loads }: Streams,
  silt: Float32Array,
): number {
  const { codes, basins: { labels } } = drainage, offsets = codeOffsets(drainage);
  const rooms = new Float64Array(levels.length), caught = new Float64Array(levels.length);
  const most = DEEPEST_SILT * typicalDrop;
  for (let row = 0, cell = 0; row < area.length; row++) {
    for (const end = cell + width; cell < end; cell++) {
      const lake = ofBasin[labels[cell]], depth = levels[lake] - heights[cell];
      silt[cell] = depth > 0 ? most / (1 + most / depth) * (mask ? mask[cell] : 1) : 0;
      if (depth > 0) rooms[lake] += silt[cell] * area[row];
    }
  }
  for (let rank = 0; rank < order.length; rank++) {
    const cell = order[rank];
    let load = loads[cell];
    if (silt[cell] > 0) {
      const lake = ofBasin[labels[cell]], room = rooms[lake] - caught[lake];
      const taken = load < room ? load : room;
      caught[lake] += taken;
      load -= taken;
    }
    loads[cell + offsets[codes[cell]]] += load;
  }
  let exported = 0;
  for (let cell = 0; cell < codes.length; cell++) {
    if (codes[cell] & STOP) exported += loads[cell];
    if (silt[cell] === 0) continue;
    const lake = ofBasin[labels[cell]];
    heights[cell] += silt[cell] * caught[lake] / rooms[lake];
  }
  return exported;
}
