import {
  biomeCounts,
  biomeStyle,
  hexStyle,
  legendOf,
  regionLayer,
} from "../../../src/hexmap/biome_layers.ts";
import { readBiomeTable } from "../../../src/hexmap/biome_table.ts";
import { diceLayer, readDice } from "../../../src/hexmap/dice_layer.ts";
import { dieDrop } from "../../../src/hexmap/die_drop.ts";
import { fittedDrop, type FittedZone, type Survey } from "../../../src/hexmap/fitted_drop.ts";
import { tableOf } from "../../../src/io/table_file.ts";
import { HEX_FIELDS, hexFeatures } from "../../../src/mesh/hex_grid.ts";
import type { AttributeType, AttributeValue, Layer } from "../../../src/vector/layer.ts";
import { type Algorithm, defineAlgorithm } from "../../declaration/algorithm.ts";
import { layerIn } from "../reproject.ts";
import { DIE_DROP } from "./die_drop_spec.ts";
import { drawHexMap, requireDrawable } from "./picture.ts";
import { checkClimate, placed, riverSlots, surveyOf, terrainOf } from "./real_world.ts";
import { hexesFor, layoutReport } from "./where.ts";

interface Column {
  readonly name: string;
  readonly type: AttributeType;
  valueOf(hex: number): AttributeValue;
}

const ZONE_FIELDS = {
  biome: "text",
  color: "text",
  elevation: "integer",
  temperature: "integer",
  roll: "integer",
} as const;
const BYTES_PER_HEX = 2500;

/** @internal */
type Declaration = typeof DIE_DROP;

/** Rolls a coloured, labelled map of biomes on hexes. */
export const dieDropHexmap: Algorithm<Declaration> = defineAlgorithm(
  DIE_DROP,
  async (args, context) => {
    const { dem, precipitation, biomes: classes, lakes, seaLevel } = args;
    const asksToFit = !!(precipitation || classes || lakes || args.landforms === "relief");
    const given = await tableOf(args.table, asksToFit ? "fitted-biomes" : "hex-biomes");
    const table = readBiomeTable(given, asksToFit), fits = asksToFit || table.hasMoisture;
    const faces = {
      elevation: args.elevationRange ?? table.elevations,
      temperature: args.temperatureRange ?? table.temperatures,
    };
    table.requireFaces(faces.elevation, faces.temperature);
    if (dem) table.requireFaces([table.elevations[0], table.elevations[0]], faces.temperature);
    if (precipitation && !classes && !table.hasMoisture) {
      context.warn(`${given.name} has no moisture column, so the rain does not change the biomes.`);
    }
    checkClimate(args, context);
    const where = { ...args, dem: dem ?? classes ?? precipitation };
    const grid = await hexesFor(where, BYTES_PER_HEX, context), { crs, slots, lattice } = grid;
    if (context.wants("map")) requireDrawable(slots.length);

    const terrain = dem && await terrainOf(dem, seaLevel, grid);
    const temperature = args.temperature && await placed(args.temperature, grid);
    const thrown = args.diceLayer && readDice(await layerIn(args.diceLayer, crs), grid, faces);
    const survey = await surveyOf(grid, { ...args, terrain }, fits, context.part(0, 0.1));
    const separation = args.separation ?? lattice.size, landforms = args.landforms ?? "relief";
    const settings = { ...args, table, faces, separation, landforms, thrown, terrain, temperature };
    const height = survey.height?.map((metres) => metres - seaLevel), part = context.part(0.1, 0.8);
    const drop = fits
      ? await fittedDrop(grid, settings, { ...survey, height }, part)
      : await dieDrop(grid, settings, part);

    const { hexZones, dice } = drop, zones: readonly FittedZone[] = drop.zones;
    const biomes = zones.map((zone) => zone.biome ?? table.biomeOf(zone));
    const attributes = zones.map(({ elevation, temperature, roll }, at) => (
      { biome: biomes[at].name, color: biomes[at].color, elevation, temperature, roll }
    ));
    const hexBiomes = Array.from(hexZones, (zone) => biomes[zone]);
    const all = [...new Set([...survey.cover?.biomes.values() ?? table.biomes, ...biomes])];
    const legend = legendOf(all, hexBiomes);

    async function hexLayer(): Promise<Layer> {
      const columns = measuredColumns(survey);
      const add = (name: string, type: AttributeType, valueOf: Column["valueOf"]): void =>
        void columns.push({ name, type, valueOf });
      if (args.rivers) {
        const wet = await riverSlots(grid, args.rivers);
        if (!wet.includes(1)) context.warn("No line of rivers crosses the map. Check its CRS.");
        add("river", "boolean", (hex) => wet[slots[hex]] === 1);
      }
      if (zones[0].moisture) add("moisture", "integer", (hex) => zones[hexZones[hex]].moisture!);
      if (classes && dem) add("landform", "text", (hex) => zones[hexZones[hex]].landform ?? null);
      add("sign", "text", (hex) => hexBiomes[hex].sign);
      add("notes", "text", () => null);
      const features = await hexFeatures(grid, context.part(1, 1), (properties, hex) => {
        Object.assign(properties, attributes[hexZones[hex]]).region = hexZones[hex] + 1;
        for (const { name, valueOf } of columns) properties[name] = valueOf(hex);
      });
      const added = Object.fromEntries(columns.map(({ name, type }) => [name, type]));
      const fields = { ...HEX_FIELDS, ...ZONE_FIELDS, region: "integer", ...added } as const;
      const style = hexStyle([...new Set([...legend, ...all])], lattice.size, fields);
      return { name: "hexes", geometryKind: "polygon", crs, fields, features, style };
    }
    let layer: Promise<Layer> | undefined;
    const output = (): Promise<Layer> => layer ??= hexLayer();

    return {
      outputs: {
        output,
        regions: () =>
          regionLayer(
            drop,
            crs,
            biomeStyle(legendOf(all, biomes)),
            ZONE_FIELDS,
            (at) => attributes[at],
          ),
        dicePoints: () => diceLayer(dice, grid),
        map: async () =>
          drawHexMap(
            { hexes: await output(), biomes: hexBiomes, dem, rivers: args.rivers },
            context.part(1, 1),
          ),
      },
      report: {
        ...layoutReport(grid),
        dice: Math.max(dice.elevation.length, dice.temperature.length),
        regionCount: zones.length,
        biomes: biomeCounts(legend, hexBiomes),
      },
    };
  },
);

function measuredColumns({ height, celsius, relief, rain }: Survey): Column[] {
  return Object.entries({ height, celsius, relief, rain }).flatMap(([name, values]): Column[] => {
    const valueOf = (hex: number): AttributeValue =>
      Number.isNaN(values![hex]) ? null : Math.round(100 * values![hex]) / 100;
    return values ? [{ name, type: "real", valueOf }] : [];
  });
}
