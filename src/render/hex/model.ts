// A hex map ready to be drawn. Its unit is a hex from flat to flat, from the top left, y down.
import type { Point } from "../../core/marks.ts";
import type { Color } from "../../core/style.ts";
import type { Orientation } from "../../mesh/hex_lattice.ts";

export interface Biome {
  readonly name: string;
  readonly color: Color;
  /** A key of `SIGNS`. */
  readonly sign: string;
}

export interface DrawnHex {
  readonly rings: readonly (readonly Point[])[];
  readonly centre: Point;
  readonly biome: Biome;
  /** The sign of its hills or mountains, which stands in for that of its biome. */
  readonly landform?: string;
  readonly label: string;
  /** Whether a river or a road runs near its number. */
  readonly crossed: boolean;
}

export interface Place {
  readonly at: Point;
  readonly name: string;
  /** A key of `PLACE_SIGNS`. */
  readonly kind: string;
  readonly notes: string;
  readonly secret: boolean;
  /** The hex in which it lies. */
  readonly hex: number;
}

export interface Route {
  readonly line: readonly Point[];
  /** From 0 for a brook to 1 for the greatest river. */
  readonly weight: number;
}

export type DistanceUnit = "km" | "mi";

export interface HexMap {
  readonly title?: string;
  readonly width: number;
  readonly height: number;
  readonly orientation: Orientation;
  /** Metres, flat to flat. */
  readonly hexSize: number;
  readonly distanceUnit: DistanceUnit;
  /** Radians clockwise from the top of the page. */
  readonly north: number;
  readonly hexes: readonly DrawnHex[];
  /** Whether to print the labels of the hexes. */
  readonly numbered: boolean;
  /** The sides between land and water. */
  readonly coast: readonly (readonly Point[])[];
  readonly rivers: readonly Route[];
  readonly roads: readonly Route[];
  readonly places: readonly Place[];
  /** The address of a see-through image of light and shadow, as large as the map. */
  readonly relief?: string;
}

/** Left, top, right and bottom. */
export type Box = readonly [number, number, number, number];

export function overlap(a: Box, b: Box): boolean {
  return a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3];
}

export function boxAround([x, y]: Point, across: number, down = across): Box {
  return [x - across, y - down, x + across, y + down];
}
