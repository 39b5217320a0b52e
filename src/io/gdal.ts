// The one door to GDAL. It drives the module under gdal3.js's wrapper, which starts twice as fast
// and keeps GDAL's own messages. That module is internal to the package, so the version is pinned.
import { fileURLToPath } from "node:url";
import { DataError } from "../core/errors.ts";
import type { PointTransform } from "../raster/crs.ts";
import { readBytes } from "./file_errors.ts";
import { type FileSystem, gdalPath, showHostFiles } from "./gdal_host_files.ts";

type Argument = string | number | readonly string[];

interface Module {
  FS: FileSystem;
  ENV: Record<string, string>;
  HEAPU32: Uint32Array;
  HEAPF64: Float64Array;
  UTF8ToString(pointer: number): string;
  lengthBytesUTF8(text: string): number;
  stringToUTF8(text: string, pointer: number, bytes: number): void;
  [name: `_${string}`]: (...args: number[]) => number;
}

/** An open file. Its methods throw a `DataError` that holds GDAL's own message. */
export interface GdalDataset {
  /** What `gdalinfo -json` or `ogrinfo -json` prints, parsed. */
  info<Info>(args?: readonly string[]): Info;
  /**
   * Runs `gdal_translate` or `ogr2ogr` into memory, to a file called `name`. Returns that file and
   * its sidecars by name. To read a window of cells: `-of ENVI -srcwin …`.
   */
  translate(name: string, args: readonly string[]): Map<string, Uint8Array>;
  /** GDAL's warnings about this file so far. */
  readonly warnings: readonly string[];
  close(): void;
}

/** A path on the host, or files in memory by name, of which the first is opened. */
export type GdalSource = string | Readonly<Record<string, Uint8Array | string>>;

export interface GdalOpenOptions {
  /** What a message begins with. Default: "Cannot read <path>". */
  failure?: string;
  /** The only drivers to try. */
  drivers?: readonly string[];
  /** The driver's open options, as `NAME=VALUE`. */
  options?: readonly string[];
}

const SCRATCH = "/.gdal";
const OPEN_FLAGS = { raster: 0x42, vector: 0x44 }; // With GDAL_OF_VERBOSE_ERROR.
const LONGITUDE_FIRST = 0;
const SETTINGS = {
  PROJ_LIB: "/usr/share/proj",
  GDAL_DATA: "/usr/share/gdal",
  CPL_TMPDIR: SCRATCH,
  // Otherwise any conversion from a GeoPackage fails.
  OGR2OGR_USE_ARROW_API: "NO",
  // The file system in memory reports no free space.
  CHECK_DISK_FREE_SPACE: "FALSE",
  // Sidecars are then found by name, which needs no leave to list their folder.
  GDAL_DISABLE_READDIR_ON_OPEN: "TRUE",
  // By default GDAL falls silent for good after a thousand messages.
  CPL_MAX_ERROR_REPORTS: "-1",
  // So that equal runs write equal bytes.
  OGR_CURRENT_DATE: "1970-01-01T00:00:00.000Z",
  GDAL_CACHEMAX: "64",
};

let loading: Promise<Gdal> | undefined;

/**
 * GDAL, started on first use, which takes about half a second. It needs leave to read its own
 * package and the files that it opens, and never writes to the host.
 */
export function loadGdal(): Promise<Gdal> {
  return loading ??= start();
}

async function start(): Promise<Gdal> {
  const [script, wasmBinary, data] = await Promise.all([
    import("gdal3.js/build/package/gdal3WebAssembly.js"),
    ...["wasm", "data"].map((extension) =>
      readBytes(
        fileURLToPath(import.meta.resolve(`gdal3.js/dist/package/gdal3WebAssembly.${extension}`)),
      )
    ),
  ]);
  const log: string[] = [];
  const module: Module = await script.default({
    wasmBinary,
    getPreloadedPackage: () => data.buffer,
    preRun: [({ ENV }: Module) => Object.assign(ENV, SETTINGS)],
    print: () => {},
    printErr: (line: string) => log.length < 100 && log.push(line),
  });
  module.FS.mkdir(SCRATCH);
  showHostFiles(module.FS);
  module._GDALAllRegister();
  return new Gdal(module, log);
}

export class Gdal {
  readonly #module: Module;
  readonly #log: string[];
  #folders = 0;

  constructor(module: Module, log: string[]) {
    this.#module = module;
    this.#log = log;
  }

  open(source: GdalSource, kind: "raster" | "vector", how: GdalOpenOptions = {}): GdalDataset {
    const onHost = typeof source === "string";
    const name = onHost ? source : Object.keys(source)[0];
    const folder = onHost ? undefined : this.#makeFolder(source);
    const path = onHost ? gdalPath(source) : `${folder}/${name}`;
    const warnings: string[] = [];
    const attempt = <T>(action: () => T): T =>
      this.#attempt(how.failure ?? `Cannot read ${name}`, action, warnings);
    const [Info, Translate] = kind === "raster"
      ? ["GDALInfo", "GDALTranslate"]
      : ["GDALVectorInfo", "GDALVectorTranslate"];
    const withOptions = <T>(tool: string, args: readonly string[], use: (at: number) => T): T => {
      const options = attempt(() => this.#call(`${tool}OptionsNew`, args, 0));
      try {
        return use(options);
      } finally {
        this.#call(`${tool}OptionsFree`, options);
      }
    };

    let handle = 0;
    try {
      handle = attempt(() =>
        this.#call("GDALOpenEx", path, OPEN_FLAGS[kind], how.drivers ?? 0, how.options ?? 0, 0)
      );
    } finally {
      if (!handle && folder) this.#removeFolder(folder);
    }
    return {
      warnings,
      info: (args = []) =>
        withOptions(Info, ["-json", ...args], (options) => {
          return JSON.parse(this.#takeText(attempt(() => this.#call(Info, handle, options))));
        }),
      translate: (target, args) =>
        withOptions(Translate, args, (options) => {
          const into = this.#makeFolder({}), to = `${into}/${target}`, list = this.#cell(handle);
          try {
            attempt(() => {
              const made = kind === "raster"
                ? this.#call(Translate, to, handle, options, 0)
                : this.#call(Translate, to, 0, 1, list, options, 0);
              if (made) this.#call("GDALClose", made);
              // A damaged source may only be logged, and leave a part of the output missing.
              return made && !this.#log.some((line) => line.startsWith("ERROR"));
            });
            const { FS } = this.#module;
            return new Map(this.#list(into).map((file) => [file, FS.readFile(`${into}/${file}`)]));
          } finally {
            this.#module._free(list);
            this.#removeFolder(into);
          }
        }),
      close: () => {
        if (!handle) return;
        this.#call("GDALClose", handle);
        handle = 0;
        if (folder) this.#removeFolder(folder);
      },
    };
  }

  /** Opens a file for the length of `use`. */
  using<T>(
    source: GdalSource,
    kind: "raster" | "vector",
    use: (dataset: GdalDataset) => T,
    how?: GdalOpenOptions,
  ): T {
    const dataset = this.open(source, kind, how);
    try {
      return use(dataset);
    } finally {
      dataset.close();
    }
  }

  /** Any definition that GDAL understands, as WKT 1 where that can express it. */
  wkt(definition: string): string {
    return this.#withCrs(definition, (crs) => {
      const result = this.#cell(0);
      try {
        this.#attempt("Not a CRS for maps", () => this.#call("OSRExportToWkt", crs, result) === 0);
        return this.#takeText(this.#module.HEAPU32[result >>> 2]);
      } finally {
        this.#module._free(result);
      }
    });
  }

  /** PROJ's transform between two definitions. It is never freed, so keep it. */
  transform(from: string, to: string): PointTransform {
    const module = this.#module;
    const handle = this.#withCrs(from, (source) =>
      this.#withCrs(to, (target) =>
        this.#attempt(
          "Cannot transform between the two CRSs",
          () => this.#call("OCTNewCoordinateTransformation", source, target),
        )));
    const point = module._malloc(16) >>> 0, at = point >>> 3;
    return (x, y) => {
      module.HEAPF64[at] = x;
      module.HEAPF64[at + 1] = y;
      const done = module._OCTTransform(handle, 1, point, point + 8, 0);
      const east = module.HEAPF64[at], north = module.HEAPF64[at + 1];
      return done && Number.isFinite(east + north) ? [east, north] : [NaN, NaN];
    };
  }

  #withCrs<T>(definition: string, use: (crs: number) => T): T {
    const crs = this.#call("OSRNewSpatialReference", 0);
    try {
      this.#attempt("Unknown CRS", () => this.#call("OSRSetFromUserInput", crs, definition) === 0);
      this.#call("OSRSetAxisMappingStrategy", crs, LONGITUDE_FIRST);
      return use(crs);
    } finally {
      this.#call("OSRDestroySpatialReference", crs);
    }
  }

  /** The result of `action`, unless it is falsy: then what GDAL logged is thrown. */
  #attempt<T>(failure: string, action: () => T, warnings: string[] = []): T {
    this.#log.length = 0;
    let result: T | undefined, cause: unknown;
    try {
      result = action();
    } catch (error) {
      // A trap or a C++ exception leaves the module in doubt, so the next user gets a new one.
      loading = undefined;
      cause = error;
    }
    const logged = (level: string): string[] =>
      this.#log.filter((line) => line.startsWith(level)).map((line) =>
        line.replace(/^\w+ \d+: /, "").replace(/\/\.gdal\/\d+\//g, "").replace(/[.\s]+$/, "")
      );
    warnings.push(...logged("Warning").filter((line) => !warnings.includes(line)));
    if (result) return result;
    const reasons = [...new Set(logged("ERROR"))].slice(0, 2).join("; ");
    throw new DataError(reasons ? `${failure}: ${reasons}.` : `${failure}.`, { cause });
  }

  /** Calls a C function. Texts and lists of texts are lent to it for the call. */
  #call(name: string, ...args: Argument[]): number {
    const module = this.#module, lent: number[] = [];
    const lend = (value: Argument): number => {
      if (typeof value === "number") return value;
      const items = typeof value === "string" ? [] : [...value.map(lend), 0];
      const bytes = typeof value === "string"
        ? module.lengthBytesUTF8(value) + 1
        : 4 * items.length;
      const pointer = module._malloc(bytes) >>> 0;
      if (typeof value === "string") module.stringToUTF8(value, pointer, bytes);
      else module.HEAPU32.set(items, pointer >>> 2);
      lent.push(pointer);
      return pointer;
    };
    try {
      return module[`_${name}`](...args.map(lend)) >>> 0;
    } finally {
      for (const pointer of lent) module._free(pointer);
    }
  }

  #cell(value: number): number {
    const pointer = this.#module._malloc(4) >>> 0;
    this.#module.HEAPU32[pointer >>> 2] = value;
    return pointer;
  }

  #takeText(pointer: number): string {
    const text = this.#module.UTF8ToString(pointer);
    this.#module._free(pointer);
    return text;
  }

  #makeFolder(files: Exclude<GdalSource, string>): string {
    const folder = `${SCRATCH}/${this.#folders++}`;
    this.#module.FS.mkdir(folder);
    for (const [name, data] of Object.entries(files)) {
      this.#module.FS.writeFile(`${folder}/${name}`, data, { canOwn: true });
    }
    return folder;
  }

  #list(folder: string): string[] {
    return this.#module.FS.readdir(folder).filter((name) => name !== "." && name !== "..");
  }

  #removeFolder(folder: string): void {
    for (const name of this.#list(folder)) this.#module.FS.unlink(`${folder}/${name}`);
    this.#module.FS.rmdir(folder);
  }
}
