// deno-lint-ignore-file verbatim-module-syntax -- AssemblyScript has no `import type`.
// A window of a level, as src/terrain/zoom/patch.ts describes it.
import { Bytes, Floats, floats, Ints, ints, take } from "./planes";

export const MOUTH = 8, DRY = 9;

/** The order of its fields is that of `FIELDS` in src/terrain/zoom/kernel.ts. */
@unmanaged
export class Patch {
  heights: Floats;
  owed: Floats;
  ruggedness: Floats;
  inland: Floats;
  voids: Bytes;
  codes: Bytes;
  beds: Floats;
  across: Floats;
  down: Floats;
  areas: Floats;
  /** For each row, as in `Spacing`. */
  sizes: Floats;
  aspects: Floats;
  cellAreas: Floats;
  /** The level's column for each of the patch's, and the level's row for its first. */
  cols: Ints;
  top: i32;
  width: i32;
  height: i32;
  level: i32;
  /** Of the level's random numbers. */
  key: i32;
  /** What to add to a cell's index to reach the next node, by code. */
  steps: Ints;
}

export function newPatch(width: i32, height: i32, level: i32, top: i32, key: i32): Patch {
  const patch = changetype<Patch>(take(<i32> offsetof<Patch>())), cells = width * height;
  patch.heights = floats(cells), patch.owed = floats(cells);
  patch.ruggedness = floats(cells), patch.inland = floats(cells);
  patch.voids = changetype<Bytes>(take(cells)), patch.codes = changetype<Bytes>(take(cells));
  patch.beds = floats(cells), patch.areas = floats(cells);
  patch.across = floats(cells), patch.down = floats(cells);
  patch.sizes = floats(height), patch.aspects = floats(height), patch.cellAreas = floats(height);
  patch.cols = ints(width), patch.steps = ints(DRY + 1);
  patch.top = top, patch.width = width, patch.height = height, patch.level = level, patch.key = key;
  for (let code = 0; code <= DRY; code++) patch.steps[code] = rowStep(code) * width + colStep(code);
  return patch;
}

/** Clockwise from the next column, in two bits for each code; 0 for one without a direction. */
export function colStep(code: i32): i32 {
  return (0x5901a >> 2 * code & 3) - 1;
}

export function rowStep(code: i32): i32 {
  return (0x501a9 >> 2 * code & 3) - 1;
}

export function codeOf(cols: i32, rows: i32): i32 {
  return <i32> (<i64> 0x123084765 >> <i64> (4 * (3 * rows + cols + 4))) & 15;
}

/** Ends the rivers on the rim, so that none leads out of the arrays. */
export function close(patch: Patch): void {
  const width = patch.width, height = patch.height, codes = patch.codes;
  for (let row = 0; row < height; row++) {
    const step = row == 0 || row == height - 1 ? 1 : width - 1;
    for (let cell = row * width; cell < (row + 1) * width; cell += step) {
      if (codes[cell] < MOUTH) codes[cell] = MOUTH;
    }
  }
}

/** A list of cells, which has its length before its first item. */
export function newList(most: i32): Ints {
  return changetype<Ints>(take(4 * most + 16) + 16);
}

export function nodesOf(patch: Patch): Ints {
  const cells = patch.width * patch.height, codes = patch.codes, nodes = newList(cells);
  let count = 0;
  for (let cell = 0; cell < cells; cell++) {
    nodes[count] = cell;
    count += i32(codes[cell] != DRY);
  }
  nodes[-1] = count;
  return nodes;
}

function scramble(bits: v128): v128 {
  bits = i32x4.mul(v128.xor(bits, i32x4.shr_u(bits, 16)), i32x4.splat(0x85ebca6b));
  bits = i32x4.mul(v128.xor(bits, i32x4.shr_u(bits, 13)), i32x4.splat(0xc2b2ae35));
  return v128.xor(bits, i32x4.shr_u(bits, 16));
}

/** A number from −1 to 1 for each cell, which belongs to the level, the place and the `stream`. */
export function luckOf(patch: Patch, stream: i32): Floats {
  const width = patch.width, luck = floats(width * patch.height);
  const cols = changetype<Floats>(patch.cols), key = i32x4.splat(patch.key + stream * 0x632be5ab);
  for (let row = 0; row < patch.height; row++) {
    const down = i32x4.splat((patch.top + row) * 0x7f4a7c15);
    for (let col = 0; col < width; col += 4) {
      const across = v128.xor(key, i32x4.mul(cols.four(col), i32x4.splat(0x9e3779b1)));
      const bits = inline.always(scramble(i32x4.add(inline.always(scramble(across)), down)));
      const scale = f32x4.splat(1 / <f32> 2147483648);
      luck.setFour(row * width + col, f32x4.mul(f32x4.convert_i32x4_s(bits), scale));
    }
  }
  return luck;
}
