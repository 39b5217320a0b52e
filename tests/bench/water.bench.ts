import { join } from "node:path";
import { readRaster, writeRaster } from "../../mod.ts";
import { exists } from "../../src/io/file_errors.ts";
import { randomAt } from "../../src/core/numeric/random.ts";
import { fieldPath, NEEDS_FIELD_DATA, ROOT } from "../support/needs.ts";
import { rasterOf, utmGrid } from "../support/terrain.ts";
import { benchDem, memoryRow, row, secondsText, timeOurs, timePeer, WORK } from "./harness.ts";

const SIDE = 4096, TENFOLD_SIDE = 12953;
const JOBS = [
  { id: "fill-depressions", peerJob: "fill", speedUp: 3.5 },
  { id: "flow-accumulation", peerJob: "accumulation", speedUp: 7 },
  { id: "flow-accumulation", flags: ["--routing", "mfd"], peerJob: "mfd", speedUp: 3, bytes: 32 },
];

async function made(name, makeRaster) {
  const path = join(WORK, `${name}${SIDE}.tif`);
  if (!exists(path)) await writeRaster(path, await makeRaster(), { compress: "none" });
  return path;
}

/** A real DEM in whole metres with a flat sea, mirrored again and again to fill the grid. */
async function integerCoast() {
  const { grid: { width, height }, values } = await readRaster(
    NEEDS_FIELD_DATA
      ? join(ROOT, "data/samples/western_north_america.tif")
      : fieldPath("dems/riviera_srtm3_coast.tif"),
  );
  const mirrored = (at, size) => Math.min(at % (2 * size), 2 * size - 1 - at % (2 * size));
  const heightAt = (col, row) =>
    Math.max(0, Math.round(values[mirrored(row, height) * width + mirrored(col, width)]));
  return { ...rasterOf(utmGrid(SIDE, SIDE), heightAt), dataType: "int16" };
}

async function hardCases() {
  const grid = utmGrid(SIDE, SIDE);
  return {
    "an integer DEM with a flat sea": await made("coast", integerCoast),
    "pure noise": await made("noise", () => rasterOf(grid, (x, y) => 1000 * randomAt(1, x, y))),
    "one huge flat": await made("flat", () => rasterOf(grid, () => 100)),
  };
}

async function rowsOf({ id: command, flags = [], peerJob, speedUp, bytes = 24 }) {
  const id = [command, ...flags].join(" ");
  const time = (dem) =>
    timeOurs([command, dem, join(WORK, "water.tif"), ...flags, "--compress", "none"]);
  const dem = await benchDem(SIDE);
  const ours = await time(dem), peer = await timePeer(peerJob, dem, "richdem");
  const large = await time(await benchDem(TENFOLD_SIDE));
  const rows = [
    row(
      `${id} ${SIDE}², whole process against RichDEM`,
      peer.seconds / ours.seconds,
      "×",
      { atLeast: speedUp },
      secondsText(ours.seconds, peer.seconds),
    ),
    row(
      `${id}, time per cell at ${TENFOLD_SIDE}² against ${SIDE}²`,
      large.seconds / TENFOLD_SIDE ** 2 / (ours.seconds / SIDE ** 2),
      "×",
      { atMost: 1.25 },
      secondsText(large.seconds, ours.seconds),
    ),
    memoryRow(`${id}, memory at ${TENFOLD_SIDE}²`, large, TENFOLD_SIDE ** 2, bytes),
  ];
  for (const [name, path] of Object.entries(await hardCases())) {
    const hard = await time(path), detail = secondsText(hard.seconds, ours.seconds);
    rows.push(
      row(`${id}, time on ${name}`, hard.seconds / ours.seconds, "×", { atMost: 3 }, detail),
      memoryRow(`${id}, memory on ${name}`, hard, SIDE ** 2, bytes),
    );
  }
  await Deno.remove(join(WORK, "water.tif"));
  return rows;
}

export default async function () {
  const rows = [];
  for (const job of JOBS) rows.push(...await rowsOf(job));
  return rows;
}
