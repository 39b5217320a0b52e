// Each parser of our own. A target makes its valid files, and returns what tries one mutation.
import { Buffer } from "node:buffer";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { gunzipSync, gzipSync } from "node:zlib";
import {
  readLayer,
  readRaster,
  tectonicPlanet,
  tectonicTerrain,
  writeLayer,
  writeRaster,
} from "../../mod.ts";
import { planOf, readPlan, runPlannedTask } from "../../processing/run/tiles/plan.ts";
import { createContext } from "../../src/core/context.ts";
import { parseCrs, wktOf } from "../../src/io/crs_lookup.ts";
import { crsTransform } from "../../src/io/crs_transform.ts";
import { planetCrs, WGS84 } from "../../src/raster/crs.ts";
import { feature } from "../../src/vector/layer.ts";
import { assert } from "../support/assert.ts";
import { creationOptions, gdalTranslate } from "../support/gdal_raster.ts";
import { NEEDS_GDAL, ROOT } from "../support/needs.ts";
import { hills, utmGrid } from "../support/terrain.ts";
import { mutateBytes, mutateJson, mutateText } from "./mutations.ts";

const RUN = { memory: 64 * 2 ** 20, threads: 1, onWarning() {} };
const anyOf = (items, pick) => items[pick(items.length)];

export const TARGETS = {
  async tiff(folder) {
    const path = join(folder, "a.tif"), dem = hills(utmGrid(40, 24)), files = [];
    const globe = { ...dem.grid, transform: [0, 1, 0, 40, 0, -1], crs: planetCrs(3e6) };
    for (const compress of ["zstd", "deflate", "none"]) {
      for (const raster of [{ ...dem, grid: globe, dataType: "int16", zUnit: "ft" }, dem]) {
        await writeRaster(path, raster, { compress, overwrite: true });
        files.push(Deno.readFileSync(path));
      }
    }
    // The codecs that we read but do not write.
    const others = ["LZW PREDICTOR=3 BIGTIFF=YES", "PACKBITS ENDIANNESS=BIG", "LERC", "LERC_ZSTD"];
    for (const options of NEEDS_GDAL ? [] : others) {
      const all = `COMPRESS=${options} TILED=YES BLOCKXSIZE=16 BLOCKYSIZE=16`.split(" ");
      await gdalTranslate(path, `${path}f`, ...creationOptions(...all));
      files.push(Deno.readFileSync(`${path}f`));
    }
    return async (pick) => {
      Deno.writeFileSync(path, mutateBytes(anyOf(files, pick), pick));
      const { grid, values } = await readRaster(path, RUN);
      assert.equal(values.length, grid.width * grid.height);
    };
  },

  async wkb(folder) {
    const path = join(folder, "a.gpkg"), ring = [[0, 0], [1, 0], [1, 1], [0, 0]], blobs = [];
    const shapes = [["point", "Point", [1, 2]], ["line", "MultiLineString", [ring, ring]]];
    shapes.push(["polygon", "MultiPolygon", [[ring, ring], [ring]]]);
    for (const [geometryKind, type, coordinates] of shapes) {
      const layer = { name: "a", geometryKind, crs: WGS84, fields: {} };
      const features = [feature({ type, coordinates })];
      await writeLayer(path, { ...layer, features }, { overwrite: true });
      using db = new DatabaseSync(path);
      blobs.push(db.prepare("SELECT geom FROM a").get().geom);
    }
    return async (pick) => {
      {
        using db = new DatabaseSync(path);
        db.exec("PRAGMA synchronous = OFF");
        db.prepare("UPDATE a SET geom = ?").run(mutateBytes(anyOf(blobs, pick), pick));
      }
      for (const { geometry: { type, coordinates } } of (await readLayer(path, RUN)).features) {
        const depth = { Point: 0, LineString: 1, Polygon: 2 }[type.replace("Multi", "")];
        const numbers = coordinates.flat(depth + type.startsWith("Multi"));
        assert.ok(numbers.every(Number.isFinite), JSON.stringify({ type, coordinates }));
      }
    };
  },

  async wkt() {
    const names = ["4326", "32611", "3857", "2227", "4087", "3395", "+proj=eqearth +R=5e6"];
    const texts = await Promise.all(names.map(async (name) => wktOf(await parseCrs(name))));
    return async (pick) => {
      const crs = await parseCrs(mutateText(anyOf(texts, pick), pick));
      const { ellipsoid, kind: _, ...numbers } = crs.geometry;
      const all = Object.values({ ...ellipsoid, ...numbers });
      assert.ok(all.every(Number.isFinite), JSON.stringify(crs.geometry));
      (await crsTransform(crs, WGS84))(1, 1);
    };
  },

  async state() {
    const flat = { level: 3, duration: 10, extent: "0,0,40,30 [EPSG:4326]" };
    const files = [
      Deno.readFileSync(join(ROOT, "tests/compat/state_v1.planet")),
      (await (await tectonicTerrain(flat, { ...RUN, outputs: ["state"] })).state.encode("planet"))
        .bytes,
    ];
    return async (pick) => {
      const which = pick(2), file = Buffer.from(files[which]);
      const start = file.indexOf("\n") + 1, body = gunzipSync(file.subarray(start));
      const end = body.indexOf("\n"), header = JSON.parse(body.subarray(0, end));
      // Most changes are packed anew, or the checksum would catch them all.
      const packed = (...parts) =>
        Buffer.concat([file.subarray(0, start), gzipSync(Buffer.concat(parts), { level: 1 })]);
      const kind = pick(8);
      const resume = kind === 0
        ? mutateBytes(file, pick)
        : kind < 4
        ? packed(mutateBytes(body, pick))
        : packed(Buffer.from(JSON.stringify(mutateJson(header, pick))), body.subarray(end));
      const { report } = await [tectonicPlanet, tectonicTerrain][which](
        { resume, duration: 4 },
        RUN,
      );
      assert.ok(!Object.values(report).some(Number.isNaN), JSON.stringify(report));
    };
  },

  async plan(folder) {
    const [dem, output, path] = ["a.tif", "b.tif", "plan.json"].map((name) => join(folder, name));
    await writeRaster(dem, hills(utmGrid(40, 24)));
    const job = { algorithm: "thermal-erosion", parameters: { dem, iterations: 1 } };
    const plan = await planOf({ ...job, outputs: { output } }, createContext(RUN));
    return async (pick) => {
      const text = pick(4)
        ? JSON.stringify(mutateJson(plan, pick))
        : mutateText(JSON.stringify(plan), pick);
      Deno.writeTextFileSync(path, text);
      await runPlannedTask(await readPlan(path), plan.tasks[0].id, createContext(RUN));
    };
  },
};
