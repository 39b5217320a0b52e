// Each process with its defaults, against default river-erosion on the same DEM.
import { join } from "node:path";
import { benchDem, memoryRow, row, secondsText, timeOurs, WORK } from "./harness.ts";

const OUTPUT = join(WORK, "landform.tif");

/** A name, the algorithm and its flags, and the most times as long as the rivers it may take. */
const CASES = [
  ["Glaciers", ["glacial-erosion"], 2],
  ["Rivers in strata", ["river-erosion", "--strata", "mesas"], 2],
  ["Talus in strata", ["thermal-erosion", "--strata", "canyon"], 2],
  ["Dunes", ["wind-erosion"], 3],
  ["Meanders", ["meander-rivers"], 2],
];

export default async function () {
  const dem = await benchDem(1024), large = await benchDem(4096), rows = [];
  const rivers = await timeOurs(["river-erosion", dem, OUTPUT]);
  for (const [name, [id, ...flags], atMost] of CASES) {
    const { seconds } = await timeOurs([id, dem, OUTPUT, ...flags]);
    const wide = await timeOurs([id, large, OUTPUT, ...flags], 1);
    rows.push(
      row(`${name} 1024², time against default river-erosion`, seconds / rivers.seconds, "×", {
        atMost,
      }, secondsText(seconds, rivers.seconds)),
      memoryRow(`${name}, memory at 4096²`, wide, 4096 ** 2, 96),
    );
  }
  return rows;
}
