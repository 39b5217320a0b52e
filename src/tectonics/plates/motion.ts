// How plates change course: the mantle drives them, and colliding continents hold them back.
import { followedBy } from "../../mesh/pose.ts";
import { heading } from "../../mesh/space.ts";
import { blend, plus, scaled, type Vector, ZERO } from "../../mesh/vector.ts";
import { randomSequence } from "../../core/numeric/random.ts";
import type { Contacts } from "./contacts.ts";
import type { Plate } from "./plate.ts";
import type { World } from "../world.ts";

export const LIGHTEST = 2700, DENSEST = 3000;

// A collision front brings this many km² of plate to a common speed each Myr, for each km of it.
const GRIP = 240;
const RECOVERY_TIME = 70;

/** Dense plates are pulled by their sinking slabs, and go faster. */
export function randomDrive(world: World, centre: Vector, density: number, key: string): Vector {
  const { space } = world.mesh, random = randomSequence(world.settings.seed, `drive ${key}`);
  const heaviness = (density - LIGHTEST) / (DENSEST - LIGHTEST);
  const speed = world.pace * (22 + 40 * heaviness ** 2) * (0.7 + 0.6 * random());
  const velocity = scaled(heading(space, centre, 2 * Math.PI * random()), speed);
  return space.motion(centre, velocity, (random() - 0.5) * speed / 6000);
}

/** What `span` Myr of the mantle's pull and of collisions do to the plates' motions. */
export function steerPlates(world: World, contacts: readonly Contacts[], span: number): void {
  const { plates, mesh: { spacing } } = world;
  const motions = plates.map((plate, index) => {
    const { collides, closing, others } = contacts[index];
    let pull = ZERO, length = 0;
    for (let at = 0; at < others.length; at++) {
      if (!collides[at] || closing[at] <= 0) continue;
      pull = plus(pull, plates[others[at]].motion, spacing);
      length += spacing;
    }
    const driven = blend(plate.motion, plate.drive, 1 - Math.exp(-span / RECOVERY_TIME));
    if (length === 0) return driven;
    // At most half way, as the other plate comes to meet it.
    const share = (1 - Math.exp(-2 * GRIP * world.pace * length * span / plate.area)) / 2;
    return blend(driven, scaled(pull, 1 / length), share);
  });
  plates.forEach((plate, index) => plate.motion = motions[index]);
}

export function movePlates({ plates, mesh: { space } }: World, span: number): void {
  for (const plate of plates) plate.pose = followedBy(plate.pose, space.travel(plate.motion, span));
}

/** The middle of a plate, on its own mesh. */
export function centreOf({ mesh }: World, plate: Plate): Vector {
  const nodes = plate.parcels(), { space } = mesh;
  let centre = mesh.point(nodes[0]);
  for (let pass = 0; pass < (space.wraps ? 3 : 1); pass++) {
    let sum = ZERO;
    for (const node of nodes) sum = plus(sum, space.between(centre, mesh.point(node)));
    centre = space.settle(plus(centre, sum, 1 / nodes.length));
  }
  return centre;
}
