// A layer of hexes laid on a sheet, whose unit is a hex from flat to flat.
import { DataError } from "../core/errors.ts";
import type { Point } from "../core/marks.ts";
import { HEX_AREA } from "../mesh/hex_lattice.ts";
import { polygonArea, requireOnPlanet } from "../mesh/hex_layout.ts";
import { type RecoveredLattice, recoverLattice } from "../mesh/hex_recovery.ts";
import { type GroundPlane, groundPlane } from "../raster/ground_plane.ts";
import { narrowestBounds } from "../vector/ground_shapes.ts";
import type { Layer, Position } from "../vector/layer.ts";
import { boundsOf, polygonsOf } from "../vector/shapes.ts";

export interface Layout extends Pick<RecoveredLattice, SharedWithLattice> {
  readonly plane: GroundPlane;
  /** Metres, flat to flat. */
  readonly hexSize: number;
  readonly rings: readonly Position[][][];
  readonly centres: readonly Position[];
  /** Unset for polygons that are no grid of hexes, which are drawn as they are. */
  readonly lattice?: RecoveredLattice;
}

type SharedWithLattice =
  | "orientation"
  | "width"
  | "height"
  | "neighboursOf"
  | "hexAt"
  | "toSheet"
  | "toGround";

export function layoutOf({ features, crs }: Layer): Layout {
  const shapes = features.map(({ geometry }) => polygonsOf(geometry));
  const bounds = narrowestBounds(shapes.flat(2), crs);
  requireOnPlanet(crs, bounds);
  const plane = groundPlane(crs, bounds);
  const ground = shapes.map((parts) =>
    parts.map((rings) => rings.map((ring) => ring.map(([x, y]) => plane.toGround(x, y))))
  );
  const areas = ground.map((parts) => parts.reduce((sum, rings) => sum + polygonArea(rings), 0));
  if (areas.some(Number.isNaN)) {
    throw new DataError("hexes reaches round the planet. Print a part, or reproject it first.");
  }
  const empty = areas.findIndex((area) => !(area > 0));
  if (empty >= 0) throw new DataError(`hexes, polygon ${empty + 1}: it has no area. Delete it.`);
  const lattice = recoverLattice(
    ground.map((parts) => parts.reduce((a, b) => polygonArea(b) > polygonArea(a) ? b : a)[0]),
  );
  // Of a grid that was clipped, at least a third is whole.
  const usual = Float64Array.from(areas).sort()[Math.floor(areas.length * (lattice ? 0.7 : 0.5))];
  const hexSize = Math.sqrt(usual / HEX_AREA);
  if (!lattice) return { plane, hexSize, ...freeLayout(ground.map((it) => it.flat()), hexSize) };
  const rings = features.map((_, hex) => [lattice.ringOf(hex)]);
  const centres = features.map((_, hex) => lattice.centreOf(hex));
  return { ...lattice, plane, hexSize, rings, centres, lattice };
}

/** The sides that two hexes share, where `differ` says so. */
export function sidesBetween(
  { rings, neighboursOf }: Layout,
  differ: (hex: number, other: number) => boolean,
): Point[][] {
  return rings.flatMap((own, hex) =>
    neighboursOf(hex).filter((other) => other > hex && differ(hex, other)).flatMap((other) => {
      const theirs = new Set(rings[other].flatMap(sidesOf).map(keyOf));
      return own.flatMap(sidesOf).filter((side) => theirs.has(keyOf(side)));
    })
  );
}

/** Radians clockwise from the top of the sheet, in the middle of the map. */
export function northOf(layout: Layout): number {
  const [x, y] = stepOnSheet(layout, [0, 1]);
  return Math.round(200 * Math.atan2(x, -y)) / 200;
}

/** How much longer a hex is on the ground one way than the other, in the middle of the map. */
export function stretchOf(layout: Layout): number {
  const ratio = Math.hypot(...stepOnSheet(layout, [1, 0])) /
    Math.hypot(...stepOnSheet(layout, [0, 1]));
  return Math.max(ratio, 1 / ratio);
}

/** What a step of a metre east or north becomes, within the hex nearest to the middle. */
function stepOnSheet(
  { centres, width, height, toGround, toSheet }: Layout,
  [east, north]: Position,
): Position {
  const away = ([x, y]: Position): number => Math.abs(x - width / 2) + Math.abs(y - height / 2);
  const centre = centres.reduce((a, b) => away(b) < away(a) ? b : a), [x, y] = toGround(centre)!;
  const from = toSheet([x, y]), to = toSheet([x + east / 1000, y + north / 1000]);
  return [1000 * (to[0] - from[0]), 1000 * (to[1] - from[1])];
}

function sidesOf(ring: readonly Position[]): Position[][] {
  return ring.map((point, at) => [point, ring[(at + 1) % ring.length]]);
}

function keyOf([from, to]: readonly Position[]): string {
  return `${from[0] + to[0]} ${from[1] + to[1]}`;
}

function freeLayout(ground: Position[][][], size: number): Omit<Layout, "plane" | "hexSize"> {
  const [west, south, east, north] = boundsOf(ground.flat());
  const toSheet = ([x, y]: Position): Position => [(x - west) / size, (north - y) / size];
  const rings = ground.map((own) => own.map((ring) => ring.slice(1).map(toSheet)));
  const boxes = rings.map(boundsOf), keys = rings.map((own) => own.flatMap(sidesOf).map(keyOf));
  const owners = Map.groupBy(
    keys.flatMap((own, hex) => own.map((key) => ({ key, hex }))),
    (it) => it.key,
  );
  const holds = (own: readonly Position[][], [x, y]: Position): boolean =>
    own.flatMap(sidesOf).filter(([a, b]) =>
          a[1] > y !== b[1] > y && x < a[0] + (b[0] - a[0]) * (y - a[1]) / (b[1] - a[1])
        ).length % 2 === 1;
  return {
    orientation: "flat",
    width: (east - west) / size,
    height: (north - south) / size,
    rings,
    centres: boxes.map(([left, top, right, bottom]) => [(left + right) / 2, (top + bottom) / 2]),
    neighboursOf: (hex) =>
      [...new Set(keys[hex].flatMap((key) => owners.get(key)!.map((it) => it.hex)))]
        .filter((other) => other !== hex).sort((a, b) => a - b),
    hexAt: (point) =>
      boxes.findIndex((box, hex) =>
        box[0] <= point[0] && point[0] <= box[2] && holds(rings[hex], point)
      ),
    toSheet,
    toGround: ([x, y]) => [west + x * size, north - y * size],
  };
}
