// The shape of a fresh impact crater. All lengths are metres.

export interface Crater {
  readonly radius: number;
  /** From the crest of the rim to the floor. */
  readonly depth: number;
  /** Of the crest above the old ground. */
  readonly rim: number;
  /** The flat floor's part of the radius; 0 in a simple bowl. */
  readonly floor: number;
  /** The height of the central peak, and how far out it lies once it has opened into a ring. */
  readonly peak: number;
  readonly ring: number;
}

/** Ejecta end at this many radii. */
export const EJECTA_REACH = 4;
/** Craters wider than this are complex on the Earth. */
export const COMPLEX_ON_EARTH = 3000;
const COMPLEX_ON_MOON = 15_000;

/** Pike's (1977) fits for the Moon, scaled to a world where craters turn complex at another size. */
export function craterOf(diameter: number, complexDiameter: number): Crater {
  const kilometre = 1000 * complexDiameter / COMPLEX_ON_MOON, lunar = diameter / kilometre;
  const depth = Math.min(0.2 * diameter, kilometre * 1.044 * lunar ** 0.301);
  const rim = Math.min(0.036 * diameter, kilometre * 0.236 * lunar ** 0.399);
  const size = diameter / complexDiameter, collapse = Math.max(0, 1 - 1 / size);
  return {
    radius: diameter / 2,
    depth,
    rim,
    floor: 0.62 * collapse,
    peak: 0.42 * depth * collapse,
    ring: 0.42 * Math.max(0, Math.min(1, (size - 9) / 5)),
  };
}

/** The height against the old ground, at a distance from the centre. */
export function craterHeight(crater: Crater, distance: number): number {
  const { radius, depth, rim, floor, peak, ring } = crater, out = distance / radius;
  if (out >= EJECTA_REACH) return 0;
  // Ejecta thin as the cube of the distance (McGetchin, Settle and Head 1973).
  if (out >= 1) return rim * out ** -3 * Math.min(1, EJECTA_REACH - out);
  const wall = Math.max(0, (out - floor) / (1 - floor));
  return rim - depth * (1 - wall * wall) +
    peak * Math.exp(-(((out - ring) / (0.14 - ring / 6)) ** 2));
}

/** How much of the old relief the impact wipes out: all of it on the floor, none at the rim. */
export function craterErasure({ radius }: Crater, distance: number): number {
  return Math.max(0, 1 - (distance / radius) ** 4) ** 2;
}
