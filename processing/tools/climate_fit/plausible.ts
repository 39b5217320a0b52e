import type { FITTED } from "../../../src/climate/constants.ts";

/** The range in which each constant still means what its name says. The fit pays to leave it. */
export const PLAUSIBLE: Record<keyof typeof FITTED, readonly [number, number]> = {
  meanTemperature: [14.5, 18],
  radiativeDamping: [1.4, 2.2],
  lowSunAlbedo: [0.3, 0.6],
  cloudGreenhouse: [30, 100],
  seaStormCloud: [0.2, 0.7],
  landStormCloud: [0.03, 0.4],
  snowAlbedo: [0.15, 0.5],
  snowInversion: [0.15, 0.6],
  weatherSpread: [3, 8],
  heatDiffusivity: [1.2e6, 2.8e6],
  advectedShare: [0.15, 1],
  lapseRate: [0.004, 0.0065],
  hadleyPressure: [250, 900],
  hadleyWidth: [27, 35],
  beltShift: [0.4, 0.8],
  windFriction: [2e-5, 8e-5],
  heatingLow: [1, 12],
  // Left to itself the fit weakens this and `vapourConvergence`, and loses the cold currents and
  // the rainforests far inland.
  gyreStress: [5e-5, 1.5e-4],
  upwellingChill: [0.2, 0.5],
  evaporativeShare: [0.6, 1.1],
  vapourDiffusivity: [2e6, 1e7],
  subsidence: [0.3, 0.85],
  vapourConvergence: [0.6, 1],
  rainOnset: [12, 35],
  stormRain: [4, 16],
  risingRain: [1, 6],
  currentRain: [0.5, 3],
  showerHeed: [0.1, 0.6],
  airReach: [2e4, 1.5e5],
};
