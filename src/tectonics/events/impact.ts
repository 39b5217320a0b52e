import { unplace } from "../../mesh/pose.ts";
import type { Vector } from "../../mesh/vector.ts";
import {
  COMPLEX_ON_EARTH,
  craterErasure,
  craterHeight,
  craterOf,
  EJECTA_REACH,
} from "../../craters/crater.ts";
import { addRelief, lavaOf, reliefOf } from "../crust/crust.ts";
import type { World } from "../world.ts";

/** Digs a crater into every plate within its reach. */
export function strike(world: World, point: Vector, diameter: number): void {
  const { mesh, spread, history } = world, { time } = history;
  const crater = craterOf(1000 * diameter, COMPLEX_ON_EARTH);
  const everywhere = new Uint8Array(mesh.size), reach = EJECTA_REACH * diameter / 2;
  for (const plate of world.plates) {
    const centre = unplace(plate.pose, point), { data } = plate;
    const source = { node: mesh.nodeAt(centre), point: centre, reach };
    for (const node of spread.from([source], everywhere)) {
      if (!plate.has[node]) continue;
      const at = plate.at(node), distance = 1000 * spread.distance[node];
      const standing = reliefOf(data, at, time) + lavaOf(data, at, time);
      const change = craterHeight(crater, distance) - standing * craterErasure(crater, distance);
      addRelief(data, at, time, change);
    }
  }
  history.impacts++;
}
