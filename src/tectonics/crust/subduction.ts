import type { Contacts } from "../plates/contacts.ts";
import { overrides, type Plate } from "../plates/plate.ts";
import type { Probe } from "../plates/probe.ts";
import type { World } from "../world.ts";
import { BIRTH } from "./crust.ts";

const HELD = 1, AWAKE = 3;
// Floor is still at its ridge for this many Myr, and one more for each `SLOW_RIDGE` km of a cell.
const AT_RIDGE = 4, SLOW_RIDGE = 12;

/**
 * Where plates overlap, the parcel underneath returns to the mantle. Only rims start awake; a
 * parcel that finds an overlap wakes its neighbours, and the parcel that it met with its own.
 */
export function subduct(world: World, probe: Probe): void {
  const { plates, history, mesh: { first, links, areas, points, spacing } } = world;
  const awake = plates.map((): number[] => []), sinking = plates.map((): number[] => []);
  const recent = history.time - AT_RIDGE - spacing / SLOW_RIDGE;
  function wakeAround(index: number, node: number): void {
    const { has } = plates[index], end = first[node + 1];
    for (let link = first[node]; link <= end; link++) {
      const next = link < end ? links[link] : node;
      if (has[next] === HELD) has[next] = AWAKE, awake[index].push(next);
    }
  }
  function examine(index: number, node: number): void {
    const plate = plates[index];
    plate.toWorld(points, 3 * node, probe.point);
    const found = probe.look(index, plates.length);
    if (found === 0) return;
    let sinks = false;
    wakeAround(index, node);
    for (let rank = 0; rank < found; rank++) {
      wakeAround(probe.plates[rank], probe.nodes[rank]);
      sinks ||= !survives(plate, node, plates[probe.plates[rank]], probe.nodes[rank], recent);
    }
    if (sinks) sinking[index].push(node);
  }

  plates.forEach((plate, index) => {
    const nodes = world.selective ? plate.rim : plate.parcels(), { has } = plate;
    for (let at = 0; at < nodes.length; at++) has[nodes[at]] = AWAKE, awake[index].push(nodes[at]);
  });
  const heads = new Int32Array(plates.length);
  while (awake.some((nodes, index) => heads[index] < nodes.length)) {
    awake.forEach((nodes, index) => {
      while (heads[index] < nodes.length) examine(index, nodes[heads[index]++]);
    });
  }

  plates.forEach((plate, index) => {
    const nodes = awake[index], sunk = new Int32Array(sinking[index]).sort(), { has } = plate;
    for (let at = 0; at < nodes.length; at++) has[nodes[at]] = HELD;
    world.examined += nodes.length;
    // In order, so that sums do not depend on which parcel woke first.
    for (let at = 0; at < sunk.length; at++) {
      plate.remove(sunk[at]);
      history.destroyed += areas[sunk[at]];
    }
  });
}

/** The sinking plate grinds off what juts out over it, so that trenches become long, smooth arcs. */
export function grind({ mesh, history }: World, plate: Plate, contacts: Contacts): void {
  const { edges, closing, speeds, onTop } = contacts, { rim } = plate;
  for (let index = 0, at = 0; index < rim.length; index++, at += 6) {
    // Floor is worn straight along faults too.
    const least = plate.isBuoyant(rim[index]) ? 0.2 : -0.3;
    if (!onTop[index] || closing[index] < least * speeds[index]) continue;
    const toEdge = edges[at] * edges[at + 3] + edges[at + 1] * edges[at + 4] +
      edges[at + 2] * edges[at + 5];
    if (toEdge > 0) continue;
    plate.remove(rim[index]);
    history.destroyed += mesh.areas[rim[index]];
  }
}

/** At a ridge the later parcel gives way. By density, one side would lose all that it gains. */
function survives(plate: Plate, node: number, other: Plate, met: number, recent: number): boolean {
  const born = plate.data[plate.at(node) + BIRTH], otherBorn = other.data[other.at(met) + BIRTH];
  const atRidge = born !== otherBorn && Math.max(born, otherBorn) > recent &&
    !plate.isBuoyant(node) && !other.isBuoyant(met);
  return atRidge ? born < otherBorn : overrides(plate, node, other, met);
}
