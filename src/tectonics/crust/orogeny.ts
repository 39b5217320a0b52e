// Mountain building: what convergence and rifting do to the crust behind a plate's edge.
import { edgePoint } from "../../mesh/regions.ts";
import type { Source } from "../../mesh/spread.ts";
import type { Contacts } from "../plates/contacts.ts";
import { addRelief, bump, BUOYANT, CONTINENT, ramp, reliefOf, WEAKNESS } from "./crust.ts";
import type { Plate } from "../plates/plate.ts";
import type { World } from "../world.ts";

interface Front extends Source {
  readonly kind: "subduction" | "collision" | "rift";
  /** Kilometres of convergence or of opening. */
  readonly strain: number;
}

/** From the trench to the volcanoes, which stand where the slab is about 100 km down. */
export const ARC_DISTANCE = 190;

// The rest were chosen by eye, beside the Andes and Tibet on ETOPO5.
// Metres of uplift for each kilometre of strain, at the crest.
const ARC_UPLIFT = 7, CORDILLERA_UPLIFT = 24, COLLISION_UPLIFT = 52, SHOULDER_UPLIFT = 4;
// Crust cannot bear more than this, so a belt that reaches it grows inland, as a plateau.
const PLATEAU = 9000;
// How far behind its edge a plate gives way, in km.
const REACH = { rift: 380, arc: 400, cordillera: 1000, upper: 2400, lower: 400 } as const;
const FOLD_SPACING = 210;
// Kilometres of subduction that turn an arc into continent.
const ARC_MATURITY = 10_000;
// The share of a slanting convergence that squeezes the crust although it runs along the edge.
const TRANSPRESSION = 0.2;

export function deform(world: World, plate: Plate, contacts: Contacts, span: number): void {
  const { spread, history: { time }, mesh: { spacing } } = world, { data } = plate;
  const fronts = frontsOf(world, plate, contacts, span / world.pace);
  // A coarse mesh would miss a narrow arc between its nodes.
  const arcWidth = Math.max(130, 1.1 * spacing), nodes = spread.from(fronts, plate.has);
  for (let index = 0; index < nodes.length; index++) {
    const node = nodes[index], at = plate.at(node), front = fronts[spread.source[node]];
    const distance = spread.distance[node], weakness = data[at + WEAKNESS];
    const continent = data[at + CONTINENT], { kind, strain, reach } = front;
    let uplift: number;
    if (kind === "rift") {
      uplift = SHOULDER_UPLIFT * bump(distance, 130, 250) * ramp(continent, 0.7, 1) * weakness;
    } else if (kind === "collision") {
      uplift = COLLISION_UPLIFT * belt(distance, reach, weakness) * ramp(continent, 0.2, 0.7);
    } else {
      const arc = bump(distance, ARC_DISTANCE, arcWidth) * (0.3 + 1.4 * weakness);
      const crumpling = belt(distance, reach, weakness) * ramp(distance, 70, 380);
      uplift = ARC_UPLIFT * arc * (1 - 0.7 * continent) +
        CORDILLERA_UPLIFT * crumpling * ramp(continent, 0.4, 0.9);
      const grown = strain * bump(distance, ARC_DISTANCE, 1.7 * arcWidth) * 2 * weakness;
      data[at + CONTINENT] = Math.min(1, continent + grown / ARC_MATURITY);
    }
    if (uplift <= 0) continue;
    const room = Math.max(0, PLATEAU * (0.8 + 0.4 * weakness) - reliefOf(data, at, time));
    addRelief(data, at, time, room * strain * uplift / (PLATEAU + strain * uplift));
  }
}

function frontsOf({ mesh }: World, plate: Plate, contacts: Contacts, travel: number): Front[] {
  const fronts: Front[] = [], { rim } = plate;
  for (let index = 0; index < rim.length; index++) {
    const node = rim[index], closing = contacts.closing[index], onTop = contacts.onTop[index];
    const continent = plate.data[plate.at(node) + CONTINENT];
    const squeeze = closing + TRANSPRESSION * (contacts.speeds[index] - Math.abs(closing));
    let kind: Front["kind"], reach: number;
    if (squeeze < 0 && continent > BUOYANT) kind = "rift", reach = REACH.rift;
    else if (squeeze <= 0) continue;
    else if (contacts.collides[index]) {
      kind = "collision", reach = onTop ? REACH.upper : REACH.lower;
      // Plates that mostly slide past each other raise only a narrow range.
      reach *= 0.3 + 0.7 * ramp(closing / contacts.speeds[index], 0, 0.7);
    } else if (onTop) kind = "subduction", reach = continent > 0.1 ? REACH.cordillera : REACH.arc;
    else continue;
    const point = edgePoint(mesh, contacts.edges, index, node);
    fronts.push({ node, point, reach, kind, strain: Math.abs(squeeze) * travel });
  }
  return fronts;
}

/** A fold and thrust belt: wide in weak crust, narrow against a craton, and ribbed along its length. */
function belt(distance: number, reach: number, weakness: number): number {
  const within = bump(distance, 0, reach * Math.min(1, 0.45 + 0.65 * weakness));
  if (within === 0) return 0;
  // Folds swerve where the crust changes, and die out on the plateau behind the first few.
  const phase = distance / FOLD_SPACING + 4 * weakness;
  const fold = ramp(Math.abs(phase - Math.floor(phase) - 0.5), 0, 0.5) - 0.5;
  const ribs = 1 + fold * (0.3 + 0.7 * ramp(distance, 3 * FOLD_SPACING, FOLD_SPACING));
  return ramp(within, 0.1, 1) * ribs * (0.35 + 1.3 * weakness);
}
