import { ParameterError } from "../../src/core/errors.ts";
import { nearestName } from "../../src/core/spelling.ts";

/** `talusAngle` as `talus-angle`. */
export function kebabCase(name: string): string {
  return name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}

/** `talus-angle`, `talus_angle` or `TALUS_ANGLE` as `talusAngle`. */
export function camelCase(name: string): string {
  const words = /[a-z]/.test(name) ? name : name.toLowerCase();
  return words.replace(/[-_](.)/g, (_, letter: string) => letter.toUpperCase());
}

/** Refuses an unknown name, and offers the nearest known one. `what` follows the word "no". */
export function requireKnown(name: string, known: readonly string[], what: string): void {
  if (known.includes(name)) return;
  throw new ParameterError(`There is no ${what} called "${name}". ${suggest(name, known)}`.trim());
}

export function suggest(name: string, known: readonly string[]): string {
  const nearest = nearestName(name, known);
  return nearest === undefined ? "" : `Did you mean "${nearest}"?`;
}
