// A world as a file. After the line "Terrarill planet <version>" comes one gzip stream, whose
// checksum finds damage. It holds a line of JSON, and then for each plate its nodes as int32 and
// its parcels as float32, little-endian.
import type { Context } from "../core/context.ts";
import { DataError, ParameterError } from "../core/errors.ts";
import { between, type Form, isText, misfit, oneOf, tuple, whole } from "../core/form.ts";
import { icosphereSize } from "../mesh/icosphere.ts";
import type { Pose } from "../mesh/pose.ts";
import type { Vector } from "../mesh/vector.ts";
import { PARCEL_SIZE } from "./crust/crust.ts";
import { Plate, type PlateTraits } from "./plates/plate.ts";
import { type ModelDomain, modelDomainOf, type Shape, sidesOf } from "./model_domain.ts";
import { EVENT_TYPES, type History, MAX_PLATES, type Settings, World } from "./world.ts";

interface SavedPlate extends PlateTraits {
  readonly motion: Vector;
  readonly pose: Pose;
  readonly area: number;
  readonly firstArea: number;
  readonly parcels: number;
}

interface Header {
  readonly shape: Shape;
  readonly settings: Settings;
  readonly history: History;
  readonly plates: readonly SavedPlate[];
}

const VERSION = 1;
const FIRST_LINE = /^Terrarill planet (\d+)\n/;
const MOST_PACKING = 100;

// Wider than any run makes them, and narrow enough that the simulation stays finite.
const MODEST = between(-1e9, 1e9), AMOUNT = between(-1, 1e18), TIME = between(0, 1e7);
const VECTOR = tuple(MODEST, MODEST, MODEST);
const AXIS: Form = (value) =>
  misfit(value, VECTOR) === undefined && Math.abs(Math.hypot(...value as Vector) - 1) < 1e-3;
const PLANET = { radius: between(1e4, 3e7) };
const TERRAIN: Form = (value) => {
  try {
    // In km. A CRS without its sizes gives none, or throws.
    return misfit(value, { bounds: tuple(MODEST, MODEST, MODEST, MODEST) }) === undefined &&
      sidesOf(value as Shape).every(between(1e-6, 2e5));
  } catch {
    return false;
  }
};
const HEADER: Form = {
  shape: { kind: oneOf("planet", "terrain"), level: whole(3, 11) },
  settings: {
    seed: Number.isFinite,
    plates: whole(1, MAX_PLATES),
    givenPlates: oneOf(true, false),
    timeStep: between(0.1, 10),
    landPercent: between(1, 99),
    impacts: between(0, 1000),
    hotspots: between(0, 200),
  },
  history: {
    time: TIME,
    made: AMOUNT,
    destroyed: AMOUNT,
    impacts: AMOUNT,
    nextPlateId: whole(1, 1e9),
    events: [{
      type: oneOf(...EVENT_TYPES),
      time: MODEST,
      point: VECTOR,
      diameter: between(1e-3, 1e6),
    }],
    vents: [{ type: oneOf(...EVENT_TYPES), time: MODEST, point: VECTOR, plate: MODEST }],
  },
  plates: [{
    id: whole(0, 1e9),
    name: isText,
    density: MODEST,
    drive: VECTOR,
    motion: VECTOR,
    pose: tuple(AXIS, AXIS, AXIS, VECTOR),
    area: AMOUNT,
    firstArea: AMOUNT,
    parcels: whole(0, 2 ** 31),
  }],
};

export async function encodeState({ shape }: ModelDomain, world: World): Promise<Uint8Array> {
  const { settings, history } = world, blocks: BlobPart[] = [];
  const plates = world.plates.map((plate): SavedPlate => {
    const nodes = Int32Array.from(plate.parcels());
    const data = new Float32Array(nodes.length * PARCEL_SIZE)
      .map((_, at) => plate.data[plate.at(nodes[Math.floor(at / PARCEL_SIZE)]) + at % PARCEL_SIZE]);
    blocks.push(nodes, data);
    const { id, name, density, drive, motion, pose, area, firstArea } = plate;
    return { id, name, density, drive, motion, pose, area, firstArea, parcels: nodes.length };
  });
  const header: Header = { shape, settings, history, plates };
  const packed = new Blob([`${JSON.stringify(header)}\n`, ...blocks]).stream()
    .pipeThrough(new CompressionStream("gzip"));
  return new Blob([`Terrarill planet ${VERSION}\n`, await new Response(packed).blob()]).bytes();
}

export async function decodeState(
  bytes: Uint8Array,
  kind: Shape["kind"],
  context: Context,
): Promise<{ domain: ModelDomain; world: World }> {
  const body = await unpacked(bytes, context);
  let end = body.indexOf(10) + 1;
  const { shape, settings, history, plates } = headerOf(body.subarray(0, end));
  if (shape.kind !== kind) {
    throw new ParameterError(`resume was saved by tectonic-${shape.kind}; resume it there.`);
  }
  // Crust covers the world, so the file's length vouches for the level that it claims.
  const parcels = plates.reduce((sum, plate) => sum + plate.parcels, 0);
  if (4 * parcels * (1 + PARCEL_SIZE) !== body.length - end) throw damaged("its length");
  if (parcels < icosphereSize(shape.level) / 2) throw damaged("shape.level");
  const domain = modelDomainOf(shape, plates.length, context),
    world = new World(domain.mesh, settings);
  const take = (numbers: number): ArrayBuffer => body.slice(end, end += 4 * numbers).buffer;
  world.history = history;
  world.plates = plates.map((saved) => {
    const plate = new Plate(domain.mesh, saved), nodes = new Int32Array(take(saved.parcels));
    const data = new Float32Array(take(saved.parcels * PARCEL_SIZE));
    const inOrder = nodes.every((node, at) =>
      node > (nodes[at - 1] ?? -1) && node < domain.mesh.size
    );
    if (!inOrder || !data.every(MODEST)) throw damaged(`the crust of plate ${saved.id}`);
    nodes.forEach((node, index) => plate.add(node, data, index * PARCEL_SIZE));
    const { motion, pose, area, firstArea } = saved;
    return Object.assign(plate, { motion, pose, area, firstArea });
  });
  world.updateRims();
  return { domain, world };
}

function damaged(place: string): DataError {
  return new DataError(`resume is damaged: ${place} cannot be right.`);
}

function headerOf(line: Uint8Array): Header {
  let header: Header;
  try {
    header = JSON.parse(new TextDecoder().decode(line));
  } catch {
    throw damaged("its header");
  }
  const fault = misfit(header, HEADER) ??
    misfit(header, { shape: header.shape.kind === "planet" ? PLANET : TERRAIN });
  if (fault !== undefined) throw damaged(fault.slice(1) || "its header");
  return header;
}

async function unpacked(bytes: Uint8Array, context: Context): Promise<Uint8Array> {
  const line = FIRST_LINE.exec(new TextDecoder().decode(bytes.subarray(0, 32)));
  if (!line) throw new DataError("resume is not a saved planet. Give the file that state wrote.");
  if (Number(line[1]) > VERSION) {
    throw new DataError(
      `resume has format version ${
        line[1]
      }, but this Terrarill reads up to ${VERSION}. Upgrade it.`,
    );
  }
  const { gunzipSync } = await import("node:zlib");
  // A gzip stream ends with its unpacked length. Crust packs to about a third.
  const size = new DataView(bytes.buffer, bytes.byteOffset).getUint32(bytes.length - 4, true);
  if (size < MOST_PACKING * bytes.length) context.requireMemory(2 * size, "resume");
  try {
    const maxOutputLength = Math.min(size, MOST_PACKING * bytes.length);
    return new Uint8Array(gunzipSync(bytes.subarray(line[0].length), { maxOutputLength }));
  } catch {
    throw new DataError("resume is damaged or cut short: its checksum does not match.");
  }
}
