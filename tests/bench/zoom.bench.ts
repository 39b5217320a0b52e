// refine-terrain against the last release, and from a whole planet.
import { join } from "node:path";
import { benchDem, releaseRow, row, secondsText, timeOurs, WORK } from "./harness.ts";
import { readRaster } from "../../mod.ts";

export default async function () {
  const dem = await benchDem(128), output = join(WORK, "refined.tif");
  const cellSize = (await readRaster(dem)).grid.transform[1] / 8;
  const eightfold = ["refine-terrain", dem, output, "--cell-size", cellSize];
  const planet = join(WORK, "zoom-planet.tif");
  await timeOurs(["tectonic-planet", planet, "--level", 6, "--seed", 8], 1);
  // Land costs more than sea, so the window is on the planet's summit.
  const { grid: { width, transform: t }, values } = await readRaster(planet);
  const top = values.reduce((best, height, cell) => {
    const latitude = t[3] + Math.floor(cell / width) * t[5];
    return Math.abs(latitude) < 30 && height > values[best] ? cell : best;
  }, width * 256);
  const west = t[0] + top % width * t[1], south = t[3] + Math.floor(top / width + 1) * t[5];
  const side = 30 / 111.2, across = side / Math.cos(south * Math.PI / 180);
  const extent = [west, south, west + across, south + side].join();
  const near = await timeOurs(eightfold);
  const deep = await timeOurs(
    ["refine-terrain", planet, output, "--extent", extent, "--cell-size", 30],
  );
  return [
    await releaseRow("refine-terrain, 128² to 1024²", eightfold, 3),
    row(
      "refine-terrain, 30 km at 30 m from a planet, against 128² to 1024²",
      deep.seconds / near.seconds,
      "×",
      { atMost: 3 },
      secondsText(deep.seconds, near.seconds),
    ),
  ];
}
