import { join } from "node:path";
import { outputOf } from "../support/process.ts";
import { fastest, PEERS, releaseRow, row, secondsText, timeOurs, WORK } from "./harness.ts";

function roll(side, dice, repeats) {
  const path = join(WORK, `hexmap${side}.gpkg`);
  const size = [
    "--rows",
    side,
    "--cols",
    side,
    "--dice",
    dice,
    "--hex-size",
    1000,
    "--crs",
    "EPSG:3857",
  ];
  return timeOurs(["die-drop-hexmap", path, "--regions", path, ...size], repeats);
}

export default async function () {
  await Deno.mkdir(WORK, { recursive: true });
  const peer = await fastest(async () => {
    const args = [join(PEERS, "die_drop_qgis.py"), "100", "100", "60"];
    const line = await outputOf("/usr/bin/python3", args, {
      env: { QT_QPA_PLATFORM: "offscreen" },
    });
    return { seconds: JSON.parse(line.trim().split("\n").at(-1)).total_wall_s };
  });
  const small = await roll(100, 60), large = await roll(300, 200), huge = await roll(1000, 600, 1);
  const printed = await timeOurs([
    "print-hexmap",
    join(WORK, "hexmap100.gpkg"),
    join(WORK, "hexmap.pdf"),
  ]);
  const plain = [
    "die-drop-hexmap",
    "--output",
    join(WORK, "plain.gpkg"),
    "--cols",
    100,
    "--dice",
    60,
  ];
  return [
    row(
      "Printing 100 × 100 hexes to PDF against rolling them, whole processes",
      printed.seconds / small.seconds,
      "×",
      { atMost: 3 },
      secondsText(printed.seconds, small.seconds),
    ),
    await releaseRow("Rolling 100 × 100 hexes", plain, 1),
    row(
      "100 × 100 hexes, whole process against stock QGIS without its start-up",
      peer.seconds / small.seconds,
      "×",
      { atLeast: 10 },
      secondsText(small.seconds, peer.seconds),
    ),
    row(
      "300 × 300 hexes with 200 dice against that run",
      large.seconds / small.seconds,
      "×",
      { atMost: 12 },
      secondsText(large.seconds, small.seconds),
    ),
    row(
      "A million hexes",
      huge.peakMB / 1000,
      " GB",
      { atMost: 4 },
      `${huge.seconds.toFixed(0)} s`,
    ),
  ];
}
