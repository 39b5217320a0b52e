// The climate's constants. None belongs to a place, a latitude or a hemisphere.

/** Fitted on Eurasia and Africa by processing/tools/fit_climate.ts, which rewrites them. */
export const FITTED = {
  /** W/m² more that a surface sends to space for each degree. */
  radiativeDamping: 1.599,
  /** Albedo gained as the sun sinks from the zenith to the horizon. */
  lowSunAlbedo: 0.5065,
  /** The share of the sunlight that rain clouds keep from the surface. */
  cloudAlbedo: 0.1789,
  /** W/m² that they hold back. */
  cloudGreenhouse: 79.6,
  /** The share of the sunlight that the clouds of a storm track keep from the sea. */
  stormCloud: 0.4899,
  /** The share that seasonal snow sends back. */
  snowAlbedo: 0.3469,
  /** W/m²/K between the air and land or ice. */
  landExchange: 14.26,
  /** m²/s by which eddies mix heat. */
  heatDiffusivity: 1996000,
  /** The share of the air's heat that moves with the wind. */
  advectedShare: 0.3939,
  /** °C lost for each metre of height. */
  lapseRate: 0.004187,
  /** Pa from the equatorial trough to the subtropical highs. */
  hadleyPressure: 235.6,
  /** How many times harder than the sea the land brakes the westerlies. */
  landDrag: 6.476,
  /** 1/s by which the ground slows the wind. */
  windFriction: 0.00004042,
  /** Pa by which pressure falls for each degree that air is warmer than its latitude. */
  thermalLow: 69.62,
  /** Pa by which it falls in the tropics for each W/m² that land gives to the air. */
  heatingLow: 2.127,
  /** m/s: the stress that drives gyres over water's density, for each m/s of mean wind. */
  gyreStress: 0.00008977,
  /** W/m² that the deep overturning takes from a sea that circles a pole. */
  overturning: 11.28,
  /** The share of sunlight that wet, warm land spends on evaporation. */
  evaporativeShare: 0.6218,
};

/** Round figures, from trial fits on the same land, some then moved by eye on the whole Earth. */
const HELD = {
  /** °C of the whole planet, at sea level. */
  meanTemperature: 16.5,
  /** The share that dry ground sends back, beyond what plants do. */
  desertAlbedo: 0.1,
  /** Degrees of latitude from the equator to the subtropical highs. */
  hadleyWidth: 30.5,
  /** Metres of water that store as much heat as the land and its air. */
  landDepth: 2.5,
  /** W/m²/K between the air and open sea. */
  seaExchange: 60,
  /** Metres of the open sea that follow the seasons. */
  mixedLayerDepth: 75,
  /** The heat that eddies carry as vapour at 0 °C, over what they carry as warmth. */
  latentTransport: 0.45,
  /** Metres up to the wind that carries heat. */
  heatHeight: 7000,
  /** Pa from the subtropical highs to the subpolar lows at sea, for each degree between them. */
  ferrelPressure: 100,
  /** m/s of the waves that spread a low. */
  waveSpeed: 20,
  /** °C by which a latitude is cooler than another and draws the rain belt e times less. */
  warmPool: 5,
  /** W/m²/K that currents give up of the warmth that they carry. */
  currentExchange: 25,
  /** °C by which upwelling water is colder than the surface of a sea at 25 °C. */
  upwellingChill: 5,
  /** Days in which the sea fills the air with vapour. */
  evaporationTime: 3,
  /** The share of the wind's convergence that gathers vapour. */
  vapourConvergence: 0.7,
  /** Metres over which the low air, with its heat and vapour, thins by a factor of e. */
  layerHeight: 1900,
  /** W/m²/K between the low air and the free air, which meanders and covers high ground. */
  freeAirExchange: 12,
  /** How far the subtropical highs move for each degree that the thermal equator does. */
  beltShift: 0.6,
  /** m²/s by which eddies mix vapour. */
  vapourDiffusivity: 7_000_000,
  /** mm of water that the soil holds. */
  soilWater: 130,
  /** Days in which still air at 70% of saturation rains out. */
  rainTime: 6,
  /** The power of e by which rain grows for each unit of storminess. */
  stormRain: 2.8,
  /** The power of e by which rain grows from dry air to saturated. */
  rainOnset: 18,
  /** The same, for a wind that crosses a coast in a day. */
  onshoreRain: 1.6,
  /** The same, for each degree that currents warm the nearby sea. */
  currentRain: 0.9,
  /** The power of e by which rain falls off under a subtropical high, for each degree they cool it. */
  subsidence: 4,
};

/** The observed rain is too coarse to fit these. Chosen by eye on the Cascades and the Andes. */
const LOCAL = {
  /** The gain in rain for each unit of slope that faces the wind. */
  slopeRain: 55,
  /** Metres of a range upwind that cut the rain by a factor of e. */
  shadowHeight: 850,
  /** Metres over which sea air takes on the warmth of the land. */
  seaAirReach: 100_000,
};

export type Constants = Readonly<typeof FITTED & typeof HELD & typeof LOCAL>;

export const CONSTANTS: Constants = { ...FITTED, ...HELD, ...LOCAL };
