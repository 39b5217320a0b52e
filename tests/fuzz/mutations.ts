// Seeded damage to bytes, text and JSON. `pick(n)` gives a whole number below n.
const EDGES = [0, 1, 2, 7, 255, 256, 30000, 65535, 2 ** 20, 2 ** 31 - 1, 2 ** 31, 2 ** 32 - 1];
const ODD_VALUES = [
  null,
  true,
  "",
  "x",
  [],
  {},
  [[]],
  -1,
  0,
  0.5,
  1e-9,
  9,
  1e4,
  1e9,
  1e300,
  -1e300,
];
const ODD_WORDS = ["", "[", "]", ",", '"', "0", "-1", "1e999", "NaN", "A[]", "A[".repeat(20000)];

/** Half of the changes fall in the first or last few hundred bytes, where the headers are. */
export function mutateBytes(original, pick) {
  let bytes = Uint8Array.from(original);
  for (let changes = 1 + pick(3); changes > 0 && bytes.length > 8; changes--) {
    const room = bytes.length - 8, near = pick(Math.min(room, 600));
    const at = [near, room - near, pick(room), pick(room)][pick(4)];
    const view = new DataView(bytes.buffer), kind = pick(12);
    if (kind < 3) bytes[at] ^= 1 << pick(8);
    else if (kind < 5) bytes[at] = pick(256);
    else if (kind < 7) view.setUint16(at & ~1, EDGES[pick(EDGES.length)], true);
    else if (kind < 9) view.setUint32(at & ~1, EDGES[pick(EDGES.length)], pick(4) > 0);
    else if (kind < 10) view.setFloat64(at, [NaN, Infinity, 1e300, 0][pick(4)], true);
    else if (kind < 11) bytes.copyWithin(at, near, near + pick(64));
    else bytes = bytes.slice(0, at);
  }
  return bytes;
}

export function mutateText(original, pick) {
  const words = original.match(/[\w.+-]+|"[^"]*"|[^]/g);
  for (let changes = 1 + pick(3); changes > 0; changes--) {
    const at = pick(words.length), kind = pick(4);
    if (kind === 0) words[at] = words[pick(words.length)];
    else if (kind === 1) words.splice(at, pick(12));
    else words[at] = ODD_WORDS[pick(ODD_WORDS.length)];
  }
  return words.join("");
}

/** Replaces or removes one value. Each level down is as likely as the next. */
export function mutateJson(value, pick, depth = 0) {
  const keys = Object.keys(typeof value === "object" && value || {});
  if (!keys.length || (depth && pick(5) === 0)) return ODD_VALUES[pick(ODD_VALUES.length + 1)];
  const key = keys[pick(keys.length)], copy = Array.isArray(value) ? [...value] : { ...value };
  copy[key] = mutateJson(value[key], pick, depth + 1);
  return copy;
}
