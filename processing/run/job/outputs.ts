// Checks where outputs go before the work starts, and stages them when it is done.
import { extname } from "node:path";
import type { Context } from "../../../src/core/context.ts";
import { ParameterError } from "../../../src/core/errors.ts";
import type { Layer } from "../../../src/vector/layer.ts";
import type { Grid } from "../../../src/raster/grid.ts";
import type { Picture } from "../../../src/raster/picture.ts";
import type { Raster } from "../../../src/raster/raster.ts";
import type { AttributeTable } from "../../../src/table/table.ts";
import { touching } from "../../../src/io/file_errors.ts";
import { requireOwnPrjs, reserveFile } from "../../../src/io/namesakes.ts";
import type { Staging } from "../../../src/io/staging.ts";
import { kebabCase } from "../../declaration/names.ts";
import type { OutputSpec } from "../../declaration/spec.ts";
import type { FileContents, OutputValue } from "../../declaration/values.ts";

export const COMPRESSIONS = ["none", "deflate", "zstd"] as const;
const TABLE_FORMATS = ["csv", "gpkg"];

export interface SaveOptions {
  readonly overwrite?: boolean;
  readonly compress?: (typeof COMPRESSIONS)[number];
}

/** An output and where it goes. */
export interface Target {
  /** The output's name, for messages. */
  readonly name: string;
  readonly spec: OutputSpec;
  readonly path: string;
  /** The name of its layer, where that is known before the run. */
  readonly layerName?: string;
}

export interface Product extends Target {
  readonly value: OutputValue;
}

export function targetOf(name: string, spec: OutputSpec, path: string): Target {
  const kebab = kebabCase(name);
  const own = spec.kind === "vector" ? spec.layer : undefined;
  return { name: kebab, spec, path, layerName: name === "output" ? own : kebab };
}

/** Fails now for whatever would stop the outputs from being written later. */
export async function checkTargets(targets: readonly Target[], staging: Staging): Promise<void> {
  for (const sharing of byFile(targets, staging)) {
    const [{ name, spec, path }] = sharing;
    const areLayers = sharing.every(isLayerOfFile);
    if (sharing.length > 1 && !(areLayers && extensionOf(path) === "gpkg")) {
      throw new ParameterError(
        `${name} and ${sharing[1].name} would both be written to ${path}. ` +
          "Only vector layers and tables can share a file, and only a .gpkg.",
      );
    }
    if (areLayers) {
      const { reserveLayers } = await import("../../../src/io/vector_file.ts");
      await reserveLayers(staging, path, sharing.flatMap((target) => target.layerName ?? []));
    } else if (spec.kind === "raster") {
      await (await import("../../../src/io/raster_file.ts")).reserveRaster(
        staging,
        path,
        spec.bands,
      );
    } else {
      requireExtension(name, path, "extensions" in spec ? spec.extensions : TABLE_FORMATS);
      reserveFile(staging, path);
    }
  }
  requireOwnPrjs(staging, targets.map(({ path }) => path));
}

/** Fails now for a format that cannot hold `grid`, in a run whose rasters are all on it. */
export async function checkFormats(targets: readonly Target[], grid: Grid): Promise<void> {
  for (const { spec, path } of targets) {
    if (spec.kind !== "raster" || /^tiff?$/.test(extensionOf(path))) continue;
    (await import("../../../src/io/raster/write_other.ts")).requireGridFits(path, grid);
  }
}

export async function stageProducts(
  products: readonly Product[],
  options: SaveOptions,
  staging: Staging,
  context: Context,
): Promise<void> {
  const files = byFile(products, staging);
  for (const [index, sharing] of files.entries()) {
    const [{ name, spec, path, value }] = sharing;
    const part = context.part(index / files.length, (index + 1) / files.length);
    await part.progress(0, `Writing ${name}`);
    await touching("write", path, async () => {
      if (isLayerOfFile(sharing[0])) {
        const { stageLayers } = await import("../../../src/io/vector_file.ts");
        await stageLayers(staging, path, sharing.map(namedLayer), part);
      } else if (spec.kind === "raster") {
        const { stageRaster } = await import("../../../src/io/raster_file.ts");
        await stageRaster(staging, path, value as Raster, options, part);
      } else if (spec.kind === "table") {
        const { stageTable } = await import("../../../src/io/write_table.ts");
        await stageTable(staging, path, value as AttributeTable, part);
      } else if (spec.kind === "picture") {
        const { stagePicture } = await import("../../../src/io/picture_file.ts");
        await stagePicture(staging, path, value as Picture, options, part);
      } else {
        // In a recipe, a name starts with that of its step.
        const step = name.slice(0, name.indexOf(".") + 1);
        const paths = Object.fromEntries(
          products.filter((it) => it.name.startsWith(step)).map((
            it,
          ) => [it.name.slice(step.length), it.path]),
        );
        await stageContents(staging, path, value as FileContents, paths);
      }
    });
  }
  await context.progress(1);
}

export async function stageContents(
  staging: Staging,
  path: string,
  contents: FileContents,
  paths?: Readonly<Record<string, string>>,
): Promise<void> {
  const { bytes, sidecars = {} } = await contents.encode(extensionOf(path), paths);
  const stem = path.slice(0, path.length - extname(path).length);
  await Deno.writeFile(reserveFile(staging, path), bytes);
  for (const [suffix, sidecar] of Object.entries(sidecars)) {
    // A tile has a name of its own, which may be that of another file of the user's.
    if (!suffix.startsWith(".")) reserveFile(staging, stem + suffix);
    await Deno.writeFile(staging.pathFor(stem + suffix), sidecar);
  }
}

function isLayerOfFile({ spec, path }: Target): boolean {
  return spec.kind === "vector" || (spec.kind === "table" && extensionOf(path) === "gpkg");
}

export function namedLayer({ value, layerName }: Product): Layer | AttributeTable {
  const layer = value as Layer | AttributeTable;
  return { ...layer, name: layerName ?? layer.name };
}

function byFile<T extends Target>(targets: readonly T[], staging: Staging): T[][] {
  return [...Map.groupBy(targets, ({ path }) => staging.identityOf(path)).values()];
}

function extensionOf(path: string): string {
  return extname(path).slice(1).toLowerCase();
}

function requireExtension(name: string, path: string, extensions: readonly string[]): void {
  if (extensions.includes(extensionOf(path).replace(/^tiff$/, "tif"))) return;
  const known = extensions.map((extension) => `.${extension}`).join(" or ");
  throw new ParameterError(`${name} must end in ${known}; found ${path}.`);
}
