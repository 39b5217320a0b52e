// Ranges for land that was drawn without any: each starts where there is most room, and takes the
// longest way that stays inland.
import type { Position } from "../../vector/layer.ts";
import type { Design } from "./design.ts";
import { distancesTo, type Range } from "./mountains.ts";

const MOST_RANGES = 60, HEADINGS = 8, TURN = 0.2;
// In widths: a step, the longest half of a range, and the gap to the next.
const STEP = 0.25, LONGEST = 4, GAP = 0.9;
// The share of the land, gaps included, that ranges may claim.
const CLAIMED = 0.6;

/** They keep away from `rivers` and lakes, given as paths. */
export function inventRanges(design: Design, waters: readonly Position[][]): Range[] {
  const { canvas, inland, scale: { rangeWidth: width, rangeHeight } } = design;
  const luck = canvas.noise("ranges", 2 * width, 2), { area } = canvas.metrics;
  const room = inland.map((metres) => Math.min(metres, 0.6 * width));
  distancesTo(design, waters, 0.6 * width, width / 10).forEach((metres, cell) => {
    room[cell] = Math.min(room[cell], metres + 0.1 * width);
  });
  const scoreAt = (cell: number): number => cell < 0 ? 0 : room[cell] * (1 + 0.4 * luck[cell]);
  const freeLand = (): number =>
    room.reduce((sum, own, cell) => own > 0 ? sum + area[cell / canvas.width | 0] : sum, 0);

  function walk(from: Position, heading: number, least: number): Position[] {
    const places: Position[] = [], stride = STEP * width;
    for (let place = from; places.length < LONGEST / STEP;) {
      const ways = [0, -TURN, TURN].map((turn) => {
        const next = canvas.moved(
          place,
          stride * Math.cos(heading + turn),
          stride * Math.sin(heading + turn),
        );
        return { turn, next, score: scoreAt(canvas.cellAt(next)) };
      });
      const best = ways.reduce((a, b) => b.score > a.score ? b : a);
      if (best.score < least) break;
      heading += best.turn;
      places.push(place = best.next);
    }
    return places;
  }

  const ranges: Range[] = [], all = freeLand();
  while (ranges.length < MOST_RANGES && freeLand() > (1 - CLAIMED) * all) {
    const start = room.reduce((best, _, cell) => scoreAt(cell) > scoreAt(best) ? cell : best, 0);
    const place = canvas.placeOf(start), size = Math.min(1, room[start] / (0.5 * width));
    if (size <= 0) break;
    const path = Array.from({ length: HEADINGS }, (_, index) => {
      const [back, ahead] = [Math.PI, 0].map((way) =>
        walk(place, way + Math.PI * index / HEADINGS, 0.55 * scoreAt(start))
      );
      return [...back.reverse(), place, ...ahead];
    }).reduce((a, b) => b.length > a.length ? b : a);
    // Later ranges are older and lower.
    const rank = 0.45 + 0.55 * 0.8 ** ranges.length;
    ranges.push({
      paths: [path],
      height: rangeHeight * rank * Math.sqrt(size),
      width: width * Math.sqrt(size * rank),
    });
    distancesTo(design, [path], GAP * width, width / 4).forEach((_, cell) => room[cell] = 0);
  }
  return ranges;
}
