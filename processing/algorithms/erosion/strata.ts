// What the operators that know layered rock declare, and how its unset scales follow from the DEM.
import type { Land, Strata } from "../../../src/erosion/strata/strata.ts";
import { readStrata } from "../../../src/erosion/strata/table.ts";
import { tableOf } from "../../../src/io/table_file.ts";
import type { Table } from "../../../src/table/table.ts";

/** Against the land's relief, the thickness of each built-in sequence. Chosen by eye. */
const FITS: Record<string, number> = { mesas: 0.8, canyon: 1, ledges: 0.3 };

/** @internal */
export const STRATA = {
  strata: {
    kind: "table",
    builtIn: ["mesas", "canyon", "ledges"],
    optional: true,
    advanced: true,
    label: "Strata",
    help: "Layers of rock from the top down, repeating: hard ones make cliffs and cap mesas. " +
      "Columns name, thickness (m) and hardness (1 is ordinary rock; 10 wears a tenth as fast), " +
      "and optionally talus_angle and color.",
  },
  dip: {
    kind: "number",
    unit: "°",
    min: 0,
    max: 90,
    default: 0,
    advanced: true,
    usual: [0, 30],
    label: "Dip",
    help: "The tilt of the strata. A few degrees make cuestas, and tens of them hogbacks.",
  },
  dipDirection: {
    kind: "number",
    unit: "°",
    min: -360,
    max: 360,
    default: 315,
    advanced: true,
    usual: [0, 360],
    label: "Dip direction",
    help: "Where the strata go down to, clockwise from north. Scarps face the other way.",
  },
  strataTop: {
    kind: "number",
    unit: "m",
    min: -1e7,
    max: 1e7,
    optional: true,
    advanced: true,
    label: "Top of the strata",
    help: "The height of the first layer's top in the middle of the map, before any uplift. " +
      "Unset, it is that of the highest ground.",
  },
  strataThickness: {
    kind: "number",
    unit: "m",
    min: 0.001,
    max: 1e10,
    optional: true,
    advanced: true,
    usual: [50, 5000],
    label: "Thickness of the strata",
    help: "Stretches the layers to this total. Unset, your own table keeps its thicknesses, and " +
      "a built-in one is fitted to the land's relief.",
  },
} as const;

/** @internal */
export const STRATA_REPORT = {
  strataScales: { kind: "counts", label: "Strata, in metres" },
} as const;

/** @internal */
export const ROCK = {
  kind: "raster",
  optional: true,
  label: "Rock",
  help: "The stratum at the surface, under any loose cover, by its row in the table. Without " +
    "strata it is 1 throughout.",
} as const;

type Scales = Pick<Strata, "strataTop" | "strataThickness">;

interface StrataArguments extends Partial<Scales>, Pick<Strata, "dip" | "dipDirection"> {
  readonly strata?: Table | string;
}

export function strataScales({ strata, ...given }: StrataArguments, { top, relief }: Land): Scales {
  const own = (): number =>
    typeof strata === "object"
      ? readStrata(strata).reduce((sum, { thickness }) => sum + thickness, 0)
      : Math.max(0.001, Number((FITS[strata!] * relief).toPrecision(2)));
  return { strataTop: given.strataTop ?? top, strataThickness: given.strataThickness ?? own() };
}

export function strataReport(scales?: Scales): Record<"strataScales", Record<string, number>> {
  return {
    strataScales: scales ? { top: scales.strataTop, thickness: scales.strataThickness } : {},
  };
}

export async function strataOf(
  args: StrataArguments,
  land: () => Land,
): Promise<Strata | undefined> {
  const { strata, dip, dipDirection } = args;
  if (strata === undefined) return undefined;
  const layers = readStrata(await tableOf(strata, "strata"));
  return { layers, dip, dipDirection, ...strataScales(args, land()) };
}
