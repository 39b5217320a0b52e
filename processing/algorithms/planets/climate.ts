import { climateOf, meanOnLand } from "../../../src/climate/climate.ts";
import type { LatitudeAt } from "../../../src/climate/geography.ts";
import { windLayer } from "../../../src/climate/wind_layer.ts";
import type { Context } from "../../../src/core/context.ts";
import { DataError } from "../../../src/core/errors.ts";
import { WGS84 } from "../../../src/raster/crs.ts";
import { cellToWorld, type Grid } from "../../../src/raster/grid.ts";
import { latitudeOf, metresPerUnitAt } from "../../../src/raster/metrics.ts";
import { type Algorithm, defineAlgorithm } from "../../declaration/algorithm.ts";
import { DEM } from "../common.ts";
import { SHORE } from "./shore.ts";

const spec = {
  id: "climate",
  group: "planets",
  label: "Climate",
  help: "Estimates a year's temperature, rain, humidity and wind for a region or a planet.\n\n" +
    "Winds carry water from the sea, slopes that face them are wet, and the land behind is " +
    "dry. It is a simple model for believable worlds, and no forecast for a real place.",
  tiling: "global",
  bytesPerCell: 36,
  parameters: {
    dem: DEM,
    ...SHORE,
    latitude: {
      kind: "number",
      unit: "°",
      min: -90,
      max: 90,
      optional: true,
      label: "Latitude",
      help: "Puts the middle of the DEM at this latitude, with north up. Unset, the CRS tells; " +
        "without one it is 45.",
    },
    axialTilt: {
      kind: "number",
      unit: "°",
      min: 0,
      max: 90,
      default: 23.44,
      label: "Axial tilt",
      help: "More tilt warms the poles and swings the rain belts farther with the seasons.",
    },
    windDirection: {
      kind: "number",
      unit: "°",
      min: 0,
      max: 360,
      optional: true,
      label: "Wind direction",
      help: "Where the prevailing wind comes from, clockwise from north: 270 is a west wind. " +
        "Unset, trades, westerlies and polar winds blow by latitude.",
    },
    warming: {
      kind: "number",
      unit: "°C",
      min: -50,
      max: 30,
      default: 0,
      label: "Warming",
      help: "Added to every temperature; −6 is an ice age. Warmer air carries more rain.",
    },
    wetness: {
      kind: "number",
      unit: "",
      min: 0,
      max: 100,
      default: 1,
      label: "Wetness",
      help: "Multiplies all precipitation.",
    },
  },
  outputs: {
    temperature: {
      kind: "raster",
      style: "temperature",
      label: "Temperature",
      help: "The year's mean in °C.",
    },
    precipitation: {
      kind: "raster",
      style: "precipitation",
      label: "Precipitation",
      help: "Rain and snow in mm a year.",
    },
    humidity: {
      kind: "raster",
      style: "humidity",
      optional: true,
      label: "Humidity",
      help: "The year's mean relative humidity in per cent.",
    },
    wind: {
      kind: "vector",
      geometry: "point",
      optional: true,
      label: "Wind",
      help: "Arrows of the year's mean wind: its speed in m/s, the direction that it comes from, " +
        "and the azimuth on the map that it blows toward.",
    },
  },
  report: {
    middleLatitude: { label: "Latitude of the middle", unit: "°" },
    meanTemperature: { label: "Mean temperature on land", unit: "°C" },
    meanPrecipitation: { label: "Mean precipitation on land", unit: "mm/yr" },
  },
} as const;

const USUAL_LATITUDE = 45;
const METRES_PER_DEGREE = 111_195;

/** @internal */
type Declaration = typeof spec;

/** Estimates a year's temperature, rain, humidity and wind for a region or a planet. */
export const climate: Algorithm<Declaration> = defineAlgorithm(
  spec,
  async ({ dem, latitude, ...settings }, context) => {
    const { grid } = dem;
    const latitudeAt = latitude === undefined
      ? await trueLatitudes(grid, context)
      : latitudesAround(grid, latitude, context);
    const result = await climateOf(dem, { ...settings, latitudeAt }, context);
    const { temperature, precipitation, water } = result;
    return {
      outputs: {
        temperature: () => ({ grid, values: temperature }),
        precipitation: () => ({ grid, values: precipitation }),
        humidity: () => ({ grid, values: result.humidity() }),
        wind: () => windLayer(dem, result),
      },
      report: {
        middleLatitude: Number(latitudeAt(...middleOf(grid)).toFixed(6)),
        meanTemperature: meanOnLand(temperature, grid, water),
        meanPrecipitation: meanOnLand(precipitation, grid, water),
      },
    };
  },
);

function middleOf(grid: Grid): [number, number] {
  return cellToWorld(grid, grid.width / 2, grid.height / 2);
}

async function trueLatitudes(grid: Grid, context: Context): Promise<LatitudeAt> {
  const { crs } = grid;
  if (latitudeOf(crs, 0) !== undefined) return (_, y) => latitudeOf(crs, y)!;
  if (crs) {
    const { crsTransform } = await import("../../../src/io/crs_transform.ts");
    try {
      const toDegrees = await crsTransform(crs, WGS84);
      if (Number.isFinite(toDegrees(...middleOf(grid))[1])) return (x, y) => toDegrees(x, y)[1];
    } catch (error) {
      if (!(error instanceof DataError)) throw error;
    }
  }
  context.warn(
    `The DEM's CRS gives no latitude, so it is put at ${USUAL_LATITUDE}° north. ` +
      "Choose another with --latitude.",
  );
  return latitudesAround(grid, USUAL_LATITUDE, context);
}

function latitudesAround(grid: Grid, latitude: number, context: Context): LatitudeAt {
  const [, middle] = middleOf(grid);
  const degreesPerUnit = metresPerUnitAt(grid.crs, middle)[1] / METRES_PER_DEGREE;
  return (_, y) => {
    const degrees = latitude + (y - middle) * degreesPerUnit;
    if (Math.abs(degrees) <= 90) return degrees;
    context.warn(`At latitude ${latitude} the DEM reaches past the pole; that part is polar.`);
    return 90 * Math.sign(degrees);
  };
}
