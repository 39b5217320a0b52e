// A channel as a chain of nodes that migrate with their curvature (Howard and Knutson 1984).
import { spline } from "../../raster/cubic.ts";

/** In metres. `along` is the place of each node on its valley's axis, as an index. */
export interface Centreline {
  x: number[];
  y: number[];
  along: number[];
}

// In widths: from node to node, the reach of a bend's effect downstream, and a neck that is cut.
export const SPACING = 0.8;
const LAG = 1.45, NECK = 2;
// The weights of the local curvature and of that upstream.
const LOCAL = -1, UPSTREAM = 2.5;
// In widths, how far a bank moves in a step where the radius is one width. More would be unstable.
const RATE = 0.25;
// The fewest nodes in a loop.
const LOOP = 9;

/** Moves each node along its normal. `yields` is from 0 to 1, for the bank that a node cuts into. */
export function migrate(
  { x, y, along }: Centreline,
  widths: Float64Array,
  yields: (x: number, y: number, along: number) => number,
): void {
  let upstream = 0, inX = x[1] - x[0], inY = y[1] - y[0], before = Math.sqrt(inX * inX + inY * inY);
  const fading = 1 - Math.exp(-SPACING / LAG);
  for (let node = 1, last = 0; node < x.length - 1; node++) {
    const outX = x[node + 1] - x[node],
      outY = y[node + 1] - y[node],
      width = widths[along[node] | 0];
    const after = Math.sqrt(outX * outX + outY * outY), chordX = inX + outX, chordY = inY + outY;
    const chord = Math.sqrt(chordX * chordX + chordY * chordY);
    const bend = 2 * width * (inX * outY - inY * outX) / (before * after * chord) || 0;
    upstream += fading * ((bend + last) / 2 - upstream);
    const pull = RATE * (LOCAL * bend + UPSTREAM * upstream);
    const reach = (pull > 0 ? width : -width) / chord || 0,
      toX = reach * chordY,
      toY = -reach * chordX;
    // A kink may always straighten.
    const share = pull * bend < 0 && Math.abs(bend) > 0.8
      ? 1
      : yields(x[node] + 0.8 * toX, y[node] + 0.8 * toY, along[node]);
    const move = Math.min(Math.abs(pull), 0.2) * share;
    x[node] += move * toX, y[node] += move * toY;
    inX = outX, inY = outY, before = after, last = bend;
  }
}

/** The same curve with nodes `spacing` widths apart, and the same ends. */
export function respaced(
  { x, y, along }: Centreline,
  widths: Float64Array,
  spacing: number,
): Centreline {
  const last = x.length - 1, marks = new Float64Array(x.length);
  for (let node = 1; node <= last; node++) {
    const east = x[node] - x[node - 1], south = y[node] - y[node - 1];
    marks[node] = marks[node - 1] +
      Math.sqrt(east * east + south * south) / widths[along[node] | 0];
  }
  const count = Math.max(2, Math.round(marks[last] / spacing));
  const line = { x: [x[0]], y: [y[0]], along: [along[0]] };
  for (let index = 1, node = 0; index < count; index++) {
    const mark = marks[last] * index / count;
    while (marks[node + 1] < mark) node++;
    const share = (mark - marks[node]) / (marks[node + 1] - marks[node]) || 0;
    const before = Math.max(0, node - 1), after = Math.min(last, node + 2);
    line.x.push(spline(x[before], x[node], x[node + 1], x[after], share));
    line.y.push(spline(y[before], y[node], y[node + 1], y[after], share));
    line.along.push(along[node] + share * (along[node + 1] - along[node]));
  }
  line.x.push(x[last]), line.y.push(y[last]), line.along.push(along[last]);
  return line;
}

/** Takes out, and returns, each loop whose neck has closed. */
export function cutOff(line: Centreline, widths: Float64Array): Centreline[] {
  const { x, y, along } = line, loops = [], widest = widths[widths.length - 1];
  for (let node = 0; node < x.length; node++) {
    const neck = NECK * widths[along[node] | 0];
    for (let other = node + LOOP; other < x.length;) {
      const east = x[other] - x[node], south = y[other] - y[node];
      const gap = Math.sqrt(east * east + south * south) - neck;
      // The nodes that follow a far one are far too.
      if (gap > 0) other += 1 + Math.floor(gap / (1.3 * SPACING * widest));
      else {
        const [a, b, c] = [x, y, along].map((values) => values.splice(node + 1, other - node - 1));
        loops.push({ x: a, y: b, along: c });
        other = node + LOOP;
      }
    }
  }
  return loops;
}
