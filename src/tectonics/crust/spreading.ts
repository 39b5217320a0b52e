// Where plates part, both grow into the gap until they meet in the middle.
import { MinHeap } from "../../core/numeric/heap.ts";
import type { Contact } from "../plates/contacts.ts";
import { BIRTH, BUOYANCY, CONTINENT, LAVA, PARCEL_SIZE, RELIEF, WEAKNESS } from "./crust.ts";
import type { Plate } from "../plates/plate.ts";
import type { World } from "../world.ts";

interface Growth {
  readonly plate: Plate;
  readonly node: number;
  readonly contact: Contact;
}

// How far a continent stretches before it breaks: rigid crust, and the most that weakness adds.
const STRETCH = 110, WEAK_STRETCH = 330;
const FLOOR_BUOYANCY = 260;

/** `contacts` are those of each plate before it moved for `span` Myr. */
export function fillGaps(world: World, contacts: readonly Contact[][], span: number): void {
  const { mesh } = world, { first, links } = mesh;
  const heap = new MinHeap(), growths: Growth[] = [], parcel = new Float32Array(PARCEL_SIZE);
  const offered = new Map(world.plates.map((plate) => [plate, new Set<number>()]));
  function offerAround(plate: Plate, from: number, contact: Contact): void {
    const seen = offered.get(plate)!, { point } = contact;
    for (let link = first[from]; link < first[from + 1]; link++) {
      const node = links[link];
      if (plate.has[node] || seen.has(node)) continue;
      seen.add(node);
      heap.push(growths.length, mesh.squaredDistance(node, point[0], point[1], point[2]));
      growths.push({ plate, node, contact });
    }
  }

  world.plates.forEach((plate, index) => {
    for (const contact of contacts[index]) {
      if (plate.has[contact.node]) offerAround(plate, contact.node, contact);
    }
  });
  while (heap.size > 0) {
    const distance = Math.sqrt(heap.lowest), { plate, node, contact } = growths[heap.pop()];
    // Most often the plate across the edge is there, which spares asking the others.
    const point = plate.worldPoint(node);
    if (contact.other.parcelAt(point) >= 0 || world.parcelAt(point, plate)) continue;
    const { data } = plate, at = plate.at(contact.node);
    for (let field = 0; field < PARCEL_SIZE; field++) parcel[field] = data[at + field];
    // A sliver between two lattices that are not parting is no rift: the old crust closes it.
    if (contact.closing < -1 || distance > 1.2 * mesh.spacing) {
      stretch(parcel, distance + mesh.spacing / 2);
      const early = 1 - 2 * distance / (Math.max(1, -contact.closing) * span);
      parcel[BIRTH] = world.history.time - span * Math.max(0, early);
    }
    plate.add(node, parcel, 0);
    world.history.made += mesh.areas[node];
    offerAround(plate, node, contact);
  }
}

/** Thins a parcel as if drawn out by `distance`. Thinned to nothing, it is new sea floor. */
function stretch(parcel: Float32Array, distance: number): void {
  const weakness = parcel[WEAKNESS], kept = Math.exp(-distance / 60);
  const continent = parcel[CONTINENT] - distance / (STRETCH + WEAK_STRETCH * weakness ** 2);
  parcel[CONTINENT] = Math.max(0, continent);
  // Each stretch of a ridge keeps its own supply of magma, which stripes the floor as it spreads.
  parcel[BUOYANCY] = parcel[BUOYANCY] * kept + FLOOR_BUOYANCY * 2 * (weakness - 0.5) * (1 - kept);
  parcel[RELIEF] *= kept;
  parcel[LAVA] *= kept * kept;
}
