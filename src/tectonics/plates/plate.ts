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
// A place in the world, and the same on a plate.
const GIVEN = new Float64Array(3), OWN = new Float64Array(3);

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
  readonly footprint: Footprint;
  readonly #mesh: Mesh;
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
    this.footprint = new Footprint(mesh);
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
    GIVEN[0] = point[0], GIVEN[1] = point[1], GIVEN[2] = point[2];
    return this.isNear(GIVEN) ? this.parcelUnder(GIVEN) : -1;
  }

  /** As `parcelAt`, for the loops that cannot afford a vector for each point. */
  parcelUnder(point: Float64Array): number {
    this.fromWorld(point, OWN);
    const node = this.#mesh.cellOf(OWN, 0);
    return this.has[node] ? node : -1;
  }

  /** Whether its footprint takes in a point of the world. */
  isNear(point: Float64Array): boolean {
    this.fromWorld(point, OWN);
    return this.footprint.mayHold(OWN);
  }

  /** Where a point of the world lies on its own mesh. */
  fromWorld(point: Float64Array, into: Float64Array): void {
    const m = this.#matrix, a = point[0] - m[9], b = point[1] - m[10], c = point[2] - m[11];
    into[0] = m[0] * a + m[1] * b + m[2] * c;
    into[1] = m[3] * a + m[4] * b + m[5] * c;
    into[2] = m[6] * a + m[7] * b + m[8] * c;
  }

  /** Where the point at `points[at]` of its own mesh lies in the world. */
  toWorld(points: Float64Array, at: number, into: Float64Array): void {
    const m = this.#matrix, x = points[at], y = points[at + 1], z = points[at + 2];
    into[0] = m[0] * x + m[3] * y + m[6] * z + m[9];
    into[1] = m[1] * x + m[4] * y + m[7] * z + m[10];
    into[2] = m[2] * x + m[5] * y + m[8] * z + m[11];
  }

  /** Puts a copy of the parcel that starts at `source[start]` on an empty node. */
  add(node: number, source: Float32Array, start: number): void {
    if (this.#pages[node >> PAGE_BITS] < 0) this.#addPage(node >> PAGE_BITS);
    const { points, areas } = this.#mesh, { data } = this, at = this.at(node);
    for (let field = 0; field < PARCEL_SIZE; field++) data[at + field] = source[start + field];
    this.footprint.count(points, 3 * node, 1);
    this.has[node] = 1;
    this.area += areas[node];
    this.#changed.push(node);
  }

  remove(node: number): void {
    this.has[node] = 0;
    this.footprint.count(this.#mesh.points, 3 * node, -1);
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
    const mesh = this.#mesh, { first, links } = mesh, { has } = this, changed = this.#changed;
    if (selective && changed.length === 0) return;
    const old = selective ? this.rim : new Int32Array(this.parcels()), fresh: number[] = [];
    for (let index = 0; selective && index < changed.length; index++) {
      const node = changed[index];
      if (has[node]) {
        if (foreignNeighbour(mesh, has, node) >= 0) fresh.push(node);
        continue;
      }
      for (let link = first[node]; link < first[node + 1]; link++) {
        if (has[links[link]]) fresh.push(links[link]);
      }
    }
    this.#changed = [];
    this.rim = this.#mergedRim(old, new Int32Array(fresh).sort());
  }

  /** Both are in order. All of `fresh` lie on the rim, and some of `old` still do. */
  #mergedRim(old: Int32Array, fresh: Int32Array): Int32Array {
    const rim = new Int32Array(old.length + fresh.length), { has } = this;
    let count = 0;
    for (let a = 0, b = 0, last = -1; a < old.length || b < fresh.length;) {
      const isFresh = b < fresh.length && (a === old.length || fresh[b] <= old[a]);
      const node = isFresh ? fresh[b++] : old[a++];
      if (node === last) continue;
      if (isFresh || (has[node] && foreignNeighbour(this.#mesh, has, node) >= 0)) {
        rim[count++] = last = node;
      }
    }
    return rim.subarray(0, count);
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
