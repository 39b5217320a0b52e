// Where each cell lies against the rivers near it, as lines between their nodes.
import { COL_STEP, ROW_STEP } from "../../raster/neighbours.ts";
import { MOUTH, type Patch, type Spacing, stepsIn } from "./patch.ts";

export interface Valleys {
  /** In cells, from the edge of the nearest valley floor; at most `WIDEST`. */
  readonly distances: Float32Array;
  /** The bed of that river, at its nearest point. */
  readonly bases: Float32Array;
  /** From 0 for a brook, which follows the ground, to 1 for a river, which the ground follows. */
  readonly powers: Float32Array;
}

// In cells: the catchment of a brook, and how far from a river a ridge goes on rising.
const BROOK = 20, WIDEST = 2.5;

/** Metres: half the floor of a valley with a catchment in m². By eye, 125 m for 1,000 km². */
function halfFloor(area: number): number {
  return 0.004 * Math.sqrt(area);
}

export function noValleys(cells: number): Valleys {
  return {
    distances: new Float32Array(cells).fill(WIDEST),
    bases: new Float32Array(cells),
    powers: new Float32Array(cells),
  };
}

/** Adds the reaches that begin at `nodes`. */
export function traceValleys(
  { distances, bases, powers }: Valleys,
  patch: Patch,
  nodes: Int32Array,
  spacing: Spacing,
): void {
  const { width, height, codes, beds, across, down, areas } = patch, steps = stepsIn(patch);
  for (let at = 0; at < nodes.length; at++) {
    const cell = nodes[at], code = codes[cell], next = cell + steps[code];
    if (code === MOUTH) continue;
    const row = Math.floor(cell / width), col = cell - row * width;
    const wide = spacing.aspects[row], tall = 1 / wide;
    // A valley is shallow at its head, and flat where its river is large.
    const offset = Math.min(1, spacing.areas[row] / areas[cell]) -
      Math.min(1, halfFloor(areas[cell]) / spacing.sizes[row]);
    const power = Math.max(0, 1 - BROOK * spacing.areas[row] / areas[cell]);
    const x = across[cell], y = down[cell], bed = beds[cell], fall = beds[next] - bed;
    const runX = COL_STEP[code] + across[next] - x, runY = ROW_STEP[code] + down[next] - y;
    const alongX = runX * wide, alongY = runY * tall, reach = WIDEST - offset;
    const perLength = 1 / (alongX * alongX + alongY * alongY + 1e-9);
    const reachX = Math.min(4, reach * tall), reachY = Math.min(4, reach * wide);
    const left = Math.max(-col, Math.ceil(x + Math.min(0, runX) - reachX));
    const right = Math.min(width - 1 - col, Math.floor(x + Math.max(0, runX) + reachX));
    const top = Math.max(-row, Math.ceil(y + Math.min(0, runY) - reachY));
    const bottom = Math.min(height - 1 - row, Math.floor(y + Math.max(0, runY) + reachY));
    for (let j = top; j <= bottom; j++) {
      const toY = (j - y) * tall;
      for (let i = left, other = cell + j * width + left; i <= right; i++, other++) {
        const toX = (i - x) * wide, along = (toX * alongX + toY * alongY) * perLength;
        const share = (Math.abs(along) - Math.abs(along - 1) + 1) / 2;
        const offX = toX - share * alongX, offY = toY - share * alongY;
        const distance = Math.fround(Math.sqrt(offX * offX + offY * offY) + offset);
        if (distance < distances[other]) {
          distances[other] = Math.max(0, distance), bases[other] = bed + share * fall;
          powers[other] = power;
        }
      }
    }
  }
}
