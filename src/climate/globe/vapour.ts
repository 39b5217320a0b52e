// The water in the air: taken from the sea and from wet land, carried by winds and eddies,
// gathered where winds converge, and rained out as the air nears saturation.
import type { Constants } from "../constants.ts";
import {
  DAY,
  LATENT_HEAT,
  latentRatio,
  saturatedVapour,
  SEA_HUMIDITY,
  shareAbove,
  SOIL_WATER,
  VAPOUR_HEIGHT,
  VENTILATION,
} from "../physics.ts";
import { type Cells, cellsOf, type Globe, MONTH, zonalMeans } from "./globe.ts";
import { Transport } from "./transport.ts";
import { monthBefore, type Weather, type Year } from "./weather.ts";

/** The share of its vapour that the low air trades with the sea in a day, or sheds in a wet spell. */
const TURNOVER = DAY * VENTILATION / VAPOUR_HEIGHT;
const NEWTON_STEPS = 2;

/** mm of water in a saturated column of air. */
function capacityAt(temperature: number): number {
  return VAPOUR_HEIGHT * saturatedVapour(temperature);
}

export class Vapour {
  readonly #transport: Transport;
  readonly #thinning: Cells;
  /** Only the vapour above a range's crests mixes across it. */
  readonly #passing: Cells;
  readonly #diffusivity: Cells;
  readonly #perCapacity: Cells;
  readonly #overSea: Cells;
  readonly #readiness: Cells;
  /** mm a day that wet land would evaporate. */
  readonly #demand: Cells;

  constructor(readonly globe: Globe, readonly constants: Constants) {
    this.#transport = new Transport(globe);
    this.#thinning = globe.height.map(shareAbove);
    this.#passing = globe.barrier.map(shareAbove);
    this.#diffusivity = cellsOf(globe);
    [this.#perCapacity, this.#demand] = [cellsOf(globe), cellsOf(globe)];
    [this.#overSea, this.#readiness] = [cellsOf(globe), cellsOf(globe)];
  }

  /** What the air can hold, what the sea offers it, and the power of e by which it is apt to rain. */
  #prepare(now: Weather, nearbySea: Cells): void {
    const k = this.constants, { width, height } = this.globe;
    const { air, land, sea, convergence, sinking, storminess, sunshine } = now;
    const aloft = zonalMeans(this.globe, air);
    const stirred = sinking.map((share) => 1 - k.subsidence * share), lid = stirred.map(Math.log);
    for (let cell = 0; cell < air.length; cell++) {
      const row = cell / width | 0;
      this.#diffusivity[cell] = DAY * k.vapourDiffusivity * this.#passing[cell] * stirred[row];
      // Storms bring their own lift. Between them cold water puts a lid on the air, which the
      // subtropical highs press down.
      const current = nearbySea[cell] * (1 - storminess[cell]) +
        sinking[row] * Math.min(0, nearbySea[cell]);
      this.#readiness[cell] = lid[row] + k.stormRain * storminess[cell] +
        k.risingRain * DAY * convergence[cell] +
        k.currentRain * current -
        k.rainOnset * SEA_HUMIDITY;
      // Priestley and Taylor's (1972) share, which falls in the cold.
      const ratio = latentRatio(land[cell] - k.lapseRate * height[cell]);
      this.#demand[cell] = k.evaporativeShare * sunshine[cell] / LATENT_HEAT * ratio / (1 + ratio);
      // Half of the column is the free air of the latitude, so warm ground breeds showers.
      this.#perCapacity[cell] = 1 / capacityAt((air[cell] + aloft[row]) / 2);
      this.#overSea[cell] = SEA_HUMIDITY * capacityAt(sea[cell]);
    }
  }

  /** The air settles within days, so each month is a steady state. Rates are for a day. */
  step(year: Year, month: number): void {
    const k = this.constants, { land: share } = this.globe, now = year.months[month];
    const { air, steering, convergence, vapour, rain, evaporation, soil } = now;
    const { sink, source } = this.#transport, last = monthBefore(year, month).soil;
    const perCapacity = this.#perCapacity, overSea = this.#overSea;
    const readiness = this.#readiness, thinning = this.#thinning;
    this.#prepare(now, year.nearbySea);
    this.#transport.setFlow(steering, this.#diffusivity, DAY);
    const perSoil = MONTH / DAY / SOIL_WATER;
    for (let step = 0;; step++) {
      for (let cell = 0; cell < air.length; cell++) {
        const water = vapour[cell], full = water * perCapacity[cell];
        const urge = Math.exp(Math.min(30, k.rainOnset * full + readiness[cell]));
        const rate = TURNOVER * Math.log1p(urge);
        rain[cell] = rate * water * thinning[cell];
        now.saturation[cell] = Math.min(1, full);
        // Manabe's (1969) bucket: land evaporates what the sun could lift, times its soil's wetness.
        const demand = this.#demand[cell];
        const filled = (last[cell] + rain[cell] * perSoil) / (1 + demand * perSoil);
        soil[cell] = filled / Math.sqrt(Math.sqrt(1 + filled * filled * filled * filled));
        evaporation[cell] = demand * soil[cell];

        const gathering = k.vapourConvergence * DAY * convergence[cell];
        const fromSea = TURNOVER * (1 - share[cell]);
        const stiffness = TURNOVER * urge / (1 + urge) * k.rainOnset * full;
        sink[cell] = fromSea + rate + stiffness + Math.max(0, -gathering);
        source[cell] = fromSea * overSea[cell] + share[cell] * evaporation[cell] / thinning[cell] +
          (stiffness + Math.max(0, gathering)) * water;
      }
      if (step === NEWTON_STEPS) return;
      this.#transport.solve(vapour, 3);
    }
  }
}
