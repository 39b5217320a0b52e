import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import fc from "fast-check";
import { CancelledError, DataError, FileError, ParameterError } from "../../src/core/errors.ts";
import { feature } from "../../src/vector/layer.ts";
import { planetCrs, WGS84 } from "../../src/raster/crs.ts";
import { parseCrs } from "../../src/io/crs_lookup.ts";
import { isVectorFile, readLayer, writeLayer } from "../../src/io/vector_file.ts";
import { assert, assertClose, assertFails } from "../support/assert.ts";
import { fieldPath, NEEDS_FIELD_DATA, NEEDS_GDAL, ROOT, testNeeding } from "../support/needs.ts";
import { ogrJson } from "../support/ogr.ts";
import { inFolder, outputOf } from "../support/process.ts";

const FORMATS = ["gpkg", "geojson", "shp", "fgb"];
const QUIET = { onWarning() {} };
// Clockwise, as a Shapefile has it.
const box = (x, y, size) => [[x, y], [x, y + size], [x + size, y + size], [x + size, y], [x, y]];
const POLYGONS = [
  { type: "Polygon", coordinates: [box(0.1, 1 / 3, 9), box(2, 2, 1).reverse()] },
  { type: "Polygon", coordinates: [box(20, 0, 1)] },
];
const LAYER = {
  name: "hexes",
  geometryKind: "polygon",
  crs: WGS84,
  fields: { biome: "text", label: "text", roll: "integer", height: "real", wet: "boolean" },
  features: [
    feature(POLYGONS[0], {
      biome: `Forêt "森" <&> '`,
      label: "0102",
      roll: 7,
      height: 2,
      wet: true,
    }),
    feature(POLYGONS[1], { biome: "1e5", label: "12", roll: 2 ** 40, height: null, wet: false }),
  ],
  style: { color: "#123456", labelField: "label" },
  provenance: { algorithm: "hex-grid", version: "0.1.0", parameters: { rows: 2 } },
};

const points = (count, name = "dots") => ({
  name,
  geometryKind: "point",
  crs: WGS84,
  fields: {},
  features: Array.from(
    { length: count },
    (_, at) =>
      feature({ type: "Point", coordinates: [at * 7919 % 1000 / 10.1, Math.floor(at / 1000) / 3] }),
  ),
});
const inFile = (name, body) => inFolder((folder) => body(join(folder, name), folder));
const filesIn = (folder) => [...Deno.readDirSync(folder)].map(({ name }) => name).sort();
const query = (path, sql) => {
  using db = new DatabaseSync(path, { readOnly: true });
  return db.prepare(sql).all().map((row) => Object.values(row).join());
};
async function warningsOf(action) {
  const warnings = [];
  const result = await action({ onWarning: (message) => warnings.push(message) });
  return [result, warnings.join("\n")];
}

for (const format of FORMATS) {
  Deno.test(`.${format} keeps shapes, order, types and text, in the same bytes each time`, () =>
    inFile(`a b'é.${format}`, async (path, folder) => {
      const contents = () => filesIn(folder).map((name) => Deno.readFileSync(join(folder, name)));
      await writeLayer(path, LAYER);
      const first = contents(), back = await readLayer(path);
      // A dBASE table has no booleans for this GDAL.
      const wet = (value) => format === "shp" ? +value : value;
      assert.deepEqual(back.fields, { ...LAYER.fields, ...format === "shp" && { wet: "integer" } });
      assert.deepEqual(
        back.features,
        LAYER.features.map((f) =>
          feature(f.geometry, { ...f.properties, wet: wet(f.properties.wet) })
        ),
      );
      assert.equal(back.crs.epsg, 4326);
      const everything = first.map((bytes) => new TextDecoder().decode(bytes)).join();
      assert.match(everything, /18,52,86/, "the style");
      assert.match(everything, /hex-grid/, "the provenance");

      await assertFails(() => writeLayer(path, LAYER), FileError, /--overwrite/);
      await Deno.remove(path);
      await writeLayer(path, LAYER);
      assert.deepEqual(contents(), first);
    }));

  Deno.test(`.${format} keeps a planet's CRS, one in feet, none, and an empty layer's fields`, () =>
    inFile(`a.${format}`, async (path) => {
      for (const crs of [planetCrs(3389500), await parseCrs("EPSG:2227"), null]) {
        await writeLayer(path, { ...LAYER, crs }, { overwrite: true });
        assert.deepEqual((await readLayer(path)).crs?.geometry, crs?.geometry);
      }
      const fields = { name: "text", length: "real" };
      await writeLayer(path, { ...LAYER, geometryKind: "line", fields, features: [] }, {
        overwrite: true,
      });
      const empty = await readLayer(path);
      assert.deepEqual([empty.geometryKind, empty.fields, empty.features], ["line", fields, []]);
    }));

  testNeeding(NEEDS_GDAL, `GDAL reads our .${format}`, () =>
    inFile(`a.${format}`, async (path) => {
      await writeLayer(path, { ...LAYER, crs: planetCrs(3389500) });
      const name = format === "shp" ? "a" : "hexes";
      const info = await outputOf("ogrinfo", ["-so", path, name]);
      for (const line of [/3389500/, /label: String/, /height: Real/]) assert.match(info, line);
      const [{ geometry, properties }] = (await ogrJson(path, name)).features;
      assert.deepEqual(geometry, POLYGONS[0]);
      assert.equal(properties.biome, LAYER.features[0].properties.biome);
    }));
}

Deno.test("any names and text survive a GeoPackage and GeoJSON", () =>
  inFolder(async (folder) => {
    const text = fc.string({ unit: "grapheme" });
    const names = fc.uniqueArray(
      fc.oneof(
        fc.constantFrom("fid", "geom", "constructor", 'a"; --', "id"),
        text.map((t) => `_${t}`),
      ),
      { selector: (name) => name.toLowerCase(), maxLength: 5 },
    );
    let run = 0;
    await fc.assert(
      fc.asyncProperty(
        names,
        text,
        fc.constantFrom("gpkg", "geojson"),
        async (list, value, format) => {
          const each = (item) => Object.fromEntries(list.map((name) => [name, item]));
          const path = join(folder, `${run++}.${format}`),
            features = [feature(POLYGONS[0], each(value))];
          await writeLayer(path, { ...LAYER, name: `_${value}`, fields: each("text"), features });
          const back = await readLayer(path);
          assert.deepEqual([back.name, back.features], [`_${value}`, features]);
        },
      ),
      { seed: 1, numRuns: 40 },
    );
  }));

Deno.test("the files of the first release still open", async () => {
  for (const format of ["gpkg", "geojson"]) {
    const layer = await readLayer(join(ROOT, `tests/compat/layer_v1.${format}`));
    assert.deepEqual([layer.fields, layer.features], [LAYER.fields, LAYER.features]);
  }
});

Deno.test("a GeoPackage keeps its other layers, and everything when a write fails", () =>
  inFile("map.gpkg", async (path, folder) => {
    await writeLayer(path, LAYER);
    await writeLayer(path, points(3));
    const before = await Deno.readFile(path), stop = new AbortController();
    const cancelled = {
      overwrite: true,
      signal: stop.signal,
      onProgress: (f) => f > 0.3 && stop.abort(),
    };
    await assertFails(() => writeLayer(path, points(9000), cancelled), CancelledError);
    await assertFails(() => writeLayer(path, points(1, "DOTS")), FileError, /layer DOTS already/);
    assert.deepEqual([await Deno.readFile(path), filesIn(folder)], [before, ["map.gpkg"]]);

    await writeLayer(path, { ...LAYER, features: LAYER.features.slice(1) }, { overwrite: true });
    assert.equal((await readLayer(path, { layer: "hexes" })).features.length, 1);
    assert.equal((await readLayer(`${path}|layername=dots`)).features.length, 3);
    assert.deepEqual(query(path, "SELECT f_table_name FROM layer_styles"), ["hexes"]);
    assert.deepEqual(query(path, "SELECT count(*) FROM gpkg_metadata"), ["1"]);
    await assertFails(() => readLayer(path), ParameterError, /dots, hexes/, /\|layername=/);
    await assertFails(() => readLayer(path, { layer: "x" }), ParameterError, /no layer called "x"/);
    const purpose = { name: "mask", geometryKind: "polygon" };
    assert.equal((await readLayer(path, { purpose })).name, "hexes");
  }));

Deno.test("a GeoPackage that another program has open is read as it stands", () =>
  inFile("map.gpkg", async (path, folder) => {
    await writeLayer(path, LAYER);
    {
      using other = new DatabaseSync(path);
      other.exec("PRAGMA journal_mode = WAL; DELETE FROM hexes WHERE fid = 1");
      assert.equal((await readLayer(path)).features.length, 1);
    }
    assert.equal((await readLayer(path)).features.length, 1);
    assert.deepEqual(filesIn(folder), ["map.gpkg"]);
    await writeLayer(path, points(1));
  }));

testNeeding(
  NEEDS_GDAL,
  "GDAL searches and edits through our index, beside its own layers",
  () =>
    inFile("map.gpkg", async (path) => {
      const dem = join(ROOT, "data/samples/western_north_america.tif"), dots = points(21000);
      await outputOf("gdal_translate", ["-q", "-co", "RASTER_TABLE=dem", dem, path]);
      assert.equal(await isVectorFile(path), false);
      const theirs = join(ROOT, "tests/compat/layer_v1.geojson");
      await outputOf("ogr2ogr", ["-update", path, theirs, "-nln", "dots"]);
      assert.equal(await isVectorFile(path), true);
      await writeLayer(path, dots, { overwrite: true });
      await assertFails(
        () => writeLayer(path, points(1, "dem"), { overwrite: true }),
        FileError,
        /raster/,
      );
      assert.match(await outputOf("gdalinfo", [path]), /Size is 384, 312/);

      await outputOf("ogrinfo", [path, "-sql", "DELETE FROM dots WHERE fid <= 500"]);
      assert.deepEqual(
        query(path, "SELECT rtreecheck('rtree_dots_geom'), count(*) FROM rtree_dots_geom"),
        ["ok,20500"],
      );
      const inside = ({ geometry: { coordinates: [x, y] } }) =>
        x > 10.05 && x < 30.05 && y > 1.1 && y < 2.9;
      const found = await ogrJson(path, "dots", "-spat", "10.05", "1.1", "30.05", "2.9");
      assert.equal(found.features.length, dots.features.filter(inside).length);
    }),
);

Deno.test("a Shapefile says what it shortens, and its style follows", () =>
  inFile("a.shp", async (path, folder) => {
    const time = "2000-01-02T03:04:05Z";
    const properties = { parent_biome: "é".repeat(200), parent_bio: "b", parent_biome2: time };
    const [, said] = await warningsOf((options) =>
      writeLayer(path, {
        ...LAYER,
        fields: { parent_biome: "text", parent_bio: "text", parent_biome2: "datetime" },
        features: [feature(POLYGONS[0], properties)],
        style: { color: "#000000", labelField: "parent_biome" },
      }, options)
    );
    assert.match(said, /parent_biome is parent_b_1, parent_biome2 is parent_b_2.*\n.*cut to 254/);
    assert.deepEqual((await readLayer(path)).features[0].properties, {
      parent_b_1: "é".repeat(127),
      parent_bio: "b",
      parent_b_2: time,
    });
    assert.match(await Deno.readTextFile(join(folder, "a.qml")), /"parent_b_1"/);
  }));

testNeeding(
  NEEDS_GDAL,
  "Shapefiles are read in the encoding they name, or the likeliest",
  () =>
    inFile("in.geojson", async (path, folder) => {
      const cases = [
        ["CP1251", "Лес", true],
        ["CP932", "森", true],
        ["UTF-8", "Łą"],
        [
          "CP1252",
          "é€",
        ],
        ["CP1251", "Пустыня"],
        ["CP932", "ツンドラ"],
      ];
      for (const [encoding, text, named] of cases) {
        const features = [feature(POLYGONS[0], { [text]: text })],
          shp = join(folder, `${encoding}-${named}.shp`);
        await writeLayer(path, { ...LAYER, fields: { [text]: "text" }, features }, {
          overwrite: true,
        });
        await outputOf("ogr2ogr", ["-lco", `ENCODING=${encoding}`, shp, path]);
        if (!named) await Deno.remove(join(folder, `${encoding}-${named}.cpg`));
        const [layer, said] = await warningsOf((options) => readLayer(shp, options));
        assert.deepEqual(layer.features, features);
        assert.equal(/was read as/.test(said), !named && encoding !== "UTF-8");
      }
    }),
);

testNeeding(
  NEEDS_GDAL,
  "heights are dropped and arcs become lines",
  () =>
    inFile("in.csv", async (path, folder) => {
      const read = async (wkt, format) => {
        const out = join(folder, `${wkt.length}.${format}`);
        await Deno.writeTextFile(path, `WKT,n\n"${wkt}",1\n`);
        await outputOf("ogr2ogr", [out, path]);
        return (await readLayer(out)).features[0].geometry;
      };
      for (const format of FORMATS) {
        const { coordinates } = await read("LINESTRING ZM (1 2 3 4, 5 6 7 8)", format);
        assert.deepEqual(coordinates, [[1, 2], [5, 6]]);
      }
      const disc = await read("CURVEPOLYGON (CIRCULARSTRING (-1 0, 1 0, -1 0))", "gpkg");
      assert.ok(disc.coordinates[0].length > 20);
      for (const [x, y] of disc.coordinates[0]) assertClose(Math.hypot(x, y), 1, 1e-6);
    }),
);

Deno.test("untidy GeoJSON is read, and what is left out is said", () =>
  inFile("a.json", async (path) => {
    const open = { type: "Polygon", coordinates: [box(0, 0, 1).slice(0, 4)] };
    const point = { type: "Point", coordinates: [1, 2] };
    const features = [
      feature(open, { mixed: 1 }),
      feature(null),
      feature(point, null),
      feature({ type: "GeometryCollection", geometries: [point, ...POLYGONS] }, {
        mixed: "a",
        list: [1],
      }),
    ];
    await Deno.writeTextFile(
      path,
      `\ufeff${JSON.stringify({ type: "FeatureCollection", features })}`,
    );
    const [layer, said] = await warningsOf((options) => readLayer(path, options));
    assert.deepEqual(layer.features, [
      feature({ type: "Polygon", coordinates: [box(0, 0, 1)] }, { mixed: "1", list: null }),
      feature(
        { type: "MultiPolygon", coordinates: POLYGONS.map((p) => p.coordinates) },
        { mixed: "a", list: "[1]" },
      ),
    ]);
    assert.match(said, /only its polygons.*\n.*1 feature without a shape/);

    await Deno.writeTextFile(path, JSON.stringify({ type: "Point", coordinates: [5e5, 4e6] }));
    await assertFails(() => readLayer(path), DataError, /latitude of 4000000/);
    assert.equal((await readLayer(path, { crs: "EPSG:32611" })).crs.epsg, 32611);
  }));

Deno.test("files cut short, and layers that are not what they say, are refused", () =>
  inFolder(async (folder) => {
    for (const format of FORMATS) {
      const path = join(folder, `a.${format}`);
      await assertFails(() => readLayer(path), FileError, /no such file/);
      await writeLayer(path, points(900));
      for (const part of [0.7, 0.02, 0]) {
        await Deno.truncate(path, Math.floor(part * (await Deno.stat(path)).size));
        await assertFails(() => readLayer(path, QUIET), DataError, new RegExp(`a\\.${format}`));
      }
    }
    const refused = (changes, pattern) =>
      assertFails(
        () => writeLayer(join(folder, "b.gpkg"), { ...LAYER, ...changes }),
        DataError,
        pattern,
      );
    await refused({ geometryKind: "line" }, /feature 1 is a Polygon/);
    await refused({ fields: { biome: "real" } }, /in the real field biome/);
    await refused({ fields: { a: "text", A: "text" } }, /only in case/);
    await refused(
      { features: [feature({ type: "Polygon", coordinates: [box(NaN, 0, 1)] })] },
      /NaN/,
    );
    await assertFails(() => writeLayer(join(folder, "b.kml"), LAYER), ParameterError, /\.gpkg/);
  }));

testNeeding([NEEDS_GDAL, NEEDS_FIELD_DATA], "real files read as ogr2ogr reads them", async () => {
  const names = filesIn(fieldPath("vectors")).filter((name) => /\.(geojson|gpkg|shp)$/.test(name));
  assert.ok(names.length >= 6);
  const rounded = (value) =>
    JSON.stringify(value, (_, v) => typeof v === "number" ? +v.toPrecision(11) : v);
  for (const name of names) {
    const path = fieldPath("vectors", name),
      ours = await readLayer(path),
      theirs = await ogrJson(path);
    assert.equal(ours.name, theirs.name);
    assert.equal(ours.crs.epsg, name.endsWith(".shp") ? 32618 : 4326);
    const expected = theirs.features.map(({ geometry, properties }) =>
      feature(geometry, properties)
    );
    assert.ok(rounded(ours.features) === rounded(expected), `${name} differs`);
  }
});
