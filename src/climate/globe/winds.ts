// Pressure and wind. Belts of pressure stand around the month's thermal equator. Warm air and
// heated land add lows, which spread as damped waves do (Gill 1980). The wind balances the pressure
// against friction and the planet's turning.
import type { Constants } from "../constants.ts";
import {
  AIR_DENSITY,
  BUOYANCY,
  DAY,
  SPIN,
  STABILITY,
  STORM_GRADIENT,
  VAPOUR_HEIGHT,
} from "../physics.ts";
import {
  type Cells,
  cellsOf,
  CORIOLIS,
  COSINES,
  divergence,
  type Globe,
  gradient,
  LATITUDES,
  northwardFall,
  RADIANS,
  ROWS,
  smoothStep,
  STEP,
  type Vectors,
  vectorsOf,
  zonalMeans,
} from "./globe.ts";
import { Transport } from "./transport.ts";
import type { Weather } from "./weather.ts";

/** Pa by which the low air weighs less for each degree of warmth. */
const THERMAL_LOW = AIR_DENSITY * BUOYANCY * VAPOUR_HEIGHT;
/** m² over which its gravity waves spread a low in a day, for each second of friction. */
const WAVE_REACH = (STABILITY * VAPOUR_HEIGHT) ** 2 * DAY;

export class Winds {
  readonly #waves: Transport;
  readonly #slope: Vectors;
  readonly #total: Cells;

  constructor(readonly globe: Globe, readonly constants: Constants) {
    const friction = constants.windFriction;
    const drift = vectorsOf(globe), spread = cellsOf(globe);
    for (let row = 0; row < ROWS; row++) {
      const turning = CORIOLIS[row] ** 2, both = friction ** 2 + turning;
      const beta = 2 * SPIN * COSINES[row] / globe.radius;
      const cells = [row * globe.width, (row + 1) * globe.width];
      // Eastward on the equator, as Kelvin waves; westward elsewhere, as Rossby waves.
      drift.east.fill(WAVE_REACH * beta * (friction ** 2 - turning) / both ** 2, ...cells);
      spread.fill(WAVE_REACH * friction / both, ...cells);
    }
    this.#waves = new Transport(globe);
    this.#waves.setFlow(drift, spread);
    this.#waves.sink.fill(1);
    this.#slope = vectorsOf(globe);
    this.#total = cellsOf(globe);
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
      power * (1 + globe.barrier[cell] / VAPOUR_HEIGHT)
    );
    const warmth = zonalMeans(globe, air), heated = zonalMeans(globe, heating);
    const belts = beltsOf(warmth, zonalMeans(globe, total), k);
    for (let row = 0, cell = 0; row < ROWS; row++) {
      const tropical = k.heatingLow * (1 - belts.stormy[row]);
      for (let col = 0; col < width; col++, cell++) {
        source[cell] = THERMAL_LOW * (warmth[row] - air[cell]) +
          tropical * (heated[row] - heating[cell]);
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
    now.stormy.set(belts.stormy), now.sinking.set(belts.sinking);
    this.#aloft(now, warmth);
  }

  /** Where warmth falls off toward a pole, west winds grow with height, and storms grow. */
  #aloft(
    { air, wind, shear, steering, storminess, stormy }: Weather,
    warmth: Float64Array,
  ): void {
    const { globe, constants: k } = this, { east, north } = gradient(globe, air, this.#slope);
    for (let row = 0, cell = 0; row < ROWS; row++) {
      const fall = northwardFall(globe, warmth, row);
      shear[row] = BUOYANCY * fall * CORIOLIS[row] / (k.windFriction ** 2 + CORIOLIS[row] ** 2);
      for (let col = 0; col < globe.width; col++, cell++) {
        steering.east[cell] = wind.east[cell] + VAPOUR_HEIGHT * shear[row];
        steering.north[cell] = wind.north[cell];
        const front = Math.sqrt(east[cell] * east[cell] + north[cell] * north[cell]);
        storminess[cell] = stormy[row] && stormy[row] * Math.tanh(front / STORM_GRADIENT);
      }
    }
  }
}

/** For each row, the belts' pressure in Pa, and the two shares that `Weather` describes. */
function beltsOf(
  warmth: Float64Array,
  ground: Float64Array,
  k: Constants,
): Record<"pressure" | "stormy" | "sinking", Float64Array> {
  const degrees = LATITUDES.map((latitude) => latitude / RADIANS);
  const weights = ground.map((value, row) => COSINES[row] * Math.exp(value / k.weatherSpread));
  const warmest = weights.reduce((sum, weight, row) => sum + weight * degrees[row], 0) /
    weights.reduce((sum, weight) => sum + weight);
  // The planet's turning keeps the rising branch from following the sun to a pole.
  const equator = k.hadleyWidth * Math.tanh(warmest / k.hadleyWidth);
  const warmthAt = (latitude: number): number => {
    const at = Math.max(0, Math.min(ROWS - 1.001, (90 - latitude) / STEP - 0.5)),
      row = Math.floor(at);
    return warmth[row] + (at - row) * (warmth[row + 1] - warmth[row]);
  };
  const [pressure, stormy, sinking] = [0, 0, 0].map(() => new Float64Array(ROWS));
  degrees.forEach((latitude, row) => {
    const width = latitude > equator ? k.hadleyWidth : -k.hadleyWidth;
    const high = width + k.beltShift * equator, beyond = (latitude - high) / width;
    const rise = k.hadleyPressure * (high - equator) / width;
    const fall = warmthAt(high) - warmthAt(high + width), outside = smoothStep(4 * beyond);
    pressure[row] = beyond < 0
      ? rise * Math.sin(Math.PI / 2 * (latitude - equator) / (high - equator)) ** 2
      : rise -
        THERMAL_LOW *
          fall *
          Math.sin(Math.PI / 2 * Math.min(beyond, 1)) ** 2;
    // Storms live on the fall of warmth toward the pole, which a great tilt reverses.
    stormy[row] = outside * smoothStep(fall / k.weatherSpread);
    sinking[row] = 4 * outside * (1 - outside);
  });
  return { pressure, stormy, sinking };
}
