// The water in the air: taken from the sea and from wet land, carried by winds and eddies,
// gathered where winds converge, and rained out as the air nears saturation.
import type { Constants } from "../constants.ts";
import {
  type Cells,
  cellsOf,
  DAY,
  type Globe,
  gradient,
  MONTH,
  smoothStep,
  type Vectors,
} from "./globe.ts";
import { LATENT_HEAT, VAPOUR_PER_DEGREE } from "./heat.ts";
import { Transport } from "./transport.ts";
import { monthBefore, type Weather, type Year } from "./weather.ts";

/** mm of water in a saturated column of air at 0 °C. */
const WATER_AT_FREEZING = 12;
/** The share of saturation to which the sea can fill the air. */
const SEA_SATURATION = 0.85;
/** Beyond so many times its usual rate, rain no longer grows as a power of e. */
const DOWNPOUR = 3;
const NEWTON_STEPS = 2;

function capacityAt(temperature: number): number {
  return WATER_AT_FREEZING * Math.exp(VAPOUR_PER_DEGREE * temperature);
}

export class Vapour {
  readonly #transport: Transport;
  readonly #thinning: Cells;
  readonly #shore: Vectors;
  readonly #diffusivity: Cells;
  readonly #perCapacity: Cells;
  readonly #overSea: Cells;
  readonly #readiness: Cells;

  constructor(readonly globe: Globe, readonly constants: Constants) {
    this.#transport = new Transport(globe);
    this.#thinning = globe.height.map((height) => Math.exp(-height / constants.layerHeight));
    this.#shore = gradient(globe, globe.land);
    // Only the vapour above a range's crests mixes across it.
    this.#diffusivity = globe.barrier.map((height) =>
      DAY * constants.vapourDiffusivity * Math.exp(-height / constants.layerHeight)
    );
    this.#perCapacity = cellsOf(globe);
    [this.#overSea, this.#readiness] = [cellsOf(globe), cellsOf(globe)];
  }

  /** What the air can hold, what the sea offers it, and the power of e by which it is apt to rain. */
  #prepare(now: Weather, nearbySea: Cells): void {
    const k = this.constants, { width } = this.globe;
    const { air, sea, wind, storminess, sinking } = now;
    for (let cell = 0; cell < air.length; cell++) {
      // Wind from the sea slows over the land, and so piles up.
      const onshore = wind.east[cell] * this.#shore.east[cell] +
        wind.north[cell] * this.#shore.north[cell];
      // A current's effect levels off at 3 °C, so that one cell cannot take a region's rain.
      const current = 3 * Math.tanh(nearbySea[cell] / 3);
      // A subtropical high sinks hardest over cold water, and keeps even winter's storms dry there.
      const lid = sinking[Math.floor(cell / width)] * Math.min(0, current);
      this.#readiness[cell] = k.onshoreRain * DAY * onshore + k.stormRain * storminess[cell] +
        k.currentRain * current * (1 - Math.min(1, storminess[cell])) +
        k.subsidence * lid - 0.7 * k.rainOnset;
      this.#perCapacity[cell] = 1 / capacityAt(air[cell]);
      this.#overSea[cell] = SEA_SATURATION * capacityAt(sea[cell]);
    }
  }

  /** The air settles within days, so each month is a steady state. Rates are for a day. */
  step(year: Year, month: number): void {
    const k = this.constants, { land: share, height } = this.globe, now = year.months[month];
    const { air, land, steering, convergence, vapour, rain, evaporation, soil } = now;
    const { sink, source } = this.#transport, last = monthBefore(year, month).soil;
    const perCapacity = this.#perCapacity, overSea = this.#overSea;
    const readiness = this.#readiness, thinning = this.#thinning;
    this.#prepare(now, year.nearbySea);
    this.#transport.setFlow(steering, this.#diffusivity, DAY);
    const perSoil = MONTH / DAY / k.soilWater;
    for (let step = 0;; step++) {
      for (let cell = 0; cell < air.length; cell++) {
        const water = vapour[cell], full = water * perCapacity[cell];
        const urge = Math.exp(Math.min(30, k.rainOnset * full + readiness[cell])) / DOWNPOUR;
        const rate = DOWNPOUR * Math.log1p(urge) / k.rainTime;
        rain[cell] = rate * water * thinning[cell];
        now.saturation[cell] = Math.min(1, full);
        // Manabe's (1969) bucket: land evaporates what the sun could lift, times its soil's wetness.
        const demand = k.evaporativeShare * now.sunshine[cell] / LATENT_HEAT *
          smoothStep((land[cell] - k.lapseRate * height[cell] - 5) / 25);
        const filled = (last[cell] + rain[cell] * perSoil) / (1 + demand * perSoil);
        soil[cell] = filled / Math.sqrt(Math.sqrt(1 + filled * filled * filled * filled));
        evaporation[cell] = demand * soil[cell];

        const gathering = k.vapourConvergence * DAY * convergence[cell];
        const fromSea = (1 - share[cell]) / k.evaporationTime;
        const stiffness = DOWNPOUR * urge / (1 + urge) * k.rainOnset * full / k.rainTime;
        sink[cell] = fromSea + rate + stiffness + Math.max(0, -gathering);
        source[cell] = fromSea * overSea[cell] + share[cell] * evaporation[cell] / thinning[cell] +
          (stiffness + Math.max(0, gathering)) * water;
      }
      if (step === NEWTON_STEPS) return;
      this.#transport.solve(vapour, 3);
    }
  }
}
