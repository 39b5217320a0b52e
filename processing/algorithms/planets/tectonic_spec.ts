// What the two tectonic algorithms declare alike.
import { PRESET, SEED } from "../common.ts";

/** @internal */
export const TECTONIC_PARAMETERS = {
  preset: {
    ...PRESET,
    presets: {
      "earthlike": { label: "Earthlike", values: { plates: 14, landPercent: 30, duration: 150 } },
      "great-continents": {
        label: "Great continents",
        values: { plates: 3, landPercent: 40, duration: 50 },
      },
      "archipelago": {
        label: "Archipelago",
        values: { plates: 70, landPercent: 13, hotspots: 80, duration: 250 },
      },
      "inland-seas": { label: "Inland seas", values: { plates: 20, landPercent: 70 } },
    },
  },
  level: {
    kind: "integer",
    unit: "",
    min: 3,
    max: 11,
    default: 7,
    usual: [5, 8],
    label: "Detail level",
    help: "The detail: 10 × 4^level + 2 cells, 163,842 at 7. Each level halves their width and " +
      "keeps the starting continents, whose courses may differ.",
  },
  plates: {
    kind: "integer",
    unit: "",
    min: 2,
    max: 100,
    default: 14,
    usual: [3, 80],
    label: "Plates",
    help: "How many there are at the start. New rifts replace those that are used up.",
  },
  duration: {
    kind: "number",
    unit: "Myr",
    min: 0,
    max: 5000,
    default: 150,
    usual: [0, 500],
    label: "Duration",
    help: "How long the plates move, from the start or from the saved state.",
  },
  landPercent: {
    kind: "number",
    unit: "%",
    min: 1,
    max: 99,
    default: 30,
    usual: [5, 80],
    label: "Land",
    help: "The share of the surface above the sea.",
  },
  impacts: {
    kind: "number",
    unit: "per 100 Myr",
    min: 0,
    max: 1000,
    default: 1,
    usual: [0, 20],
    advanced: true,
    label: "Impacts",
    help: "Great comets, at random places and times.",
  },
  hotspots: {
    kind: "integer",
    unit: "",
    min: 0,
    max: 200,
    default: 10,
    usual: [0, 80],
    advanced: true,
    label: "Hotspots",
    help: "Plumes of magma at any one time. They leave plateaus and chains of islands.",
  },
  seed: SEED,
  events: {
    kind: "vector",
    geometry: "point",
    optional: true,
    advanced: true,
    label: "Events",
    help: "Points with type (impact, volcano, plateau or hotspot; empty: impact), time (Myr " +
      "since the world began; empty: the end of this run) and optionally diameter (m).",
  },
  resume: {
    kind: "file",
    extensions: ["planet"],
    optional: true,
    advanced: true,
    label: "Resume",
    help: "A saved state to run on from. It keeps its own size, level, plates and other settings.",
  },
  timeStep: {
    kind: "number",
    unit: "Myr",
    min: 0.1,
    max: 10,
    default: 2,
    advanced: true,
    label: "Time step",
    help: "Longer steps are quicker and coarser.",
  },
  frameInterval: {
    kind: "number",
    unit: "Myr",
    min: 0.1,
    optional: true,
    advanced: true,
    label: "Frame interval",
    help: "The time between frames. Unset, a fifteenth of the duration.",
  },
} as const;

/** @internal */
export const PLATE_LAYER = {
  kind: "vector",
  geometry: "polygon",
  optional: true,
  advanced: true,
  label: "Own plates",
} as const;

const LAYER = { kind: "vector", optional: true } as const;

/** @internal */
export const TECTONIC_OUTPUTS = {
  output: {
    kind: "raster",
    style: "elevation",
    label: "Elevation",
    help: "Heights in metres, with the sea at 0.",
  },
  platePolygons: {
    ...LAYER,
    geometry: "polygon",
    label: "Plates",
    help: "With plate, name, density, area, azimuth and speed (mm/yr), and on a planet pole_lat, " +
      "pole_lon and rate. Edited, they can be given as your own plates.",
  },
  boundaries: {
    ...LAYER,
    geometry: "line",
    label: "Boundaries",
    help: "With type (convergent, divergent, transform), kind (subduction, collision, ridge, " +
      "rift, fault), plate_a, plate_b, speed and closing (mm/yr).",
  },
  volcanoes: {
    ...LAYER,
    geometry: "point",
    label: "Volcanoes",
    help:
      "With type (arc, rift, hotspot, volcano, plateau), plate, age (Myr), active and elevation.",
  },
  earthquakes: {
    ...LAYER,
    geometry: "point",
    label: "Earthquakes",
    help: "A sample from magnitude 6 up, with magnitude, depth (m), type and kind.",
  },
  crustAge: {
    kind: "raster",
    style: "age",
    optional: true,
    label: "Crust age",
    help: "Myr since the crust left the mantle.",
  },
  cells: {
    ...LAYER,
    geometry: "polygon",
    label: "Cells",
    help: "The hexagons and pentagons, with cell, plate, elevation, age, crust and area.",
  },
  frames: {
    ...LAYER,
    geometry: "polygon",
    label: "Frames",
    help:
      "Land and sea through time, for QGIS's temporal controller: each Myr is a year from 2000.",
  },
  state: {
    kind: "file",
    extensions: ["planet"],
    optional: true,
    label: "State",
    help: "The whole world, to resume later.",
  },
  map: {
    kind: "picture",
    extensions: ["png", "svg"],
    optional: true,
    label: "Map",
    help: "A picture of the relief and the boundaries; of a planet also as globes.",
  },
} as const;

/** @internal */
export const TECTONIC_REPORT = {
  time: { label: "Age of the world", unit: "Myr" },
  cellCount: { label: "Cells" },
  plateCount: { label: "Plates" },
  landShare: { label: "Land", unit: "%" },
  highest: { label: "Highest point", unit: "m" },
  lowest: { label: "Lowest point", unit: "m" },
  crustMade: { label: "Crust made", unit: "m²" },
  crustDestroyed: { label: "Crust destroyed", unit: "m²" },
  impactCount: { label: "Impacts" },
} as const;
