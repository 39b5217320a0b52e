/**
 * Finds the hexes near a point. Their centres are evenly spread, which suits buckets; kdbush took a
 * third of the time of printing 10,000 hexes, just to sort their rows.
 */
export function centreIndex(
  centres: readonly (readonly number[])[],
  hexSize: number,
): (x: number, y: number, radius: number) => number[] {
  const bucket = (at: number): number => Math.floor(at / (2 * hexSize));
  const keyOf = (col: number, row: number): number => col * 2 ** 15 + row;
  const buckets = Map.groupBy(
    centres.keys(),
    (at) => keyOf(bucket(centres[at][0]), bucket(centres[at][1])),
  );
  return (x, y, radius) => {
    const found: number[] = [];
    for (let col = bucket(x - radius); col <= bucket(x + radius); col++) {
      for (let row = bucket(y - radius); row <= bucket(y + radius); row++) {
        for (const at of buckets.get(keyOf(col, row)) ?? []) {
          if ((centres[at][0] - x) ** 2 + (centres[at][1] - y) ** 2 <= radius * radius) {
            found.push(at);
          }
        }
      }
    }
    return found;
  };
}
