// Impacts and eruptions, random and the user's. Random ones are keyed to the time, not to the run.
import { place, unplace } from "../../mesh/pose.ts";
import { heading } from "../../mesh/space.ts";
import { plus, type Vector } from "../../mesh/vector.ts";
import { randomAt, randomSequence, streamKey } from "../../core/numeric/random.ts";
import { BIRTH } from "../crust/crust.ts";
import { strike } from "./impact.ts";
import { coneOf, erupt, type Eruption } from "./lava.ts";
import type { Vent, World, WorldEvent } from "../world.ts";

/** Diameters in km, where the user gives none. */
export const USUAL_DIAMETER = { impact: 600, volcano: 300, plateau: 1200, hotspot: 220 } as const;

const VOLCANO_HEIGHT = 7500, PLATEAU_HEIGHT = 3200, HOTSPOT_HEIGHT = 6000;
const HOTSPOT_LIFE = 140;
// Myr between the volcanoes of a hotspot.
const HOTSPOT_PULSE = 4;
// In each Myr, on the area of the Earth, while there is any hotspot.
const SEAMOUNTS = 12, EARTH_AREA = 510e6;

/** Everything that falls after `from`, up to and including the world's time. */
export function runEvents(world: World, from: number): void {
  const { time, events } = world.history;
  randomImpacts(world, from);
  if (world.settings.hotspots > 0) seamounts(world, from);
  for (let index = 0; index < world.settings.hotspots; index++) randomHotspot(world, index, from);
  for (const event of events) {
    if (event.time > from && event.time <= time) applyEvent(world, event);
    else if (event.type === "hotspot" && event.time <= from) pulses(world, event, from);
  }
}

export function applyEvent(world: World, { type, point, diameter }: WorldEvent): void {
  if (type === "impact") return strike(world, point, diameter);
  const height = type === "plateau" ? PLATEAU_HEIGHT : VOLCANO_HEIGHT;
  openVent(world, type, point, coneOf(diameter, height));
}

/** Forgets the vents whose crust has subducted. */
export function buryVents({ history, plates }: World): void {
  history.vents = history.vents.filter(({ plate: id, point, time }) => {
    const plate = plates.find((plate) => plate.id === id);
    const node = plate?.parcelAt(place(plate.pose, point)) ?? -1;
    return node >= 0 && plate!.data[plate!.at(node) + BIRTH] <= Math.fround(time);
  });
}

function openVent(world: World, type: Vent["type"], point: Vector, eruption: Eruption): void {
  const found = erupt(world, point, eruption), { time, vents } = world.history;
  if (!found) return;
  const { plate, node } = found, inCrack = plate.parcelAt(point) < 0;
  const own = inCrack ? world.mesh.point(node) : unplace(plate.pose, point);
  vents.push({ plate: plate.id, point: own, time, type });
}

/** A stream of random numbers for each event of a series with one in every `interval`. */
function* due(world: World, name: string, interval: number, from: number): Generator<() => number> {
  const { history: { time }, settings: { seed } } = world;
  for (let index = Math.floor(from / interval); index * interval <= time; index++) {
    const random = randomSequence(seed, `${name} ${index}`), when = (index + random()) * interval;
    if (when > from && when <= time) yield random;
  }
}

function randomImpacts(world: World, from: number): void {
  if (world.settings.impacts === 0) return;
  for (const random of due(world, "impact", 100 / world.settings.impacts, from)) {
    const point = world.mesh.space.pointAt(random(), random());
    // Craters wider than D number as D⁻².
    strike(world, point, Math.min(1200, 220 / Math.sqrt(1 - random())));
  }
}

function seamounts(world: World, from: number): void {
  const { space } = world.mesh;
  for (const random of due(world, "seamount", EARTH_AREA / space.area / SEAMOUNTS, from)) {
    const size = random() ** 3;
    erupt(world, space.pointAt(random(), random()), coneOf(70 + 90 * size, 1100 + 3600 * size));
  }
}

/** A plume arrives with a flood of basalt, feeds a chain of volcanoes, and dies as another rises. */
function randomHotspot(world: World, index: number, from: number): void {
  const { history: { time }, settings: { seed }, mesh: { space } } = world;
  const head = HOTSPOT_LIFE * randomAt(streamKey(seed, "hotspots"), index);
  const life = Math.floor((time + head) / HOTSPOT_LIFE), start = life * HOTSPOT_LIFE - head;
  const random = randomSequence(seed, `hotspot ${index} ${life}`);
  const point = space.pointAt(random(), random()), vigour = 0.6 + 0.6 * random();
  if (start > from) {
    applyEvent(world, { type: "plateau", time, point, diameter: USUAL_DIAMETER.plateau * vigour });
  } else pulses(world, { point, diameter: USUAL_DIAMETER.hotspot * vigour }, from);
}

function pulses(world: World, hotspot: Pick<WorldEvent, "point" | "diameter">, from: number): void {
  const { space } = world.mesh, name = `pulse ${hotspot.point.map(Math.round)}`;
  for (const random of due(world, name, HOTSPOT_PULSE, from)) {
    const stray = heading(space, hotspot.point, 2 * Math.PI * random()),
      size = 0.5 + 0.7 * random();
    const point = space.settle(plus(hotspot.point, stray, 60 * random()));
    openVent(world, "hotspot", point, coneOf(hotspot.diameter * size, HOTSPOT_HEIGHT * size));
  }
}
