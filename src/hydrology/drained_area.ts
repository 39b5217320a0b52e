// Flow accumulation as users ask for it: from a DEM by any routing, or from directions.
import type { Context } from "../core/context.ts";
import { DataError, ParameterError } from "../core/errors.ts";
import {
  accumulateFlow,
  accumulateTerrain,
  exactRunoff,
  type Runoff,
} from "../flow/accumulation.ts";
import { type Coding, codingDoubt, countClashes, decodeD8 } from "../flow/d8.ts";
import { domainOf } from "../flow/domain.ts";
import { drain } from "../flow/router.ts";
import { accumulateSpread, type Spreading } from "../flow/spreading.ts";
import { type CellMetrics, cellMetrics } from "../raster/metrics.ts";
import type { Field, Raster, Surface } from "../raster/raster.ts";
import { warnOfVoids } from "./voids/warning.ts";

export interface AccumulationSettings {
  readonly unit: "area" | "cells";
  readonly weight: Field;
  readonly routing: "d8" | Spreading;
  readonly codes: Coding;
  readonly seaLevel?: number;
}

const SPREADING_BYTES = 32;

export async function drainedArea(
  { dem, direction }: { dem?: Surface; direction?: Surface },
  settings: AccumulationSettings,
  context: Context,
): Promise<Raster> {
  checkSource(!!dem, !!direction, settings);
  const { grid } = (dem ?? direction)!, runoff = runoffOf(grid.width, cellMetrics(grid), settings);
  const values = dem
    ? await fromHeights(dem, runoff, settings, context)
    : await fromDirections(direction!, runoff, settings.codes, context);
  return { grid, values, dataType: countsCells(settings) ? "int32" : "float64" };
}

export function checkSource(dem: boolean, direction: boolean, given: AccumulationSettings): void {
  if (dem === direction) {
    throw new ParameterError(`Give either dem or direction; found ${dem ? "both" : "neither"}.`);
  }
  if (direction && (given.seaLevel !== undefined || given.routing !== "d8")) {
    const option = given.routing === "d8" ? "sea-level" : `routing ${given.routing}`;
    throw new ParameterError(`${option} needs a dem; a direction raster has no heights.`);
  }
}

export function countsCells({ unit, weight, routing }: AccumulationSettings): boolean {
  return unit === "cells" && weight === 1 && routing === "d8";
}

export function runoffOf(
  width: number,
  { area }: CellMetrics,
  { unit, weight, routing }: AccumulationSettings,
): Runoff {
  const runoff = { perRow: unit === "area" ? area : area.map(() => 1), weight };
  return routing === "d8" ? exactRunoff(runoff, width) : runoff;
}

async function fromHeights(
  dem: Surface,
  runoff: Runoff,
  { routing, seaLevel }: AccumulationSettings,
  context: Context,
): Promise<Float64Array> {
  if (routing !== "d8") {
    context.requireMemory(SPREADING_BYTES * dem.values.length, `routing ${routing} on this DEM`);
  }
  const terrain = domainOf(dem, seaLevel, context);
  const flow = routing === "d8"
    ? await accumulateTerrain(terrain, runoff, context)
    : await accumulateSpread(
      terrain,
      await drain(terrain, context.part(0, 0.3)),
      routing,
      runoff,
      context.part(0.3, 1),
    );
  await warnOfVoids(terrain, flow, context);
  return flow.totals;
}

async function fromDirections(
  direction: Surface,
  runoff: Runoff,
  coding: Coding,
  context: Context,
): Promise<Float64Array> {
  const directions = await decodeD8(direction, coding, context.part(0, 0.4));
  const doubt = codingDoubt(countClashes(direction, direction.grid.width, coding), coding);
  const flow = { ...directions, totals: new Float64Array(direction.values.length) };
  await doubting(doubt, () => accumulateFlow(flow, runoff, context.part(0.4, 1)));
  if (doubt) context.warn(doubt);
  return flow.totals;
}

/** Adds a doubt of the codes to the error of a cycle, which misread codes often form. */
export async function doubting<T>(doubt: string, action: () => T | Promise<T>): Promise<T> {
  try {
    return await action();
  } catch (error) {
    throw doubt && error instanceof DataError ? new DataError(`${error.message} ${doubt}`) : error;
  }
}
