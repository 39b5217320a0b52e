// Which plate gets a stretch of sea floor at the start turns on single cells, so a world begun on a
// coarser mesh drifts into other continents. One that is copied to it follows much the same course.
import type { Mesh } from "../mesh/mesh.ts";
import { Plate } from "./plates/plate.ts";
import { World } from "./world.ts";

/** The same plates and history, on another mesh of the same space. */
export function coarsenedWorld(fine: World, mesh: Mesh): World {
  const world = new World(mesh, fine.settings);
  const sources = new Int32Array(mesh.size).map((_, node) =>
    fine.mesh.nearestTo(mesh.points, 3 * node)
  );
  world.history = fine.history;
  world.plates = fine.plates.map((original) => {
    const plate = new Plate(mesh, original);
    plate.pose = original.pose, plate.motion = original.motion;
    plate.firstArea = original.firstArea;
    sources.forEach((source, node) => {
      if (original.has[source]) plate.add(node, original.data, original.at(source));
    });
    return plate;
  }).filter((plate) => plate.area > 0);
  world.updateRims();
  return world;
}
