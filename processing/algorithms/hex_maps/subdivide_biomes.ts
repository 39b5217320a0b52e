import {
  biomeCounts,
  biomeStyle,
  hexStyle,
  legendOf,
  regionLayer,
} from "../../../src/hexmap/biome_layers.ts";
import { readSubBiomeTable, type SubBiomeTable } from "../../../src/hexmap/biome_table.ts";
import { biomesIn, fieldOf } from "../../../src/hexmap/looks.ts";
import { cellsOf, subdivide } from "../../../src/hexmap/subdivide.ts";
import type { Feature, Layer } from "../../../src/vector/layer.ts";
import type { Table } from "../../../src/table/table.ts";
import { nameKey } from "../../../src/table/table_columns.ts";
import { tableOf } from "../../../src/io/table_file.ts";
import { HEX_FIELDS, hexFeatures } from "../../../src/mesh/hex_grid.ts";
import { type Algorithm, defineAlgorithm } from "../../declaration/algorithm.ts";
import { PRESET, SEED } from "../common.ts";
import { drawHexMap, MAP, requireDrawable } from "./picture.ts";
import { BUILT_IN, builtInBiomes } from "./tables.ts";

const spec = {
  id: "subdivide-biomes",
  group: "hex-maps",
  label: "Subdivide biomes",
  help: "Carves the large patches of a hex map into blobs of sub-biomes.\n\n" +
    "Each blob rolls on the list of its parent, so a forest gains groves and glades, never dunes. " +
    "The map may be one of ours or one drawn by hand.",
  tiling: "global",
  parameters: {
    hexes: {
      kind: "vector",
      geometry: "polygon",
      label: "Hexes",
      help: "A map whose polygons each name a biome.",
    },
    preset: {
      ...PRESET,
      presets: {
        "patchwork": { label: "Patchwork", values: { blobSize: 4 } },
        "groves-and-glades": { label: "Groves and glades", values: { blobSize: 12 } },
        "broad-tracts": { label: "Broad tracts", values: { blobSize: 50 } },
      },
    },
    field: {
      kind: "text",
      default: "biome",
      label: "Biome field",
      help: "The attribute that names the biome.",
    },
    hexSize: {
      kind: "number",
      unit: "m",
      above: 0,
      optional: true,
      label: "Finer hex size",
      help: "From flat to flat. Each finer hex belongs to the polygon that holds its centre. " +
        "Unset, the hexes stay as they are and keep their attributes.",
    },
    blobSize: {
      kind: "number",
      unit: "hexes",
      min: 1,
      max: 1000000,
      usual: [2, 100],
      optional: true,
      rival: "dice",
      label: "Blob size",
      help: "The hexes for each die, on a map of any size. Dice, if given, take its place.",
    },
    dice: {
      kind: "integer",
      unit: "",
      min: 1,
      max: 100000,
      optional: true,
      advanced: true,
      usual: [5, 1000],
      label: "Dice",
      help: "More give smaller blobs. Unset, about one for every 14 hexes.",
    },
    table: {
      kind: "table",
      builtIn: BUILT_IN,
      optional: true,
      label: "Sub-biome table",
      help: "Columns parent and biome, then weight or a d100 range (min, max), and optionally " +
        "color. Unset, whichever of ours knows more of the map's biomes.",
    },
    seed: SEED,
  },
  outputs: {
    output: {
      kind: "vector",
      layer: "hexes",
      geometry: "polygon",
      label: "Subdivided hexes",
      help: "With parent_biome, biome, color, roll, region, sign and notes.",
    },
    regions: {
      kind: "vector",
      geometry: "polygon",
      optional: true,
      label: "Regions",
      help: "The blobs behind the hexes, with parent_biome, biome, color, roll and region.",
    },
    map: MAP,
  },
  report: {
    hexCount: { label: "Hexes" },
    dice: { label: "Dice" },
    regionCount: { label: "Regions" },
    biomes: { kind: "counts", label: "Hexes of" },
  },
} as const;

const FIELDS = { parent_biome: "text", biome: "text", color: "text", roll: "integer" } as const;
const REPLACED = /^(parent_biome|biome|color|sign|roll|region)$/i;

/** @internal */
type Declaration = typeof spec;

/** Carves the large patches of a hex map into blobs of sub-biomes. */
export const subdivideBiomes: Algorithm<Declaration> = defineAlgorithm(
  spec,
  async ({ hexes, field, hexSize, blobSize, ...args }, context) => {
    const cells = cellsOf(hexes, hexSize, context), { crs } = hexes;
    if (context.wants("map")) requireDrawable(cells.sources.length);
    const named = biomesIn(hexes, field, [], await builtInBiomes()), parents = [...new Set(named)];
    const numbers = new Map(parents.map((parent, at) => [parent, at]));
    const table = await bestTable(args.table, parents.map(({ name }) => nameKey(name)));
    const lists = parents.map(({ name }) => table.children.get(nameKey(name)));
    const unknown = parents.filter(({ name }, at) => name && !lists[at]).map(({ name }) => name);
    if (unknown.length) {
      context.warn(`The table has no sub-biomes for ${unknown.join(", ")}; they stay as they are.`);
    }
    const groups = cells.sources.map((source) => numbers.get(named[source])!);
    const dice = args.dice ?? (blobSize && Math.min(100000, Math.ceil(groups.length / blobSize)));
    const carved = await subdivide(cells, groups, { ...args, dice }, context.part(0, 0.9));
    const biomes = carved.zones.map(({ roll }, zone) => {
      const group = carved.zoneGroups[zone];
      return lists[group]?.[roll - 1] ?? parents[group];
    });
    const describe = (zone: number): Feature["properties"] => ({
      parent_biome: parents[carved.zoneGroups[zone]].name || null,
      biome: biomes[zone].name || null,
      color: biomes[zone].color,
      roll: carved.zones[zone].roll,
      region: zone + 1,
    });
    const all = [...table.biomes, ...parents.filter(({ name }) => name)];
    const hexBiomes = Array.from(carved.cellZones, (zone) => biomes[zone]);
    const legend = legendOf(all, hexBiomes);

    const kept = Object.entries(cells.finer ? HEX_FIELDS : hexes.fields)
      .filter(([name]) => !REPLACED.test(name));
    const shapes = cells.finer
      ? await hexFeatures(cells.finer, context.part(0.9, 1))
      : hexes.features;
    const notes = !cells.finer && fieldOf(hexes, "notes") ? [] : [["notes", "text"] as const];
    const fields: Layer["fields"] = {
      ...Object.fromEntries(kept),
      ...FIELDS,
      region: "integer",
      sign: "text",
      ...Object.fromEntries(notes),
    };
    const offered = new Map([...legend, ...table.biomes].map((biome) => [biome.name, biome]));
    const output = (): Layer => ({
      name: "hexes",
      geometryKind: "polygon",
      crs,
      fields,
      features: shapes.map((shape, cell) => ({
        ...shape,
        properties: {
          ...Object.fromEntries(
            [...kept, ...notes].map(([name]) => [name, shape.properties[name] ?? null]),
          ),
          ...describe(carved.cellZones[cell]),
          sign: hexBiomes[cell].sign,
        },
      })),
      style: hexStyle([...offered.values()], cells.size, fields),
    });
    return {
      outputs: {
        output,
        regions: () =>
          regionLayer(carved, crs, biomeStyle(legendOf(all, biomes)), FIELDS, describe),
        map: () => drawHexMap({ hexes: output(), biomes: hexBiomes }, context.part(1, 1)),
      },
      report: {
        hexCount: shapes.length,
        dice: carved.dice,
        regionCount: carved.zones.length,
        biomes: biomeCounts(legend, hexBiomes),
      },
    };
  },
);

async function bestTable(
  given: Table | string | undefined,
  keys: string[],
): Promise<SubBiomeTable> {
  const tables: SubBiomeTable[] = [];
  for (const name of given === undefined ? spec.parameters.table.builtIn : [given]) {
    tables.push(readSubBiomeTable(await tableOf(name, "sub-biomes")));
  }
  const known = ({ children }: SubBiomeTable): number =>
    keys.filter((key) => children.has(key)).length;
  return tables.reduce((best, table) => known(table) >= known(best) ? table : best);
}
