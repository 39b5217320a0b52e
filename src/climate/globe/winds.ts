// Pressure and wind. Belts of pressure stand around the month's thermal equator. Warm air and
// heated land add lows, which spread as damped waves do (Gill 1980). The wind balances the pressure
// against friction and the planet's turning.
import type { Constants } from "../constants.ts";
import {
  type Cells,
  cellsOf,
  CORIOLIS,
  COSINES,
  DAY,
  divergence,
  type Globe,
  gradient,
  LATITUDES,
  RADIANS,
  ROWS,
  rowSpacing,
  smoothStep,
  SPIN,
  STEP,
  type Vectors,
  vectorsOf,
  zonalMeans,
} from "./globe.ts";
import { Transport } from "./transport.ts";
import type { Weather } from "./weather.ts";

export const AIR_DENSITY = 1.2;
/** m/s² of buoyancy for each degree: gravity over the air's absolute temperature. */
const BUOYANCY = 9.81 / 280;
/** The °C a metre across a storm track. */
const STORM_GRADIENT = 7e-6;
/** Where air sinks, in Hadley cells poleward of the highs. Chosen by eye on the Earth. */
const SINKING_MIDDLE = 0.1, SINKING_REACH = 0.25;
/** Near a pole there is no room for highs, lows and storms. */
const POLAR_CALM = COSINES.map((cosine) => Math.min(1, 2 * cosine));

export class Winds {
  readonly #waves: Transport;
  readonly #slope: Vectors;
  readonly #total: Cells;
  /** The share of each row that is land. */
  readonly #land: Float64Array;

  constructor(readonly globe: Globe, readonly constants: Constants) {
    const { windFriction: friction, waveSpeed } = constants, reach = waveSpeed ** 2 * DAY;
    const drift = vectorsOf(globe), spread = cellsOf(globe);
    for (let row = 0; row < ROWS; row++) {
      const turning = CORIOLIS[row] ** 2, both = friction ** 2 + turning;
      const beta = 2 * SPIN * COSINES[row] / globe.radius;
      const cells = [row * globe.width, (row + 1) * globe.width];
      // Eastward on the equator, as Kelvin waves; westward elsewhere, as Rossby waves.
      drift.east.fill(reach * beta * (friction ** 2 - turning) / both ** 2, ...cells);
      spread.fill(reach * friction / both, ...cells);
    }
    this.#waves = new Transport(globe);
    this.#waves.setFlow(drift, spread);
    this.#waves.sink.fill(1);
    this.#slope = vectorsOf(globe);
    this.#total = cellsOf(globe);
    this.#land = zonalMeans(globe, globe.land);
  }

  step(now: Weather): void {
    const { air, land, sea, pressure, wind, convergence } = now;
    const { globe, constants: k } = this, { width } = globe, { source } = this.#waves;
    const total = this.#total;
    for (let cell = 0; cell < total.length; cell++) {
      total[cell] = sea[cell] + globe.land[cell] * (land[cell] - sea[cell]);
    }
    // High ground heats the air aloft, which deepens its low.
    const heating = now.heating.map((power, cell) =>
      power * (1 + globe.barrier[cell] / k.layerHeight)
    );
    const warmth = zonalMeans(globe, air), heated = zonalMeans(globe, heating);
    const belts = beltsOf(warmth, zonalMeans(globe, total), this.#land, k);
    for (let row = 0, cell = 0; row < ROWS; row++) {
      const tropical = k.heatingLow * (1 - belts.stormy[row]);
      for (let col = 0; col < width; col++, cell++) {
        source[cell] = POLAR_CALM[row] *
          (k.thermalLow * (warmth[row] - air[cell]) + tropical * (heated[row] - heating[cell]));
      }
    }
    this.#waves.solve(pressure, 4);
    for (let row = 0, cell = 0; row < ROWS; row++) {
      for (let col = 0; col < width; col++, cell++) {
        total[cell] = pressure[cell] + belts.pressure[row];
      }
    }
    const { east, north } = gradient(globe, total, this.#slope);
    for (let row = 0, cell = 0; row < ROWS; row++) {
      const friction = k.windFriction, turning = CORIOLIS[row];
      const scale = -1 / (AIR_DENSITY * (friction ** 2 + turning ** 2));
      for (let col = 0; col < width; col++, cell++) {
        wind.east[cell] = scale * (friction * east[cell] + turning * north[cell]);
        wind.north[cell] = scale * (friction * north[cell] - turning * east[cell]);
      }
    }
    divergence(globe, wind, convergence);
    for (let cell = 0; cell < convergence.length; cell++) convergence[cell] *= -1;
    now.sinking.set(belts.sinking);
    this.#aloft(now, warmth, belts.stormy);
  }

  /** Where warmth falls off toward a pole, west winds grow with height, and storms grow. */
  #aloft(
    { air, wind, shear, steering, storminess }: Weather,
    warmth: Float64Array,
    stormy: Float64Array,
  ): void {
    const { globe, constants: k } = this, { east, north } = gradient(globe, air, this.#slope);
    for (let row = 0, cell = 0; row < ROWS; row++) {
      const above = Math.max(0, row - 1), below = Math.min(ROWS - 1, row + 1);
      const fall = (warmth[below] - warmth[above]) / ((below - above) * rowSpacing(globe));
      shear[row] = BUOYANCY * fall * CORIOLIS[row] / (k.windFriction ** 2 + CORIOLIS[row] ** 2);
      for (let col = 0; col < globe.width; col++, cell++) {
        steering.east[cell] = wind.east[cell] + k.layerHeight * shear[row];
        steering.north[cell] = wind.north[cell];
        const front = Math.sqrt(east[cell] * east[cell] + north[cell] * north[cell]) /
          STORM_GRADIENT;
        storminess[cell] = stormy[row] * POLAR_CALM[row] * 2 * front / (1 + front);
      }
    }
  }
}

/**
 * For each row, the belts' pressure in Pa, and from 0 to 1 how far it is beyond the Hadley cell
 * and under its sinking branch.
 */
function beltsOf(
  warmth: Float64Array,
  ground: Float64Array,
  land: Float64Array,
  k: Constants,
): Record<"pressure" | "stormy" | "sinking", Float64Array> {
  const degrees = LATITUDES.map((latitude) => latitude / RADIANS);
  const weights = ground.map((value, row) => COSINES[row] * Math.exp(value / k.warmPool));
  const warmest = weights.reduce((sum, weight, row) => sum + weight * degrees[row], 0) /
    weights.reduce((sum, weight) => sum + weight);
  // The planet's turning keeps the rising branch from following the sun to a pole.
  const equator = k.hadleyWidth * Math.tanh(warmest / k.hadleyWidth);
  const warmthAt = (latitude: number): number => {
    const at = Math.max(0, Math.min(ROWS - 1.001, (90 - latitude) / STEP - 0.5)),
      row = Math.floor(at);
    return warmth[row] + (at - row) * (warmth[row + 1] - warmth[row]);
  };
  // Land and its mountains brake the westerlies of their hemisphere.
  const landBeyond = [1, -1].map((side) => {
    const rows = land.filter((_, row) => Math.abs(side * degrees[row] - 48) < 15);
    return rows.reduce((sum, share) => sum + share) / rows.length;
  });
  const [pressure, stormy, sinking] = [0, 0, 0].map(() => new Float64Array(ROWS));
  degrees.forEach((latitude, row) => {
    const width = latitude > equator ? k.hadleyWidth : -k.hadleyWidth;
    const high = width + k.beltShift * equator, beyond = (latitude - high) / width;
    const rise = k.hadleyPressure * (high - equator) / width;
    pressure[row] = beyond < 0
      ? rise * Math.sin(Math.PI / 2 * (latitude - equator) / (high - equator)) ** 2
      : rise -
        k.ferrelPressure / (1 + k.landDrag * landBeyond[+(width < 0)]) *
          (warmthAt(high) - warmthAt(high + width)) *
          Math.sin(Math.PI / 2 * Math.min(beyond, 1 + (beyond - 1) / 2)) ** 2;
    stormy[row] = smoothStep(beyond * 3.5);
    sinking[row] = Math.exp(-(((beyond - SINKING_MIDDLE) / SINKING_REACH) ** 2));
  });
  return { pressure, stormy, sinking };
}
