import type { Context } from "../core/context.ts";
import { contactsOf } from "./plates/contacts.ts";
import { buryVents, runEvents } from "./events/events.ts";
import { movePlates, steerPlates } from "./plates/motion.ts";
import { deform } from "./crust/orogeny.ts";
import { Probe } from "./plates/probe.ts";
import { dockFragments, redirect, riftLargest } from "./plates/reorganise.ts";
import { fillGaps } from "./crust/spreading.ts";
import { grind, subduct } from "./crust/subduction.ts";
import type { World } from "./world.ts";

// Myr between the things that need no attention at every step.
const DOCKING_INTERVAL = 30, RIFTING_INTERVAL = 40, OVERTURN_INTERVAL = 240;
// Ranges rise and plates turn slowly, so these are worked out for a leg of up to six steps at once,
// which lasts about this many Myr.
const LEG = 12;
// In mm/yr. Rims are mended after every other step while two at this speed cross only a few cells.
const BRISK = 60, FEW_CELLS = 5;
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
  const { history, settings, mesh, pace } = world, from = history.time, { timeStep } = settings;
  const passes = (interval: number, shift = 0): boolean =>
    Math.floor((to + shift) / interval + ROUNDING) >
      Math.floor((from + shift) / interval + ROUNDING);

  history.time = to;
  const leg = 2 * timeStep * Math.max(1, Math.min(3, Math.round(LEG / 2 / timeStep)));
  // In the second step of a leg, which finds the rims mended.
  if (passes(leg, leg - 2 * timeStep)) interact(world, leg);
  movePlates(world, to - from);
  const waits = 2 * timeStep * BRISK * pace < FEW_CELLS * mesh.spacing;
  const span = waits ? 2 * timeStep : to - from;
  if (!waits || passes(span, timeStep)) mendRims(world, Math.min(to, span));
  if (passes(DOCKING_INTERVAL)) dockFragments(world);
  if (!settings.givenPlates) {
    if (passes(OVERTURN_INTERVAL)) redirect(world);
    const missing = passes(RIFTING_INTERVAL) ? settings.plates - world.plates.length : 0;
    for (let rift = 0; rift < missing; rift++) riftLargest(world);
  }
  buryVents(world);
  runEvents(world, from);
}

/** What plates do to each other in `span` Myr. */
function interact(world: World, span: number): void {
  const { plates } = world, probe = new Probe(plates);
  const contacts = plates.map((plate) => contactsOf(world, plate, probe));
  plates.forEach((plate, index) => deform(world, plate, contacts[index], span));
  steerPlates(world, contacts, span);
  plates.forEach((plate, index) => grind(world, plate, contacts[index]));
  world.updateRims();
}

/** Takes away the overlaps and closes the gaps of the last `span` Myr. */
function mendRims(world: World, span: number): void {
  const probe = new Probe(world.plates);
  subduct(world, probe);
  fillGaps(world, span, probe);
  world.updateRims();
  world.plates = world.plates.filter((plate) => plate.rim.length > 0 || plate.has.includes(1));
}
