import type { Context } from "../core/context.ts";
import { contactsOf } from "./plates/contacts.ts";
import { buryVents, runEvents } from "./events/events.ts";
import { movePlates, steerPlates } from "./plates/motion.ts";
import { deform } from "./crust/orogeny.ts";
import { dockFragments, redirect, riftLargest } from "./plates/reorganise.ts";
import { fillGaps } from "./crust/spreading.ts";
import { grind, subduct } from "./crust/subduction.ts";
import type { World } from "./world.ts";

// Myr between the things that need no attention at every step.
const DOCKING_INTERVAL = 20, RIFTING_INTERVAL = 40, OVERTURN_INTERVAL = 240;
// Ranges rise and plates turn slowly, so these are worked out for this many steps at once.
const STEPS_IN_LEG = 5;
const ROUNDING = 1e-9;

/** Runs to the time `end`. Steps fall on multiples of the time step, wherever a run starts. */
export async function simulate(
  world: World,
  end: number,
  context: Context,
  afterStep?: () => Promise<void>,
): Promise<void> {
  const { history, settings: { timeStep } } = world, start = history.time;
  while (history.time < end - ROUNDING) {
    await context.progress((history.time - start) / (end - start));
    const next = (Math.floor(history.time / timeStep + ROUNDING) + 1) * timeStep;
    step(world, next > end + ROUNDING ? end : next);
    await afterStep?.();
  }
}

function step(world: World, to: number): void {
  const { history, settings } = world, from = history.time, span = to - from;
  const passes = (interval: number): boolean =>
    Math.floor(to / interval + ROUNDING) > Math.floor(from / interval + ROUNDING);

  const leg = STEPS_IN_LEG * settings.timeStep;
  // In the middle step of each leg.
  const deforms = Math.floor(to / leg + 0.5) > Math.floor(from / leg + 0.5);
  history.time = to;
  if (deforms) {
    const contacts = world.plates.map((plate) => contactsOf(world, plate));
    world.plates.forEach((plate, index) => deform(world, plate, contacts[index], leg));
    steerPlates(world, contacts, leg);
    world.plates.forEach((plate, index) => grind(world, plate, contacts[index]));
    world.updateRims();
  }
  movePlates(world, span);
  subduct(world);
  fillGaps(world, span);
  world.updateRims();
  world.plates = world.plates.filter((plate) => plate.has.includes(1));
  if (passes(DOCKING_INTERVAL)) dockFragments(world);
  if (!settings.givenPlates) {
    if (passes(OVERTURN_INTERVAL)) redirect(world);
    const missing = passes(RIFTING_INTERVAL) ? settings.plates - world.plates.length : 0;
    for (let rift = 0; rift < missing; rift++) riftLargest(world);
  }
  buryVents(world);
  runEvents(world, from);
}
