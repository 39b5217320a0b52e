import {
  type Cells,
  cellsOf,
  type Globe,
  MONTHS,
  ROWS,
  type Vectors,
  vectorsOf,
  yearlyMean,
} from "./globe.ts";
import { sunlightOf } from "./sunlight.ts";

/** One month on the globe. Temperatures are in °C, brought down to sea level. */
export interface Weather {
  /** The air above the surface layer. */
  readonly air: Cells;
  /** The surface of the land, and that of the sea or its ice. Every cell has both. */
  readonly land: Cells;
  readonly sea: Cells;
  /** The sea's mixed layer. Below freezing, it stands for the heat given up in making ice. */
  readonly water: Cells;
  /** W/m² of sunlight that land takes in. */
  readonly sunshine: Cells;
  /** W/m² that the land gives to the air, as warmth and as vapour. */
  readonly heating: Cells;
  /** Pa by which pressure departs from that of the latitude. */
  readonly pressure: Cells;
  /** m/s near the ground, and at the height where vapour travels. */
  readonly wind: Vectors;
  readonly steering: Vectors;
  /** For each row, the m/s of west wind gained with each metre of height. */
  readonly shear: Float64Array;
  /** For each row, 1 in the belt of storms and 0 in the tropics. */
  readonly stormy: Float64Array;
  /** For each row, 1 under the subtropical highs and 0 far from them. */
  readonly sinking: Float64Array;
  /** 1/s at which the wind converges. */
  readonly convergence: Cells;
  /** That belt, times a share from 0 to 1 for the strength of its fronts. */
  readonly storminess: Cells;
  /** mm of water in a column of this air that stood at sea level. */
  readonly vapour: Cells;
  /** That, as a share of what it could hold. */
  readonly saturation: Cells;
  /** mm a day. Evaporation is that of the land. */
  readonly rain: Cells;
  readonly evaporation: Cells;
  /** The water in the soil, as a share of what it can hold. */
  readonly soil: Cells;
}

/** The months, and what changes only from year to year. */
export interface Year {
  readonly months: readonly Weather[];
  /** The sea's mean current in m/s, and the stream function of its gyres in m²/s. */
  readonly current: Vectors;
  readonly stream: Cells;
  /** °C of the water that the currents carry, and the W/m² that they bring to the surface. */
  readonly carried: Cells;
  readonly seaHeating: Cells;
  /** °C by which currents leave the nearby sea warmer than its latitude. It fades inland. */
  readonly nearbySea: Cells;
  /** The share of the land whose snow outlasts the summer. */
  readonly iceSheet: Cells;
  /** °C by which it is colder for that: high ice does not warm its own air, as bare ground does. */
  readonly iceChill: Cells;
  /** W/m² that a surface at 0 °C sends to space. */
  outgoing: number;
}

/** A still year to start from, in which warmth follows the year's sunlight, and the land is dry. */
export function firstGuess(globe: Globe, axialTilt: number): Year {
  const cells = (value = 0): Cells => cellsOf(globe, value);
  const sun = yearlyMean(
    Array.from({ length: MONTHS }, (_, month) => sunlightOf(month, axialTilt).power),
  );
  const warmth = cells().map((_, cell) => 16 + 0.14 * (sun[Math.floor(cell / globe.width)] - 340));
  const sea = 1 - globe.land.reduce((sum, share) => sum + share) / globe.land.length;
  const months = Array.from({ length: MONTHS }, () => ({
    air: warmth.slice(),
    land: warmth.slice(),
    sea: warmth.slice(),
    water: warmth.slice(),
    sunshine: cells(),
    heating: cells(),
    pressure: cells(),
    wind: vectorsOf(globe),
    steering: vectorsOf(globe),
    shear: new Float64Array(ROWS),
    sinking: new Float64Array(ROWS),
    stormy: new Float64Array(ROWS),
    convergence: cells(),
    storminess: cells(),
    vapour: warmth.map((degrees) => sea * 7 * Math.exp(degrees / 16)),
    saturation: cells(0.6),
    rain: cells(2),
    evaporation: cells(),
    soil: cells(),
  }));
  return {
    months,
    current: vectorsOf(globe),
    stream: cells(),
    carried: warmth,
    seaHeating: cells(),
    nearbySea: cells(),
    iceSheet: cells(),
    iceChill: cells(),
    outgoing: 208,
  };
}

export function monthBefore({ months }: Year, month: number, count = 1): Weather {
  return months[(month + MONTHS - count) % MONTHS];
}
