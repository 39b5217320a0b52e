/** The hole is too large to be closed, so it must be kept; a smaller one would not be. */
export default (dem) => ({ dem, maxArea: 9000 });

export function large(demOf) {
  const dem = demOf(400, 330);
  for (let cell = 30_100; cell < 130_000; cell += 4030) dem.values.fill(NaN, cell, cell + 5);
  return { dem };
}
