// Moves outlets that a user placed by eye onto the rivers that they meant.
import type { Context } from "../../core/context.ts";
import { DataError } from "../../core/errors.ts";
import type { DemDomain } from "../../flow/domain.ts";
import { meanCellSize } from "../../raster/metrics.ts";
import { describeArea, type Land, usualRiverArea } from "../land.ts";
import type { Gauge, Gauges } from "./gauges.ts";

/** Where a basin ends. */
export interface Outlet {
  readonly id: number;
  readonly cell: number;
  /** Metres from its gauge to the centre of that cell. */
  readonly moved: number;
}

/** How far a gauge may move, in metres, and the catchment of the smallest river to move to. */
export interface Snapping {
  readonly snapDistance: number;
  readonly minArea: number;
}

interface Candidate extends Outlet {
  readonly area: number;
  /** As `moved`, but 0 in the gauge's own cell. */
  readonly away: number;
}

const SNAP_CELLS = 5, FAR_LARGER = 2, MISFIT = 1.25, MAX_COMPLAINTS = 10;
/** Moving the whole snap distance must gain this share of a known area. */
const COST_OF_MOVING = 0.05;

export function usualSnapping(terrain: DemDomain, land: Land, given: Partial<Snapping>): Snapping {
  const snapDistance = given.snapDistance ??
    Number((SNAP_CELLS * meanCellSize(terrain.metrics)).toPrecision(2));
  // What drains less than the circle searched is a hillside, however small the DEM.
  const hillside = Number((Math.PI * snapDistance ** 2).toPrecision(2));
  return { snapDistance, minArea: given.minArea ?? Math.max(hillside, usualRiverArea(land)) };
}

/** An outlet for each gauge that finds a cell of its own. `totals` are drained areas. */
export function snapGauges(
  gauges: Gauges,
  terrain: DemDomain,
  totals: Float64Array,
  snapping: Snapping,
  { warn }: Context,
): Outlet[] {
  const outlets = new Map<number, Outlet>(), complaints = [...gauges.complaints];
  for (const gauge of gauges.points) {
    const near = cellsNear(gauge, terrain, totals, snapping.snapDistance);
    if (near.length === 0) {
      complaints.push(
        `${gauge.name} lies in the sea or in nodata, with no land within ` +
          `${snapping.snapDistance} m (snap-distance).`,
      );
      continue;
    }
    const best = bestOf(near, scoreFor(gauge, terrain, snapping)), first = outlets.get(best.cell);
    const doubt = first
      ? `Outlet ${gauge.id} snaps to the cell of outlet ${first.id}, and gets no basin.`
      : doubtOf(gauge, best, bestOf(near, ({ area }) => area));
    if (doubt) complaints.push(doubt);
    if (!first) outlets.set(best.cell, best);
  }
  if (outlets.size === 0) throw new DataError(complaints.at(-1));
  complaints.slice(0, MAX_COMPLAINTS).forEach((text) => warn(text));
  const more = complaints.slice(MAX_COMPLAINTS).map((text) => /\d+/.exec(text)![0]);
  if (more.length > 0) warn(`Check these outlets too, for the same reasons: ${more.join(", ")}.`);
  return [...outlets.values()];
}

/** The nearest river; failing that, what drains most for how far it is. A known area decides alone. */
function scoreFor(
  { area: known, row }: Gauge,
  { metrics: { dx, dy }, height }: DemDomain,
  { snapDistance, minArea }: Snapping,
): (candidate: Candidate) => number {
  const own = Math.min(height - 1, Math.floor(row)), size = Math.max(dx[own], dy[own]);
  return ({ area, away }) => {
    if (known) {
      return -Math.abs(Math.log(area / known)) - COST_OF_MOVING * (away && away / snapDistance);
    }
    const nearness = 1 / (1 + away / size);
    // Any river scores above 1, and anything smaller below.
    return area >= minArea ? 1 + nearness : nearness * area / minArea;
  };
}

function doubtOf({ name, area: known }: Gauge, best: Candidate, largest: Candidate): string {
  const drains = `${name} drains ${describeArea(best.area)}`;
  if (known) {
    if (Math.max(best.area / known, known / best.area) <= MISFIT) return "";
    return `${drains}, the nearest in reach to its known ${describeArea(known)}. Check that ` +
      "area-field is in m², and that the DEM holds the whole catchment; or raise snap-distance.";
  }
  if (largest.area < FAR_LARGER * best.area) return "";
  return `${drains}, but a river ${Math.round(largest.moved)} m from it drains ` +
    `${describeArea(largest.area)}. If that one is meant, move the point or set area-field.`;
}

function bestOf(near: readonly Candidate[], score: (it: Candidate) => number): Candidate {
  return near.reduce((best, it) => score(it) > score(best) ? it : best);
}

function cellsNear(
  { id, col, row }: Gauge,
  { width, height, wraps, metrics, outlets: sea }: DemDomain,
  totals: Float64Array,
  distance: number,
): Candidate[] {
  const ownCol = Math.min(width - 1, Math.floor(col)),
    ownRow = Math.min(height - 1, Math.floor(row));
  const dx = metrics.dx[ownRow], dy = metrics.dy[ownRow], near: Candidate[] = [];
  const cols = Math.min(width, Math.ceil(distance / dx)), rows = Math.ceil(distance / dy);
  for (let y = Math.max(0, ownRow - rows); y <= Math.min(height - 1, ownRow + rows); y++) {
    for (let x = ownCol - cols; x <= ownCol + cols; x++) {
      if (!wraps && (x < 0 || x >= width)) continue;
      const cell = y * width + (x + width) % width, area = totals[cell];
      const moved = Math.hypot((x + 0.5 - col) * dx, (y + 0.5 - row) * dy);
      const away = x === ownCol && y === ownRow ? 0 : moved;
      if (away <= distance && area > 0 && !sea?.[cell]) near.push({ id, cell, moved, away, area });
    }
  }
  return near;
}
