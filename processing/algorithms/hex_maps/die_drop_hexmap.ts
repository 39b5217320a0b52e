import {
  biomeCounts,
  biomeStyle,
  legendOf,
  regionLayer,
} from "../../../src/hexmap/biome_layers.ts";
import { readBiomeTable } from "../../../src/hexmap/biome_table.ts";
import { diceLayer, readDice } from "../../../src/hexmap/dice_layer.ts";
import { dieDrop, type Placed } from "../../../src/hexmap/die_drop.ts";
import type { Context } from "../../../src/core/context.ts";
import { DataError } from "../../../src/core/errors.ts";
import type { AttributeType, AttributeValue, Layer } from "../../../src/vector/layer.ts";
import { metresPerHeightUnit, valueRange } from "../../../src/raster/raster.ts";
import { tableOf } from "../../../src/io/table_file.ts";
import { EAST } from "../../../src/mesh/cell_mesh.ts";
import {
  HEX_FIELDS,
  hexFeatures,
  type HexGrid,
  hexLabel,
  hexRing,
} from "../../../src/mesh/hex_grid.ts";
import { hexMeans } from "../../../src/mesh/hex_sampling.ts";
import { requireDrawable } from "../../../src/render/hex_map.ts";
import { type Algorithm, defineAlgorithm } from "../../declaration/algorithm.ts";
import { layerIn } from "../reproject.ts";
import { DIE_DROP } from "./die_drop_spec.ts";
import { drawHexMap } from "./picture.ts";
import { placed, reliefOn, riverSlots, riversOn, terrainOf } from "./real_world.ts";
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
const BYTES_PER_HEX = 2500, HOTTEST = 150;

/** @internal */
type Declaration = typeof DIE_DROP;

/** Rolls a coloured, labelled map of biomes on hexes. */
export const dieDropHexmap: Algorithm<Declaration> = defineAlgorithm(
  DIE_DROP,
  async (args, context) => {
    const table = readBiomeTable(await tableOf(args.table, "hex-biomes"));
    const faces = {
      elevation: args.elevationRange ?? table.elevations,
      temperature: args.temperatureRange ?? table.temperatures,
    };
    table.requireFaces(faces.elevation, faces.temperature);
    if (args.dem) table.requireFaces([table.elevations[0], table.elevations[0]], faces.temperature);
    if (args.temperature && valueRange(args.temperature.values).max > HOTTEST) {
      throw new DataError(`temperature passes ${HOTTEST} °C. Is it in kelvins, or in tenths?`);
    }
    const grid = await hexesFor(args, BYTES_PER_HEX, context), { crs, slots, lattice } = grid;
    if (context.wants("map")) requireDrawable(slots.length);

    const terrain = args.dem && await terrainOf(args.dem, args.seaLevel, grid);
    const temperature = args.temperature && await placed(args.temperature, grid);
    const thrown = args.diceLayer && readDice(await layerIn(args.diceLayer, crs), grid, faces);
    const rivers = args.rivers && await riversOn(grid, args.rivers);
    const separation = args.separation ?? lattice.size;
    const settings = { ...args, table, faces, separation, thrown, terrain, temperature };
    const drop = await dieDrop(grid, settings, context.part(0, 0.8)), { hexZones, dice } = drop;

    const biomes = drop.zones.map(table.biomeOf);
    const attributes = drop.zones.map((zone, at) => ({
      biome: biomes[at].name,
      color: biomes[at].color,
      ...zone,
    }));
    const hexBiomes = Array.from(hexZones, (zone) => biomes[zone]);
    const legend = legendOf(table.biomes, hexBiomes);

    async function hexLayer(): Promise<Layer> {
      const part = context.part(1, 1), columns: Column[] = [];
      if (terrain) {
        const unit = metresPerHeightUnit(terrain.raster);
        columns.push(await meanColumn("height", grid, terrain, unit, part));
      }
      if (temperature) columns.push(await meanColumn("celsius", grid, temperature, 1, part));
      if (rivers) {
        const wet = riverSlots(grid, rivers);
        if (!wet.includes(1)) context.warn("No line of rivers crosses the map. Check its CRS.");
        columns.push({ name: "river", type: "boolean", valueOf: (hex) => wet[slots[hex]] === 1 });
      }
      const features = await hexFeatures(grid, part, (properties, hex) => {
        Object.assign(properties, attributes[hexZones[hex]]).region = hexZones[hex] + 1;
        for (const { name, valueOf } of columns) properties[name] = valueOf(hex);
      });
      const added = Object.fromEntries(columns.map(({ name, type }) => [name, type]));
      const fields = { ...HEX_FIELDS, ...ZONE_FIELDS, region: "integer", ...added } as const;
      const style = biomeStyle(legend, "label");
      return { name: "hexes", geometryKind: "polygon", crs, fields, features, style };
    }

    return {
      outputs: {
        output: hexLayer,
        regions: () =>
          regionLayer(
            drop,
            crs,
            legendOf(table.biomes, biomes),
            ZONE_FIELDS,
            (at) => attributes[at],
          ),
        dicePoints: () => diceLayer(dice, grid),
        map: () =>
          drawHexMap({
            hexSize: lattice.size,
            hexes: hexBiomes.map((biome, hex) => ({
              biome,
              rings: [hexRing(grid, hex, EAST)],
              label: hexLabel(grid, hex),
            })),
            legend,
            rivers,
            relief: terrain && reliefOn(grid, terrain, args.seaLevel),
          }),
      },
      report: {
        ...layoutReport(grid),
        dice: Math.max(dice.elevation.length, dice.temperature.length),
        regionCount: drop.zones.length,
        biomes: biomeCounts(legend, hexBiomes),
      },
    };
  },
);

async function meanColumn(
  name: string,
  grid: HexGrid,
  { raster, toRaster }: Placed,
  unit: number,
  context: Context,
): Promise<Column> {
  const means = await hexMeans(grid, raster, toRaster, context);
  const valueOf = (hex: number): AttributeValue =>
    Number.isNaN(means[hex]) ? null : Math.round(100 * unit * means[hex]) / 100;
  return { name, type: "real", valueOf };
}
