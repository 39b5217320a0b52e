// The starting state: plates, continents of welded terranes, and sea floor that ages from its ridges.
import type { Context } from "../core/context.ts";
import { borderNodes, foreignNeighbour } from "../mesh/regions.ts";
import { startingCrust } from "./crust/continents.ts";
import {
  BIRTH,
  BUOYANCY,
  BUOYANT,
  CONTINENT,
  PARCEL_SIZE,
  ramp,
  RELIEF,
  WEAKNESS,
} from "./crust/crust.ts";
import { type Side, sidesOf } from "./plates/boundaries.ts";
import type { PlateLayout } from "./plates/layout.ts";
import { Plate } from "./plates/plate.ts";
import { dockFragments } from "./plates/reorganise.ts";
import type { World } from "./world.ts";

const OLDEST_FLOOR = 160, CONTINENT_AGE = 200;
// In km, chosen by eye: the widest floor that has already sunk between a trench and a continent.
const FOREARC = 4200;

export async function createPlates(
  world: World,
  layout: PlateLayout,
  context: Context,
): Promise<void> {
  const { mesh, settings: { givenPlates } } = world;
  const { owners, thickness, weakness, buoyancy, relief } = await startingCrust(
    world,
    layout,
    context.part(0, 0.8),
  );
  world.plates = layout.plates.map((traits) => new Plate(mesh, traits));
  if (!givenPlates) moveTrenchesInshore(world, owners, thickness);
  const ages = floorAges(world, owners, sidesOf(world, owners, thickness));
  await context.progress(0.85);

  const parcel = new Float32Array(PARCEL_SIZE);
  for (let node = 0; node < mesh.size; node++) {
    const inland = ramp(thickness[node], 0.3, 1), plate = world.plates[owners[node]];
    parcel[BIRTH] = thickness[node] > BUOYANT ? -CONTINENT_AGE : -ages[node];
    parcel[CONTINENT] = thickness[node];
    parcel[WEAKNESS] = weakness[node];
    parcel[BUOYANCY] = buoyancy[node] + 0.6 * (2850 - plate.density) +
      (600 - 350 * inland) * (weakness[node] - 0.5);
    parcel[RELIEF] = relief[node] * (0.1 + 0.9 * inland);
    plate.add(node, parcel, 0);
  }
  await context.progress(0.9);
  world.plates = world.plates.filter((plate) => plate.area > 0);
  world.history.nextPlateId = layout.plates.length + 1;
  world.updateRims();
  if (!givenPlates) dockFragments(world);
  world.history.made = world.history.destroyed = 0;
  for (const plate of world.plates) plate.firstArea = plate.area;
}

/**
 * Old floor is too heavy to stay in front of an advancing continent. It goes to the plate that
 * sinks there, so the trench runs along the coast, as it does below the Andes.
 */
function moveTrenchesInshore(world: World, owners: Uint8Array, thickness: Float32Array): void {
  const { mesh, spread, plates } = world;
  // Each plate's floor, and its continents with their slopes. Random plates are too few to overflow.
  const parts = owners.map((owner, node) => 2 * owner + Number(thickness[node] > 0.3));
  const shore = borderNodes(mesh, parts)
    .filter((node) => parts[foreignNeighbour(mesh, parts, node)] === 2 * owners[node] + 1)
    .map((node) => ({ node, point: mesh.point(node), reach: FOREARC }));
  const offshore = new Float32Array(parts).map((part) => part % 2 ? 0 : Infinity);
  for (const node of spread.from(shore, parts)) offshore[node] = spread.distance[node];
  // Of two continents that close on a trench, the nearer takes it.
  const trenches = sidesOf(world, owners, thickness).filter(({ node, kind }) =>
    kind === "subduction" && parts[node] % 2 === 0 &&
    offshore[node] < offshore[foreignNeighbour(mesh, owners, node)]
  );
  const sources = trenches.map(({ node, point }) => ({ node, point, reach: FOREARC }));
  for (const node of spread.from(sources, parts)) {
    if (offshore[node] + spread.distance[node] > FOREARC) continue;
    owners[node] = plates.indexOf(trenches[spread.source[node]].other);
  }
}

/** Sea floor is as old as its distance from a ridge would make it. */
function floorAges(world: World, owners: Uint8Array, sides: readonly Side[]): Float32Array {
  const { mesh, spread, pace } = world, ages = new Float32Array(mesh.size).fill(OLDEST_FLOOR);
  const speed = 30 * pace;
  const ridges = sides.filter(({ closing }) => closing < -8 * pace)
    .map(({ node, point }) => ({ node, point, reach: OLDEST_FLOOR * speed }));
  const nodes = spread.from(ridges, owners);
  for (let at = 0; at < nodes.length; at++) ages[nodes[at]] = spread.distance[nodes[at]] / speed;
  return ages;
}
