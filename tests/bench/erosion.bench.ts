import { join } from "node:path";
import { readRaster } from "../../mod.ts";
import { meanSlope } from "../../src/raster/gradients.ts";
import { cellMetrics } from "../../src/raster/metrics.ts";
import { plainDroplets, USUAL_RULES } from "../erosion/droplet_reference.ts";
import {
  benchDem,
  fastest,
  memoryRow,
  row,
  secondsText,
  timeOurs,
  timePeer,
  WORK,
} from "./harness.ts";

const OUTPUT = join(WORK, "eroded.tif");
// The job of `time_peers.py rivers`.
const STREAM_POWER = Object.entries({
  "duration": 2e5,
  "time-step": 1e4,
  "erodibility": 1e-5,
  "uplift": 1e-3,
  "diffusivity": 0,
  "deposition": 0,
  "routing": "d8",
}).flatMap(([name, value]) => [`--${name}`, value]);

async function rivers(dem, large) {
  const ours = await timeOurs(["river-erosion", dem, OUTPUT, ...STREAM_POWER]);
  const peer = await timePeer("rivers", dem, "fastscape");
  const full = await timeOurs([
    "river-erosion",
    large,
    OUTPUT,
    "--duration",
    2e4,
    "--time-step",
    1e4,
    "--uplift",
    1e-3,
  ], 1);
  return [
    row("Rivers 1024², compute against FastScape's", peer.compute / ours.compute, "×", {
      atLeast: 7,
    }, secondsText(ours.compute, peer.compute)),
    memoryRow("Rivers with sediment and uplift at 4096²", full, 4096 ** 2, 80),
  ];
}

async function droplets(path) {
  const ours = await timeOurs([
    "droplet-erosion",
    path,
    OUTPUT,
    "--pits",
    "stop",
    "--droplets",
    0.5,
    "--threads",
    2,
  ]);
  const { grid, values } = await readRaster(path);
  const typicalDrop = grid.transform[1] * meanSlope(values, cellMetrics(grid));
  const plain = await fastest(() => {
    const start = performance.now();
    plainDroplets(values.slice(), grid.width, { ...USUAL_RULES, droplets: 0.5, typicalDrop });
    return { seconds: (performance.now() - start) / 1000 };
  });
  const detail = secondsText(ours.compute, plain.seconds);
  return [
    row("Droplets 1024², compute against the plain reference", plain.seconds / ours.compute, "×", {
      atLeast: 2,
    }, detail),
  ];
}

async function blocks(dem, large) {
  const run = (path, steps) => timeOurs(["block-weathering", path, OUTPUT, "--steps", steps], 1);
  const [short, long, wide] = [await run(dem, 20), await run(dem, 200), await run(large, 100)];
  return [
    row(
      "Block weathering 1024², 200 steps",
      long.report.attempts / long.compute / 1e6,
      " million attempts/s",
    ),
    row("Time per attempt at 200 steps against 20", long.compute / short.compute / 10, "×", {
      atMost: 1.25,
    }, secondsText(long.compute, short.compute)),
    memoryRow("Default block-weathering, memory at 4096²", wide, 4096 ** 2, 80),
    row(
      "Block weathering, time per attempt at 4096² against 1024²",
      wide.compute / long.compute / 8,
      "×",
      {
        atMost: 1.5,
      },
      secondsText(wide.compute, long.compute),
    ),
  ];
}

export default async function () {
  const dem = await benchDem(1024), large = await benchDem(4096);
  return [...await rivers(dem, large), ...await droplets(dem), ...await blocks(dem, large)];
}
