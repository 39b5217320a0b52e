import { scanCells } from "../../compute/cells.ts";
import type { Context } from "../../core/context.ts";
import { sound, type Soundings, warnOfSoundings } from "../../flow/sea/guess.ts";
import { cellMetrics } from "../../raster/metrics.ts";
import { type Field, metresPerHeightUnit, type Surface, valueRange } from "../../raster/raster.ts";
import { type Ledger, volumeChange } from "../ledger.ts";
import { bedsOn, type Strata } from "../strata/strata.ts";
import { degreesOf, forSlopes, SlopeHistogram, surveySpacing } from "../../raster/slope_survey.ts";
import {
  heightQuantum,
  runThermal,
  type ThermalSettings,
  type ThermalTerrain,
} from "./thermal_run.ts";

const DRY_SAND_ANGLE = 34;
const STABLE_SHARE = 0.6;

export async function erodeThermally(
  dem: Surface,
  settings: Omit<ThermalSettings, "talusAngle"> & { talusAngle?: Field; strata?: Strata },
  context: Context,
): Promise<{ heights: Float32Array; ledger: Ledger; talusAngle: number }> {
  const { values } = dem, { strata } = settings;
  const metrics = cellMetrics(dem.grid), metresPerUnit = metresPerHeightUnit(dem);
  const layers = strata &&
    {
      strata,
      beds: bedsOn(dem.grid, metresPerUnit, strata),
      corner: { col: 0, row: 0 },
      original: values,
    };
  const terrain = {
    values,
    metrics,
    metresPerUnit,
    quantum: heightQuantum(scanCells(values)),
    layers,
  };
  let { talusAngle } = settings;
  if (talusAngle === undefined) {
    const slopes = new SlopeHistogram();
    forSlopes(values, metrics, metresPerUnit, surveySpacing(values.length), slopes.add);
    talusAngle = suitableTalusAngle(slopes);
  }
  const least = typeof talusAngle === "number" ? talusAngle : valueRange(talusAngle).min;
  if (settings.iterations === 0) {
    const ledger = thermalLedger({ lowered: 0, raised: 0 }, settings.deposit);
    return { heights: values.slice(), ledger, talusAngle: least };
  }
  if (!settings.mask) warnOfCrumblingSea(sound(dem.grid, values), context);
  const resolved = { ...settings, talusAngle };
  const { heights, activeIterations } = await runThermal(terrain, resolved, context);
  if (activeIterations === 0) {
    context.warn(`Nothing changed: ${whyNothingChanged(terrain, resolved)}.`);
  }
  return {
    heights,
    ledger: thermalLedger(volumeChange(values, heights, metrics, metresPerUnit), settings.deposit),
    talusAngle: least,
  };
}

export function warnOfCrumblingSea(soundings: Soundings, context: Context): void {
  warnOfSoundings(soundings, "a mask can protect it", context);
}

export function suitableTalusAngle(slopes: SlopeHistogram): number {
  return Math.min(DRY_SAND_ANGLE, Number(slopes.angleAt(STABLE_SHARE).toPrecision(2)));
}

export function thermalLedger(
  { lowered, raised }: { lowered: number; raised: number },
  deposit: number,
): Ledger {
  const exportedVolume = deposit < 100 ? Math.max(0, lowered - raised) : 0;
  return { erodedVolume: lowered, depositedVolume: raised, exportedVolume, addedVolume: 0 };
}

function whyNothingChanged(
  { values, metrics, metresPerUnit }: ThermalTerrain,
  { talusAngle, abrasion, mask }: ThermalSettings,
): string {
  if (abrasion === 0) return "abrasion is 0";
  let steepest = 0;
  forSlopes(values, metrics, metresPerUnit, 1, (slope) => steepest = Math.max(steepest, slope));
  if (steepest === 0) return "the DEM is flat";
  const angle = degreesOf(steepest);
  const advice = `the steepest is ${Number(angle.toPrecision(3))}°. Try a lower talus-angle`;
  if (typeof talusAngle === "number" && angle <= talusAngle) {
    return `no slope exceeds ${talusAngle}°; ${advice}`;
  }
  return `no slope${mask ? " inside the mask" : ""} is steep enough to move; ${advice}`;
}
