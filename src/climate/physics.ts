// What the climate takes as known: measured properties in round figures, other authors' published
// values, and what follows from those. None is tuned; the tuned ones are in constants.ts.

export const DAY = 86_400;
/** Radians a second: the Earth's day. */
export const SPIN = 7.292e-5;
/** W/m². */
export const SOLAR_CONSTANT = 1361;

/** kg/m³, and J/kg/K. */
export const AIR_DENSITY = 1.2, AIR_SPECIFIC_HEAT = 1004;
/** J/K in the air over a square metre. Land and its air store as much (North and others 1983). */
export const AIR_HEAT = 1e7;
/** m/s² of buoyancy for each degree: gravity over the air's absolute temperature. */
export const BUOYANCY = 9.81 / 280;
/** Of the standard atmosphere: °C lost for each metre, and the buoyancy frequency in 1/s. */
export const FREE_LAPSE_RATE = 0.0065, STABILITY = 0.01;
/** °C that a mountain's slope loses for each metre, which is less (Minder and others 2010). */
export const SLOPE_LAPSE_RATE = 0.005;
/** m/s at which a breeze of 10 m/s trades air with the surface: its speed times its drag. */
export const VENTILATION = 1.3e-3 * 10;

/** W/m² that evaporate a millimetre a day. */
export const LATENT_HEAT = 28.9;
/** Clausius and Clapeyron: the share by which saturated air holds more water for each degree. */
const VAPOUR_PER_DEGREE = 0.064;
/** kg/m³ of vapour in saturated air at 0 °C, and the relative humidity over the sea. */
export const VAPOUR_AT_FREEZING = 4.85e-3, SEA_HUMIDITY = 0.8;
/** mm of water that the soil holds (Manabe 1969). */
export const SOIL_WATER = 150;

/** kg/m³, J/K in a cubic metre, and °C. */
export const SEA_DENSITY = 1025, WATER_HEAT = 4.1e6, SEA_FREEZES = -1.8;
/** Metres of the open sea that follow the seasons (North and others 1983). */
export const MIXED_LAYER = 75;
/** Of sea ice: J that melt a cubic metre, W/m/K that it conducts, and the metres of old floes. */
export const ICE_HEAT = 3e8, ICE_CONDUCTIVITY = 2.2, THICKEST_ICE = 3;
/** Seen from space: of a clear sky over the sea, and of ice (North and others 1983). */
export const CLEAR_ALBEDO = 0.1, ICE_ALBEDO = 0.62;

/** Metres over which the air thins by a factor of e, and over which its vapour does. */
export const AIR_HEIGHT: number = AIR_HEAT / (AIR_DENSITY * AIR_SPECIFIC_HEAT);
export const VAPOUR_HEIGHT: number = 1 / (VAPOUR_PER_DEGREE * FREE_LAPSE_RATE);
/** Metres across an eddy: Rossby's radius at 45°. */
export const EDDY_SIZE: number = STABILITY * AIR_HEIGHT / (Math.SQRT2 * SPIN);
/** °C a metre across a front whose storms grow by a factor of e in a day (Eady 1949). */
export const STORM_GRADIENT: number = STABILITY / (0.31 * BUOYANCY * DAY);
/** W/m²/K that a dry surface trades with the air. */
export const EXCHANGE: number = AIR_DENSITY * AIR_SPECIFIC_HEAT * VENTILATION;

/** The share of the low, moist air that lies above so many metres. */
export function shareAbove(height: number): number {
  return Math.exp(-height / VAPOUR_HEIGHT);
}

// Hotter air is far from saturated, and the exponential would run away.
const HOTTEST_MOIST_AIR = 35;

/** kg/m³ of vapour in saturated air. */
export function saturatedVapour(degrees: number): number {
  return VAPOUR_AT_FREEZING * Math.exp(VAPOUR_PER_DEGREE * Math.min(HOTTEST_MOIST_AIR, degrees));
}

/** The heat that saturated air gains as vapour when it warms, over what it gains as warmth. */
export function latentRatio(degrees: number): number {
  return LATENT_HEAT * DAY * VAPOUR_PER_DEGREE / (AIR_DENSITY * AIR_SPECIFIC_HEAT) *
    saturatedVapour(degrees);
}

/** W/m²/K that open water trades with the air, as warmth and as vapour. */
export function seaExchange(degrees: number): number {
  return EXCHANGE * (1 + latentRatio(degrees));
}
