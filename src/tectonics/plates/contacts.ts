// What each plate meets along its rim.
import type { Mesh } from "../../mesh/mesh.ts";
import { edgesAt } from "../../mesh/regions.ts";
import { plus } from "../../mesh/vector.ts";
import { overrides, type Plate } from "./plate.ts";
import type { Probe } from "./probe.ts";
import type { World } from "../world.ts";

/** An entry for each node of a plate's rim. */
export interface Contacts {
  /** From `edgesAt`, on the plate's own mesh. */
  readonly edges: Float64Array;
  /** The index of the plate across the edge; that of the plate itself where there is only a gap. */
  readonly others: Uint8Array;
  /** How fast the two move against each other, and how fast they approach. */
  readonly speeds: Float32Array;
  readonly closing: Float32Array;
  readonly onTop: Uint8Array;
  /** Continent meets continent. */
  readonly collides: Uint8Array;
}

const SMOOTHING_LENGTH = 140;

export function smoothingPasses({ spacing }: Mesh): number {
  return Math.max(2, Math.min(10, Math.round((SMOOTHING_LENGTH / spacing) ** 2)));
}

export function contactsOf(world: World, plate: Plate, probe: Probe): Contacts {
  const { mesh, plates } = world, { rim } = plate, own = plates.indexOf(plate);
  const edges = edgesAt(mesh, plate.has, rim, smoothingPasses(mesh), world.scratch);
  const others = new Uint8Array(rim.length).fill(own);
  const speeds = new Float32Array(rim.length), closing = new Float32Array(rim.length);
  const onTop = new Uint8Array(rim.length), collides = new Uint8Array(rim.length);
  const motions = motionsAgainst(world, plate);
  const beyond = new Float64Array(3), velocity = new Float64Array(3);
  for (let index = 0; index < rim.length; index++) {
    const node = rim[index], normal = 6 * index;
    let found = 0;
    for (let tries = 1; tries <= 2 && found === 0; tries++) {
      for (let axis = 0; axis < 3; axis++) {
        beyond[axis] = mesh.points[3 * node + axis] +
          (tries + 0.2) * mesh.spacing * edges[normal + axis];
      }
      plate.toWorld(beyond, 0, probe.point);
      found = probe.look(own, 1);
    }
    if (found === 0) continue;
    const other = plates[others[index] = probe.plates[0]], met = probe.nodes[0];
    velocityAt(mesh, motions, probe.plates[0], node, velocity);
    const x = velocity[0], y = velocity[1], z = velocity[2];
    speeds[index] = Math.sqrt(x * x + y * y + z * z);
    closing[index] = x * edges[normal] + y * edges[normal + 1] + z * edges[normal + 2];
    onTop[index] = Number(overrides(plate, node, other, met));
    collides[index] = Number(plate.isBuoyant(node) && other.isBuoyant(met));
  }
  return { edges, others, speeds, closing, onTop, collides };
}

/** A plate's motion against each plate, three numbers for each, on its own mesh. */
export function motionsAgainst({ plates }: World, { motion, pose }: Plate): Float64Array {
  const motions = new Float64Array(3 * plates.length);
  plates.forEach((other, index) => {
    const [x, y, z] = plus(motion, other.motion, -1);
    for (let axis = 0; axis < 3; axis++) {
      motions[3 * index + axis] = pose[axis][0] * x + pose[axis][1] * y + pose[axis][2] * z;
    }
  });
  return motions;
}

/** `Space.velocity` at a node, for one of `motions`, without making a vector. */
export function velocityAt(
  { points, space }: Mesh,
  motions: Float64Array,
  index: number,
  node: number,
  into: Float64Array,
): void {
  const a = motions[3 * index], b = motions[3 * index + 1], c = motions[3 * index + 2];
  const x = points[3 * node], y = points[3 * node + 1], z = points[3 * node + 2];
  if (space.wraps) into[0] = a, into[1] = b, into[2] = c;
  else into[0] = b * z - c * y, into[1] = c * x - a * z, into[2] = a * y - b * x;
}
