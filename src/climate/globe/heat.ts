// The energy balance, after North, Mengel and Short (1983). Land and sea each take in sunlight,
// radiate, store heat, and trade it with one layer of air, which winds and eddies carry.
import type { Constants } from "../constants.ts";
import {
  AIR_HEAT,
  AIR_HEIGHT,
  CLEAR_ALBEDO,
  EDDY_SIZE,
  EXCHANGE,
  FREE_LAPSE_RATE,
  ICE_ALBEDO,
  ICE_CONDUCTIVITY,
  ICE_HEAT,
  LATENT_HEAT,
  latentRatio,
  MIXED_LAYER,
  SEA_FREEZES,
  SEA_HUMIDITY,
  seaExchange,
  shareAbove,
  SOLAR_CONSTANT,
  STORM_GRADIENT,
  THICKEST_ICE,
  WATER_HEAT,
} from "../physics.ts";
import {
  type Cells,
  cellsOf,
  COSINES,
  type Globe,
  LATITUDES,
  MONTH,
  MONTHS,
  northwardFall,
  ROWS,
  smoothStep,
  type Vectors,
  vectorsOf,
  yearlyMean,
  zonalMeans,
} from "./globe.ts";
import { meandersOf } from "./meanders.ts";
import { type Sunlight, sunlightOf } from "./sunlight.ts";
import { Transport } from "./transport.ts";
import { monthBefore, type Year } from "./weather.ts";

/** Metres of ice that the mixed layer makes in place of cooling by a degree. */
const ICE_PER_DEGREE = WATER_HEAT * MIXED_LAYER / ICE_HEAT;
/** °C of the mixed layer that stand for the thickest ice. More drifts away. */
const COLDEST_WATER = SEA_FREEZES - THICKEST_ICE / ICE_PER_DEGREE;
/** W/m²/K that the land stores in a step. */
const LAND_STORE = 1.5 * AIR_HEAT / MONTH;
/** The share of a year's leap toward balance that is taken. Sea ice would overshoot the whole. */
const RELAXATION = 0.75;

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
  readonly #landGain: Cells;
  readonly #seaGain: Cells;
  readonly #landExchange: Cells;
  readonly #resistance: Cells;
  /** W/m² that each cell has stored so far this year. */
  readonly #stored: Cells;

  constructor(readonly globe: Globe, readonly constants: Constants, tilt: number) {
    this.#air = new Transport(globe);
    this.#sun = Array.from({ length: MONTHS }, (_, month) => sunlightOf(month, tilt));
    const cells = (): Cells => cellsOf(globe);
    [this.#diffusivity, this.#stored] = [cells(), cells()];
    this.#passing = globe.barrier.map(shareAbove);
    // Seas among land are shallow and calm, and so quick to warm and to freeze.
    this.#air.setFlow(vectorsOf(globe), cellsOf(globe, EDDY_SIZE ** 2));
    this.#air.sink.fill(1);
    this.#air.source.set(globe.land);
    this.#seaStore = this.#air.solve(globe.land.slice(), 20).map((land) =>
      1.5 * WATER_HEAT * MIXED_LAYER * (1 - land) / MONTH + LAND_STORE
    );
    this.#meanders = meandersOf(globe);
    this.#flow = vectorsOf(globe);
    [this.#landOffset, this.#seaOffset] = [cells(), cells()];
    [this.#landGain, this.#landExchange] = [cells(), cells()];
    [this.#seaGain, this.#resistance] = [cells(), cells()];
  }

  /** One implicit step (BDF2). */
  step(year: Year, month: number): void {
    const k = this.constants, { width, land: share, height } = this.globe, sun = this.#sun[month];
    const now = year.months[month], { seaHeating, iceSheet } = year;
    const { air, land, sea, water, rain, sunshine, evaporation, stormy, heating } = now;
    const last = monthBefore(year, month), earlier = monthBefore(year, month, 2);
    const { sink, source } = this.#air, diffusivity = this.#diffusivity, flow = this.#flow;
    const landOffset = this.#landOffset, seaOffset = this.#seaOffset, passing = this.#passing;
    const landGain = this.#landGain, landExchange = this.#landExchange;
    const seaGain = this.#seaGain, resistance = this.#resistance, damping = k.radiativeDamping;
    const open = zonalMeans(this.globe, passing);
    const aloft = zonalMeans(this.globe, air.map((degrees, cell) => degrees * passing[cell]));
    const usual = zonalMeans(this.globe, air), meanders = this.#meanders;
    for (let row = 0, cell = 0; row < ROWS; row++) {
      const poleward = Math.sign(LATITUDES[row]) * northwardFall(this.globe, usual, row);
      // Storms wear down a steeper fall, on which the meanders would feed without end.
      const fall = Math.max(0, Math.min(STORM_GRADIENT, poleward));
      const clear = sun.power[row] * (1 - CLEAR_ALBEDO - k.lowSunAlbedo * (1 - sun.height[row]));
      for (let col = 0; col < width; col++, cell++) {
        // A sky is half clouded where rain gives off as much heat as clouds hold back.
        const cloud = rain[cell] / (rain[cell] + k.cloudGreenhouse / LATENT_HEAT);
        const power = clear * (1 - cloud * k.cloudGreenhouse / (SOLAR_CONSTANT / 4));
        const outgoing = year.outgoing - k.cloudGreenhouse * cloud,
          chill = k.lapseRate * height[cell];

        const snow = smoothStep((chill - 0.5 * (land[cell] + last.land[cell])) / k.weatherSpread);
        const snowy = k.snowAlbedo * snow;
        sunshine[cell] = power * (1 - k.landStormCloud * stormy[row]) *
          (1 - snowy - iceSheet[cell] * (ICE_ALBEDO - snowy));
        landExchange[cell] = EXCHANGE * (1 - k.snowInversion * snow);
        const perLand = 1 / (LAND_STORE + damping + landExchange[cell]);
        landGain[cell] = landExchange[cell] * perLand;
        const latent = LATENT_HEAT * evaporation[cell];
        landOffset[cell] = perLand *
          (sunshine[cell] - outgoing - latent +
            LAND_STORE * (4 * last.land[cell] - earlier.land[cell]) / 3);

        const seaStore = this.#seaStore[cell];
        const held = Math.max(COLDEST_WATER, (4 * last.water[cell] - earlier.water[cell]) / 3) +
          seaHeating[cell] / seaStore;
        // Half from the year before, or the ice's edge would flicker from year to year.
        const thickness = Math.max(0, SEA_FREEZES - 0.5 * (held + water[cell])) * ICE_PER_DEGREE;
        const ice = smoothStep(2 * thickness / THICKEST_ICE - 1);
        const net = power * (1 - k.seaStormCloud * stormy[row]) * (1 - ICE_ALBEDO * ice) -
          outgoing;
        // Storms stir the air over open water twice as fast.
        const exchange = ice * EXCHANGE + (1 - ice) * seaExchange(held) * (1 + stormy[row]);
        // Ice keeps the sea's warmth from the air, but melts under warmth from above.
        const freezing = smoothStep(-(air[cell] + net / exchange) / k.weatherSpread);
        const conductance = 1 / (1 / seaStore + ice * freezing * thickness / ICE_CONDUCTIVITY);
        const perSea = 1 / (conductance + damping + exchange);
        seaOffset[cell] = perSea * (net + conductance * held);
        seaGain[cell] = exchange * perSea;
        resistance[cell] = conductance / seaStore;
        water[cell] = held;

        const toLand = share[cell] * landExchange[cell], toSea = (1 - share[cell]) * exchange;
        sink[cell] = toLand * (1 - landGain[cell]) + toSea * (1 - seaGain[cell]);
        source[cell] = toLand * landOffset[cell] + toSea * seaOffset[cell] + share[cell] * latent;
        // High ground keeps out the low air, but stands in the free air of its latitude.
        const airing = EXCHANGE * (1 - passing[cell]) * open[row];
        sink[cell] += airing * open[row];
        source[cell] += airing * aloft[row] + k.advectedShare * EXCHANGE * fall * meanders[cell];
        diffusivity[cell] = AIR_HEAT * k.heatDiffusivity * passing[cell] *
          (1 + SEA_HUMIDITY * latentRatio(air[cell]));
        flow.east[cell] = passing[cell] * (now.wind.east[cell] + AIR_HEIGHT * now.shear[row]);
        flow.north[cell] = passing[cell] * now.wind.north[cell];
      }
    }
    this.#air.setFlow(flow, diffusivity, AIR_HEAT * k.advectedShare);
    this.#air.solve(air, 6, true);
    for (let cell = 0; cell < air.length; cell++) {
      land[cell] = landOffset[cell] + landGain[cell] * air[cell];
      sea[cell] = seaOffset[cell] + seaGain[cell] * air[cell];
      heating[cell] = share[cell] *
        (landExchange[cell] * (land[cell] - air[cell]) + LATENT_HEAT * evaporation[cell]);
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
    air.source.set(this.#stored.map((power) => RELAXATION * power));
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
    globe.height.forEach((height, cell) => {
      year.iceSheet[cell] = smoothStep((k.lapseRate * height - warmest[cell]) / k.weatherSpread);
      year.iceChill[cell] = year.iceSheet[cell] * (FREE_LAPSE_RATE - k.lapseRate) * height;
    });
  }
}
