// Erosion with default settings, against the last release and on sixteen times the cells.
import { join } from "node:path";
import { benchDem, memoryRow, releaseRow, row, secondsText, timeOurs, WORK } from "./harness.ts";

const SIDE = 1024, LARGE_SIDE = 4096, MOST_BYTES = 80;
const SPEED_UPS = { "river-erosion": 4, "block-weathering": 6, "droplet-erosion": 1 };

export default async function () {
  const dem = await benchDem(SIDE), large = await benchDem(LARGE_SIDE);
  const output = join(WORK, "eroded.tif"), rows = [];
  for (const [id, atLeast] of Object.entries(SPEED_UPS)) {
    rows.push(await releaseRow(`Default ${id}, ${SIDE}²`, [id, dem, output], atLeast));
  }
  const small = await timeOurs(["river-erosion", dem, output]);
  const wide = await timeOurs(["river-erosion", large, output], 1);
  return [
    ...rows,
    row(
      `Default river-erosion, time per cell at ${LARGE_SIDE}² against ${SIDE}²`,
      wide.seconds / small.seconds * (SIDE / LARGE_SIDE) ** 2,
      "×",
      { atMost: 1.5 },
      secondsText(wide.seconds, small.seconds),
    ),
    memoryRow(`Default river-erosion, memory at ${LARGE_SIDE}²`, wide, LARGE_SIDE ** 2, MOST_BYTES),
    // Fewer droplets hold the same arrays.
    memoryRow(
      `droplet-erosion, memory at ${LARGE_SIDE}²`,
      await timeOurs(["droplet-erosion", large, output, "--droplets", 0.05], 1),
      LARGE_SIDE ** 2,
      MOST_BYTES,
    ),
  ];
}
