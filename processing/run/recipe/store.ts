// What a recipe's steps pass on: held in memory while there is room, and in files when there is none.
import { join } from "node:path";
import { collectGarbage } from "../../../src/compute/garbage.ts";
import type { Context } from "../../../src/core/context.ts";
import { touching } from "../../../src/io/file_errors.ts";
import { Staging } from "../../../src/io/staging.ts";
import { bandsOf } from "../../../src/raster/bands.ts";
import type { Grid } from "../../../src/raster/grid.ts";
import { pathsOf } from "../../../src/vector/shapes.ts";
import { isLayer, isRaster } from "../../declaration/parameters.ts";
import type { ParameterSpec } from "../../declaration/spec.ts";
import { type FileReference, loadFile } from "../job/inputs.ts";

/** A value, a file that holds it, or both. */
export interface Item {
  value?: unknown;
  file?: FileReference;
  /** A raster's, known without reading its cells. */
  grid?: Grid;
}

// Of a feature on the JavaScript heap, rounded up from a planet's cells and frames.
const BYTES_PER_FEATURE = 500, BYTES_PER_CORNER = 110;
// V8 does not count shared arrays, so by itself it would let them pile up.
const WORTH_COLLECTING = 2 ** 22;

export class Store implements Disposable {
  // Never committed: it is a hidden folder that a later run sweeps away if this one is killed.
  readonly #scratch = new Staging({});
  readonly #spares = new Set<string>();
  #count = 0;
  #dropped = 0;

  /** `folder` is to hold the scratch folder. */
  constructor(readonly items: Map<string, Item>, readonly folder: string) {}

  /** A path whose file is removed once no item has it. */
  sparePath(extension = "tif"): string {
    const path = this.#scratch.pathFor(join(this.folder, `${this.#count++}.${extension}`));
    this.#spares.add(path);
    return path;
  }

  keepOnly(keys: ReadonlySet<string>): void {
    for (const [key, item] of this.items) {
      if (keys.has(key)) continue;
      this.items.delete(key);
      this.#drop(item);
      if (item.file && this.#spares.delete(item.file.path)) Deno.removeSync(item.file.path);
    }
    this.#collect();
  }

  /** The memory that the items take, but for some. */
  bytesBesides(keys: readonly string[]): number {
    return [...this.items].reduce(
      (sum, [key, { value }]) => sum + (keys.includes(key) ? 0 : bytesOf(value)),
      0,
    );
  }

  async valueOf(key: string, parameter: ParameterSpec, context: Context): Promise<unknown> {
    const item = this.items.get(key)!;
    return item.value ??= await loadFile(parameter, item.file!, context);
  }

  /** The item as a job takes it: its file if it can have one, else its value. */
  async referenceTo(key: string, context: Context): Promise<unknown> {
    const item = this.items.get(key)!, { value } = item;
    if (item.file) return item.file;
    if (isLayer(value)) {
      const { writeLayer } = await import("../../../src/io/vector_file.ts");
      await writeLayer((item.file = { path: this.sparePath("gpkg") }).path, value);
    } else if (isRaster(value)) {
      const { writeGeoTiff } = await import("../../../src/io/tiff/write_geotiff.ts");
      const { path } = item.file = { path: this.sparePath() };
      await touching("write", path, () => writeGeoTiff(path, value, "none", context.part(0, 0)));
    }
    return item.file ?? value;
  }

  /** Moves every raster of one band out of memory. */
  async release(context: Context): Promise<void> {
    for (const [key, item] of this.items) {
      if (!isRaster(item.value) || item.value.bands) continue;
      await this.referenceTo(key, context);
      this.#drop(item);
    }
    this.#collect();
  }

  [Symbol.dispose](): void {
    this.#scratch.discard();
  }

  #drop(item: Item): void {
    this.#dropped += bytesOf(item.value);
    item.value = undefined;
  }

  #collect(): void {
    if (this.#dropped < WORTH_COLLECTING) return;
    collectGarbage();
    this.#dropped = 0;
  }
}

function bytesOf(value: unknown): number {
  if (isRaster(value)) return bandsOf(value).reduce((sum, band) => sum + band.values.byteLength, 0);
  if (!isLayer(value)) return 0;
  const corners = value.features.flatMap(({ geometry }) => pathsOf(geometry))
    .reduce((sum, path) => sum + path.length, 0);
  return BYTES_PER_FEATURE * value.features.length + BYTES_PER_CORNER * corners;
}
