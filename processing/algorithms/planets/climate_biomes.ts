import { type BiomeRules, readBiomeRules } from "../../../src/climate/biome_rules.ts";
import { classify, type Habitat } from "../../../src/climate/biomes.ts";
import { SEASON_MEASURES, seasonMeasure } from "../../../src/climate/seasons.ts";
import { type Shore, waterOf } from "../../../src/climate/water.ts";
import type { Context } from "../../../src/core/context.ts";
import { DataError } from "../../../src/core/errors.ts";
import { bandsOf } from "../../../src/raster/bands.ts";
import type { Grid } from "../../../src/raster/grid.ts";
import { cellMetrics } from "../../../src/raster/metrics.ts";
import type { Picture } from "../../../src/raster/picture.ts";
import { metresPerHeightUnit, type Surface, valueRange } from "../../../src/raster/raster.ts";
import { tableOf } from "../../../src/io/table_file.ts";
import { type Algorithm, defineAlgorithm } from "../../declaration/algorithm.ts";
import { DEM } from "../common.ts";
import { SHORE } from "./shore.ts";

const spec = {
  id: "climate-biomes",
  group: "planets",
  label: "Biomes from climate",
  help: "Sorts the land into biomes by its temperature, rain and height.\n\n" +
    "The rules are a table that you can edit in a spreadsheet.",
  tiling: "global",
  bytesPerCell: 28,
  parameters: {
    temperature: {
      kind: "raster",
      align: "bilinear",
      label: "Temperature",
      help: "The year's mean in °C.",
    },
    precipitation: {
      kind: "raster",
      align: "bilinear",
      label: "Precipitation",
      help: "Rain and snow in mm a year.",
    },
    dem: {
      ...DEM,
      optional: true,
      help: "The terrain, whose grid the biomes take. Without it, all is land at sea level.",
    },
    ...SHORE,
    table: {
      kind: "table",
      builtIn: ["whittaker"],
      default: "whittaker",
      label: "Biome table",
      help: "A CSV file with the column biome and any of min_temperature, max_temperature, " +
        "min_precipitation, max_precipitation, min_elevation, max_elevation, surface (land or " +
        "water) and color. The first row that fits a cell wins; an empty limit is no limit. " +
        "With the monthly rasters, min_ and max_ also go with coldest_month and warmest_month " +
        "(°C), driest_month (mm) and dry_months (a count).",
    },
    monthlyTemperature: {
      kind: "raster",
      align: "bilinear",
      bands: true,
      optional: true,
      advanced: true,
      label: "Monthly temperature",
      help: "Twelve bands in °C, for a table that limits the seasons.",
    },
    monthlyPrecipitation: {
      kind: "raster",
      align: "bilinear",
      bands: true,
      optional: true,
      advanced: true,
      label: "Monthly precipitation",
      help: "Twelve bands in mm a month, for a table that limits the dry season.",
    },
  },
  outputs: {
    output: {
      kind: "raster",
      label: "Biomes",
      help: "Classes with a legend, numbered from 1 in the order of the table.",
    },
    map: {
      kind: "picture",
      extensions: ["png", "svg"],
      optional: true,
      label: "Map",
      help: "A picture of the biomes over the relief, with a legend.",
    },
  },
  report: { areas: { kind: "counts", label: "Area", unit: "m²" } },
} as const;

const HOTTEST = 150;
const MAP_PIXELS = 1_300_000, MAP_LONGEST = 1800;

/** @internal */
type Declaration = typeof spec;

/** Sorts the land into biomes by its temperature, rain and height. */
export const climateBiomes: Algorithm<Declaration> = defineAlgorithm(
  spec,
  async (args, context) => {
    const table = await tableOf(args.table, "climate-biomes"), biomes = readBiomeRules(table);
    const { grid } = args.temperature, habitat = habitatOf(args, biomes);
    const { classes, unmatched, example } = await classify(habitat, biomes.rules, context);
    if (example !== undefined) {
      const problem =
        `No row of ${table.name} fits ${unmatched.toLocaleString("en")} cells, such ` +
        `as ${describeCell(habitat, biomes, example)}.`;
      if (classes.every(Number.isNaN)) throw new DataError(problem);
      context.warn(`${problem} They are nodata.`);
    }
    const style = { kind: "classes", entries: biomes.legend } as const;
    return {
      outputs: {
        output: () => ({ grid, values: classes, dataType: "uint8", nodata: 0, style }),
        map: () => drawMap(grid, habitat, biomes, context.part(1, 1)),
      },
      report: { areas: areasOf(grid, classes, biomes) },
    };
  },
);

function habitatOf(
  args:
    & Shore
    & Record<"temperature" | "precipitation", Surface>
    & Record<"dem" | "monthlyTemperature" | "monthlyPrecipitation", Surface | undefined>,
  { measures }: BiomeRules,
): Habitat {
  const temperature = args.temperature.values, precipitation = args.precipitation.values;
  const { max } = valueRange(temperature), { min } = valueRange(precipitation);
  const advice = "Are temperature and precipitation swapped, or in other units?";
  if (max > HOTTEST) throw new DataError(`temperature reaches ${max.toFixed(0)} °C. ${advice}`);
  if (min < 0) throw new DataError(`precipitation falls to ${min.toPrecision(3)} mm. ${advice}`);
  const { dem, seaLevel } = args, cells = temperature.length;
  const metres = metresPerHeightUnit(dem ?? {});
  const elevation = dem?.values.map((height) => height * metres - seaLevel) ??
    new Float32Array(cells);
  const [warmth, rain] = [args.monthlyTemperature, args.monthlyPrecipitation].map((raster) =>
    raster && bandsOf(raster).map(({ values }) => values as Float32Array)
  );
  if (
    warmth?.some((band) => valueRange(band).max > HOTTEST) ||
    rain?.some((band) => valueRange(band).min < 0)
  ) {
    throw new DataError(`The monthly rasters hold no °C and mm. ${advice}`);
  }
  const seasons = SEASON_MEASURES.filter((name) => measures.includes(name))
    .map((name) => seasonMeasure(name, { temperature: warmth, precipitation: rain }));
  return {
    measures: [temperature, precipitation, elevation, ...seasons],
    water: dem ? waterOf(dem, args) : new Uint8Array(cells),
  };
}

function describeCell(habitat: Habitat, { measures }: BiomeRules, cell: number): string {
  const [warmth, rain, height, ...seasons] = habitat.measures.map((values) => values[cell]);
  return `${habitat.water[cell] ? "water" : "land"} at ${warmth.toFixed(1)} °C, ` +
    `${rain.toFixed(0)} mm and ${height.toFixed(0)} m` +
    seasons.map((value, at) => `, ${measures[3 + at]} ${Number(value.toFixed(1))}`).join("");
}

function areasOf(
  grid: Grid,
  classes: Float32Array,
  { legend }: BiomeRules,
): Record<string, number> {
  const { area } = cellMetrics(grid), sums = new Float64Array(legend.length + 1);
  for (let row = 0, cell = 0; row < grid.height; row++) {
    for (let col = 0; col < grid.width; col++) sums[classes[cell++] || 0] += area[row];
  }
  return Object.fromEntries(
    legend.filter(({ value }) => sums[value] > 0).map(({ value, label }) => [label, sums[value]]),
  );
}

/** The climate is resampled and sorted afresh, so that borders are curves at any scale. */
async function drawMap(
  grid: Grid,
  habitat: Habitat,
  { rules, legend, measures: names }: BiomeRules,
  context: Context,
): Promise<Picture> {
  const { inView, northUpView } = await import("../../../src/render/view.ts");
  const { classMap } = await import("../../../src/render/class_map.ts");
  const { pngDataUri } = await import("../../../src/io/picture_file.ts");
  const pixels = Math.min(MAP_PIXELS, Math.max(MAP_PIXELS / 3, 4 * habitat.water.length));
  const view = northUpView(grid, pixels, MAP_LONGEST);
  const shown = (values: Float32Array): Float32Array => inView({ grid, values }, view.grid).values;
  const wetness = shown(new Float32Array(habitat.water));
  const water = new Uint8Array(wetness.map((share) => +(share > 0.5)));
  // A count of months must stay whole, or it would fall between two rules.
  const measures = habitat.measures.map((values, at) =>
    names[at] === "dry_months" ? shown(values).map(Math.round) : shown(values)
  );
  const { classes } = await classify({ measures, water }, rules, context);
  const ground = { grid: view.grid, values: measures[names.indexOf("elevation")] };
  return classMap({ title: "Biomes", view, classes, legend, ground, water }, pngDataUri);
}
