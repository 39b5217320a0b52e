import { SOLAR_CONSTANT } from "../physics.ts";
import { LATITUDES, MONTHS, RADIANS, ROWS } from "./globe.ts";

/** The share of the year that has passed at the northern spring's equinox. */
const EQUINOX = 80 / 365.25;
const DAYS_SAMPLED = 5;

export interface Sunlight {
  /** The mean W/m² above the air, for each row. */
  readonly power: Float64Array;
  /** The sine of the sun's height, averaged over that power. */
  readonly height: Float64Array;
}

/** On a circular orbit, so that both hemispheres get the same. */
export function sunlightOf(month: number, tilt: number): Sunlight {
  const power = new Float64Array(ROWS), height = new Float64Array(ROWS);
  for (let day = 0; day < DAYS_SAMPLED; day++) {
    const season = (month + (day + 0.5) / DAYS_SAMPLED) / MONTHS - EQUINOX;
    const declination = Math.asin(Math.sin(tilt * RADIANS) * Math.sin(2 * Math.PI * season));
    LATITUDES.forEach((latitude, row) => {
      const a = Math.sin(latitude) * Math.sin(declination);
      const b = Math.cos(latitude) * Math.cos(declination);
      const sunset = Math.acos(Math.max(-1, Math.min(1, -a / b))), sine = Math.sin(sunset);
      power[row] += a * sunset + b * sine;
      height[row] += a * a * sunset + 2 * a * b * sine +
        b * b * (sunset + sine * Math.cos(sunset)) / 2;
    });
  }
  return {
    height: height.map((sum, row) => power[row] > 0 ? sum / power[row] : 0),
    power: power.map((sum) => SOLAR_CONSTANT * sum / (Math.PI * DAYS_SAMPLED)),
  };
}
