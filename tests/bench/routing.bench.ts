import { join } from "node:path";
import { benchDem, row, secondsText, timeOurs, WORK } from "./harness.ts";

/** It takes 10 GB of disk and some minutes. */
export const onRequest = true;

const LARGE = 16384, SMALL = 4096, CAP_MB = 2 ** 29 / 1e6;

export default async function () {
  const output = join(WORK, "routed.tif"), rows = [];
  const whole = await timeOurs(["flow-accumulation", await benchDem(SMALL), output]);
  for (const path of [output, join(WORK, "routed.vrt")]) {
    const args = ["flow-accumulation", await benchDem(LARGE), path, "--memory", "512M"];
    const tiled = await timeOurs(args, 1), format = path.slice(-4);
    rows.push(
      row(
        `flow-accumulation to ${format}: time per cell at ${LARGE}² in tiles against ${SMALL}² in memory`,
        tiled.seconds / whole.seconds * (SMALL / LARGE) ** 2,
        "×",
        { atMost: 3 },
        secondsText(tiled.seconds, whole.seconds),
      ),
      row("Its peak memory under --memory 512M", tiled.peakMB, " MB", {
        atMost: Math.round(CAP_MB + 150),
      }),
    );
    await Deno.remove(path);
  }
  await Deno.remove(join(WORK, "routed.vrt.tiles"), { recursive: true });
  return rows;
}
