import { currentLayer, windLayer } from "../../../src/climate/arrows.ts";
import {
  climateOf,
  humidityOf,
  meanOnLand,
  middleOf,
  seaTemperatureOf,
} from "../../../src/climate/climate.ts";
import { countryOf } from "../../../src/climate/geography.ts";
import { KOPPEN_LEGEND } from "../../../src/climate/koppen.ts";
import { recordsOf } from "../../../src/climate/records.ts";
import { stationsOf } from "../../../src/climate/stations.ts";
import { ParameterError } from "../../../src/core/errors.ts";
import { monthlyRaster } from "../../../src/raster/bands.ts";
import { describeSize } from "../../../src/raster/grid.ts";
import { type Algorithm, defineAlgorithm } from "../../declaration/algorithm.ts";
import { DEM, PRESET } from "../common.ts";
import { placesInWorld, placesOf } from "./places.ts";
import { SHORE } from "./shore.ts";

const spec = {
  id: "climate",
  group: "planets",
  label: "Climate",
  help: "Estimates the seasons and Köppen climates of a region or a planet.\n\n" +
    "Sunlight warms land and sea, winds and currents follow the heat, and rain falls where they " +
    "carry water over the relief. It is a model for believable worlds, and no forecast for a " +
    "real place.",
  tiling: "global",
  bytesPerCell: 60,
  parameters: {
    dem: DEM,
    preset: {
      ...PRESET,
      presets: {
        "ice-age": { label: "Ice age", values: { warming: -5, axialTilt: 17 } },
        hothouse: { label: "Hothouse", values: { warming: 8 } },
        "dry-world": { label: "Dry world", values: { wetness: 0.4 } },
        "harsh-seasons": { label: "Harsh seasons", values: { axialTilt: 32, warming: 2 } },
      },
    },
    ...SHORE,
    world: {
      kind: "raster",
      optional: true,
      advanced: true,
      label: "World",
      help: "The heights of the planet around a regional DEM, which then takes its winds, " +
        "currents and moisture from there. Unset, the land beyond the edges is guessed.",
    },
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
    rotation: {
      kind: "choice",
      choices: ["prograde", "retrograde"],
      default: "prograde",
      advanced: true,
      label: "Rotation",
      help: "A prograde planet turns eastward, as the Earth does. On a retrograde one, east and " +
        "west coasts trade climates.",
    },
    windDirection: {
      kind: "number",
      unit: "°",
      min: 0,
      max: 360,
      optional: true,
      advanced: true,
      label: "Wind direction",
      help: "Where the prevailing wind comes from, clockwise from north: 270 is a west wind. " +
        "Unset, the winds follow the seasons' heat.",
    },
    warming: {
      kind: "field",
      unit: "°C",
      min: -50,
      max: 30,
      default: 0,
      label: "Warming",
      help: "Added to every temperature; −6 is an ice age. Warmer air carries more rain.",
    },
    wetness: {
      kind: "field",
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
    koppen: {
      kind: "raster",
      optional: true,
      label: "Köppen climates",
      help: "The Köppen–Geiger class of the land, with a legend.",
    },
    monthlyTemperature: {
      kind: "raster",
      style: "temperature",
      bands: true,
      optional: true,
      label: "Monthly temperature",
      help: "Twelve bands in °C, January first.",
    },
    monthlyPrecipitation: {
      kind: "raster",
      style: "monthly-precipitation",
      bands: true,
      optional: true,
      label: "Monthly precipitation",
      help: "Twelve bands in mm a month, January first.",
    },
    seaTemperature: {
      kind: "raster",
      style: "temperature",
      optional: true,
      label: "Sea temperature",
      help: "The year's mean of the surface water in °C.",
    },
    evaporation: {
      kind: "raster",
      style: "precipitation",
      optional: true,
      label: "Evaporation",
      help: "What open water would lose in mm a year, as lakes and rivers take it.",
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
    currents: {
      kind: "vector",
      geometry: "point",
      optional: true,
      label: "Currents",
      help: "Arrows of the sea's mean current: its speed in m/s, the direction that it flows " +
        "toward, and that as an azimuth on the map.",
    },
    map: {
      kind: "picture",
      extensions: ["png", "svg"],
      optional: true,
      label: "Map",
      help: "The Köppen climates and the currents, with diagrams of the months at a few places.",
    },
  },
  report: {
    middleLatitude: { label: "Latitude of the middle", unit: "°" },
    meanTemperature: { label: "Mean temperature on land", unit: "°C" },
    meanPrecipitation: { label: "Mean precipitation on land", unit: "mm/yr" },
  },
} as const;

const BYTES_FOR_MONTHS = 48;

/** @internal */
type Declaration = typeof spec;

/** Estimates the seasons and Köppen climates of a region or a planet. */
export const climate: Algorithm<Declaration> = defineAlgorithm(
  spec,
  async ({ dem, latitude, world: planet, ...settings }, context) => {
    if (planet && latitude !== undefined) {
      throw new ParameterError(
        "Give latitude or world, not both: the DEM's CRS places it in the world.",
      );
    }
    const { grid } = dem;
    const wanted = {
      koppen: context.wants("koppen") || context.wants("map"),
      evaporation: context.wants("evaporation"),
      monthlyTemperature: context.wants("monthlyTemperature"),
      monthlyPrecipitation: context.wants("monthlyPrecipitation"),
    };
    const monthly = BYTES_FOR_MONTHS * (+wanted.monthlyTemperature + +wanted.monthlyPrecipitation);
    context.requireMemory(
      dem.values.length * (spec.bytesPerCell + monthly),
      `climate by month on ${describeSize(grid)}`,
    );
    const placeAt =
      await (planet ? placesInWorld(grid, "the DEM") : placesOf(grid, latitude, context));
    const country = countryOf(dem, settings, placeAt);
    const world = planet &&
      countryOf(planet, settings, await placesInWorld(planet.grid, "that raster too"));
    const result = await climateOf(country, { ...settings, world }, context.part(0, 0.8));
    const records = await recordsOf(result, wanted, context.part(0.8, 1, "Months"));
    const { temperature, precipitation, koppen } = records;
    const style = { kind: "classes", entries: KOPPEN_LEGEND } as const;
    return {
      outputs: {
        temperature: () => ({ grid, values: temperature }),
        precipitation: () => ({ grid, values: precipitation }),
        koppen: () => ({ grid, values: koppen, dataType: "uint8", nodata: 0, style }),
        monthlyTemperature: () => monthlyRaster(grid, records.monthly.temperature),
        monthlyPrecipitation: () => monthlyRaster(grid, records.monthly.precipitation),
        seaTemperature: () => ({ grid, values: seaTemperatureOf(result) }),
        evaporation: () => ({ grid, values: records.evaporation }),
        humidity: () => ({ grid, values: humidityOf(result) }),
        wind: () => windLayer(result),
        currents: () => currentLayer(result),
        map: async () => {
          const { climateMap } = await import("../../../src/render/climate_map.ts");
          const { pngDataUri } = await import("../../../src/io/picture_file.ts");
          return climateMap({
            ground: { grid, values: country.heights },
            classes: koppen,
            legend: KOPPEN_LEGEND,
            currents: currentLayer(result),
            stations: stationsOf(result, records),
          }, pngDataUri);
        },
      },
      report: {
        middleLatitude: Number(placeAt(...middleOf(grid))[1].toFixed(6)),
        meanTemperature: meanOnLand(temperature, grid, country.water),
        meanPrecipitation: meanOnLand(precipitation, grid, country.water),
      },
    };
  },
);
