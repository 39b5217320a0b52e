// The files of a job, read a window at a time.
import type { Context } from "../../../src/core/context.ts";
import type { Layer } from "../../../src/vector/layer.ts";
import { type Grid, sameGrid, wholeOf } from "../../../src/raster/grid.ts";
import { oneTurnOf } from "../../../src/raster/meridian.ts";
import { resample } from "../../../src/raster/resample.ts";
import { type OpenRaster, openRaster } from "../../../src/io/raster_file.ts";
import { layerIn, transformBetween } from "../../algorithms/reproject.ts";
import { type FileReference, holdsRaster, loadFile } from "../job/inputs.ts";
import { kebabCase } from "../../declaration/names.ts";
import type { ParameterSpec, Spec } from "../../declaration/spec.ts";
import type { Inputs, Overlay } from "../../declaration/tiles/method.ts";
import { narrowed } from "../../declaration/tiles/reading.ts";

export class OpenInputs implements Inputs, Disposable {
  readonly rasters = new Map<string, OpenRaster>();
  readonly overlays = new Map<string, Overlay>();
  /** These are read whole. */
  readonly tables = new Map<string, unknown>();
  storedGrid?: Grid;

  private constructor(readonly files: ReadonlyMap<string, FileReference>) {}

  static async open(
    spec: Spec,
    files: ReadonlyMap<string, FileReference>,
    context: Context,
  ): Promise<OpenInputs> {
    const inputs = new OpenInputs(files);
    try {
      for (const [name, file] of files) {
        await inputs.#add(name, spec.parameters[name], file, context);
      }
      return inputs;
    } catch (error) {
      inputs[Symbol.dispose]();
      throw error;
    }
  }

  get dem(): OpenRaster | undefined {
    return this.rasters.get(this.demName);
  }

  /** Directions stand in for a DEM. */
  get demName(): string {
    return this.files.has("direction") && !this.files.has("dem") ? "direction" : "dem";
  }

  /** Changes when a file does, or when a sidecar changes what it means. */
  fingerprint(): unknown {
    return [...this.files].map(([name, { path }]) => {
      const { files = [path], grid, zUnit, nodata } = this.rasters.get(name) ?? {};
      const stamps = files.map((file) => Deno.statSync(file)).map((
        { size, mtime },
      ) => [size, mtime]);
      return [stamps, grid, zUnit, nodata];
    });
  }

  [Symbol.dispose](): void {
    for (const raster of this.rasters.values()) raster.close();
  }

  async #add(
    name: string,
    parameter: ParameterSpec,
    file: FileReference,
    context: Context,
  ): Promise<void> {
    if (parameter.kind === "table") {
      return void this.tables.set(name, await loadFile(parameter, file, context, kebabCase(name)));
    }
    if (parameter.kind === "mask" && !await holdsRaster(parameter, file)) {
      const layer = await loadFile(parameter, file, context, kebabCase(name)) as Layer;
      return void this.overlays.set(name, {
        parameter,
        ...await ofPolygons(layer, this.dem!.grid),
      });
    }
    const stored = await openRaster(file.path, file, context);
    const raster = { ...stored, grid: oneTurnOf(stored.grid) };
    if (parameter.kind === "raster") this.storedGrid ??= stored.grid;
    this.rasters.set(name, raster);
    if (parameter.kind === "raster") return;
    this.overlays.set(name, { parameter, ...await ofRaster(raster, this.dem!.grid) });
  }
}

async function ofPolygons(layer: Layer, grid: Grid): Promise<Omit<Overlay, "parameter">> {
  const { polygonCoverage } = await import("../../../src/vector/rasterize.ts");
  const polygons = await layerIn(layer, grid.crs);
  return {
    source: "polygons",
    heldBytes: 0,
    read: (window) => polygonCoverage(polygons, grid, window),
  };
}

async function ofRaster(raster: OpenRaster, grid: Grid): Promise<Omit<Overlay, "parameter">> {
  if (sameGrid(grid, raster.grid)) {
    return {
      source: "same grid",
      heldBytes: 0,
      read: async (window) => narrowed(await raster.readWindow(window)),
    };
  }
  const toSource = await transformBetween(grid.crs, raster.grid.crs), whole = wholeOf(raster.grid);
  let values: Float32Array | Float64Array | undefined;
  return {
    source: "other grid",
    heldBytes: whole.width * whole.height * (raster.mayBeWide ? 12 : 4),
    async read(window): Promise<Float32Array> {
      values ??= await raster.readWindow(whole);
      return resample({ grid: raster.grid, values }, grid, "bilinear", toSource, window);
    },
  };
}
