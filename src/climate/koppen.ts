// Köppen–Geiger classes, by the rules of Kottek, Grieser, Beck, Rudolf and Rubel (2006).
import type { LegendEntry } from "../core/style.ts";
import type { Months } from "./downscale.ts";

// In the colours that most maps of these classes share.
const CLASSES = [
  ["Af", "#0000ff", "Rainforest"],
  ["Am", "#0078ff", "Monsoon"],
  ["As", "#7cc4fc", "Savanna, dry summer"],
  ["Aw", "#46aafa", "Savanna"],
  ["BSh", "#f5a500", "Hot steppe"],
  ["BSk", "#ffdc64", "Cold steppe"],
  ["BWh", "#ff0000", "Hot desert"],
  ["BWk", "#ff9696", "Cold desert"],
  ["Cfa", "#c8ff50", "Humid subtropical"],
  ["Cfb", "#64ff50", "Oceanic"],
  ["Cfc", "#32c800", "Subpolar oceanic"],
  ["Csa", "#ffff00", "Hot Mediterranean"],
  ["Csb", "#c8c800", "Warm Mediterranean"],
  ["Csc", "#969600", "Cool Mediterranean"],
  ["Cwa", "#96ff96", "Subtropical, dry winter"],
  ["Cwb", "#64c864", "Highland, dry winter"],
  ["Cwc", "#329632", "Cool highland, dry winter"],
  ["Dfa", "#00ffff", "Hot continental"],
  ["Dfb", "#37c8ff", "Warm continental"],
  ["Dfc", "#007d7d", "Subarctic"],
  ["Dfd", "#00465f", "Severe subarctic"],
  ["Dsa", "#ff00ff", "Hot continental, dry summer"],
  ["Dsb", "#c800c8", "Warm continental, dry summer"],
  ["Dsc", "#963296", "Subarctic, dry summer"],
  ["Dwa", "#aaafff", "Hot continental, dry winter"],
  ["Dwb", "#5a78dc", "Warm continental, dry winter"],
  ["Dwc", "#4b50b4", "Subarctic, dry winter"],
  ["Dwd", "#320087", "Severe subarctic, dry winter"],
  ["EF", "#666666", "Ice cap"],
  ["ET", "#b2b2b2", "Tundra"],
  ["Dsd", "#966496", "Severe subarctic, dry summer"],
] as const;

export const KOPPEN_LEGEND: readonly Required<LegendEntry>[] = CLASSES.map((
  [symbol, color, name],
  index,
) => ({ value: index + 1, color, label: `${symbol} ${name}` }));

/** °C between the halves of a year that has a summer. */
const LEAST_SUMMER = 2;
const CODE = Object.fromEntries(CLASSES.map(([symbol], index) => [symbol, index + 1]));
/** By group (C, D), then dry season (none, summer, winter), then heat (a to d). */
const MIDDLE_CODES = ["C", "D"].map((group) =>
  ["f", "s", "w"].map((season) => [..."abcd"].map((heat) => CODE[group + season + heat]))
);

/**
 * The class of one cell of `months`. Summer is the warmer of April to September and the other six
 * months, which needs no hemisphere and so holds at any tilt. Near the equator, where the dry
 * season is a little the warmer, the wetter half counts as summer.
 */
export function koppenClass({ temperature, precipitation }: Months, cell: number): number {
  let coldest = Infinity, warmest = -Infinity, mildMonths = 0, warmth = 0, lead = 0;
  let inner = 0,
    innerLeast = Infinity,
    innerMost = 0,
    outer = 0,
    outerLeast = Infinity,
    outerMost = 0;
  for (let month = 0; month < 12; month++) {
    const degrees = temperature[month][cell], rain = precipitation[month][cell];
    warmth += degrees;
    if (degrees < coldest) coldest = degrees;
    if (degrees > warmest) warmest = degrees;
    if (degrees >= 10) mildMonths++;
    if (month >= 3 && month < 9) {
      lead += degrees, inner += rain;
      if (rain < innerLeast) innerLeast = rain;
      if (rain > innerMost) innerMost = rain;
    } else {
      lead -= degrees, outer += rain;
      if (rain < outerLeast) outerLeast = rain;
      if (rain > outerMost) outerMost = rain;
    }
  }
  const mean = warmth / 12, total = inner + outer, hasSummer = Math.abs(lead) / 6 > LEAST_SUMMER;
  const innerIsSummer = hasSummer ? lead > 0 : inner > outer;
  if (Number.isNaN(mean + total)) return NaN;
  if (warmest < 10) return warmest < 0 ? CODE.EF : CODE.ET;

  const summer = innerIsSummer ? inner : outer;
  const threshold = 20 * mean + (summer >= total * 2 / 3 ? 280 : summer <= total / 3 ? 0 : 140);
  if (total <= threshold / 2) return mean >= 18 ? CODE.BWh : CODE.BWk;
  if (total < threshold) return mean >= 18 ? CODE.BSh : CODE.BSk;

  const summerLeast = innerIsSummer ? innerLeast : outerLeast;
  const winterLeast = innerIsSummer ? outerLeast : innerLeast;
  if (coldest >= 18) {
    const driest = Math.min(summerLeast, winterLeast);
    if (driest >= 60) return CODE.Af;
    if (total >= 25 * (100 - driest)) return CODE.Am;
    return hasSummer && summerLeast < winterLeast ? CODE.As : CODE.Aw;
  }
  const drySummer = summerLeast < winterLeast && summerLeast < 40 &&
    (innerIsSummer ? outerMost : innerMost) > 3 * summerLeast;
  const dryWinter = winterLeast < summerLeast &&
    (innerIsSummer ? innerMost : outerMost) > 10 * winterLeast;
  const heat = warmest >= 22 ? 0 : mildMonths >= 4 ? 1 : coldest > -38 ? 2 : 3;
  return MIDDLE_CODES[coldest > -3 ? 0 : 1][drySummer ? 1 : dryWinter ? 2 : 0][heat];
}
