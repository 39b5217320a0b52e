// Plates come and go: scraps dock with their neighbours, and new rifts split the largest.
import { place, turn, unplace } from "../../mesh/pose.ts";
import { foreignNeighbour, piecesOf } from "../../mesh/regions.ts";
import { heading } from "../../mesh/space.ts";
import { dot, plus, scaled } from "../../mesh/vector.ts";
import { randomSequence } from "../../core/numeric/random.ts";
import { centreOf, DENSEST, LIGHTEST, randomDrive } from "./motion.ts";
import { Plate } from "./plate.ts";
import { ancestor, Mosaic } from "./terranes.ts";
import type { World } from "../world.ts";

// A plate that has shrunk to this part of its first area is taken over by a neighbour.
const LAST_SCRAP = 0.06;
const RIFT_SPEED = 16;

/** A piece cut off from its plate joins the plate that it touches most. */
export function dockFragments(world: World): void {
  const { mesh } = world;
  for (const plate of world.plates) {
    const pieces = piecesOf(mesh, plate.has, plate.rim, world.scratch);
    const sizes = pieces.map((piece) => piece.length), largest = sizes.reduce(greater, 0);
    const spent = plate.area < LAST_SCRAP * plate.firstArea;
    for (const piece of pieces) {
      if (spent || piece.length < 0.4 * largest) dock(world, plate, piece);
    }
    world.updateRims();
  }
  world.plates = world.plates.filter((plate) => plate.has.includes(1));
}

function greater(a: number, b: number): number {
  return Math.max(a, b);
}

function dock(world: World, plate: Plate, piece: Int32Array): void {
  const { mesh, history } = world, host = hostOf(world, plate, piece);
  if (!host) return;
  const members = new Set(piece);
  for (const node of piece) {
    const landing = mesh.nodeAt(unplace(host.pose, plate.worldPoint(node)));
    for (const target of [landing, ...mesh.neighbours(landing)]) {
      const source = host.has[target] ? -1 : plate.parcelAt(host.worldPoint(target));
      if (!members.has(source)) continue;
      host.add(target, plate.data, plate.at(source));
      history.made += mesh.areas[target];
    }
  }
  for (const node of piece) {
    plate.remove(node);
    history.made -= mesh.areas[node];
  }
  moveVents(world, plate, host);
}

function hostOf(world: World, plate: Plate, piece: Int32Array): Plate | undefined {
  const touches = new Map<Plate, number>();
  let host: Plate | undefined;
  for (const node of piece) {
    const outside = foreignNeighbour(world.mesh, plate.has, node);
    const other = outside < 0 ? undefined : world.parcelAt(plate.worldPoint(outside), plate)?.plate;
    if (!other) continue;
    touches.set(other, (touches.get(other) ?? 0) + 1);
    if (!host || touches.get(other)! > touches.get(host)!) host = other;
  }
  return host;
}

/** Vents go with the crust that one plate has handed to another. */
function moveVents({ history }: World, from: Plate, to: Plate): void {
  history.vents = history.vents.map((vent) => {
    if (vent.plate !== from.id) return vent;
    const point = place(from.pose, vent.point);
    if (from.parcelAt(point) >= 0 || to.parcelAt(point) < 0) return vent;
    return { ...vent, plate: to.id, point: unplace(to.pose, point) };
  });
}

/** Splits the largest plate through its middle, along the borders of its terranes. */
export function riftLargest(world: World): void {
  const { mesh, history, settings: { seed } } = world, { space } = mesh;
  const parent = world.plates.reduce((best, plate) => plate.area > best.area ? plate : best);
  const id = history.nextPlateId++, random = randomSequence(seed, `rift ${id}`);
  const centre = centreOf(world, parent), away = heading(space, centre, 2 * Math.PI * random());
  const velocity = scaled(turn(parent.pose, away), RIFT_SPEED * world.pace);
  const parting = space.motion(place(parent.pose, centre), velocity, 0);
  const density = Math.round(parent.density + 60 * (random() - 0.5));
  const child = new Plate(mesh, {
    id,
    name: `Plate ${id}`,
    density: Math.max(LIGHTEST, Math.min(DENSEST, density)),
    drive: plus(parent.drive, parting),
  });
  child.pose = parent.pose;
  child.motion = parent.motion;
  parent.drive = plus(parent.drive, parting, -1);

  const mosaic = new Mosaic(mesh, seed);
  for (const node of parent.parcels()) {
    const block = ancestor(mosaic.at(mesh.point(node), 3), 2);
    if (dot(space.between(centre, block.centre), away) <= 0) continue;
    child.add(node, parent.data, parent.at(node));
    parent.remove(node);
  }
  for (const plate of [parent, child]) plate.firstArea = plate.area;
  world.plates.push(child);
  moveVents(world, parent, child);
  world.updateRims();
}

/** The mantle's flow turns over, and gives every plate a new course. */
export function redirect(world: World): void {
  for (const plate of world.plates) {
    const centre = place(plate.pose, centreOf(world, plate));
    plate.drive = randomDrive(world, centre, plate.density, `${plate.id} ${world.history.time}`);
  }
}
