// All that is tuned in the climate. None belongs to a place, a latitude or a hemisphere.

/** Fitted on Eurasia and Africa by processing/tools/fit_climate.ts, which rewrites them. */
export const FITTED = {
  /** °C of the whole planet, at sea level. */
  meanTemperature: 16.45,
  /** W/m² more that a surface sends to space for each degree. */
  radiativeDamping: 1.67,
  /** Albedo gained as the sun sinks from the zenith to the horizon. */
  lowSunAlbedo: 0.4576,
  /** W/m² that rain clouds hold back. Under the planet's mean sunlight they reflect as much. */
  cloudGreenhouse: 83.03,
  /** The share of the sunlight that the clouds of a storm track keep from the sea. */
  seaStormCloud: 0.3897,
  /** The same on land. */
  landStormCloud: 0.1294,
  /** The share that seasonal snow sends back. */
  snowAlbedo: 0.1897,
  /** The share of the land's exchange with the air that the still air over snow prevents. */
  snowInversion: 0.2886,
  /** °C by which the weather strays from its month's mean. */
  weatherSpread: 6.999,
  /** m²/s by which eddies mix heat. */
  heatDiffusivity: 2038000,
  /** The share of the air's heat that moves with the wind. */
  advectedShare: 0.2761,
  /** °C lost for each metre that a massif stands above the sea. */
  lapseRate: 0.004367,
  /** Pa from the equatorial trough to the subtropical highs. */
  hadleyPressure: 253.4,
  /** Degrees of latitude between them. */
  hadleyWidth: 32.13,
  /** How far the subtropical highs move for each degree that the thermal equator does. */
  beltShift: 0.7243,
  /** 1/s by which the ground slows the wind. */
  windFriction: 0.00003214,
  /** Pa by which pressure falls in the tropics for each W/m² that land gives to the air. */
  heatingLow: 2.445,
  /** m/s: the stress that drives gyres over water's density, for each m/s of mean wind. */
  gyreStress: 0.0000556,
  /** The share of the sea's warmth above freezing that upwelling water lacks. */
  upwellingChill: 0.2103,
  /** The share of the sunlight that wet land spends on evaporation, in the limit of great heat. */
  evaporativeShare: 0.6115,
  /** m²/s by which eddies mix vapour. */
  vapourDiffusivity: 5380000,
  /** The share of that mixing, and of the rain, that the sinking air under a subtropical high prevents. */
  subsidence: 0.3988,
  /** The share of the wind's convergence that gathers vapour. */
  vapourConvergence: 0.607,
  /** The power of e by which rain grows from dry air to saturated. */
  rainOnset: 16.39,
  /** The same, in a storm track. */
  stormRain: 10.06,
  /** The same, where the winds converge and lift all the low air in a day. */
  risingRain: 2.649,
  /** The same, for each degree that currents warm the nearby sea. */
  currentRain: 1.374,
  /** How far showers heed the relief, where the steady rain of fronts heeds it fully. */
  showerHeed: 0.1617,
  /** Metres over which air takes on the warmth of the ground beneath it. */
  airReach: 37740,
};

/** The observed rain is too coarse to fit these. Chosen by eye on the Cascades and the Andes. */
const LOCAL = {
  /** The gain in rain for each unit of slope that faces the wind. */
  slopeRain: 55,
  /** Metres of a range upwind that cut the rain by a factor of e. */
  shadowHeight: 850,
};

export type Constants = Readonly<typeof FITTED & typeof LOCAL>;

export const CONSTANTS: Constants = { ...FITTED, ...LOCAL };
