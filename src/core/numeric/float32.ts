/** The shortest text that reads back as the same float32. */
export function float32Text(value: number): string {
  const isPlain = Number.isInteger(value) && Math.abs(value) < 1e15;
  if (isPlain || Math.fround(value) !== value) return String(value);
  const spelt = [6, 7, 8, 9].map((digits) => Number(value.toPrecision(digits)));
  return String(spelt.find((it) => Math.fround(it) === Math.fround(value))).replace("e+", "e");
}
