import type { FITTED } from "../../../src/climate/constants.ts";

/** The range in which each constant still means what its name says. The fit pays to leave it. */
export const PLAUSIBLE: Record<keyof typeof FITTED, readonly [number, number]> = {
  radiativeDamping: [1.5, 2.2],
  lowSunAlbedo: [0.2, 0.55],
  cloudAlbedo: [0.08, 0.35],
  cloudGreenhouse: [25, 90],
  stormCloud: [0.15, 0.55],
  snowAlbedo: [0.2, 0.5],
  landExchange: [6, 30],
  heatDiffusivity: [800000, 3e6],
  advectedShare: [0.2, 1],
  lapseRate: [0.004, 0.0065],
  hadleyPressure: [300, 900],
  landDrag: [2, 10],
  windFriction: [1.5e-5, 4.5e-5],
  thermalLow: [50, 300],
  heatingLow: [1, 12],
  gyreStress: [2e-5, 0.00012],
  overturning: [4, 20],
  evaporativeShare: [0.3, 0.7],
};
