import { join } from "node:path";
import { createContext } from "../../src/core/context.ts";
import { icosphere } from "../../src/mesh/icosphere.ts";
import { createPlates } from "../../src/tectonics/genesis.ts";
import { randomLayout } from "../../src/tectonics/plates/layout.ts";
import { simulate } from "../../src/tectonics/simulate.ts";
import { World } from "../../src/tectonics/world.ts";
import { releaseRow, row, secondsText, timeOurs, WORK } from "./harness.ts";

const STEPS = 25, PUBLISHED_SECONDS = 1.9;

async function secondsPerStep(level, selective = true) {
  const settings = { seed: 1, plates: 14, timeStep: 2, landPercent: 30, impacts: 1, hotspots: 10 };
  const world = new World(icosphere(level, 6371), settings), context = createContext();
  await createPlates(world, randomLayout(world), context);
  world.selective = selective;
  const start = performance.now();
  await simulate(world, 2 * STEPS, context);
  return (performance.now() - start) / 1000 / STEPS;
}

export default async function () {
  await Deno.mkdir(WORK, { recursive: true });
  const [coarse, usual, fine] = [
    await secondsPerStep(7),
    await secondsPerStep(8),
    await secondsPerStep(9),
  ];
  const full = await secondsPerStep(8, false);
  const whole = await timeOurs(["tectonic-planet", join(WORK, "planet.tif"), "--level", 9], 1);
  const dem = join(WORK, "world.tif");
  return [
    await releaseRow("Default tectonic-planet", ["tectonic-planet", dem], 3),
    await releaseRow("Default tectonic-terrain", ["tectonic-terrain", dem], 3),
    row("One step at level 8", usual, " s", { atMost: PUBLISHED_SECONDS / 10 }),
    row("Selective against full updates", full / usual, "×", {}, secondsText(usual, full)),
    row(
      "Time per cell at level 9 against 7",
      fine / coarse / 16,
      "×",
      { atMost: 1.25 },
      secondsText(fine, coarse),
    ),
    row(
      "A whole planet at level 9",
      whole.peakMB / 1000,
      " GB",
      { atMost: 2 },
      `${whole.seconds.toFixed(0)} s`,
    ),
  ];
}
