// Mountain building: what convergence and rifting do to the crust behind a plate's edge.
import type { Source } from "../../mesh/spread.ts";
import type { Contact } from "../plates/contacts.ts";
import { addRelief, bump, BUOYANT, CONTINENT, ramp, WEAKNESS } from "./crust.ts";
import type { Plate } from "../plates/plate.ts";
import type { World } from "../world.ts";

interface Front extends Source {
  readonly kind: "subduction" | "collision" | "rift";
  /** Kilometres of convergence or of opening in this step. */
  readonly strain: number;
}

/** From the trench to the volcanoes, which stand where the slab is about 100 km down. */
export const ARC_DISTANCE = 190;
const FOLD_SPACING = 170;

// Metres of uplift for each kilometre of strain, at the crest.
const ARC_UPLIFT = 4.2, CORDILLERA_UPLIFT = 7, COLLISION_UPLIFT = 19, SHOULDER_UPLIFT = 7;
// Kilometres of subduction that turn an arc into continent.
const ARC_MATURITY = 9000;

export function deform(
  world: World,
  plate: Plate,
  contacts: readonly Contact[],
  span: number,
): void {
  const { spread, history: { time }, mesh: { spacing } } = world, { data } = plate;
  const fronts: Front[] = [], travel = span / world.pace;
  for (const contact of contacts) {
    const front = frontAt(plate, contact, travel);
    if (front) fronts.push(front);
  }
  // A coarse mesh would miss a narrow arc between its nodes.
  const arcWidth = Math.max(115, 1.1 * spacing);
  for (const node of spread.from(fronts, plate.has)) {
    const { kind, strain, reach } = fronts[spread.source[node]], at = plate.at(node);
    const distance = spread.distance[node], weakness = data[at + WEAKNESS];
    const continent = data[at + CONTINENT];
    let uplift: number;
    if (kind === "rift") {
      uplift = SHOULDER_UPLIFT * bump(distance, 110, 170) * ramp(continent, 0.7, 1) * weakness;
    } else if (kind === "collision") {
      uplift = COLLISION_UPLIFT * belt(distance, reach, weakness);
    } else {
      const arc = bump(distance, ARC_DISTANCE, arcWidth) * (0.15 + 1.7 * weakness ** 2);
      const crumpling = belt(distance, reach, weakness) * ramp(distance, 30, 190);
      uplift = ARC_UPLIFT * arc * (1 - 0.6 * continent) +
        CORDILLERA_UPLIFT * crumpling * ramp(continent, 0.3, 0.9);
      const grown = strain * bump(distance, ARC_DISTANCE, 1.7 * arcWidth) * 2 * weakness;
      data[at + CONTINENT] = Math.min(1, continent + grown / ARC_MATURITY);
    }
    if (uplift > 0) addRelief(data, at, time, strain * uplift);
  }
}

function frontAt(plate: Plate, contact: Contact, travel: number): Front | undefined {
  const { node, point, closing, onTop, collides } = contact, at = plate.at(node);
  const continent = plate.data[at + CONTINENT], strain = Math.abs(closing) * travel;
  if (closing < 0) {
    return continent > BUOYANT ? { node, point, kind: "rift", reach: 280, strain } : undefined;
  }
  if (collides) return { node, point, kind: "collision", reach: onTop ? 1700 : 600, strain };
  if (!onTop || closing === 0) return undefined;
  return { node, point, kind: "subduction", reach: continent > 0.1 ? 1200 : 400, strain };
}

/** A fold and thrust belt: wide in weak crust, narrow against a craton, and ribbed along its length. */
function belt(distance: number, reach: number, weakness: number): number {
  const within = bump(distance, 0, reach * (0.3 + 0.7 * weakness));
  if (within === 0) return 0;
  const ribs = 1 + 0.55 * Math.cos(2 * Math.PI * (distance / FOLD_SPACING + weakness));
  return within * within * ribs * (0.15 + 2 * weakness ** 2);
}
