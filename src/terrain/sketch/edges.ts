// Where land runs off the map, its rivers leave at a height of their own.
import { type BareGround, type Process, stepwise } from "../../erosion/ground.ts";
import type { BandedGraph } from "../../flow/network_tasks.ts";
import type { Canvas } from "./canvas.ts";
import type { Design } from "./design.ts";
import type { Relief } from "./profile.ts";

/** The height at which a river with a catchment of `area` leaves by a cell. */
export type EdgeHeight = (cell: number, area: number) => number;

/** The larger the river, the nearer to the design's floor. */
export function edgeHeights(canvas: Canvas, design: Design, { perArea }: Relief): EdgeHeight {
  const across = design.canvas.width / canvas.width, down = design.canvas.height / canvas.height;
  return (cell, area) => {
    const [col, row] = canvas.placeOf(cell), at = design.canvas.cellAt([col * across, row * down]);
    const floor = design.floor[at], share = 0.8 / (1 + 0.4 * Math.sqrt(area * perArea[cell]));
    return floor + share * Math.max(0, design.top[at] - floor);
  };
}

/** Sets the outlets on the edges that are not `held`. */
export function edges(
  ground: BareGround,
  { lengths, areas }: BandedGraph,
  held: Uint8Array,
  heightOf: EdgeHeight,
): Process {
  const { width, height, heights } = ground, rim: number[] = [];
  for (let col = 0; col < width; col++) rim.push(col, (height - 1) * width + col);
  for (let row = 1; row + 1 < height; row++) rim.push(row * width, (row + 1) * width - 1);
  return stepwise(() => {
    for (const cell of rim) {
      if (lengths[cell] === 0 && !held[cell]) heights[cell] = heightOf(cell, areas[cell]);
    }
  });
}
