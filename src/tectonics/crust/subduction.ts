import { overrides, type Plate } from "../plates/plate.ts";
import type { World } from "../world.ts";

const HELD = 1, AWAKE = 3;

/**
 * Where plates overlap, the parcel underneath returns to the mantle. Only rims start awake; a
 * parcel that finds an overlap wakes its neighbours, and the parcel that it met with its own.
 */
export function subduct(world: World): void {
  const { plates, mesh: { first, links, areas } } = world;
  const awakePlates: Plate[] = [], awakeNodes: number[] = [], sinking: number[][] = [];
  function wake(plate: Plate, node: number): void {
    if (plate.has[node] !== HELD) return;
    plate.has[node] = AWAKE;
    awakePlates.push(plate);
    awakeNodes.push(node);
  }
  function wakeAround(plate: Plate, node: number): void {
    wake(plate, node);
    for (let link = first[node]; link < first[node + 1]; link++) wake(plate, links[link]);
  }

  for (const plate of plates) {
    for (const node of world.selective ? plate.rim : plate.parcels()) wake(plate, node);
    sinking.push([]);
  }
  for (let head = 0; head < awakeNodes.length; head++) {
    const plate = awakePlates[head], node = awakeNodes[head], point = plate.worldPoint(node);
    let sinks = false;
    for (const other of plates) {
      const met = other === plate ? -1 : other.parcelAt(point);
      if (met < 0) continue;
      wakeAround(plate, node);
      wakeAround(other, met);
      sinks ||= !overrides(plate, node, other, met);
    }
    if (sinks) sinking[plates.indexOf(plate)].push(node);
  }
  awakeNodes.forEach((node, index) => awakePlates[index].has[node] = HELD);
  world.examined += awakeNodes.length;

  plates.forEach((plate, index) => {
    // In order, so that sums do not depend on which parcel woke first.
    for (const node of Int32Array.from(sinking[index]).sort()) {
      plate.remove(node);
      world.history.destroyed += areas[node];
    }
  });
}
