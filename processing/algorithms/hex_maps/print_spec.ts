import { BUILT_IN } from "./tables.ts";

/** @internal */
export const PRINT = {
  id: "print-hexmap",
  group: "hex-maps",
  label: "Print hex map",
  help: "Prints a layer of hexes as it now stands, for paper or for a virtual tabletop.\n\n" +
    "The hexes may be ours or your own. A PDF that does not fit the paper is tiled over pages " +
    "that overlap, after an index.",
  tiling: "global",
  parameters: {
    hexes: {
      kind: "vector",
      geometry: "polygon",
      label: "Hexes",
      help: "Polygons that each name a biome. Their label, color, sign, landform and notes are " +
        "used where they have them.",
    },
    title: { kind: "text", optional: true, label: "Title", help: "The name of the map." },
    places: {
      kind: "vector",
      geometry: "point",
      optional: true,
      label: "Places",
      help: "Points with a name, and optionally kind (capital, city, town, village, castle, " +
        "tower, temple, ruin, dungeon, mine or camp), notes and secret.",
    },
    rivers: {
      kind: "vector",
      geometry: "line",
      optional: true,
      label: "Rivers",
      help: "Lines, drawn the wider the greater their width, if they have one.",
    },
    roads: {
      kind: "vector",
      geometry: "line",
      optional: true,
      label: "Roads",
      help: "Lines, which may be secret as places are.",
    },
    audience: {
      kind: "choice",
      choices: ["gm", "players"],
      default: "gm",
      label: "Audience",
      help: "The players' map has no numbers, and none of their outputs has notes or secrets.",
    },
    paper: {
      kind: "choice",
      choices: ["a4", "a3", "a2", "a1", "a0", "a5", "letter", "legal", "tabloid"],
      default: "a4",
      label: "Paper",
      help: "That of a PDF. It is turned whichever way suits the map.",
    },
    hexWidth: {
      kind: "number",
      unit: "mm",
      min: 0.5,
      max: 150,
      optional: true,
      advanced: true,
      label: "Hex width",
      help: "From flat to flat, on paper. Unset, a PDF fills one page if the numbers stay " +
        "legible, and else has hexes of half an inch.",
    },
    hexPixels: {
      kind: "integer",
      unit: "pixels",
      min: 20,
      max: 1000,
      optional: true,
      advanced: true,
      label: "Hex size for a virtual tabletop",
      help: "From flat to flat. The map is then a bare image, with no title, legend or margin.",
    },
    dem: {
      kind: "raster",
      optional: true,
      advanced: true,
      label: "Elevation",
      help: "Terrain to shade the land with.",
    },
    distanceUnit: {
      kind: "choice",
      choices: ["km", "mi"],
      optional: true,
      advanced: true,
      label: "Distance unit",
      help: "That of the scale. Unset, miles if a hex is a round number of them.",
    },
    field: {
      kind: "text",
      default: "biome",
      advanced: true,
      label: "Biome field",
      help: "The attribute that names the biome.",
    },
    table: {
      kind: "table",
      builtIn: BUILT_IN,
      optional: true,
      advanced: true,
      label: "Biome table",
      help: "Columns biome, and color or sign, which win over those of the hexes.",
    },
  },
  outputs: {
    output: {
      kind: "picture",
      extensions: ["pdf", "svg", "png"],
      label: "Map",
      help: "Pages to print (PDF), or one sheet (SVG, PNG).",
    },
    key: {
      kind: "file",
      extensions: ["csv", "md"],
      optional: true,
      label: "Key",
      help: "A row for each hex, with its label, biome, places, notes and neighbours.",
    },
    scene: {
      kind: "file",
      extensions: ["json"],
      optional: true,
      advanced: true,
      label: "Foundry scene",
      help: "A scene of Foundry VTT whose grid fits the image. It needs hex-pixels.",
    },
    textMapper: {
      kind: "file",
      extensions: ["txt"],
      optional: true,
      advanced: true,
      label: "Text Mapper",
      help: "The map as text for Text Mapper, with its own colours and signs.",
    },
  },
  report: {
    hexCount: { label: "Hexes" },
    hexSize: { label: "Hex size", unit: "m" },
    distanceUnit: { kind: "text", label: "Distance unit" },
    pages: { label: "Pages of a PDF" },
    printedWidth: { label: "Hex width in a PDF", unit: "mm" },
    roll20: { kind: "text", label: "Roll20" },
  },
} as const;
