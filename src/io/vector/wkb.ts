// Well-known binary (OGC Simple Features 1.2), inside a GeoPackage's geometry header.
import type { Geometry, Position } from "../../vector/layer.ts";
import type { Bounds } from "../../raster/grid.ts";

const TYPES = ["Point", "LineString", "Polygon", "MultiPoint", "MultiLineString", "MultiPolygon"];
const COLLECTION = 7;
const ENVELOPE_BYTES = [0, 32, 48, 48, 64];

/** A type beyond the seven plain ones: arcs and surfaces. */
export class CurvedGeometry extends Error {}

/** The parts of a blob that are not empty, without Z and M. A short blob throws a `RangeError`. */
export function decodeGeometry(blob: Uint8Array): Geometry[] {
  const view = new DataView(blob.buffer, blob.byteOffset, blob.byteLength);
  let at = 8 + ENVELOPE_BYTES[blob[3] >> 1 & 7];
  if (view.getUint16(0) !== 0x4750 || !at) throw new RangeError("No geometry header.");

  function read(): Geometry[] {
    const little = view.getUint8(at++) === 1;
    const integer = (): number => view.getUint32((at += 4) - 4, little);
    const code = integer(), iso = code & 0xffff, type = iso % 1000;
    // Z and M are thousands in the ISO's codes, and high bits in the older ones.
    const extras = Math.ceil(Math.floor(iso / 1000) / 2) + (code >>> 31) + (code >>> 30 & 1);
    const many = <T>(item: () => T): T[] => {
      const items = [];
      for (let count = integer(); count > 0; count--) items.push(item());
      return items;
    };
    const position = (): Position => {
      const start = at;
      at += 16 + 8 * extras;
      return [view.getFloat64(start, little), view.getFloat64(start + 8, little)];
    };
    if (type === COLLECTION) return many(read).flat();
    if (!TYPES[type - 1]) throw new CurvedGeometry();
    const coordinates = type === 1
      ? position()
      : type === 2
      ? many(position)
      : type === 3
      ? many(() => many(position))
      : many(read).flat().map((part) => {
        if (part.type !== TYPES[type - 4]) throw new RangeError("A part of another type.");
        return part.coordinates;
      });
    const empty = !coordinates.length || Number.isNaN(coordinates[0]);
    return empty ? [] : [{ type: TYPES[type - 1], coordinates } as Geometry];
  }
  return read();
}

/** Encodes into one buffer that grows, since making a buffer for each shape is slow. */
export class GeometryEncoder {
  #view = new DataView(new ArrayBuffer(1 << 16));
  #at = 0;

  constructor(private readonly srsId: number, private readonly multi: boolean) {}

  /** Lets the next blobs overwrite those made so far. */
  reuse(): void {
    this.#at = 0;
  }

  encode(geometry: Geometry, bounds: Bounds): Uint8Array {
    const start = this.#at, type = TYPES.indexOf(geometry.type) + 1;
    const enveloped = type > 1 || this.multi;
    this.#reserve(64);
    this.#integer(enveloped ? 0x03005047 : 0x01005047); // "GP", version 0, flags.
    this.#integer(this.srsId);
    if (enveloped) {
      this.#pair(bounds[0], bounds[2]);
      this.#pair(bounds[1], bounds[3]);
    }
    if (type > 3) this.#shape(type, geometry.coordinates);
    else if (this.multi) this.#shape(type + 3, [geometry.coordinates]);
    else this.#shape(type, geometry.coordinates);
    return new Uint8Array(this.#view.buffer, start, this.#at - start);
  }

  #shape(type: number, coordinates: unknown[]): void {
    this.#reserve(32);
    this.#view.setUint8(this.#at++, 1);
    this.#integer(type);
    if (type === 1) return this.#pair(...coordinates as Position);
    if (type === 2) return this.#path(coordinates as Position[]);
    this.#integer(coordinates.length);
    for (const part of coordinates as Position[][]) {
      if (type === 3) this.#path(part);
      else this.#shape(type - 3, part);
    }
  }

  #path(path: Position[]): void {
    this.#reserve(4 + 16 * path.length);
    this.#integer(path.length);
    for (const position of path) this.#pair(position[0], position[1]);
  }

  #pair(first: number, second: number): void {
    this.#view.setFloat64(this.#at, first, true);
    this.#view.setFloat64(this.#at + 8, second, true);
    this.#at += 16;
  }

  #integer(value: number): void {
    this.#view.setInt32(this.#at, value, true);
    this.#at += 4;
  }

  #reserve(bytes: number): void {
    if (this.#at + bytes <= this.#view.byteLength) return;
    const larger = new Uint8Array(2 * (this.#at + bytes));
    larger.set(new Uint8Array(this.#view.buffer, 0, this.#at));
    this.#view = new DataView(larger.buffer);
  }
}
