// From dice, or from real heights and temperatures, to the zone of each hex.
import type { Context } from "../core/context.ts";
import { DataError, ParameterError } from "../core/errors.ts";
import type { PointTransform } from "../raster/crs.ts";
import type { Surface } from "../raster/raster.ts";
import { type CellMesh, type FineMesh, refineMesh } from "../mesh/cell_mesh.ts";
import { type HexGrid, hexMesh } from "../mesh/hex_grid.ts";
import { generalize, pointValues } from "../mesh/hex_sampling.ts";
import {
  type Bands,
  celsiusBands,
  diceBands,
  type Faces,
  type Spread,
  terrainBands,
} from "./bands.ts";
import type { BiomeTable } from "./biome_table.ts";
import { type Die, type Drop, dropDice } from "./dice.ts";
import { type Dice, DIE_KINDS, type DieKind } from "./dice_layer.ts";
import { diceSurface, type Weighting } from "./dice_surface.ts";
import { cutsFor, findZones, type Zoning } from "./zones.ts";

/** A raster, and the way to it from the CRS of the hexes. */
export interface Placed {
  readonly raster: Surface;
  readonly toRaster: PointTransform;
}

export interface DieDropSettings extends Weighting {
  readonly table: BiomeTable;
  readonly faces: Readonly<Record<DieKind, Faces>>;
  /** Of each kind. Unset, it suits the number of hexes. */
  readonly dice?: number;
  readonly separation: number;
  readonly relax: number;
  readonly spread: Spread;
  readonly assign: "overlap" | "center";
  /** A kind that has none here is dropped at random. */
  readonly thrown?: Dice;
  /** `sea` is 1 on the sea and 0 on land. */
  readonly terrain?: Placed & { readonly sea: Surface };
  readonly temperature?: Placed;
  readonly seed: number;
}

export interface DieDrop extends Zoning {
  readonly dice: Dice;
  readonly hexZones: Int32Array;
}

// Passes of smoothing, for each squared cut of a hex's edge: heights over about a hex, and the
// coast just enough to hide the DEM's cells.
const HEIGHT_BLUR = 0.6, COAST_BLUR = 0.15;

export async function dieDrop(
  grid: HexGrid,
  settings: DieDropSettings,
  context: Context,
): Promise<DieDrop> {
  const { table, faces, terrain, temperature, thrown, spread, seed } = settings;
  const coarse = hexMesh(grid), hexes = grid.slots.length;
  const dice: Record<DieKind, readonly Die[]> = { elevation: [], temperature: [] };
  for (const kind of DIE_KINDS) {
    if (kind === "elevation" ? terrain : temperature) continue;
    const drop = { ...settings, count: usualDice(hexes), faces: faces[kind] };
    dice[kind] = thrown?.[kind].length
      ? thrown[kind]
      : await dropAll(coarse, drop, settings.dice, kind, context.part(0, 0.1));
  }
  const cuts = cutsFor(hexes, Math.max(dice.elevation.length, dice.temperature.length));
  const mesh = refineMesh(coarse, cuts), seaFace = table.elevations[0];
  const blurred = (values: Float32Array, strength: number): Float32Array =>
    generalize(mesh, values, Math.ceil(strength * cuts * cuts), 0);
  const ofDice = async (kind: DieKind, part: Context): Promise<Bands> =>
    diceBands(await diceSurface(mesh.points, dice[kind], settings, part), faces[kind], spread);

  let high: Bands, warm: Bands;
  if (terrain) {
    const [heights, sea] = await sampled(mesh, "dem", terrain, context.part(0.1, 0.4), terrain.sea);
    const [low, top] = faces.elevation,
      land: Faces = [Math.min(top, Math.max(low, seaFace + 1)), top];
    high = terrainBands(
      blurred(heights, HEIGHT_BLUR),
      blurred(sea, COAST_BLUR),
      seaFace,
      land,
      spread,
    );
  } else high = await ofDice("elevation", context.part(0.1, 0.4));
  if (temperature) {
    const [celsius] = await sampled(mesh, "temperature", temperature, context.part(0.4, 0.7));
    warm = celsiusBands(blurred(celsius, HEIGHT_BLUR), faces.temperature, table.temperatures);
  } else warm = await ofDice("temperature", context.part(0.4, 0.7));

  const all = [...dice.elevation, ...dice.temperature];
  const zoneSettings = { hexSize: grid.lattice.size, cuts, dice: all, seaFace, seed };
  const zoning = await findZones(mesh, high, warm, zoneSettings, context.part(0.7, 1));
  return { ...zoning, dice, hexZones: cellZones(mesh, zoning, settings.assign) };
}

export function usualDice(hexes: number): number {
  return Math.ceil(0.6 * Math.sqrt(hexes));
}

/** Exactly the dice that were `asked` for, or else as many of `drop.count` as fit. */
export async function dropAll(
  mesh: CellMesh,
  drop: Drop,
  asked: number | undefined,
  name: string,
  context: Context,
): Promise<Die[]> {
  const dice = await dropDice(mesh, { ...drop, count: asked ?? drop.count }, name, context);
  if (asked === undefined || dice.length === asked) return dice;
  throw new ParameterError(
    `Only about ${dice.length} dice fit ${Number(drop.separation.toPrecision(4))} m apart on ` +
      `this map; found dice ${asked}. Drop fewer, or make the map larger.`,
  );
}

export function cellZones(
  { triangles, firstTriangle }: FineMesh,
  { zoneOf, borders }: Zoning,
  assign: DieDropSettings["assign"],
): Int32Array {
  return firstTriangle.subarray(0, -1).map((first, cell) =>
    assign === "center" ? zoneOf[triangles[3 * first]] : borders.largestIn(cell)
  );
}

async function sampled(
  mesh: FineMesh,
  name: string,
  { raster, toRaster }: Placed,
  context: Context,
  ...alike: Surface[]
): Promise<Float32Array[]> {
  const values = await pointValues(mesh, [raster, ...alike], toRaster, context);
  if (!values[0].every(Number.isNaN)) return values;
  throw new DataError(`${name} does not overlap the hexes. Check its extent and its CRS.`);
}
