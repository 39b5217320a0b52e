// The sample sketch as a whole process, against FastScape's 20 steps on as many cells.
import { join } from "node:path";
import { SKETCH_LAYERS } from "../../src/terrain/sketch/drawing.ts";
import { ROOT } from "../support/needs.ts";
import { benchDem, memoryRow, row, secondsText, timeOurs, timePeer, WORK } from "./harness.ts";

function sketch(side, repeats) {
  const layers = SKETCH_LAYERS.map((name) =>
    `--${name}=${join(ROOT, `data/samples/sketch/${name}.geojson`)}`
  );
  // A square of 307.2 km.
  const place = ["--crs=EPSG:32625", "--extent=346400,4056400,653600,4363600"];
  const rest = [`--cell-size=${307_200 / side}`, `--output=${join(WORK, "sketch.tif")}`];
  return timeOurs(["sketch-terrain", ...layers, ...place, ...rest], repeats);
}

export default async function () {
  const peer = await timePeer("rivers", await benchDem(1024), "fastscape");
  const small = await sketch(1024), large = await sketch(4096, 1);
  const cells = ({ report }) => `${report.width} × ${report.height}`;
  return [
    row(
      `sketch-terrain, ${cells(small)}, time against FastScape's compute`,
      small.seconds / peer.compute,
      "×",
      { atMost: 0.5 },
      secondsText(small.seconds, peer.compute),
    ),
    row(
      `sketch-terrain, time at ${cells(large)} against that`,
      large.seconds / small.seconds,
      "×",
      { atMost: 20 },
      secondsText(large.seconds, small.seconds),
    ),
    memoryRow(`sketch-terrain, memory at ${cells(large)}`, large, 4096 ** 2, 80),
  ];
}
