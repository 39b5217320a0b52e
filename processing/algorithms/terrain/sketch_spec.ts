import { AREA_KINDS } from "../../../src/terrain/sketch/drawing.ts";
import { PRESET, SEED } from "../common.ts";

/** @internal */
export const SKETCH_SPEC = {
  id: "sketch-terrain",
  group: "terrain",
  label: "Terrain from a sketch",
  help: "Turns a drawing of coasts, ranges, rivers and lakes into a landscape that drains.\n\n" +
    "Any one layer is enough, and every attribute is optional. With land alone it invents " +
    "ranges; without land the map is inland. Heights are in metres, with the sea at 0.",
  tiling: "global",
  parameters: {
    land: {
      kind: "vector",
      geometry: "polygon",
      optional: true,
      label: "Land",
      help: "Islands and continents. Without any, the map drains off its edges.",
    },
    ranges: {
      kind: "vector",
      geometry: "line",
      optional: true,
      attributes: { height: "length", width: "length" },
      label: "Ranges",
      help: "Crest lines, with the fields height (of the highest ground) and width, in metres.",
    },
    peaks: {
      kind: "vector",
      geometry: "point",
      optional: true,
      attributes: { height: "length" },
      advanced: true,
      label: "Peaks",
      help: "Summits, with the field height.",
    },
    areas: {
      kind: "vector",
      geometry: "polygon",
      optional: true,
      attributes: { kind: AREA_KINDS, height: "length" },
      advanced: true,
      label: "Areas",
      help: "Tracts of one kind of land, with the fields kind (plain, hills, plateau, mountains, " +
        "volcano, glaciated, canyons or dunes) and height. Later ones lie over earlier ones.",
    },
    rivers: {
      kind: "vector",
      geometry: "line",
      optional: true,
      label: "Rivers",
      help: "Courses, drawn either way. Ends that nearly meet are joined, and a river that " +
        "stops short is led on to the sea.",
    },
    lakes: {
      kind: "vector",
      geometry: "polygon",
      optional: true,
      attributes: { level: "length" },
      advanced: true,
      label: "Lakes",
      help: "Shores, with the field level. A lake that no river leaves gets an outlet.",
    },
    preset: {
      ...PRESET,
      presets: {
        "young-gorges": { label: "Young gorges", values: { age: 0.1 } },
        "sharp-ridges": { label: "Sharp ridges", values: { age: 0.5 } },
        "worn-hills": { label: "Worn hills", values: { age: 0.9 } },
      },
    },
    guide: {
      kind: "raster",
      optional: true,
      advanced: true,
      label: "Guide",
      help: "A rough DEM or a painted grey image, whose large shapes are kept. An image " +
        "without a CRS is stretched over extent, if that is given.",
    },
    guideCoast: {
      kind: "number",
      unit: "",
      optional: true,
      advanced: true,
      label: "The guide's coast",
      help: "The guide's value at the coast. Unset, it is 0 for a DEM, and for an image the " +
        "grey of its border, if that is dark.",
    },
    guideHeight: {
      kind: "number",
      unit: "m",
      above: 0,
      max: 50000,
      optional: true,
      advanced: true,
      label: "The guide's height",
      help: "The height of the guide's highest value. Unset, a DEM keeps its heights, and an " +
        "image gets ones that suit the map.",
    },
    extent: {
      kind: "extent",
      optional: true,
      advanced: true,
      label: "Extent",
      help: "The area to cover. Unset, it is the guide's, or the drawing with a margin. Set it " +
        "to keep the land the same while you redraw the coast.",
    },
    crs: {
      kind: "crs",
      optional: true,
      advanced: true,
      label: "CRS",
      help: "Unset, it is that of the first layer that has one.",
    },
    cellSize: {
      kind: "number",
      unit: "m",
      above: 0,
      optional: true,
      advanced: true,
      label: "Cell size",
      help: "Unset, the longer side has 1,024 cells. A coarser run is a draft of a finer one.",
    },
    coastRoughness: {
      kind: "number",
      unit: "m",
      min: 0,
      max: 1000000,
      optional: true,
      advanced: true,
      label: "Coast roughness",
      help: "How far the coast may move to gain bays, headlands and islets; 0 keeps it as drawn. " +
        "Unset, it suits the size of the land.",
    },
    age: {
      kind: "number",
      unit: "",
      min: 0,
      max: 1,
      default: 0.5,
      label: "Age",
      help: "From 0, young plateaus and gorges, through sharp ridges, to 1, worn hills.",
    },
    precipitation: {
      kind: "field",
      unit: "mm/yr",
      min: 1,
      max: 1000000,
      default: 1000,
      advanced: true,
      label: "Precipitation",
      help: "Wetter land has deeper valleys, and larger rivers.",
    },
    seed: SEED,
  },
  outputs: {
    output: {
      kind: "raster",
      style: "elevation",
      label: "Terrain",
      help: "Heights in metres, with the sea floor and the beds of lakes.",
    },
    network: {
      kind: "vector",
      geometry: "line",
      optional: true,
      label: "River network",
      help: "All the terrain's rivers, as rivers writes them.",
    },
    water: {
      kind: "vector",
      geometry: "polygon",
      optional: true,
      label: "Water",
      help: "Its lakes, as lakes writes them.",
    },
    map: {
      kind: "picture",
      extensions: ["png", "svg"],
      optional: true,
      label: "Map",
      help: "A shaded relief with the rivers and lakes.",
    },
  },
  report: {
    width: { label: "Width", unit: "cells" },
    height: { label: "Height", unit: "cells" },
    meanCellSize: { label: "Mean cell size", unit: "m" },
    coastRoughness: { label: "The coast moved by at most", unit: "m" },
    rangeCount: { label: "Ranges, drawn or invented" },
    highest: { label: "Highest ground", unit: "m" },
  },
} as const;
