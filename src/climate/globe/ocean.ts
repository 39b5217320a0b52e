// Currents and the heat that they carry: Stommel's (1948) gyres, Ekman's drift, and
// upwelling where that draws water away from a coast.
import type { Constants } from "../constants.ts";
import {
  AIR_DENSITY,
  EDDY_SIZE,
  MIXED_LAYER,
  SEA_DENSITY,
  SEA_FREEZES,
  seaExchange,
  SPIN,
  VENTILATION,
  WATER_HEAT,
} from "../physics.ts";
import {
  type Cells,
  cellsOf,
  CORIOLIS,
  COSINES,
  divergence,
  type Globe,
  gradient,
  RADIANS,
  ROWS,
  rowSpacing,
  STEP,
  type Vectors,
  vectorsOf,
  yearlyMean,
  zonalMeans,
} from "./globe.ts";
import { Transport } from "./transport.ts";
import type { Year } from "./weather.ts";

/** m/s: stress over water's density, for each m/s of mean wind. */
const STRESS = AIR_DENSITY / SEA_DENSITY * VENTILATION;
/** 1/s. It makes a boundary current about a cell wide, and bounds the drift on the equator. */
const FRICTION = 2 * SPIN * STEP * RADIANS;
/** The share of a year's change that is taken. The whole would overshoot. */
const RELAXATION = 0.6;

export class Ocean {
  readonly #transport: Transport;
  /** Up to 1. Without coasts to lean on, water can hardly cross a latitude. */
  readonly #walls: Cells;

  constructor(readonly globe: Globe, readonly constants: Constants) {
    this.#transport = new Transport(globe);
    const land = zonalMeans(globe, globe.land);
    this.#walls = globe.land.map((_, cell) => Math.sqrt(land[Math.floor(cell / globe.width)]));
  }

  step(year: Year): void {
    const east = yearlyMean(year.months.map(({ wind }) => wind.east));
    const north = yearlyMean(year.months.map(({ wind }) => wind.north));
    const ekman = this.#ekman({ east, north });
    this.#drive(year, { east, north }, ekman);
    const exchange = this.#carry(year, ekman);
    this.#spread(year, exchange);
  }

  #drive({ current, stream }: Year, wind: Vectors, ekman: Vectors): void {
    const { globe, constants: k } = this, { width, land } = globe, gyres = this.#transport;
    // Only the belts of wind drive gyres: those of their own warm water would feed on themselves.
    const belts = zonalMeans(globe, wind.east);
    const curl = divergence(globe, {
      east: cellsOf(globe),
      north: land.map((_, cell) => -belts[Math.floor(cell / width)]),
    });
    const waves = vectorsOf(globe), coast = 100 * FRICTION / rowSpacing(globe) ** 2;
    for (let cell = 0; cell < curl.length; cell++) {
      waves.east[cell] = -2 * SPIN * COSINES[Math.floor(cell / width)] / globe.radius;
      // Land holds the stream function at 0; small islands barely do.
      gyres.sink[cell] = coast * (land[cell] ** 3 + 3e-4);
      gyres.source[cell] = -k.gyreStress * this.#walls[cell] * curl[cell] / MIXED_LAYER;
    }
    gyres.setFlow(waves, cellsOf(globe, FRICTION));
    const slope = gradient(globe, gyres.solve(stream, 60));
    for (let cell = 0; cell < curl.length; cell++) {
      current.east[cell] = ekman.east[cell] / MIXED_LAYER - slope.north[cell];
      current.north[cell] = ekman.north[cell] / MIXED_LAYER + slope.east[cell];
    }
  }

  /** m²/s. */
  #ekman({ east, north }: Vectors): Vectors {
    const { globe } = this, flow = vectorsOf(globe);
    for (let cell = 0; cell < east.length; cell++) {
      const turning = CORIOLIS[Math.floor(cell / globe.width)];
      const scale = (1 - globe.land[cell]) * STRESS / (FRICTION ** 2 + turning ** 2);
      flow.east[cell] = scale * (FRICTION * east[cell] + turning * north[cell]);
      flow.north[cell] = scale * (FRICTION * north[cell] - turning * east[cell]);
    }
    return flow;
  }

  /** Air has the warmth of the sea within a cell of it, and eddies carry that inland. */
  #spread({ seaHeating, nearbySea }: Year, exchange: Float64Array): void {
    const { globe } = this, air = this.#transport;
    air.setFlow(vectorsOf(globe), cellsOf(globe, EDDY_SIZE ** 2));
    globe.land.forEach((land, cell) => {
      const hold = (1 - land) * (EDDY_SIZE / rowSpacing(globe)) ** 2;
      air.sink[cell] = 1 + hold;
      air.source[cell] = hold * seaHeating[cell] / exchange[Math.floor(cell / globe.width)];
    });
    air.solve(nearbySea, 20);
  }

  /** Water keeps for a while the warmth of the latitudes that it came from. Returns each row's W/m²/K. */
  #carry({ months, current, carried, seaHeating }: Year, ekman: Vectors): Float64Array {
    const { globe, constants: k } = this, water = this.#transport;
    const sea = globe.land.map((land) => 1.001 - land), seas = zonalMeans(globe, sea);
    const warmth = yearlyMean(
      months.map(({ water }) => water.map((it) => Math.max(SEA_FREEZES, it))),
    );
    const usual = zonalMeans(globe, warmth.map((degrees, cell) => degrees * sea[cell]))
      .map((sum, row) => sum / seas[row]);
    const shore = gradient(globe, globe.land);
    const upwelling = shore.east.map((east, cell) =>
      Math.max(0, -ekman.east[cell] * east - ekman.north[cell] * shore.north[cell])
    );
    const capacity = WATER_HEAT * MIXED_LAYER, exchange = usual.map(seaExchange);
    for (let cell = 0; cell < sea.length; cell++) {
      const row = Math.floor(cell / globe.width),
        rising = WATER_HEAT * k.gyreStress / STRESS * upwelling[cell];
      water.sink[cell] = exchange[row] + rising;
      water.source[cell] = water.sink[cell] * usual[row] -
        rising * k.upwellingChill * (usual[row] - SEA_FREEZES);
    }
    water.setFlow(current, cellsOf(globe), capacity);
    water.solve(carried, 40);
    const heating = cellsOf(globe);
    let gained = 0, area = 1e-9;
    for (let row = 0, cell = 0; row < ROWS; row++) {
      for (let col = 0; col < globe.width; col++, cell++) {
        heating[cell] = exchange[row] * (carried[cell] - usual[row]);
        gained += COSINES[row] * (1 - globe.land[cell]) * heating[cell];
        area += COSINES[row] * (1 - globe.land[cell]);
      }
    }
    // Currents move heat, and make none.
    for (let cell = 0; cell < heating.length; cell++) {
      seaHeating[cell] += RELAXATION * (heating[cell] - gained / area - seaHeating[cell]);
    }
    return exchange;
  }
}
