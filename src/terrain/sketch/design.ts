// What a drawing asks of each place, as smooth fields on a grid that does not depend on the cell
// size, so that a draft and a full run carve the same land.
import type { Position } from "../../vector/layer.ts";
import { type Canvas, smoothstep } from "./canvas.ts";
import type { AreaKind } from "./drawing.ts";

/** Lengths that suit a map, in metres. A continent is not an enlarged island. */
export interface Scale {
  /** The side of a square as large as the land. */
  readonly side: number;
  readonly rangeHeight: number;
  readonly rangeWidth: number;
}

/** The land whose highest ground is held to a `height`. */
export interface Zone {
  readonly height: number;
  /** From 0 to 1, by cell of the design. Above ½, the height is measured. */
  readonly weights: Map<number, number>;
  /** Set if the height is that of this very place. */
  readonly summit?: Position;
}

/** A polygon of `areas`, for the kinds that are shaped further once the land is carved. */
export interface Area extends Pick<Zone, "height" | "weights"> {
  readonly kind: AreaKind;
}

/** How a kind of land looks. */
export interface Character {
  /** Under 1, rivers cut gorges into a surface that stands at `top`; at 6 only ridges are left. */
  readonly maturity: number;
  /** The length of a hillslope, in metres. */
  readonly grain: number;
}

export interface Design extends Record<keyof Character, Float32Array> {
  /** The height of the ridges, and that of the largest rivers where they leave the map. */
  readonly top: Float32Array;
  readonly floor: Float32Array;
  readonly canvas: Canvas;
  readonly scale: Scale;
  /** Metres inland of the drawn coast; below 0 at sea. */
  readonly inland: Float32Array;
  readonly zones: Zone[];
  readonly areas: Area[];
}

/** How far an age is past that of sharp ridges, from 0 to 1. */
export function wornAt(age: number): number {
  return Math.max(0, 2 * age - 1);
}

// Chosen by eye against the Earth: 600 m on an island of 5 km, 3,300 m at 500 km, 4,600 m at 5,000.
export function scaleOf(side: number, worn: number): Scale {
  const size = (side / 250_000) ** 0.55;
  return {
    side,
    rangeHeight: Math.min(5500 * size / (1 + size), side / 7) * (1 - 0.6 * worn),
    rangeWidth: 0.52 * side / Math.cbrt(1 + side / 60_000),
  };
}

/** Lowlands: plains that rise slowly inland, with tracts of hills and of low tablelands. */
export function lowlandDesign(canvas: Canvas, inland: Float32Array, scale: Scale): Design {
  const { rangeHeight, rangeWidth } = scale;
  const hills = canvas.noise("hills", 1.3 * rangeWidth, 4),
    tables = canvas.noise("tables", 1.6 * rangeWidth, 3);
  const top = hills.map((hilly, cell) => {
    const rise = 1 - 0.8 * Math.exp(-Math.max(0, inland[cell]) / (0.6 * rangeWidth));
    const table = smoothstep((tables[cell] - 0.35) * 6);
    return rangeHeight * rise * (0.05 + 0.15 * smoothstep(hilly * 1.2) + 0.06 * table);
  });
  const maturity = hills.map((hilly, cell) =>
    (2 + 2 * smoothstep(hilly * 1.2)) * (1 - 0.7 * smoothstep((tables[cell] - 0.3) * 6))
  );
  const grain = hills.map((hilly) => rangeWidth * (0.05 - 0.02 * smoothstep(hilly + 0.3)));
  return {
    canvas,
    scale,
    inland,
    top,
    floor: new Float32Array(top.length),
    maturity,
    grain,
    zones: [],
    areas: [],
  };
}

/** Where an area lies on another grid of the same ground, less what later ones cover. */
export function weightsOn(canvas: Canvas, design: Design, area: Area): Float32Array {
  const weights = new Float32Array(design.top.length);
  area.weights.forEach((weight, cell) => weights[cell] = weight);
  for (const later of design.areas.slice(design.areas.indexOf(area) + 1)) {
    later.weights.forEach((weight, cell) => weights[cell] *= 1 - weight);
  }
  return canvas.taken(weights, design.canvas);
}

/** Gives a cell a `weight`, from 0 to 1, of a character. */
export function blend(design: Design, cell: number, character: Character, weight: number): void {
  design.maturity[cell] += weight * (character.maturity - design.maturity[cell]);
  design.grain[cell] += weight * (character.grain - design.grain[cell]);
}
