// Chooses the type and nodata value of a file, so that no value changes and none reads as nodata.
import { scanCells } from "../../compute/cells.ts";
import { DataError } from "../../core/errors.ts";
import { bandsOf } from "../../raster/bands.ts";
import type { DataType, Raster } from "../../raster/raster.ts";
import { type Values, voidRange } from "./source.ts";

export interface Storage {
  readonly type: DataType;
  readonly nodata: number | undefined;
  /** Whether NaN cells are replaced on their way to the file; also by NaN, whose bits may vary. */
  readonly fillsHoles: boolean;
}

export const ARRAY_TYPES = {
  uint8: Uint8Array,
  int16: Int16Array,
  uint16: Uint16Array,
  int32: Int32Array,
  uint32: Uint32Array,
  float32: Float32Array,
  float64: Float64Array,
} as const;

const INTEGER_LIMITS: Readonly<Record<string, readonly [number, number]>> = {
  uint8: [0, 255],
  int16: [-32768, 32767],
  uint16: [0, 65535],
  int32: [-2147483648, 2147483647],
  uint32: [0, 4294967295],
};
const FLOAT32_LOWEST = -3.4028234663852886e38;
export const USUAL_NODATA = -9999;

/** `nanAllowed` is false for formats that cannot declare NaN as their nodata value. */
export function chooseStorage(raster: Raster, nanAllowed = true): Storage {
  const { dataType, nodata: wanted } = raster, bands = bandsOf(raster).map(({ values }) => values);
  if (dataType !== undefined && !(dataType in ARRAY_TYPES)) {
    const names = Object.keys(ARRAY_TYPES).join(", ");
    throw new DataError(`A raster's dataType must be one of ${names}; found "${dataType}".`);
  }
  const float = bands.every((values) => values instanceof Float32Array) ? "float32" : "float64";
  const limits = INTEGER_LIMITS[dataType ?? ""];
  const types: DataType[] = !limits
    ? [dataType ?? float]
    : bands.every((values) => allWholeWithin(values, ...limits))
    ? [dataType!, float]
    : [float];

  for (const type of types) {
    const [least, most] = INTEGER_LIMITS[type] ?? [];
    const spares = least === undefined
      ? [USUAL_NODATA, FLOAT32_LOWEST, NaN]
      : least < 0
      ? [least, most]
      : [most, least];
    const candidates = [wanted, ...spares]
      .filter((value): value is number => value !== undefined && canStore(type, value))
      .filter((value) => nanAllowed || !Number.isNaN(value));
    for (const candidate of candidates) {
      const nodata = type === "float32" ? Math.fround(candidate) : candidate;
      const found = bands.map((values) => survey(values, ...clashRange(nodata, type)));
      const holes = found.some((band) => band.holes), clashes = found.some((band) => band.clashes);
      if (!holes && (clashes || candidate !== wanted)) {
        return { type, nodata: undefined, fillsHoles: false };
      }
      if (!clashes) return { type, nodata, fillsHoles: holes };
    }
  }
  throw new DataError("The raster uses every value that could stand for nodata.");
}

export function canStore(type: DataType, value: number): boolean {
  const limits = INTEGER_LIMITS[type];
  if (limits) return Number.isInteger(value) && value >= limits[0] && value <= limits[1];
  return Number.isNaN(value) || Number.isFinite(type === "float32" ? Math.fround(value) : value);
}

/** The values that some reader would take for `nodata`. */
export function clashRange(nodata: number, type: DataType): [number, number] {
  const [low, high] = voidRange(nodata, type);
  return [low - (nodata - low), high + (high - nodata)];
}

export function survey(
  values: Values,
  low: number,
  high: number,
): { holes: boolean; clashes: boolean } {
  const { min, max, holes } = scanCells(values);
  if (min <= high && max >= low) {
    for (let cell = 0; cell < values.length; cell++) {
      if (values[cell] >= low && values[cell] <= high) return { holes, clashes: true };
    }
  }
  return { holes, clashes: false };
}

/** The bytes of some values as a file holds them, in a new array or in `scratch`. */
export function storedBytes(
  values: Values,
  { type, nodata = NaN, fillsHoles }: Storage,
  scratch: ArrayBuffer = new ArrayBuffer(values.length * ARRAY_TYPES[type].BYTES_PER_ELEMENT),
): Uint8Array {
  const stored = new ARRAY_TYPES[type](scratch, 0, values.length);
  stored.set(values);
  if (fillsHoles) {
    for (let i = 0; i < values.length; i++) if (values[i] !== values[i]) stored[i] = nodata;
  }
  return new Uint8Array(scratch, 0, stored.byteLength);
}

function allWholeWithin(values: Values, least: number, most: number): boolean {
  for (let cell = 0; cell < values.length; cell++) {
    const value = values[cell];
    if (value < least || value > most || value - Math.floor(value) > 0) return false;
  }
  return true;
}
