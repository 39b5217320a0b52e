import type { Mesh } from "../../mesh/mesh.ts";
import { AT_REST, place, type Pose } from "../../mesh/pose.ts";
import { foreignNeighbour } from "../../mesh/regions.ts";
import type { Vector } from "../../mesh/vector.ts";
import { BUOYANT, CONTINENT, PARCEL_SIZE } from "../crust/crust.ts";
import { Footprint } from "./footprint.ts";

export interface PlateTraits {
  readonly id: number;
  readonly name: string;
  /** In kg/m³. */
  readonly density: number;
  /** The motion that the mantle would give it if nothing were in its way. */
  readonly drive: Vector;
}

const PAGE_BITS = 6, PAGE = 1 << PAGE_BITS;

/**
 * A rigid plate. Its crust sits on the nodes of its own copy of the mesh, and the whole copy moves:
 * nothing is resampled, so nothing blurs, and a step need only look at the rim.
 */
export class Plate implements PlateTraits {
  readonly id: number;
  readonly name: string;
  readonly density: number;
  drive: Vector;
  motion: Vector;
  area = 0;
  /** Its area when it formed. */
  firstArea = 0;
  /** 1 for each node that holds a parcel. */
  readonly has: Uint8Array;
  /** The parcels; `at` says where. Adding one may replace this array. */
  data: Float32Array = new Float32Array(16 * PAGE * PARCEL_SIZE);
  /** The parcels beside an empty node, in order, as of the last `updateRim`. */
  rim: Int32Array = new Int32Array(0);
  readonly #mesh: Mesh;
  readonly #footprint: Footprint;
  readonly #pages: Int32Array;
  #pageCount = 0;
  #changed: number[] = [];
  #pose = AT_REST;
  readonly #matrix = Float64Array.from(AT_REST.flat());

  constructor(mesh: Mesh, traits: PlateTraits) {
    this.id = traits.id;
    this.name = traits.name;
    this.density = traits.density;
    this.motion = this.drive = traits.drive;
    this.has = new Uint8Array(mesh.size);
    this.#mesh = mesh;
    this.#footprint = new Footprint(mesh);
    this.#pages = new Int32Array((mesh.size >> PAGE_BITS) + 1).fill(-1);
  }

  /** From the plate's own mesh to the world. */
  get pose(): Pose {
    return this.#pose;
  }

  set pose(pose: Pose) {
    this.#pose = pose;
    this.#matrix.set(pose.flat());
  }

  /** Where a node's parcel starts in `data`. */
  at(node: number): number {
    return (this.#pages[node >> PAGE_BITS] + (node & PAGE - 1)) * PARCEL_SIZE;
  }

  isBuoyant(node: number): boolean {
    return this.data[this.at(node) + CONTINENT] > BUOYANT;
  }

  worldPoint(node: number): Vector {
    return place(this.#pose, this.#mesh.point(node));
  }

  /** The node of the parcel that covers a point of the world, or -1. */
  parcelAt(point: Vector): number {
    const m = this.#matrix, a = point[0] - m[9], b = point[1] - m[10], c = point[2] - m[11];
    const x = m[0] * a + m[1] * b + m[2] * c, y = m[3] * a + m[4] * b + m[5] * c;
    const z = m[6] * a + m[7] * b + m[8] * c;
    if (!this.#footprint.mayHold(x, y, z)) return -1;
    const node = this.#mesh.nearest(x, y, z);
    return this.has[node] ? node : -1;
  }

  /** Puts a copy of the parcel that starts at `source[start]` on an empty node. */
  add(node: number, source: Float32Array, start: number): void {
    if (this.#pages[node >> PAGE_BITS] < 0) this.#addPage(node >> PAGE_BITS);
    const { points, areas } = this.#mesh, { data } = this, at = this.at(node);
    for (let field = 0; field < PARCEL_SIZE; field++) data[at + field] = source[start + field];
    this.#footprint.add(points[3 * node], points[3 * node + 1], points[3 * node + 2]);
    this.has[node] = 1;
    this.area += areas[node];
    this.#changed.push(node);
  }

  remove(node: number): void {
    this.has[node] = 0;
    this.area -= this.#mesh.areas[node];
    this.#changed.push(node);
  }

  /** Every node that holds a parcel, in order. */
  parcels(): number[] {
    const nodes: number[] = [], { has } = this;
    this.#pages.forEach((start, page) => {
      if (start < 0) return;
      const end = Math.min(has.length, (page + 1) * PAGE);
      for (let node = page * PAGE; node < end; node++) if (has[node]) nodes.push(node);
    });
    return nodes;
  }

  /** Selectively, only the old rim, the changed nodes and their neighbours are looked at. */
  updateRim(selective: boolean): void {
    const mesh = this.#mesh, { first, links } = mesh, { has } = this, found: number[] = [];
    const look = (node: number): void => {
      if (has[node] && foreignNeighbour(mesh, has, node) >= 0) found.push(node);
    };
    for (const node of selective ? this.rim : this.parcels()) look(node);
    for (const node of selective ? this.#changed : []) {
      if (has[node]) look(node);
      else for (let link = first[node]; link < first[node + 1]; link++) look(links[link]);
    }
    this.#changed = [];
    this.rim = Int32Array.from(found).sort().filter((node, index, all) => node !== all[index - 1]);
  }

  #addPage(page: number): void {
    this.#pages[page] = PAGE * this.#pageCount++;
    if (this.#pageCount * PAGE * PARCEL_SIZE <= this.data.length) return;
    const larger = new Float32Array(Math.ceil(1.5 * this.#pageCount) * PAGE * PARCEL_SIZE);
    larger.set(this.data);
    this.data = larger;
  }
}

/** Whether one parcel stays on top of another: continent over sea floor, else the lighter plate. */
export function overrides(plate: Plate, node: number, other: Plate, otherNode: number): boolean {
  return staysOnTop(plate, plate.isBuoyant(node), other, other.isBuoyant(otherNode));
}

export function staysOnTop(
  plate: Plate,
  buoyant: boolean,
  other: Plate,
  otherBuoyant: boolean,
): boolean {
  if (buoyant !== otherBuoyant) return buoyant;
  return plate.density === other.density ? plate.id < other.id : plate.density < other.density;
}
