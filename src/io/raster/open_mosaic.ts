// A VRT that only lays GeoTIFFs side by side, read without GDAL: sooner, faster, and with ZSTD.
import { dirname, resolve } from "node:path";
import { sharedArray } from "../../compute/memory.ts";
import type { Context } from "../../core/context.ts";
import { DataError, FileError } from "../../core/errors.ts";
import type { Window } from "../../raster/grid.ts";
import { exists } from "../file_errors.ts";
import { elementsOf, parseXml, textOf, type XmlElement } from "../xml.ts";
import { numberOf } from "./metadata.ts";
import { sidecarCrs } from "./sidecar_crs.ts";
import {
  type BandSource,
  convertRow,
  fitsFloat32,
  overlapOf,
  type ValueRule,
  type Values,
  voidRange,
} from "./source.ts";
import { parseVrt, storedTypeOf } from "./vrt.ts";

/** One file's place in the mosaic. */
interface Patch {
  readonly path: string;
  readonly band: number;
  /** The cells of the mosaic that it covers. */
  readonly place: Window;
  /** The mosaic's column and row of the file's first cell. */
  readonly origin: readonly [number, number];
  /** The stored number through which earlier patches show. */
  readonly clear: number | undefined;
}

type Opener = (path: string, band: number) => Promise<BandSource>;

const PLAIN_ELEMENTS = /^(Source(Filename|Band|Properties)|SrcRect|DstRect|NODATA)$/i;
const MAX_OPEN_FILES = 32;
// Patches are read in bands of whole tiles, whatever their usual size.
const BAND_ROWS = 512, BAND_CELLS = 2 ** 22;

/** Undefined for a VRT that resamples, computes, masks or holds other formats. */
export async function openMosaic(
  path: string,
  text: string,
  band: number,
  wantsCrs: boolean,
  open: Opener,
): Promise<BandSource | undefined> {
  const xml = parseXml(text);
  if (!xml || xml.attributes.subclass || !elementsOf(xml, "VRTRasterBand").length) return undefined;
  const { header, wkt, element, masked } = parseVrt(xml, band, path);
  const parts = elementsOf(element, "*"),
    { subclass = "VRTSourcedRasterBand" } = element.attributes;
  if (subclass !== "VRTSourcedRasterBand") return undefined;
  if (parts.some(({ name }) => /^(HideNoData|ColorTable)/i.test(name))) return undefined;
  const patches = parts.filter(({ name }) => /Source$/i.test(name))
    .map((source) => patchOf(source, header.storedType, path));
  const sized = [header.width, header.height].every((side) => Number.isInteger(side) && side > 0);
  if (masked || !sized || !patches.every((patch) => patch !== undefined)) return undefined;
  const lost = patches.find((patch) => !exists(patch.path));
  if (lost) throw new FileError(`Cannot read ${path}: its source ${lost.path} is missing.`);

  const crs = wantsCrs && wkt ? await sidecarCrs(wkt, path) : undefined;
  const files = new PatchReader(open, header.storedType);
  try {
    const first = patches.length ? await files.sourceOf(patches[0]) : undefined;
    return {
      ...header,
      crs,
      block: first?.block ?? { width: 1, height: 1 },
      parts: patches.map(({ path }) => path),
      async read(window, target, rule, context): Promise<boolean> {
        if (!convertRow([rule.missing], 0, 0, target, 0, 1, rule)) return false;
        target.fill(target[0], 0, window.width * window.height);
        const touched = patches.filter(({ place }) => overlapOf(place, window));
        for (const [index, patch] of touched.entries()) {
          const part = context.part(index / touched.length, (index + 1) / touched.length);
          if (!await files.paint(patch, window, target, rule, part)) return false;
        }
        return true;
      },
      close: () => files.close(),
    };
  } catch (error) {
    files.close();
    throw error;
  }
}

function patchOf(xml: XmlElement, storedType: string, vrt: string): Patch | undefined {
  const [file] = elementsOf(xml, "SourceFilename");
  const name = textOf(file) ?? "", kind = xml.name;
  const [from, to] = ["SrcRect", "DstRect"].map((rectangle) => windowIn(xml, rectangle));
  const band = Number(textOf(xml, "SourceBand") ?? 1);
  const type = elementsOf(xml, "SourceProperties")[0]?.attributes.datatype;
  const plain = /^(Simple|Complex)Source$/.test(kind) &&
    elementsOf(xml, "*").every((child) => PLAIN_ELEMENTS.test(child.name)) &&
    /\.tiff?$/i.test(name) && !/^(\/vsi|\w\w+:)/.test(name) && Number.isInteger(band) &&
    type !== undefined && storedTypeOf(type) === storedType;
  if (!plain || !from || !to || from.width !== to.width || from.height !== to.height) return;
  return {
    path: resolve(file.attributes.relativetovrt === "1" ? dirname(vrt) : ".", name),
    band,
    place: to,
    origin: [to.col - from.col, to.row - from.row],
    clear: kind === "ComplexSource" ? numberOf(textOf(xml, "NODATA")) : undefined,
  };
}

/** Undefined unless the rectangle is of whole cells. */
function windowIn(xml: XmlElement, name: string): Window | undefined {
  const { xoff, yoff, xsize, ysize } = elementsOf(xml, name)[0]?.attributes ?? {};
  const numbers = [xoff, yoff, xsize, ysize].map(Number);
  if (!numbers.every((number) => Math.abs(number - Math.round(number)) < 1e-3)) return undefined;
  const [col, row, width, height] = numbers.map(Math.round);
  return { col, row, width, height };
}

/** Keeps the files that were used last open, and one buffer for all of them. */
class PatchReader {
  readonly #sources = new Map<Patch, BandSource>();
  readonly #open: Opener;
  readonly #storedType: string;
  #buffer: Values = new Float32Array();

  constructor(open: Opener, storedType: string) {
    this.#open = open;
    this.#storedType = storedType;
  }

  async sourceOf(patch: Patch): Promise<BandSource> {
    const source = this.#sources.get(patch) ?? await this.#open(patch.path, patch.band);
    this.#sources.delete(patch);
    this.#sources.set(patch, source);
    if (this.#sources.size > MAX_OPEN_FILES) {
      const [[oldest, unused]] = this.#sources;
      unused.close();
      this.#sources.delete(oldest);
    }
    if (source.storedType === this.#storedType) return source;
    throw new DataError(
      `${patch.path} holds ${source.storedType}, but its VRT expects ${this.#storedType}. ` +
        "Build the VRT again.",
    );
  }

  async paint(
    patch: Patch,
    window: Window,
    target: Values,
    rule: ValueRule,
    context: Context,
  ): Promise<boolean> {
    const source = await this.sourceOf(patch), [left, top] = patch.origin;
    const whole = { col: left, row: top, width: source.width, height: source.height };
    const area = overlapOf(whole, overlapOf(patch.place, window)!);
    if (!area) return true;
    const stored: ValueRule = {
      voids: [...voidRange(patch.clear, source.storedType), NaN, NaN],
      scale: 1,
      offset: -0,
      missing: source.nodata ?? 0,
      exact: false,
    };
    const { width } = area, end = area.row + area.height;
    const step = BAND_ROWS * Math.max(1, Math.floor(BAND_CELLS / BAND_ROWS / width));
    for (let row = area.row, height; row < end; row += height) {
      height = Math.min(step - (row - top) % BAND_ROWS, end - row);
      const samples = this.#room(width * height);
      const part = context.part(
        (row - area.row) / area.height,
        1 - (end - row - height) / area.height,
      );
      await source.read(
        { col: area.col - left, row: row - top, width, height },
        samples,
        stored,
        part,
      );
      for (let y = 0; y < height; y++) {
        const line = samples.subarray(y * width, (y + 1) * width);
        const to = (row + y - window.row) * window.width + area.col - window.col;
        if (!paintRow(line, target, to, rule, patch.clear === undefined)) return false;
      }
    }
    return true;
  }

  close(): void {
    for (const source of this.#sources.values()) source.close();
    this.#sources.clear();
  }

  #room(cells: number): Values {
    if (this.#buffer.length >= cells) return this.#buffer;
    return this.#buffer = fitsFloat32(this.#storedType)
      ? sharedArray(Float32Array, cells)
      : sharedArray(Float64Array, cells);
  }
}

function paintRow(
  line: Values,
  target: Values,
  to: number,
  rule: ValueRule,
  opaque: boolean,
): boolean {
  if (opaque) return convertRow(line, 0, 1, target, to, line.length, rule);
  for (let start = 0, end = 0; start < line.length; start = ++end) {
    while (end < line.length && line[end] === line[end]) end++;
    if (!convertRow(line, start, 1, target, to + start, end - start, rule)) return false;
  }
  return true;
}
