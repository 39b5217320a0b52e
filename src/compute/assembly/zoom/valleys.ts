// deno-lint-ignore-file verbatim-module-syntax -- AssemblyScript has no `import type`.
// Where each cell lies against the rivers near it, as lines between their nodes.
import { colStep, MOUTH, Patch, rowStep } from "./patch";
import { add, Floats, floats, greater, Ints, lesser, mul, positive, sub, times } from "./planes";

// In cells: the catchment of a brook, and how far from a river a ridge goes on rising.
const BROOK: f32 = 20, WIDEST: f32 = 2.5;
// Cells. Beyond that, a valley in long, thin cells is cut short.
const MOST_REACH: f32 = 3.5;
// Metres for each root of a catchment in m²: half a valley's floor. By eye, 125 m for 1,000 km².
const HALF_FLOOR: f32 = 0.004;

/** In cells, from the edge of the nearest valley floor; below 0 on it, and at most `WIDEST`. */
export let distances: Floats = changetype<Floats>(0);
/** The bed of that river, at its nearest point. */
export let bases: Floats = changetype<Floats>(0);
/** From 0 for a brook, which follows the ground, to 1 for a river, which the ground follows. */
export let powers: Floats = changetype<Floats>(0);

export function clearValleys(cells: i32): void {
  distances = floats(cells), bases = floats(cells), powers = floats(cells);
  for (let cell = 0; cell < cells; cell += 4) {
    distances.setFour(cell, f32x4.splat(WIDEST));
    bases.setFour(cell, f32x4.splat(0)), powers.setFour(cell, f32x4.splat(0));
  }
}

/** Adds the reaches that begin at `nodes`. */
export function traceValleys(patch: Patch, nodes: Ints): void {
  const width = patch.width, across = patch.across, down = patch.down, beds = patch.beds;
  for (let at = 0; at < nodes[-1]; at++) {
    const cell = nodes[at], code = patch.codes[cell], next = cell + patch.steps[code];
    if (code == MOUTH) continue;
    const row = cell / width, col = cell - row * width, area = patch.areas[cell];
    const wide = patch.aspects[row], tall: f32 = 1 / wide, share = patch.cellAreas[row] / area;
    // A valley is shallow at its head, and flat where its river is large.
    const offset = lesser(1, share) - lesser(1, HALF_FLOOR * sqrt(area) / patch.sizes[row]);
    const power = f32x4.splat(greater(0, 1 - BROOK * share)), reach = WIDEST - offset;
    const x = across[cell], y = down[cell], bed = beds[cell], fall = beds[next] - bed;
    const runX = <f32> colStep(code) + across[next] - x,
      runY = <f32> rowStep(code) + down[next] - y;
    const alongX = runX * wide, alongY = runY * tall;
    const perLength: f32 = 1 / (alongX * alongX + alongY * alongY + 1e-9);
    const reachX = lesser(MOST_REACH, reach * tall) + abs(runX) / 2, middleX = x + runX / 2;
    const reachY = lesser(MOST_REACH, reach * wide) + abs(runY) / 2, middleY = y + runY / 2;
    const left = -min(col, <i32> (reachX - middleX));
    const right = min(width - 1 - col, <i32> (reachX + middleX));
    const top = -min(row, <i32> (reachY - middleY));
    const bottom = min(patch.height - 1 - row, <i32> (reachY + middleY));
    // In whole runs of four, which the next reach can load straight from this one's stores.
    for (let i = (col + left & ~3) - col; i <= right; i += 4) {
      const lanes = add(f32x4.splat(<f32> i), f32x4(0, 1, 2, 3));
      const inside = v128.and(
        f32x4.ge(lanes, f32x4.splat(<f32> left)),
        f32x4.le(lanes, f32x4.splat(<f32> right)),
      );
      const toX = times(wide, sub(lanes, f32x4.splat(x))), alongRow = times(alongX, toX);
      for (let j = top, other = cell + top * width + i; j <= bottom; j++, other += width) {
        const toY = (<f32> j - y) * tall;
        const along = times(perLength, add(alongRow, f32x4.splat(toY * alongY)));
        const part = f32x4.pmin(f32x4.splat(1), positive(along));
        const offX = sub(toX, times(alongX, part));
        const offY = sub(f32x4.splat(toY), times(alongY, part));
        const distance = add(
          f32x4.sqrt(add(mul(offX, offX), mul(offY, offY))),
          f32x4.splat(offset),
        );
        const known = distances.four(other), wins = v128.and(inside, f32x4.lt(distance, known));
        const base = add(f32x4.splat(bed), times(fall, part));
        distances.setFour(other, v128.bitselect(distance, known, wins));
        bases.setFour(other, v128.bitselect(base, bases.four(other), wins));
        powers.setFour(other, v128.bitselect(power, powers.four(other), wins));
      }
    }
  }
}
