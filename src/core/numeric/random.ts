// Randomness is a pure function of the seed, a stream and a position, so neither the order of
// work nor the number of threads or tiles can change a result.

function scramble(x: number): number {
  x = Math.imul(x ^ (x >>> 16), 0x85ebca6b);
  x = Math.imul(x ^ (x >>> 13), 0xc2b2ae35);
  return x ^ (x >>> 16);
}

/** The key of one named use of a seed. Different names give unrelated numbers. */
export function streamKey(seed: number, name: string): number {
  let key = scramble(seed + 0x9e3779b9);
  for (let i = 0; i < name.length; i++) key = scramble(key + name.charCodeAt(i));
  return key;
}

/** 32 random bits, unsigned, for a key and two whole numbers. */
export function hash(key: number, a: number, b = 0): number {
  return scramble(scramble(key ^ Math.imul(a, 0x9e3779b1)) + Math.imul(b, 0x7f4a7c15)) >>> 0;
}

/** A number from 0 up to, but not including, 1. */
export function randomAt(key: number, a: number, b = 0): number {
  return hash(key, a, b) / 2 ** 32;
}

/** The numbers of a stream, one after another. */
export function randomSequence(seed: number, name: string): () => number {
  const key = streamKey(seed, name);
  let count = 0;
  return () => randomAt(key, count++);
}
