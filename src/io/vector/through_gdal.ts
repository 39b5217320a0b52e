// The formats that GDAL reads and writes for us. Layers cross to and from it as GeoPackages.
import { extname } from "node:path";
import type { Context } from "../../core/context.ts";
import { DataError } from "../../core/errors.ts";
import type { Layer } from "../../vector/layer.ts";
import { loadGdal } from "../gdal.ts";
import { withSuffix } from "../raster/sidecars.ts";
import { readGeoPackage } from "./read_geopackage.ts";
import { shapefileOpenOptions } from "./shapefile.ts";
import { chooseLayer, kindNamed, type LayerWish, type SourceLayer } from "./source.ts";
import { databaseOf, guarded } from "./sqlite.ts";
import { writeGeoPackage } from "./write_geopackage.ts";

interface Info {
  layers: { name: string; geometryFields: { type: string }[] }[];
}

// The key and the shape get names that no user's field has.
const AS_GEOPACKAGE = ("-f GPKG -nln layer -unsetFid -dim XY -nlt CONVERT_TO_LINEAR " +
  "-nlt GEOMETRY -lco SPATIAL_INDEX=NO -lco FID=terrarill_key -lco GEOMETRY_NAME=terrarill_shape")
  .split(" ");

export async function readThroughGdal(
  path: string,
  wish: LayerWish,
  context: Context,
  unpacked?: Readonly<Record<string, Uint8Array>>,
): Promise<SourceLayer> {
  const isShapefile = /\.shp$/i.test(unpacked ? Object.keys(unpacked)[0] : path);
  const options = isShapefile ? await shapefileOpenOptions(path, unpacked, context) : [];
  const { bytes, entry } = (await loadGdal()).using(unpacked ?? path, "vector", (dataset) => {
    const entries = dataset.info<Info>(["-nocount", "-noextent"]).layers
      .filter(({ geometryFields }) => geometryFields.length)
      .map(({ name, geometryFields: [{ type }] }) => ({ name, geometryKind: kindNamed(type) }));
    const entry = chooseLayer(path, entries, wish);
    const [bytes] = dataset.translate("layer.gpkg", [...AS_GEOPACKAGE, entry.name]).values();
    return { bytes, entry };
  }, { options, failure: `Cannot read ${path}` });
  using db = databaseOf(bytes);
  const source = await guarded("read", path, () => readGeoPackage(db, path, {}, context));
  if (source) return { ...source, ...entry };
  throw new DataError(`Cannot read ${path}: it holds solids or meshes, not flat shapes.`);
}

/** `options` are the driver's layer creation options. */
export async function writeThroughGdal(
  staged: string,
  path: string,
  layer: Layer,
  options: readonly string[],
  context: Context,
): Promise<void> {
  const scratch = `${staged}.gpkg`, extension = extname(staged).toLowerCase();
  const bare = { ...layer, name: "layer", style: undefined, provenance: undefined };
  await writeGeoPackage(scratch, path, [bare], context.part(0, 0.3));
  const args = options.flatMap((option) => ["-lco", option]);
  if (extension === ".fgb") args.push("-nln", layer.name);
  const files = (await loadGdal()).using(
    scratch,
    "vector",
    (source) => source.translate(`layer${extension}`, args),
    { failure: `Cannot write ${path}` },
  );
  await Deno.remove(scratch);
  for (const [name, bytes] of files) {
    const suffix = extname(name);
    await Deno.writeFile(suffix === extension ? staged : withSuffix(staged, suffix), bytes);
  }
}
