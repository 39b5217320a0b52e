// A die drop that follows the land. Each hex has its own faces, so none takes a neighbour's by
// mistake; the dice fall as d100s, and choose among the biomes that fit.
import type { Context } from "../core/context.ts";
import { POINT, refineMesh } from "../mesh/cell_mesh.ts";
import { type HexGrid, hexMesh } from "../mesh/hex_grid.ts";
import type { Biome } from "../render/hex/model.ts";
import { SIGNS } from "../render/hex/signs.ts";
import { celsiusBands, celsiusOfFace, diceBands, type Faces, terrainBands } from "./bands.ts";
import { MOISTURES } from "./biome_table.ts";
import { type Die, indexOf, squaredDistance } from "./dice.ts";
import type { DieKind } from "./dice_layer.ts";
import { diceSurface } from "./dice_surface.ts";
import { cellZones, type DieDrop, type DieDropSettings, dropAll, usualDice } from "./die_drop.ts";
import { landformFace, LANDFORMS, landformsOf, moistureFace } from "./fitting.ts";
import { centreOf, neighbourTable, withoutGaps } from "./survey.ts";
import { findZones, type Setting, type Zone } from "./zones.ts";

/** A value for each hex; NaN where its raster has none. */
export interface Survey {
  /** Metres above the sea. */
  readonly height?: Float64Array;
  readonly relief?: Float64Array;
  /** The share of the hex that is sea. */
  readonly sea?: Float64Array;
  readonly celsius?: Float64Array;
  readonly rain?: Float64Array;
  readonly lakes?: Uint8Array;
  readonly cover?: { readonly classes: Float64Array; readonly biomes: ReadonlyMap<number, Biome> };
}

export interface FittedZone extends Zone {
  /** Where a raster of biomes chose it. */
  readonly biome?: Biome;
  readonly landform?: string;
}

// A hex of land with no other beside it is an island if this much of it is land.
const LEAST_ISLAND = 0.7;
// Metres below the sea, and °C: the tree line of the Whittaker table.
const DEEP = 2000, POLAR = -7;
// The d100s for each die of another kind: one for about 20 hexes on a page.
const ROLLS = 2.3;

export async function fittedDrop(
  grid: HexGrid,
  settings: DieDropSettings & { readonly landforms: "relief" | "rank" },
  survey: Survey,
  context: Context,
): Promise<DieDrop & { zones: readonly FittedZone[] }> {
  const { table, faces, spread, thrown, seed } = settings, { lakes, cover } = survey;
  const coarse = hexMesh(grid), neighbours = neighbourTable(grid), count = grid.slots.length;
  const around = (hex: number): number[] =>
    [...neighbours.subarray(6 * hex, 6 * hex + 6)].filter((other) => other >= 0);
  const whole = (values: Float64Array | undefined, name: string): Float64Array | undefined =>
    values && withoutGaps(values, neighbours, name);
  const [height, relief, seaShare] = [survey.height, survey.relief, survey.sea]
    .map((values) => whole(values, "dem"));
  const celsius = whole(survey.celsius, "temperature"), rain = whole(survey.rain, "precipitation");
  const classes = whole(cover?.classes, "biomes");
  const coverOf = (hex: number): Biome | undefined => cover?.biomes.get(classes![hex]);

  const dice: Record<DieKind, readonly Die[]> = { elevation: [], temperature: [] };
  const dropped = (name: string, range: Faces, usual: number, asked?: number): Promise<Die[]> =>
    dropAll(coarse, { ...settings, count: usual, faces: range }, asked, name, context.part(0, 0.1));
  const each = (): number =>
    settings.dice ?? (Math.max(dice.elevation.length, dice.temperature.length) || usualDice(count));
  const blended = async (own: readonly Die[], range: Faces): Promise<Int16Array> => {
    const centres = coarse.points.subarray(-POINT * count);
    return diceBands(
      await diceSurface(centres, own, settings, context.part(0.1, 0.2)),
      range,
      spread,
    )
      .faces;
  };
  const ofDice = async (kind: DieKind): Promise<Int16Array> => {
    dice[kind] = thrown?.[kind].length
      ? thrown[kind]
      : await dropped(kind, faces[kind], usualDice(count), settings.dice);
    return await blended(dice[kind], faces[kind]);
  };

  const [seaFace, topFace] = table.elevations, [lowest, highest] = faces.elevation;
  const land: Faces = [Math.min(highest, Math.max(lowest, seaFace + 1)), highest];
  const rolled = seaShare || cover ? undefined : await ofDice("elevation");
  const wet = Uint8Array.from(
    grid.slots,
    (_, hex) =>
      +(cover
        ? !!SIGNS[coverOf(hex)!.sign].water
        : rolled
        ? rolled[hex] === seaFace
        : seaShare![hex] > 0.5),
  );
  const isStray = (hex: number): boolean => {
    const others = around(hex);
    return others.length > 0 && others.every((other) => wet[other]) &&
      (others.length < 6 || 1 - (seaShare?.[hex] ?? 0) < LEAST_ISLAND || !!rolled);
  };
  const strays = new Map(
    [...wet.keys()].filter((hex) => !wet[hex] && isStray(hex))
      .map((hex) => [hex, around(hex)[0]]),
  );
  for (const hex of strays.keys()) wet[hex] = 1;
  const isLand = (hex: number): boolean => !wet[hex];

  const landforms = height && landformsOf(height, relief!, isLand, neighbours, grid.lattice.size);
  const ranked = height && settings.landforms === "rank" &&
    terrainBands(Float32Array.from(height), Float32Array.from(wet), seaFace, land, spread).faces;
  const elevationOf = (hex: number): number => {
    if (wet[hex] || lakes?.[hex]) return seaFace;
    const face = rolled?.[hex] ??
      (ranked ? ranked[hex] : landformFace(landforms?.[hex] ?? 1, [seaFace + 1, topFace]));
    return Math.max(land[0], Math.min(land[1], face));
  };
  const temperatures = celsius
    ? celsiusBands(Float32Array.from(celsius), faces.temperature, table.temperatures).faces
    : await ofDice("temperature");
  const moistures = rain
    ? rain.map((mm, hex) =>
      moistureFace(mm, celsius?.[hex] ?? celsiusOfFace(temperatures[hex], table.temperatures))
    )
    : table.hasMoisture && !cover
    ? await blended(await dropped("moisture", MOISTURES, each()), MOISTURES)
    : undefined;
  const settingOf = (hex: number): Setting | undefined => {
    if (!wet[hex] && lakes?.[hex]) return "lake";
    if (celsius && celsius[hex] < POLAR) return "polar";
    if (wet[hex]) return height && height[hex] < -DEEP ? "deep" : undefined;
    return around(hex).some((other) => wet[other]) ? "coast" : undefined;
  };
  await context.progress(0.3);

  // Neighbours share a roll, so that like land gets like biomes.
  const rolls = nearestFaces(grid, await dropped("d100", [1, 100], Math.ceil(ROLLS * each())));
  const kinds: FittedZone[] = [], numbers = new Map<string, number>();
  const groups = grid.slots.map((_, hex) => {
    const setting = settingOf(hex), elevation = elevationOf(hex);
    const biome = setting === "lake" ? undefined : coverOf(strays.get(hex) ?? hex);
    const form = biome && isLand(hex) && landforms && landforms[hex] >= 2;
    const zone = {
      elevation,
      temperature: temperatures[hex],
      moisture: moistures?.[hex],
      setting,
      roll: rolls[hex],
      biome,
      landform: form ? LANDFORMS[landforms[hex]] : undefined,
    };
    const key = [
      elevation,
      zone.temperature,
      zone.moisture,
      setting,
      zone.roll,
      biome?.name,
      zone.landform,
    ].join();
    return numbers.get(key) ?? numbers.set(key, kinds.push(zone) - 1).get(key)!;
  });

  const mesh = refineMesh(coarse, 1, groups);
  const level = { faces: new Int16Array(mesh.points.length / POINT), crossing: () => NaN };
  const plain = { hexSize: grid.lattice.size, cuts: 1, dice: [], seed };
  const zoning = await findZones(mesh, level, level, plain, context.part(0.5, 1));
  const hexZones = cellZones(mesh, zoning, "center"),
    zones = new Array<FittedZone>(zoning.zones.length);
  hexZones.forEach((zone, hex) => zones[zone] = kinds[groups[hex]]);
  return { ...zoning, zones, hexZones, dice };
}

function nearestFaces(grid: HexGrid, dice: readonly Die[]): Int32Array {
  const index = indexOf(dice.map(({ place }) => place));
  const spacing = grid.lattice.size * Math.sqrt(grid.slots.length / dice.length);
  return grid.slots.map((_, hex) => {
    const centre = centreOf(grid, hex),
      away = (die: number) => squaredDistance(dice[die].place, centre);
    for (let reach = spacing;; reach *= 2) {
      const near = index.within(centre[0], centre[1], reach);
      if (near.length) return dice[near.reduce((a, b) => away(b) < away(a) ? b : a)].face;
    }
  });
}
