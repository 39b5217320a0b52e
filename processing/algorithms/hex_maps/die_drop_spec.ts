import { PRESET, SEED } from "../common.ts";
import { MAP } from "./picture.ts";
import { BUILT_IN } from "./tables.ts";
import { LAYOUT_REPORT, WHERE } from "./where.ts";

/** @internal */
export const DIE_DROP = {
  id: "die-drop-hexmap",
  group: "hex-maps",
  label: "Die-drop hex map",
  help: "Rolls a coloured, labelled map of biomes on hexes.\n\n" +
    "Dice for elevation and for temperature fall on the map and are blended into smooth " +
    "contours. Each region where two bands overlap rolls a d100 on a table of biomes. With a " +
    "DEM, the real terrain takes the place of the elevation dice.\n\n" +
    "With precipitation, biomes or lakes, the map follows the land: each hex takes its faces from " +
    "its own relief, warmth and rain, and the dice choose among the biomes that fit.",
  tiling: "global",
  parameters: {
    ...WHERE,
    boundary: { ...WHERE.boundary, advanced: true },
    cols: { ...WHERE.cols, advanced: true },
    rows: { ...WHERE.rows, advanced: true },
    orientation: { ...WHERE.orientation, advanced: true },
    dem: {
      ...WHERE.dem,
      help: "Real terrain in place of the elevation dice: the sea takes the table's lowest face, " +
        "and the land the others, as landforms says. It is also the area to cover, where " +
        "there is no extent or boundary.",
    },
    preset: {
      ...PRESET,
      presets: {
        "frozen-north": { label: "Frozen north", values: { temperatureRange: "1-2" } },
        "tropical-coasts": {
          label: "Tropical coasts",
          values: { elevationRange: "1-3", temperatureRange: "4-5", spread: "even" },
        },
        "temperate-highlands": {
          label: "Temperate highlands",
          values: { elevationRange: "3-5", temperatureRange: "2-4" },
        },
        "every-biome": { label: "Every biome", values: { spread: "even" } },
      },
    },
    dice: {
      kind: "integer",
      unit: "",
      min: 1,
      max: 100000,
      optional: true,
      usual: [3, 300],
      label: "Dice",
      help: "Of each kind. More give smaller regions. Unset, 15 for 600 hexes, 60 for 10,000.",
    },
    elevationRange: {
      kind: "range",
      unit: "",
      min: -100,
      max: 100,
      optional: true,
      advanced: true,
      label: "Elevation range",
      help: "The faces of the elevation dice: 2-5 leaves out the ocean. Unset, all that the " +
        "table has: 1-5 in ours.",
    },
    temperatureRange: {
      kind: "range",
      unit: "",
      min: -100,
      max: 100,
      optional: true,
      advanced: true,
      label: "Temperature range",
      help: "The faces of the temperature dice: 1-4 or 2-5 keeps tundra and jungle off one map. " +
        "Unset, all that the table has: 1-5 in ours.",
    },
    table: {
      kind: "table",
      builtIn: BUILT_IN,
      default: "minecraft",
      label: "Biome table",
      help: "Columns elevation, temperature and biome, then weight or a d100 range (min, max), " +
        "and optionally moisture, setting, color and sign. Terrarill is not affiliated with " +
        "Mojang or Microsoft.",
    },
    seed: SEED,
    spread: {
      kind: "choice",
      choices: ["natural", "even"],
      default: "natural",
      advanced: true,
      label: "Spread",
      help: "Rounding favours the middle faces (natural), or each face gets the same area (even).",
    },
    rivers: {
      kind: "vector",
      geometry: "line",
      optional: true,
      advanced: true,
      label: "Rivers",
      help: "Hexes say whether one of these lines crosses them, and the map draws the lines.",
    },
    precipitation: {
      kind: "raster",
      optional: true,
      advanced: true,
      label: "Precipitation",
      help: "Rain and snow in mm a year, which give each hex a moisture from 1 (desert) to 5.",
    },
    biomes: {
      kind: "raster",
      optional: true,
      advanced: true,
      label: "Biomes from a raster",
      help: "Classes with a legend, as climate-biomes makes them. Each hex takes its commonest " +
        "class, in place of a roll on the table.",
    },
    lakes: {
      kind: "vector",
      geometry: "polygon",
      optional: true,
      advanced: true,
      label: "Lakes",
      help: "Hexes that these half cover are water, and so is one for each lake of half a hex.",
    },
    landforms: {
      kind: "choice",
      choices: ["relief", "rank"],
      optional: true,
      advanced: true,
      label: "Landforms",
      help: "Hills and mountains are where the DEM is rugged (relief), or wherever it is highest " +
        "(rank). Unset, relief if there is precipitation, biomes or lakes, else rank.",
    },
    temperature: {
      kind: "raster",
      optional: true,
      advanced: true,
      label: "Temperature",
      help: "Yearly means in °C, in place of the temperature dice. The table's faces divide −9 " +
        "to 36 °C evenly: of five, the next starts at 0, 9, 18 and 27 °C.",
    },
    seaLevel: {
      kind: "number",
      unit: "m",
      default: 0,
      advanced: true,
      label: "Sea level",
      help: "Cells of the DEM at or below this height that connect to its edge are sea.",
    },
    diceLayer: {
      kind: "vector",
      geometry: "point",
      optional: true,
      advanced: true,
      label: "Thrown dice",
      help: "Dice from a real table or an earlier run: points with kind and face, or with a face " +
        "under elevation, temperature or both. A kind that it lacks is dropped at random.",
    },
    separation: {
      kind: "number",
      unit: "m",
      above: 0,
      optional: true,
      advanced: true,
      label: "Separation",
      help: "The least distance between two dice of one kind. Unset, one hex.",
    },
    relax: {
      kind: "integer",
      unit: "",
      min: 0,
      max: 100,
      default: 0,
      advanced: true,
      usual: [0, 10],
      label: "Relaxation",
      help: "Passes of Lloyd's method, which spreads the dice more evenly.",
    },
    power: {
      kind: "number",
      unit: "",
      min: 0.5,
      max: 12,
      default: 2.5,
      advanced: true,
      label: "Power",
      help:
        "How fast a die's weight falls with distance. High values give each die a wide plateau.",
    },
    radius: {
      kind: "number",
      unit: "m",
      above: 0,
      optional: true,
      advanced: true,
      label: "Radius",
      help: "Beyond this distance a die has no weight. Unset, every die counts everywhere.",
    },
    assign: {
      kind: "choice",
      choices: ["overlap", "center"],
      default: "overlap",
      advanced: true,
      label: "Assign by",
      help: "A hex takes the region that covers most of it (overlap), or the one at its center.",
    },
  },
  outputs: {
    output: {
      kind: "vector",
      layer: "hexes",
      geometry: "polygon",
      label: "Hexes",
      help:
        "With label, row, col, q, r, biome, color, elevation, temperature, roll, region, sign " +
        "and notes. A DEM adds height and relief (m), temperature celsius, precipitation rain " +
        "(mm) and moisture, rivers river, and biomes with a DEM landform.",
    },
    regions: {
      kind: "vector",
      geometry: "polygon",
      optional: true,
      label: "Regions",
      help: "The patches behind the hexes, with region, biome, color, elevation, " +
        "temperature and roll.",
    },
    dicePoints: {
      kind: "vector",
      geometry: "point",
      optional: true,
      label: "Dice",
      help: "Where the dice fell, with kind and face. Move some, and give them as thrown dice.",
    },
    map: MAP,
  },
  report: {
    ...LAYOUT_REPORT,
    dice: { label: "Dice of each kind" },
    regionCount: { label: "Regions" },
    biomes: { kind: "counts", label: "Hexes of" },
  },
} as const;
