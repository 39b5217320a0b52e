// A world as a file. After the line "Terrarill planet <version>" comes one gzip stream, whose
// checksum finds damage. It holds a line of JSON, and then for each plate its nodes as int32 and
// its parcels as float32, little-endian.
import type { Context } from "../core/context.ts";
import { DataError, ParameterError } from "../core/errors.ts";
import type { Pose } from "../mesh/pose.ts";
import type { Vector } from "../mesh/vector.ts";
import { PARCEL_SIZE } from "./crust/crust.ts";
import { Plate, type PlateTraits } from "./plates/plate.ts";
import { type ModelDomain, modelDomainOf, type Shape } from "./model_domain.ts";
import { type History, type Settings, World } from "./world.ts";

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
  const body = await unpacked(bytes);
  let end = body.indexOf(10) + 1;
  const { shape, settings, history, plates }: Header = JSON.parse(
    new TextDecoder().decode(body.subarray(0, end)),
  );
  if (shape.kind !== kind) {
    throw new ParameterError(`resume was saved by tectonic-${shape.kind}; resume it there.`);
  }
  const domain = modelDomainOf(shape, plates.length, context),
    world = new World(domain.mesh, settings);
  const take = (numbers: number): ArrayBuffer => body.slice(end, end += 4 * numbers).buffer;
  world.history = history;
  world.plates = plates.map((saved) => {
    const plate = new Plate(domain.mesh, saved), nodes = new Int32Array(take(saved.parcels));
    const data = new Float32Array(take(saved.parcels * PARCEL_SIZE));
    nodes.forEach((node, index) => plate.add(node, data, index * PARCEL_SIZE));
    const { motion, pose, area, firstArea } = saved;
    return Object.assign(plate, { motion, pose, area, firstArea });
  });
  world.updateRims();
  return { domain, world };
}

async function unpacked(bytes: Uint8Array): Promise<Uint8Array> {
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
  try {
    return new Uint8Array(gunzipSync(bytes.subarray(line[0].length)));
  } catch {
    throw new DataError("resume is damaged or cut short: its checksum does not match.");
  }
}
