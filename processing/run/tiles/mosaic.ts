// An output that is a VRT: the task of each tile writes a GeoTIFF, and the last only lists them.
import { basename, join } from "node:path";
import { wktOf } from "../../../src/io/crs_lookup.ts";
import { exists, touching } from "../../../src/io/file_errors.ts";
import { isUnplaced, provenanceItems, UNIT_NAMES } from "../../../src/io/raster/metadata.ts";
import { vrtText } from "../../../src/io/raster/vrt.ts";
import { type TiledImage, TiledWriter } from "../../../src/io/tiff/tiled_writer.ts";
import { removeIfThere } from "../../../src/io/tile_scratch.ts";
import { windowGrid } from "../../../src/raster/grid.ts";
import type { Task } from "../../declaration/tiles/method.ts";

const TILE_FILE = /^[0-9a-z]+-\d+x\d+-\d+\.tif(\.|$)/;

export function isMosaicPath(path: string): boolean {
  return /\.vrt$/i.test(path);
}

/** Tiles are named for the work that made them, so an older mosaic stays whole until the end. */
export class Mosaic {
  readonly #folder: string;
  readonly #prefix: string;
  readonly #image: TiledImage;

  constructor(path: string, key: string, image: TiledImage, readonly task: Task) {
    const { width, height } = task.tiling.tile;
    this.#folder = `${path}.tiles`;
    this.#prefix = `${key}-${width}x${height}-`;
    // No tile knows the others' values, and NaN clashes with none.
    this.#image = image.type.startsWith("float") ? { ...image, nodata: NaN } : image;
  }

  /** Writes the task's own tile, which appears whole or not at all. */
  async writeTile(fill: (writer: TiledWriter) => Promise<void>): Promise<void> {
    const { tile, window } = this.task, path = join(this.#folder, `${this.#prefix}${tile}.tif`);
    const partial = `${path}.${crypto.randomUUID()}`;
    await touching("write", path, () => Deno.mkdirSync(this.#folder, { recursive: true }));
    {
      const grid = windowGrid(this.#image.grid, window);
      using writer = new TiledWriter(partial, { ...this.#image, grid }, path);
      await fill(writer);
      await writer.finish();
    }
    await touching("write", path, () => {
      if (exists(`${partial}.aux.xml`)) Deno.renameSync(`${partial}.aux.xml`, `${path}.aux.xml`);
      Deno.renameSync(partial, path);
    });
  }

  async text(): Promise<string> {
    const { grid, type, nodata, zUnit, provenance } = this.#image, { tiling } = this.task;
    const sources = [];
    for (let tile = 0; tile < tiling.count; tile++) {
      const size = tiling.window(tile),
        name = `${basename(this.#folder)}/${this.#prefix}${tile}.tif`;
      // Columns past a full turn repeat the first ones.
      for (let col = size.col; col < grid.width; col += tiling.grid.width) {
        sources.push({
          name,
          size,
          place: { ...size, col, width: Math.min(size.width, grid.width - col) },
        });
      }
    }
    return vrtText(sources, { ...grid, type }, {
      wkt: grid.crs ? await wktOf(grid.crs) : undefined,
      transform: isUnplaced(grid) ? undefined : grid.transform,
      nodata,
      unit: zUnit && UNIT_NAMES[zUnit],
    }, provenanceItems(provenance));
  }

  /** Once the new VRT stands, removes the tiles of earlier runs and of killed tasks. */
  sweep(): void {
    for (const { name } of [...Deno.readDirSync(this.#folder)]) {
      const isCurrent = name.startsWith(this.#prefix) && /\.tif(\.aux\.xml)?$/.test(name);
      if (TILE_FILE.test(name) && !isCurrent) removeIfThere(join(this.#folder, name));
    }
  }
}
