// The boundaries between plates, as they lie on the world's own mesh.
import { borderNodes, edgePoint, edgesAt, foreignNeighbour } from "../../mesh/regions.ts";
import { dot, norm, plus, type Vector, vectorAt } from "../../mesh/vector.ts";
import { smoothingPasses } from "./contacts.ts";
import { BUOYANT } from "../crust/crust.ts";
import { type Plate, staysOnTop } from "./plate.ts";
import type { World } from "../world.ts";

export type BoundaryType = "convergent" | "divergent" | "transform";
export type BoundaryKind = "subduction" | "collision" | "ridge" | "rift" | "fault";

/** One cell's side of a boundary. */
export interface Side {
  readonly node: number;
  readonly point: Vector;
  /** Towards the other plate. */
  readonly normal: Vector;
  readonly plate: Plate;
  readonly other: Plate;
  /** Of the two plates against each other, and the part of that which closes the boundary. */
  readonly speed: number;
  readonly closing: number;
  readonly kind: BoundaryKind;
  readonly onTop: boolean;
}

export const TYPE_OF_KIND: Readonly<Record<BoundaryKind, BoundaryType>> = {
  subduction: "convergent",
  collision: "convergent",
  ridge: "divergent",
  rift: "divergent",
  fault: "transform",
};

// Motion within 20° of the strike makes a transform fault.
const TRANSFORM_SINE = Math.sin(20 * Math.PI / 180);

export function sidesOf(world: World, owners: Uint8Array, continent: Float32Array): Side[] {
  const { mesh, plates } = world, nodes = borderNodes(mesh, owners);
  const edges = edgesAt(mesh, owners, nodes, smoothingPasses(mesh), world.scratch);
  return nodes.map((node, index) => {
    const point = edgePoint(mesh, edges, index, node), normal = vectorAt(edges, 6 * index);
    const across = foreignNeighbour(mesh, owners, node);
    const plate = plates[owners[node]], other = plates[owners[across]];
    const velocity = mesh.space.velocity(plus(plate.motion, other.motion, -1), point);
    const speed = norm(velocity), closing = dot(velocity, normal);
    const buoyant = continent[node] > BUOYANT, otherBuoyant = continent[across] > BUOYANT;
    const kind = kindOf(speed, closing, buoyant && otherBuoyant);
    const onTop = staysOnTop(plate, buoyant, other, otherBuoyant);
    return { node, point, normal, plate, other, speed, closing, kind, onTop };
  });
}

export function kindOf(speed: number, closing: number, continental: boolean): BoundaryKind {
  if (Math.abs(closing) <= TRANSFORM_SINE * speed) return "fault";
  if (closing > 0) return continental ? "collision" : "subduction";
  return continental ? "rift" : "ridge";
}
