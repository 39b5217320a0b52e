// What latitude and season decide: warmth, the wind belts, and where air rises or sinks.
// The figures are rounded from the Earth's zonal means.
import { spline } from "../raster/cubic.ts";

export const EARTH_TILT = 23.44;
const RADIANS = Math.PI / 180;

/** A curve through values at every tenth degree from 0 to 90. */
function byLatitude(...values: number[]): (latitude: number) => number {
  return (latitude) => {
    const position = Math.min(9, Math.abs(latitude) / 10), low = Math.min(8, Math.floor(position));
    const at = (index: number): number => values[Math.min(9, Math.abs(index))];
    return spline(at(low - 1), at(low), at(low + 1), at(low + 2), position - low);
  };
}

const legendre2 = (x: number): number => (3 * x * x - 1) / 2;

const MEAN_TEMPERATURE = 15.5;
const earthTemperature = byLatitude(26.5, 26.5, 25.5, 21.5, 15, 8, 1, -8, -17, -21);

/**
 * The year's mean at sea level, in °C. The contrast of equator and poles follows that of the
 * year's sunlight, which goes as P₂(cos tilt): it vanishes near 55° and then reverses.
 */
export function zonalTemperature(latitude: number, tilt: number): number {
  const contrast = legendre2(Math.cos(tilt * RADIANS)) / legendre2(Math.cos(EARTH_TILT * RADIANS));
  return MEAN_TEMPERATURE + contrast * (earthTemperature(latitude) - MEAN_TEMPERATURE);
}

/** °C by which the air of a continent's interior is warmer than the sea's, over the year. */
export const inlandWarmth = byLatitude(2, 5, 7, 6, 2, -3, -8, -9, -5, -2);

/** °C that a continent's east coast gains, and its west coast loses, from the ocean's gyres. */
export const gyreWarmth = byLatitude(0.5, 1.5, 2.5, 2, 0, -3, -4, -2, 0, 0);

/** °C above the year's mean when the sun stands at a declination. */
export function seasonalWarmth(latitude: number, declination: number, continent: number): number {
  return Math.sin(latitude * RADIANS) * Math.sin(declination * RADIANS) * (12 + 38 * continent);
}

/** The latitude where the trade winds meet. It follows the sun, farthest over high land. */
export function rainEquator(declination: number, continent: number, plateau: number): number {
  return declination * (0.3 + 0.08 * continent + Math.min(0.7, (plateau / 1100) ** 3));
}

/** The latitude that would have this place in the belts if they had not moved with the sun. */
export function beltLatitude(latitude: number, equator: number): number {
  return latitude - equator / (1 + (latitude / 42) ** 4);
}

const eastward = byLatitude(-4.5, -6, -4.5, 1, 6, 7.5, 4.5, 0, -2, -1);
const poleward = byLatitude(0, -2.5, -2.5, -0.7, 1, 1.5, 0.5, -1, -1, 0);

/** From 1 under the subtropical highs to 0 far from them. */
function subtropical(latitude: number): number {
  return Math.exp(-(((Math.abs(latitude) - 31) / 13) ** 2));
}

/** Where a place lies in one season. */
export interface Situation {
  readonly latitude: number;
  /** From `beltLatitude`. */
  readonly belt: number;
  /** From −1 in winter to 1 in summer. */
  readonly summer: number;
  /** From −1 on the west coast of a continent to 1 on its east coast. */
  readonly eastCoast: number;
}

/** Trades, westerlies and polar easterlies, in m/s toward the east and the north. */
export function beltWind({ latitude, belt, summer, eastCoast }: Situation): [number, number] {
  // Trades that have crossed the equator are turned the other way: the monsoon.
  const crossed = latitude * belt < 0 ? Math.min(1, Math.abs(latitude) / 8, Math.abs(belt) / 4) : 0;
  // Air circles the highs over the oceans: poleward along east coasts, and back along west coasts.
  const gyre = Math.tanh(latitude / 8) * subtropical(latitude) * eastCoast * (5 + 5 * summer);
  return [eastward(belt) * (1 - 1.9 * crossed), Math.sign(belt) * poleward(belt) + gyre];
}

const rising = byLatitude(1.45, 0.62, 0.04, 0.15, 0.75, 1.3, 1.5, 1.3, 0.9, 0.7);

/**
 * How readily air rises and rains, from 0 to about 1.5. The subtropical highs press hardest on
 * west coasts, and in summer let moist air into the east.
 */
export function uplift({ latitude, belt, summer, eastCoast }: Situation): number {
  const base = Math.max(0.03, rising(belt)), side = subtropical(latitude) * eastCoast;
  return side > 0
    ? base + Math.max(0, 1 - base) * Math.min(1, side * (0.95 + 0.5 * summer))
    : base * Math.max(0.1, 1 + side * (0.3 + 0.8 * Math.max(0, summer)));
}

/** How far the meeting trades make up for the water that the air has lost, from 0 to 1. */
export function convergence({ belt }: Situation): number {
  return 0.85 * Math.exp(-((belt / 12) ** 2));
}
