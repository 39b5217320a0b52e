// What each plate meets along its rim.
import type { Mesh } from "../../mesh/mesh.ts";
import { turn } from "../../mesh/pose.ts";
import { edgesAt } from "../../mesh/regions.ts";
import { dot, plus, type Vector } from "../../mesh/vector.ts";
import { overrides, type Plate } from "./plate.ts";
import type { World } from "../world.ts";

export interface Contact {
  readonly node: number;
  /** The plate's edge, and the way out of it, on its own mesh. */
  readonly point: Vector;
  readonly normal: Vector;
  /** The plate across the edge; the plate itself where there is only a gap. */
  readonly other: Plate;
  /** How fast the two approach; negative where they part. */
  readonly closing: number;
  readonly onTop: boolean;
  /** Continent meets continent. */
  readonly collides: boolean;
}

const SMOOTHING_LENGTH = 110;

export function smoothingPasses({ spacing }: Mesh): number {
  return Math.max(2, Math.min(10, Math.round((SMOOTHING_LENGTH / spacing) ** 2)));
}

export function contactsOf(world: World, plate: Plate): Contact[] {
  const { mesh } = world, { rim } = plate;
  const edges = edgesAt(mesh, plate.has, rim, smoothingPasses(mesh), world.scratch);
  return edges.map(({ point, normal }, index) => {
    const node = rim[index], here = plate.worldPoint(node), outward = turn(plate.pose, normal);
    const met = world.parcelAt(plus(here, outward, 1.2 * mesh.spacing), plate) ??
      world.parcelAt(plus(here, outward, 2.2 * mesh.spacing), plate);
    const other = met?.plate ?? plate;
    return {
      node,
      point,
      normal,
      other,
      closing: dot(mesh.space.velocity(plus(plate.motion, other.motion, -1), here), outward),
      onTop: met !== undefined && overrides(plate, node, other, met.node),
      collides: met !== undefined && plate.isBuoyant(node) && other.isBuoyant(met.node),
    };
  });
}
