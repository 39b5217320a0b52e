// A parcel of crust, and the height at which it floats. Across the simulation, lengths along the
// ground are kilometres, heights metres and times Myr, so speeds are mm/yr.

/** When it last left the mantle. */
export const BIRTH = 0;
/** From 0 for sea floor to 1 for continent of full thickness. */
export const CONTINENT = 1;
/** How far its own density lifts it above other crust of its kind. */
export const BUOYANCY = 2;
/** From 0 for a rigid craton to 1 for crust that crumples, and lets magma through. */
export const WEAKNESS = 3;
/** Ranges and craters, as they stood at `RELIEF_TIME`. */
export const RELIEF = 4;
export const RELIEF_TIME = 5;
/** Lava, as it stood at `LAVA_TIME`. */
export const LAVA = 6;
export const LAVA_TIME = 7;
export const PARCEL_SIZE = 8;

/** Crust with more `CONTINENT` than this is too light to subduct. */
export const BUOYANT = 0.5;

// Relief h wears away at h² / WEAR metres a Myr: fast while it is high, and ever more slowly.
const WEAR = 190_000;
// Metres of sediment that settle on the sea floor in each Myr, and in all.
const SEDIMENTATION = 2, THICKEST_SEDIMENT = 400;
const LAVA_KEPT = 0.62, LAVA_SINKING_TIME = 14;

/** The depth of sea floor by its age (Stein and Stein 1992). */
export function seaFloorDepth(age: number): number {
  return age < 20 ? 2600 + 365 * Math.sqrt(age) : 5651 - 2473 * Math.exp(-0.0278 * age);
}

/** Cooling and wear have closed forms, so a parcel that nothing touches needs no update. */
export function heightOf(data: Float32Array, at: number, time: number): number {
  const continent = data[at + CONTINENT];
  const age = Math.max(0, time - data[at + BIRTH]);
  const floor = Math.min(THICKEST_SEDIMENT, SEDIMENTATION * age) - seaFloorDepth(age);
  // A continental rise, a steep slope, and a shelf.
  const raised = 0.3 * ramp(continent, 0, 0.45) + 0.63 * ramp(continent, 0.3, 0.68) +
    0.07 * ramp(continent, 0.55, 1);
  return floor * (1 - raised) + data[at + BUOYANCY] + reliefOf(data, at, time) +
    lavaOf(data, at, time);
}

export function reliefOf(data: Float32Array, at: number, time: number): number {
  const relief = data[at + RELIEF];
  return relief / (1 + Math.abs(relief) * (time - data[at + RELIEF_TIME]) / WEAR);
}

export function lavaOf(data: Float32Array, at: number, time: number): number {
  if (data[at + LAVA] === 0) return 0;
  const fresh = Math.exp((data[at + LAVA_TIME] - time) / LAVA_SINKING_TIME);
  return data[at + LAVA] * (LAVA_KEPT + (1 - LAVA_KEPT) * fresh);
}

export function addRelief(data: Float32Array, at: number, time: number, metres: number): void {
  data[at + RELIEF] = reliefOf(data, at, time) + metres;
  data[at + RELIEF_TIME] = time;
}

export function addLava(data: Float32Array, at: number, time: number, metres: number): void {
  data[at + LAVA] = lavaOf(data, at, time) + metres;
  data[at + LAVA_TIME] = time;
}

/** Rises smoothly from 0 at `from` to 1 at `to`. */
export function ramp(value: number, from: number, to: number): number {
  const share = Math.max(0, Math.min(1, (value - from) / (to - from)));
  return share * share * (3 - 2 * share);
}

/** 1 at `centre`, falling smoothly to 0 at `width` from it. */
export function bump(value: number, centre: number, width: number): number {
  const rest = 1 - ((value - centre) / width) ** 2;
  return rest > 0 ? rest * rest * rest : 0;
}
