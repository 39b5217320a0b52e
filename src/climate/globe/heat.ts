// The energy balance, after North, Mengel and Short (1983). Land and sea each take in sunlight,
// radiate, store heat, and trade it with one layer of air, which winds and eddies carry.
import type { Constants } from "../constants.ts";
import {
  type Cells,
  cellsOf,
  COSINES,
  type Globe,
  MONTH,
  MONTHS,
  ROWS,
  smoothStep,
  type Vectors,
  vectorsOf,
  yearlyMean,
  zonalMeans,
} from "./globe.ts";
import { meandersOf, polewardFall } from "./meanders.ts";
import { type Sunlight, sunlightOf } from "./sunlight.ts";
import { Transport } from "./transport.ts";
import { monthBefore, type Year } from "./weather.ts";

/** J/K in a cubic metre of sea water, and in the air over a square metre. */
export const WATER_HEAT = 4.1e6;
const AIR_HEAT = 1e7;
export const SEA_FREEZES = -1.8;
/** W/m² that evaporate a millimetre a day. */
export const LATENT_HEAT = 28.9;
/** Clausius and Clapeyron: the share by which saturated air holds more water for each degree. */
export const VAPOUR_PER_DEGREE = 0.064;
// Albedos seen from space, in round figures: of a clear sky, and what ice adds under the clouds.
const CLEAR_ALBEDO = 0.1, SEA_ICE_ALBEDO = 0.45, ICE_SHEET_ALBEDO = 0.62;
/** K·m²/W of a metre of sea ice and a little snow. */
const ICE_RESISTANCE = 0.6;
/** mm a day of rain under a sky half covered by cloud. */
const HALF_CLOUDED = 3;
/** Metres over which land shelters a sea. */
const SHELF_REACH = 500_000;
/** °C of a month's mean, to either side of freezing, over which snow and ice come and go. */
const THAW = 7;
/** The mixed layer's temperature that stands for about 3 m of ice. More drifts away. */
const THICKEST_ICE = -7;

export class Heat {
  readonly #air: Transport;
  readonly #sun: Sunlight[];
  readonly #diffusivity: Cells;
  /** The share of the moving air that passes over the relief. */
  readonly #passing: Cells;
  /** W/m²/K that the sea stores in a step. */
  readonly #seaStore: Cells;
  readonly #meanders: Cells;
  readonly #flow: Vectors;
  // A surface's temperature is its offset plus its gain times the air's.
  readonly #landOffset: Cells;
  readonly #seaOffset: Cells;
  readonly #seaGain: Cells;
  readonly #resistance: Cells;
  /** W/m² that each cell has stored so far this year. */
  readonly #stored: Cells;

  constructor(readonly globe: Globe, readonly constants: Constants, tilt: number) {
    this.#air = new Transport(globe);
    this.#sun = Array.from({ length: MONTHS }, (_, month) => sunlightOf(month, tilt));
    const cells = (): Cells => cellsOf(globe);
    [this.#diffusivity, this.#stored] = [cells(), cells()];
    this.#passing = globe.barrier.map((height) => Math.exp(-height / constants.layerHeight));
    // Seas among land are shallow and calm, and so quick to warm and to freeze.
    this.#air.setFlow(vectorsOf(globe), cellsOf(globe, SHELF_REACH ** 2));
    this.#air.sink.fill(1);
    this.#air.source.set(globe.land);
    this.#seaStore = this.#air.solve(globe.land.slice(), 20).map((land) =>
      1.5 * WATER_HEAT * constants.mixedLayerDepth * (0.15 + 0.85 * (1 - land) ** 2) / MONTH
    );
    this.#meanders = meandersOf(globe);
    this.#flow = vectorsOf(globe);
    [this.#landOffset, this.#seaOffset] = [cells(), cells()];
    [this.#seaGain, this.#resistance] = [cells(), cells()];
  }

  /** One implicit step (BDF2). */
  step(year: Year, month: number): void {
    const k = this.constants, { width, land: share, height } = this.globe, sun = this.#sun[month];
    const now = year.months[month], { seaHeating, iceSheet } = year;
    const { air, land, sea, water, rain, sunshine, evaporation, soil, storminess, heating } = now;
    const last = monthBefore(year, month), earlier = monthBefore(year, month, 2);
    const { sink, source } = this.#air, diffusivity = this.#diffusivity, flow = this.#flow;
    const landOffset = this.#landOffset, seaOffset = this.#seaOffset, passing = this.#passing;
    const seaGain = this.#seaGain, resistance = this.#resistance, damping = k.radiativeDamping;
    const landStore = 1.5 * WATER_HEAT * k.landDepth / MONTH;
    const perLand = 1 / (landStore + damping + k.landExchange), landGain = k.landExchange * perLand;
    const open = zonalMeans(this.globe, passing);
    const aloft = zonalMeans(this.globe, air.map((degrees, cell) => degrees * passing[cell]));
    const usual = zonalMeans(this.globe, air), meanders = this.#meanders;
    for (let row = 0, cell = 0; row < ROWS; row++) {
      const fall = polewardFall(this.globe, usual, row);
      const clear = sun.power[row] * (1 - CLEAR_ALBEDO - k.lowSunAlbedo * (1 - sun.height[row]));
      for (let col = 0; col < width; col++, cell++) {
        const cloud = rain[cell] / (rain[cell] + HALF_CLOUDED);
        const power = clear * (1 - k.cloudAlbedo * cloud);
        const outgoing = year.outgoing - k.cloudGreenhouse * cloud,
          chill = k.lapseRate * height[cell];

        const snow = smoothStep((chill - 0.5 * (land[cell] + last.land[cell])) / THAW - 0.3);
        const bare = k.desertAlbedo * (1 - soil[cell]) * (1 - soil[cell]);
        const snowy = bare + (k.snowAlbedo - bare) * snow;
        sunshine[cell] = power * (1 - snowy - iceSheet[cell] * (ICE_SHEET_ALBEDO - snowy));
        const latent = LATENT_HEAT * evaporation[cell];
        landOffset[cell] = perLand *
          (sunshine[cell] - outgoing - latent +
            landStore * (4 * last.land[cell] - earlier.land[cell]) / 3);

        const seaStore = this.#seaStore[cell];
        const held = Math.max(THICKEST_ICE, (4 * last.water[cell] - earlier.water[cell]) / 3) +
          seaHeating[cell] / seaStore;
        const ice = smoothStep((SEA_FREEZES - held) / 2 - 0.5);
        const net = power * (1 - k.stormCloud * storminess[cell]) * (1 - SEA_ICE_ALBEDO * ice) -
          outgoing;
        const exchange = k.seaExchange + ice * (k.landExchange - k.seaExchange);
        // Ice keeps the sea's warmth from the air, but melts under warmth from above.
        const freezing = smoothStep(-(net + exchange * air[cell]) / 50);
        const conductance = 1 / (1 / seaStore + ice * freezing * ICE_RESISTANCE);
        const perSea = 1 / (conductance + damping + exchange);
        seaOffset[cell] = perSea * (net + conductance * held);
        seaGain[cell] = exchange * perSea;
        resistance[cell] = conductance / seaStore;
        water[cell] = held;

        const toLand = share[cell] * k.landExchange, toSea = (1 - share[cell]) * exchange;
        sink[cell] = toLand * (1 - landGain) + toSea * (1 - seaGain[cell]);
        source[cell] = toLand * landOffset[cell] + toSea * seaOffset[cell] + share[cell] * latent;
        // High ground keeps out the low air, but stands in the free air of its latitude.
        const airing = k.freeAirExchange * (1 - passing[cell]) * (1 - passing[cell]) * open[row];
        sink[cell] += airing * open[row];
        source[cell] += airing * aloft[row] + k.freeAirExchange * fall * meanders[cell];
        diffusivity[cell] = AIR_HEAT * k.heatDiffusivity * passing[cell] *
          (1 + k.latentTransport * Math.exp(VAPOUR_PER_DEGREE * Math.min(35, air[cell])));
        flow.east[cell] = passing[cell] * (now.wind.east[cell] + k.heatHeight * now.shear[row]);
        flow.north[cell] = passing[cell] * now.wind.north[cell];
      }
    }
    this.#air.setFlow(flow, diffusivity, AIR_HEAT * k.advectedShare);
    this.#air.solve(air, 6, true);
    for (let cell = 0; cell < air.length; cell++) {
      land[cell] = landOffset[cell] + landGain * air[cell];
      sea[cell] = seaOffset[cell] + seaGain[cell] * air[cell];
      heating[cell] = share[cell] *
        (k.landExchange * (land[cell] - air[cell]) + LATENT_HEAT * evaporation[cell]);
      water[cell] += resistance[cell] * (sea[cell] - water[cell]);
      this.#stored[cell] += (1 - share[cell]) * this.#seaStore[cell] / MONTHS *
        (water[cell] - (4 * last.water[cell] - earlier.water[cell]) / 3);
    }
  }

  /**
   * Skips the sea's decades of spin-up: warms the year until it would store no more heat. Then sets
   * the greenhouse so that the planet keeps its mean temperature, and ice cannot run away.
   */
  settle(year: Year): void {
    const { globe, constants: k } = this, air = this.#air;
    air.setFlow(vectorsOf(globe), this.#diffusivity);
    air.sink.fill(k.radiativeDamping);
    air.source.set(this.#stored);
    const change = air.solve(cellsOf(globe), 60, true);
    this.#stored.fill(0);
    const [land, sea] = (["land", "sea"] as const).map((part) =>
      yearlyMean(year.months.map((month) => month[part]))
    );
    const surface = change.map((by, cell) =>
      by + sea[cell] + globe.land[cell] * (land[cell] - sea[cell])
    );
    const lacking = k.meanTemperature -
      zonalMeans(globe, surface).reduce((sum, mean, row) => sum + mean * COSINES[row], 0) /
        COSINES.reduce((sum, cosine) => sum + cosine);
    year.outgoing -= k.radiativeDamping * lacking;
    const warmest = cellsOf(globe, -Infinity);
    for (const { air, land, sea, water } of year.months) {
      for (let cell = 0; cell < change.length; cell++) {
        const by = change[cell] + lacking;
        air[cell] += by, land[cell] += by, sea[cell] += by, water[cell] += by;
        warmest[cell] = Math.max(warmest[cell], land[cell]);
      }
    }
    warmest.forEach((summer, cell) => {
      const chill = k.lapseRate * globe.height[cell], mean = land[cell] + change[cell] + lacking;
      year.iceSheet[cell] = smoothStep((chill - summer) / THAW + 0.7) *
        smoothStep((chill - mean) / THAW - 1.5);
    });
  }
}
