// Currents and the heat that they carry: Stommel's (1948) gyres, Ekman's drift, upwelling
// where that draws water apart or away from a coast, and a deep overturning.
import type { Constants } from "../constants.ts";
import {
  type Cells,
  cellsOf,
  CORIOLIS,
  COSINES,
  divergence,
  type Globe,
  gradient,
  LATITUDES,
  ROWS,
  rowSpacing,
  smoothStep,
  SPIN,
  type Vectors,
  vectorsOf,
  yearlyMean,
  zonalMeans,
} from "./globe.ts";
import { SEA_FREEZES, WATER_HEAT } from "./heat.ts";
import { Transport } from "./transport.ts";
import type { Year } from "./weather.ts";

/** m/s: stress over water's density, for each m/s of mean wind in a breeze of 10 m/s. */
const STRESS = 1.2 / 1025 * 1.3e-3 * 10;
/** Metres of water that the currents move. */
const GYRE_DEPTH = 150;
/** Winds along a coast lift so many times more water than the coarse cells show. Chosen by eye. */
const COASTAL_JET = 4;
/** Metres inland over which a current is felt. */
const CURRENT_REACH = 1e6;
/** 1/s. The first makes a boundary current about a cell wide. */
const GYRE_FRICTION = 4e-6, EKMAN_FRICTION = 1.5e-5;

/** 1 under the storms around each pole, and 0 on either side of them. */
const SUBPOLAR = LATITUDES.map((latitude) =>
  smoothStep(2 - 9 * Math.abs(Math.abs(latitude) - Math.PI / 3))
);
/** m/s of a current that plainly flows toward the pole. */
const POLEWARD_DRIFT = 0.005;

export class Ocean {
  readonly #transport: Transport;
  /** Up to 1. Without coasts to lean on, water can hardly cross a latitude. */
  readonly #walls: Cells;

  constructor(readonly globe: Globe, readonly constants: Constants) {
    this.#transport = new Transport(globe);
    const land = zonalMeans(globe, globe.land);
    this.#walls = globe.land.map((_, cell) =>
      Math.min(1, 0.15 + 2.5 * land[Math.floor(cell / globe.width)])
    );
  }

  step(year: Year): void {
    const east = yearlyMean(year.months.map(({ wind }) => wind.east));
    const north = yearlyMean(year.months.map(({ wind }) => wind.north));
    const ekman = this.#ekman({ east, north });
    this.#drive(year, { east, north }, ekman);
    this.#carry(year, ekman);
    this.#spread(year);
  }

  #drive({ current, stream }: Year, wind: Vectors, ekman: Vectors): void {
    const { globe, constants: k } = this, { width, land } = globe, gyres = this.#transport;
    // Only the belts of wind drive gyres: those of their own warm water would feed on themselves.
    const belts = zonalMeans(globe, wind.east);
    const curl = divergence(globe, {
      east: cellsOf(globe),
      north: land.map((_, cell) => -belts[Math.floor(cell / width)]),
    });
    const waves = vectorsOf(globe), coast = 100 * GYRE_FRICTION / rowSpacing(globe) ** 2;
    for (let cell = 0; cell < curl.length; cell++) {
      waves.east[cell] = -2 * SPIN * COSINES[Math.floor(cell / width)] / globe.radius;
      // Land holds the stream function at 0; small islands barely do.
      gyres.sink[cell] = coast * (land[cell] ** 3 + 3e-4);
      gyres.source[cell] = -k.gyreStress * this.#walls[cell] * curl[cell] / GYRE_DEPTH;
    }
    gyres.setFlow(waves, cellsOf(globe, GYRE_FRICTION));
    const slope = gradient(globe, gyres.solve(stream, 60));
    for (let cell = 0; cell < curl.length; cell++) {
      current.east[cell] = ekman.east[cell] / GYRE_DEPTH - slope.north[cell];
      current.north[cell] = ekman.north[cell] / GYRE_DEPTH + slope.east[cell];
    }
  }

  /** m²/s. */
  #ekman({ east, north }: Vectors): Vectors {
    const { globe } = this, flow = vectorsOf(globe);
    for (let cell = 0; cell < east.length; cell++) {
      const turning = CORIOLIS[Math.floor(cell / globe.width)];
      const scale = (1 - globe.land[cell]) * STRESS / (EKMAN_FRICTION ** 2 + turning ** 2);
      flow.east[cell] = scale * (EKMAN_FRICTION * east[cell] + turning * north[cell]);
      flow.north[cell] = scale * (EKMAN_FRICTION * north[cell] - turning * east[cell]);
    }
    return flow;
  }

  /** The sea holds the air above it to its own warmth, ten times as firmly as that fades on land. */
  #spread({ seaHeating, nearbySea }: Year): void {
    const { globe, constants: k } = this, air = this.#transport;
    air.setFlow(vectorsOf(globe), cellsOf(globe, CURRENT_REACH ** 2));
    globe.land.forEach((land, cell) => {
      air.sink[cell] = 1 + 10 * (1 - land);
      air.source[cell] = 10 * (1 - land) * seaHeating[cell] / k.currentExchange;
    });
    air.solve(nearbySea, 20);
  }

  /**
   * W/m². Where westerlies circle an open sea they draw up cold, deep water. It warms on its way
   * to the other hemisphere, and sinks among that one's coasts: the Drake Passage effect.
   */
  #overturning({ north }: Vectors): Cells {
    const { width, land } = this.globe, rowOf = (cell: number): number => Math.floor(cell / width);
    const sums = (values: Cells): number[] => {
      const rows = zonalMeans(this.globe, values).map((mean, row) => mean * COSINES[row]);
      return [rows.slice(0, ROWS / 2), rows.slice(ROWS / 2)].map((half) =>
        half.reduce((a, b) => a + b)
      );
    };
    const belt = land.map((_, cell) => SUBPOLAR[rowOf(cell)]);
    const open = sums(belt.map((share, cell) => share * (1 - this.#walls[cell])));
    const northward = (open[1] - open[0]) / sums(belt)[0];
    const shares = belt.map((share, cell) => {
      const side = Math.sign(LATITUDES[rowOf(cell)]), sea = share * (1 - land[cell]) ** 2;
      return side * northward > 0 ? sea * smoothStep(side * north[cell] / POLEWARD_DRIFT) : sea;
    });
    const areas = sums(shares), [sinking, rising] = northward > 0 ? areas : areas.toReversed();
    // A small sea can take only so much of it.
    const power = this.constants.overturning * northward * Math.min(rising, 5 * sinking);
    return shares.map((share, cell) =>
      share && share * power / (rowOf(cell) < ROWS / 2 ? areas[0] : -areas[1])
    );
  }

  /** Water keeps for a while the warmth of the latitudes that it came from. */
  #carry({ months, current, carried, seaHeating }: Year, ekman: Vectors): void {
    const { globe, constants: k } = this, water = this.#transport;
    const sea = globe.land.map((land) => 1.001 - land), seas = zonalMeans(globe, sea);
    const warmth = yearlyMean(
      months.map(({ water }) => water.map((it) => Math.max(SEA_FREEZES, it))),
    );
    const usual = zonalMeans(globe, warmth.map((degrees, cell) => degrees * sea[cell]))
      .map((sum, row) => sum / seas[row]);
    const shore = gradient(globe, globe.land);
    const upwelling = divergence(globe, ekman).map((rise, cell) => {
      const offshore = -ekman.east[cell] * shore.east[cell] - ekman.north[cell] * shore.north[cell];
      return (Math.max(0, rise) + COASTAL_JET * Math.max(0, offshore)) / (1.2 - globe.land[cell]);
    });
    const capacity = WATER_HEAT * GYRE_DEPTH, overturning = this.#overturning(current);
    const open = (cell: number): number => usual[Math.floor(cell / globe.width)];
    for (let cell = 0; cell < sea.length; cell++) {
      const rising = WATER_HEAT * upwelling[cell], chill = k.upwellingChill * (open(cell) / 25);
      water.sink[cell] = k.currentExchange + rising;
      water.source[cell] = water.sink[cell] * open(cell) - rising * chill + overturning[cell];
    }
    water.setFlow(current, cellsOf(globe), capacity);
    water.solve(carried, 40);
    const heating = cellsOf(globe);
    let gained = 0, area = 1e-9;
    for (let row = 0, cell = 0; row < ROWS; row++) {
      for (let col = 0; col < globe.width; col++, cell++) {
        heating[cell] = k.currentExchange * (carried[cell] - open(cell));
        gained += COSINES[row] * (1 - globe.land[cell]) * heating[cell];
        area += COSINES[row] * (1 - globe.land[cell]);
      }
    }
    // Currents move heat, and make none. A whole step would overshoot.
    for (let cell = 0; cell < heating.length; cell++) {
      seaHeating[cell] += 0.6 * (heating[cell] - gained / area - seaHeating[cell]);
    }
  }
}
