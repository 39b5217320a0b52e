import { connectedSea } from "../flow/sea/connected.ts";
import type { Grid } from "../raster/grid.ts";
import { type Ground, type Process, stepwise } from "./ground.ts";

/** Deltas rise from the sea, and if the land `sinks` it drowns. A gulf that is cut off stays sea. */
export function shoreline(ground: Ground, grid: Grid, sinks: boolean): Process {
  const { heights, metrics, scratch: [values] } = ground;
  const sea = ground.sea!, level = Math.fround(ground.seaHeight!);
  const staysSea = (cell: number): boolean =>
    sea[cell] === 1 && Math.fround(heights[cell]) <= level;
  return stepwise(() => {
    if (sinks) values.set(heights);
    const flooded = sinks && connectedSea({ grid, values }, metrics, level);
    // A planet needs some sea for its water to end in.
    if (sea.some((_, cell) => staysSea(cell))) {
      for (let cell = 0; cell < sea.length; cell++) {
        sea[cell] = Number(staysSea(cell)) | (flooded ? flooded[cell] : 0);
      }
    }
  });
}
