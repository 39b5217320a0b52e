import { unplace } from "../../mesh/pose.ts";
import type { Vector } from "../../mesh/vector.ts";
import { MinHeap } from "../../core/numeric/heap.ts";
import { addLava, BUOYANT, CONTINENT, heightOf, WEAKNESS } from "../crust/crust.ts";
import type { Parcel, World } from "../world.ts";

export interface Eruption {
  /** In km² × m. */
  readonly volume: number;
  /** The slope at which the lava sets, in m/km. */
  readonly slope: number;
}

// Thick continental crust traps most magma below ground.
const CONTINENTAL_YIELD = 0.15;

/** The eruption that would build a cone of this size on level sea floor. */
export function coneOf(diameter: number, height: number): Eruption {
  return { volume: Math.PI * diameter ** 2 * height / 12, slope: 2 * height / diameter };
}

/**
 * Pours lava from a vent. It runs to the lowest ground that it can reach, stiffening as it cools on
 * the way, until its whole volume has set. Returns the parcel that it fell on.
 */
export function erupt(world: World, vent: Vector, eruption: Eruption): Parcel | undefined {
  const found = world.surfaceNear(vent);
  if (!found) return undefined;
  const { mesh, history: { time } } = world, { plate } = found, { data } = plate;
  const [x, y, z] = unplace(plate.pose, vent);
  const continental = data[plate.at(found.node) + CONTINENT] > BUOYANT;
  const volume = eruption.volume * (continental ? CONTINENTAL_YIELD : 1);
  // How high the lava must stand at the vent to cover a node. Fissures carry it far in weak crust.
  const headFor = (node: number): number =>
    heightOf(data, plate.at(node), time) + eruption.slope *
      Math.sqrt(mesh.squaredDistance(node, x, y, z)) * (1.5 - data[plate.at(node) + WEAKNESS]);

  const front = new MinHeap(), seen = new Set([found.node]), covered = new Map<number, number>();
  front.push(found.node, headFor(found.node));
  let area = 0, sum = volume, sill = -Infinity;
  while (front.size > 0 && (area === 0 || front.lowest < sum / area)) {
    // Beyond a sill the lava runs on as a sheet, and does not fill the hollow.
    sill = Math.max(sill, front.lowest);
    const node = front.pop();
    covered.set(node, sill);
    area += mesh.areas[node];
    sum += mesh.areas[node] * sill;
    for (const next of mesh.neighbours(node)) {
      if (plate.has[next] && !seen.has(next)) front.push(next, headFor(next));
      seen.add(next);
    }
  }
  for (const [node, head] of covered) addLava(data, plate.at(node), time, sum / area - head);
  return found;
}
