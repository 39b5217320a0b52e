import type { LegendEntry, RasterStyle } from "../core/style.ts";
import { ATTRIBUTE_STYLES } from "./attribute_styles.ts";
import { formatColor, rampColor } from "./color.ts";
import { CHANGE, evenly, LAND, landReach, type Palette, SEA, seaReach } from "./palettes.ts";

/** A colouring. Most fit themselves to a raster's range. */
export type RasterStyleName = FittedStyleName | "slope" | "aspect" | "wetness" | "above-river";

/** @internal */
export type FittedStyleName =
  | "elevation"
  | "change"
  | "depth"
  | "flow"
  | "sediment"
  | "vegetation"
  | "temperature"
  | "precipitation"
  | "monthly-precipitation"
  | "humidity"
  | "age";

interface Range {
  min: number;
  max: number;
}

const DEPTH = evenly("#b4d9e6", "#7db5d8", "#4a8bc2", "#27609f", "#123a70");
const FLOW = evenly("#f7f6ee", "#eef1e6", "#cfe5dd", "#7fbfd3", "#3585c0", "#17509b", "#0b2560");
const SEDIMENT = evenly("#f7f3e8", "#ecd9a4", "#d8a85c", "#ad6f30", "#683a18");
const VEGETATION = evenly("#e6dac0", "#d0d494", "#93bd6b", "#4c9450", "#175c37");
const HUMIDITY = evenly("#a8702d", "#dfc38a", "#f3f0e2", "#8ccbc0", "#15756f");
const AGE = evenly("#b8252b", "#ee8a3c", "#f5dd7a", "#8fc98a", "#3f9cb8", "#35478f");

// Climates keep fixed scales, so that two maps can be compared.
const TEMPERATURE: readonly LegendEntry[] = [
  { value: -50, color: "#2c1a5c" },
  { value: -30, color: "#3b4da0" },
  { value: -15, color: "#5b93c9" },
  { value: -5, color: "#a3cfe3" },
  { value: 0, color: "#dcedf0" },
  { value: 5, color: "#e3efc4" },
  { value: 10, color: "#f8eea4" },
  { value: 15, color: "#fbcf7a" },
  { value: 20, color: "#f5a057" },
  { value: 25, color: "#e0643c" },
  { value: 30, color: "#b02a2a" },
  { value: 40, color: "#5e0f22" },
];
const PRECIPITATION: readonly LegendEntry[] = [
  { value: 0, color: "#c9975b" },
  { value: 125, color: "#e3c388" },
  { value: 250, color: "#f1e5b0" },
  { value: 500, color: "#d3e4a6" },
  { value: 1000, color: "#86c79c" },
  { value: 1500, color: "#47a7a8" },
  { value: 2000, color: "#2c80b0" },
  { value: 3000, color: "#27509b" },
  { value: 5000, color: "#2b1e66" },
];

/**
 * Entries rise strictly and are finite, even for a constant raster or one with no values. Heights
 * have their shore at `seaLevel`, in their own unit; unset, at 0 if they reach well below it.
 */
export function rasterStyle(
  name: RasterStyleName,
  range: Range,
  metresPerUnit: number,
  seaLevel?: number,
): RasterStyle {
  if (name in ATTRIBUTE_STYLES) return ATTRIBUTE_STYLES[name as keyof typeof ATTRIBUTE_STYLES];
  const known = Number.isFinite(range.min) && Number.isFinite(range.max);
  const entries = entriesOf(
    name as FittedStyleName,
    known ? range : { min: 0, max: 1 },
    metresPerUnit,
    seaLevel,
  )
    .filter((entry, index, all) => index === 0 || entry.value > all[index - 1].value);
  return { kind: "ramp", entries: entries.map((entry) => labelled(entry, entries)) };
}

function entriesOf(
  name: FittedStyleName,
  range: Range,
  metresPerUnit: number,
  seaLevel?: number,
): LegendEntry[] {
  const top = range.max > 0 ? range.max : 1;
  switch (name) {
    case "elevation":
      return seaLevel === undefined || seaLevel < range.min
        ? elevation(range, metresPerUnit)
        : elevation({ min: range.min - seaLevel, max: range.max - seaLevel }, metresPerUnit, true)
          .map(({ value, color }) => ({ value: value + seaLevel, color }));
    case "change":
      return changeEntries(Math.max(-range.min, range.max) || 1, 3);
    case "depth":
      return [
        { value: 0, color: DEPTH[0].color + "00" },
        ...spread(DEPTH, (at) => top * Math.max(at * at, 1e-4)),
      ];
    case "flow": {
      const least = Math.max(range.min < top ? range.min : 0, top / (range.min > 0 ? 1e7 : 1e4));
      return spread(FLOW, (at) => least * (top / least) ** at);
    }
    case "sediment":
      return spread(SEDIMENT, (at) => top * at ** 3);
    case "vegetation":
      return spread(VEGETATION, (at) => Math.max(1, top) * at);
    case "humidity":
      return spread(HUMIDITY, (at) => (top > 1 ? 100 : 1) * at);
    case "temperature":
      return covering(TEMPERATURE, range);
    case "precipitation":
      return covering(PRECIPITATION, range);
    case "monthly-precipitation":
      return covering(
        PRECIPITATION.map(({ value, color }) => ({ value: value / 10, color })),
        range,
      );
    case "age":
      return spread(AGE, (at) => top * at ** 1.5);
  }
}

/** Loss and gain up to `limit`. A `power` above 1 gives more colour to small changes. */
function changeEntries(limit: number, power: number): LegendEntry[] {
  return spread(CHANGE, (at) => limit * Math.sign(at - 0.5) * Math.abs(2 * at - 1) ** power);
}

function elevation({ min, max }: Range, metresPerUnit: number, isCoast = false): LegendEntry[] {
  if (min === max) max = min + Math.max(1, Math.abs(min) / 1000);
  // A few cells that erosion took just below 0 are no sea.
  const hasSea = isCoast || min < -0.02 * max;
  const low = hasSea ? 0 : min;
  const reach = landReach((max - low) * metresPerUnit);
  const land = spread(
    upTo(LAND, reach),
    (at) => low + (max - low) * Math.max(at ** (hasSea ? 1.7 : 1.2), hasSea ? 1e-5 : 0),
  );
  if (!hasSea) return land;
  const shore = Math.min(0, max);
  const depths = upTo(SEA, seaReach(-min * metresPerUnit));
  const sea = spread(depths, (at) => shore + (min - shore) * at ** 1.6).reverse();
  return max > 0 ? [...sea, ...land] : sea;
}

/** The first part of a palette, stretched to run from 0 to 1. */
function upTo(palette: Palette, end: number): Palette {
  return [
    ...palette.filter(({ value }) => value < end - 0.02)
      .map(({ value, color }) => ({ value: value / end, color })),
    { value: 1, color: formatColor(rampColor(palette, end)) },
  ];
}

function spread(palette: Palette, valueAt: (position: number) => number): LegendEntry[] {
  return palette.map(({ value, color }) => ({ value: valueAt(value) + 0, color }));
}

/** The entries of a fixed scale that a range needs: at least two. */
function covering(scale: readonly LegendEntry[], { min, max }: Range): LegendEntry[] {
  const below = scale.findLastIndex(({ value }) => value <= min);
  const first = Math.max(0, Math.min(below, scale.length - 2));
  const above = scale.findIndex(({ value }) => value >= max);
  return scale.slice(first, above < 0 ? undefined : Math.max(above, first + 1) + 1);
}

/** Labels with three digits, or as many more as tell the entries apart. */
function labelled(entry: LegendEntry, all: readonly LegendEntry[]): LegendEntry {
  const print = ({ value }: LegendEntry, digits: number): string =>
    value.toLocaleString("en", { maximumSignificantDigits: digits });
  let digits = 3;
  while (digits < 17 && new Set(all.map((each) => print(each, digits))).size < all.length) digits++;
  return { ...entry, label: print(entry, digits) };
}
