// Lengths as people type them: 6mi, 10 km, 500ft.

export const MILE = 1609.344;
const FOOT = 0.3048;

const LENGTHS: readonly (readonly [spelling: RegExp, metres: number])[] = [
  [/^(m|met(er|re)s?)$/, 1],
  [/^(km|kilomet(er|re)s?)$/, 1000],
  [/^(cm|centimet(er|re)s?)$/, 0.01],
  [/^(mm|millimet(er|re)s?)$/, 0.001],
  [/^(mi|miles?)$/, MILE],
  [/^nmi$/, 1852],
  [/^(yd|yards?)$/, 3 * FOOT],
  [/^(ft|foot|feet)$/, FOOT],
  [/^us-ft$/, 1200 / 3937],
  [/^(in|inch(es)?)$/, 0.0254],
];
const AREAS = new Map([["ha", 10000], ["acre", 4046.8564224], ["acres", 4046.8564224]]);

/** A length, its square or its cube, perhaps for each year. */
interface Unit {
  /** In metres to that power. */
  readonly size: number;
  readonly power: number;
  readonly yearly: boolean;
}

function unitNamed(name: string): Unit | undefined {
  const [, base, exponent = "1", rate] = /^([a-z-]+)\^?([23])?(\/yr)?$/
    .exec(name.normalize("NFKC").toLowerCase()) ?? [];
  const yearly = rate !== undefined, area = AREAS.get(base);
  if (area && exponent === "1") return { size: area, power: 2, yearly };
  const metres = LENGTHS.find(([spelling]) => spelling.test(base))?.[1], power = Number(exponent);
  return metres ? { size: metres ** power, power, yearly } : undefined;
}

/** Other units that a value in `unit` may be given in, as examples; none if it is no length. */
export function otherUnits(unit: string): string[] {
  const own = unitNamed(unit);
  if (!own) return [];
  const names = own.size < 1 || own.yearly ? ["m", "cm", "mm", "in"] : ["m", "km", "mi", "ft"];
  return names.map((name) => name + ["", "²", "³"][own.power - 1] + (own.yearly ? "/yr" : ""))
    .filter((name) => name !== unit);
}

/** NaN unless both units measure the same thing. Rain in mm/yr may be given as plain `in`. */
export function convert(value: number, from: string, to: string): number {
  const given = unitNamed(from), wanted = unitNamed(to);
  if (!given || given.power !== wanted?.power || (given.yearly && !wanted.yearly)) return NaN;
  // So that 1.1km is the very number 1100, and gives the same bits.
  return Number((value * given.size / wanted.size).toPrecision(15));
}
