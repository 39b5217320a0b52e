/** The known name that is fewest edits from what was typed, or that holds it. */
export function nearestName(name: string, known: readonly string[]): string | undefined {
  const typed = name.toLowerCase();
  const distance = (candidate: string): number => {
    const whole = candidate.toLowerCase();
    const words = whole.split("-").filter(Boolean).map((word) => editDistance(typed, word) + 2);
    const edits = Math.min(editDistance(typed, whole), ...words);
    return typed.length > 2 && candidate.includes(typed) ? Math.min(edits, 1.5) : edits;
  };
  return known.toSorted((a, b) => distance(a) - distance(b))[0];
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
