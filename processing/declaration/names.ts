import { ParameterError } from "../../src/core/errors.ts";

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
  const typed = name.toLowerCase();
  const distance = (candidate: string): number => {
    const whole = candidate.toLowerCase();
    const words = whole.split("-").filter(Boolean).map((word) => editDistance(typed, word) + 2);
    const edits = Math.min(editDistance(typed, whole), ...words);
    return typed.length > 2 && candidate.includes(typed) ? Math.min(edits, 1.5) : edits;
  };
  const [nearest] = known.toSorted((a, b) => distance(a) - distance(b));
  return nearest === undefined ? "" : `Did you mean "${nearest}"?`;
}

function editDistance(a: string, b: string): number {
  let previous = Array.from({ length: b.length + 1 }, (_, j) => j);
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      const replaced = previous[j - 1] + (a[i - 1] === b[j - 1] ? 0 : 1);
      row[j] = Math.min(previous[j] + 1, row[j - 1] + 1, replaced);
    }
    previous = row;
  }
  return previous[b.length];
}
