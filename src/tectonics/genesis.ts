// The starting state: plates, continents of welded terranes, and sea floor that ages from its ridges.
import type { Context } from "../core/context.ts";
import type { Mesh } from "../mesh/mesh.ts";
import { borderNodes, foreignNeighbour } from "../mesh/regions.ts";
import { separation } from "../mesh/space.ts";
import type { Source } from "../mesh/spread.ts";
import { smooth } from "../mesh/values.ts";
import { hash, randomSequence } from "../core/numeric/random.ts";
import { contactsOf } from "./plates/contacts.ts";
import {
  BIRTH,
  bump,
  BUOYANCY,
  CONTINENT,
  PARCEL_SIZE,
  ramp,
  RELIEF,
  WEAKNESS,
} from "./crust/crust.ts";
import { type PlateLayout, scatter } from "./plates/layout.ts";
import { Plate } from "./plates/plate.ts";
import { dockFragments } from "./plates/reorganise.ts";
import { ancestor, Mosaic, type Terrane, terraneWidth, trait } from "./plates/terranes.ts";
import type { World } from "./world.ts";

// The numbers of a terrane.
const LIGHTNESS = 0, FRAILTY = 1, SWELL = 2;

const CONTINENT_RANK = 3;
const CRATONS = 7;
const OLDEST_FLOOR = 160, CONTINENT_AGE = 200;
// By rank: the greatest swell or basin, and the highest worn range along a suture, in metres.
const SWELLS = [900, 620, 340, 200, 130];
const SUTURES = [3400, 2100, 900, 420, 200];

export async function createPlates(
  world: World,
  layout: PlateLayout,
  context: Context,
): Promise<void> {
  const { mesh } = world, mosaic = new Mosaic(mesh, world.settings.seed);
  const isContinent = continentTest(world, layout, mosaic);
  const owners = new Uint8Array(mesh.size), continental = new Uint8Array(mesh.size);
  const weakness = new Float32Array(mesh.size), ids = SWELLS.map(() => new Int32Array(mesh.size));
  for (let node = 0; node < mesh.size; node++) {
    const terrane = mosaic.at(mesh.point(node));
    continental[node] = isContinent(terrane) ? 1 : 0;
    owners[node] = layout.ownerOf(node, terrane, continental[node] === 1);
    weakness[node] = weaknessOf(terrane);
    for (let part: Terrane | undefined = terrane; part; part = part.parent) {
      if (part.rank < ids.length) ids[part.rank][node] = part.id;
    }
    if (node % 16384 === 0) await context.progress(0.5 * node / mesh.size);
  }
  smooth(mesh, weakness, Math.min(2, (35 / mesh.spacing) ** 2));

  const buoyancy = new Float32Array(mesh.size), relief = new Float32Array(mesh.size);
  for (const [rank, labels] of ids.entries()) {
    weld(world, rank, labels, continental, { buoyancy, relief, weakness });
    await context.progress(0.5 + 0.07 * rank);
  }
  const thickness = thicknessOf(world, continental, weakness);

  world.plates = layout.plates.map((traits) => new Plate(mesh, traits));
  const parcel = new Float32Array(PARCEL_SIZE);
  for (let node = 0; node < mesh.size; node++) {
    const inland = ramp(thickness[node], 0.3, 1), plate = world.plates[owners[node]];
    parcel[BIRTH] = continental[node] ? -CONTINENT_AGE : -OLDEST_FLOOR;
    parcel[CONTINENT] = thickness[node];
    parcel[WEAKNESS] = weakness[node];
    parcel[BUOYANCY] = buoyancy[node] * (0.6 + 0.4 * inland) + 0.6 * (2850 - plate.density) +
      300 * (weakness[node] - 0.5);
    parcel[RELIEF] = relief[node] * (0.15 + 0.85 * inland);
    plate.add(node, parcel, 0);
  }
  world.plates = world.plates.filter((plate) => plate.area > 0);
  world.history.nextPlateId = layout.plates.length + 1;
  world.updateRims();
  if (!world.settings.givenPlates) dockFragments(world);
  world.history.made = world.history.destroyed = 0;
  for (const plate of world.plates) {
    await context.progress(0.9);
    plate.firstArea = plate.area;
    ageSeaFloor(world, plate);
  }
}

/** Continents are the lightest terranes: those of light plates, and those around old cratons. */
function continentTest(
  world: World,
  layout: PlateLayout,
  mosaic: Mosaic,
): (of: Terrane) => boolean {
  const { space } = world.mesh, { seed, landPercent } = world.settings;
  const random = randomSequence(seed, "cratons");
  const cratons = scatter(world, CRATONS, random)
    .map((centre) => ({ centre, radius: Math.sqrt(space.area) * (0.17 + 0.17 * random()) }));
  const densities = layout.plates.map(({ density }) => density);
  const densest = Math.max(...densities), range = densest - Math.min(...densities) || 1;
  const known = new Map<number, number>();

  function lightness(terrane: Terrane): number {
    const { id, centre } = terrane;
    if (known.has(id)) return known.get(id)!;
    let sum = layout.densityWeight * (densest - densities[layout.plateAt(centre)]) / range;
    for (const craton of cratons) {
      sum += 0.7 * bump(separation(space, centre, craton.centre), 0, craton.radius);
    }
    [0.45, 0.35, 0.22, 0.12].forEach((weight, rank) => {
      sum += weight * trait(ancestor(terrane, rank), LIGHTNESS);
    });
    known.set(id, sum);
    return sum;
  }
  // Sampled apart from the mesh, so that every level finds the same limit.
  const samples = Float64Array.from(
    { length: 4000 },
    () => lightness(mosaic.at(space.pointAt(random(), random()), CONTINENT_RANK)),
  ).sort();
  // More than the land: shelves drown, and collisions use some up.
  const land = landPercent / 100, share = Math.min(1, land + 0.42 * land * (1 - land) + 0.02);
  const limit = samples[Math.floor((1 - share) * (samples.length - 1))];
  return (terrane) => lightness(ancestor(terrane, CONTINENT_RANK)) >= limit;
}

function weaknessOf(terrane: Terrane): number {
  let sum = 0;
  for (let part: Terrane | undefined = terrane; part?.parent; part = part.parent) {
    sum += (part.rank < 6 ? 0.3 : 0.2) * (trait(part, FRAILTY) - 0.5);
  }
  return Math.max(0.02, Math.min(1, 0.5 + sum));
}

/** Terranes of one rank swell or sag by their density, and some meet in worn ranges. */
function weld(
  { mesh, spread }: World,
  rank: number,
  ids: Int32Array,
  continental: Uint8Array,
  { buoyancy, relief, weakness }: Record<"buoyancy" | "relief" | "weakness", Float32Array>,
): void {
  const width = terraneWidth(rank), beltWidth = 70 + width / 10;
  if (width < 1.5 * mesh.spacing) return;
  const borders = borderNodes(mesh, ids).map((node) => {
    const pair = ids[node] ^ ids[foreignNeighbour(mesh, ids, node)];
    const height = SUTURES[rank] * ramp(hash(pair, rank) / 2 ** 32, 0.5, 1);
    return { node, point: mesh.point(node), reach: 0.4 * width, height };
  });
  spread.from(borders, new Uint8Array(mesh.size));
  for (let node = 0; node < mesh.size; node++) {
    const border = spread.source[node], swell = 2 * hash(ids[node], SWELL) / 2 ** 32 - 1;
    const distance = border < 0 ? width : spread.distance[node];
    buoyancy[node] += SWELLS[rank] * swell * ramp(distance, -0.02 * width, 0.4 * width);
    if (border < 0 || !continental[node]) continue;
    const crest = bump(distance, 0, beltWidth) ** 2 * (0.2 + 1.6 * weakness[node]);
    relief[node] += borders[border].height * crest;
  }
}

/** Continents thin out towards their edges, over a wider belt where they are weak. */
function thicknessOf(world: World, continental: Uint8Array, weakness: Float32Array): Float32Array {
  const { mesh, spread } = world, thickness = Float32Array.from(continental);
  const shore = edgeSources(mesh, continental, 600);
  for (const node of spread.from(shore, continental)) {
    const distance = spread.distance[node] + mesh.spacing / 2;
    thickness[node] = continental[node]
      ? Math.min(1, 0.55 + 0.45 * distance / (60 + 540 * weakness[node] ** 2))
      : 0.5 * (1 - distance / 650) ** 3 * (distance < 650 ? 1 : 0);
  }
  return thickness;
}

function edgeSources(mesh: Mesh, labels: Uint8Array, reach: number): Source[] {
  return borderNodes(mesh, labels).map((node) => ({ node, point: mesh.point(node), reach }));
}

/** Sea floor is as old as its distance from a ridge would make it. */
function ageSeaFloor(world: World, plate: Plate): void {
  const { spread } = world, speed = 22 * world.pace;
  const ridges = contactsOf(world, plate).filter(({ closing }) => closing < -8 * world.pace)
    .map(({ node, point }) => ({ node, point, reach: OLDEST_FLOOR * speed }));
  for (const node of spread.from(ridges, plate.has)) {
    if (!plate.isBuoyant(node)) plate.data[plate.at(node) + BIRTH] = -spread.distance[node] / speed;
  }
}
