import { join } from "node:path";
import {
  DataError,
  FileError,
  ParameterError,
  readLayer,
  writeLayer,
  writeTable,
} from "../../mod.ts";
import { checkArguments } from "../../processing/declaration/parameters.ts";
import { checkTargets, stageProducts, targetOf } from "../../processing/run/job/outputs.ts";
import { createContext } from "../../src/core/context.ts";
import { withStaging } from "../../src/io/staging.ts";
import { feature } from "../../src/vector/layer.ts";
import { assert, assertFails } from "../support/assert.ts";
import { NEEDS_GDAL, testNeeding } from "../support/needs.ts";
import { ogrJson } from "../support/ogr.ts";
import { inFolder } from "../support/process.ts";
import { UTM } from "../support/terrain.ts";

const TABLE = {
  name: "history",
  fields: { step: "integer", height: "real", note: "text", wet: "boolean" },
  records: [
    { step: 2 ** 40, height: -0.1, note: "007", wet: true },
    { step: -2, height: 1e-9, note: 'Ærø, "the\nisle"', wet: false },
    { step: 3, height: null, note: "=1+1", wet: null },
  ],
};
const WELLS = {
  name: "wells",
  geometryKind: "point",
  crs: UTM,
  fields: {},
  features: [feature({ type: "Point", coordinates: [1, 2] })],
};

async function recordsByGdal(path, ...layer) {
  const { features } = await ogrJson(path, ...layer);
  assert.ok(features.every(({ geometry }) => geometry === null));
  return features.map(({ properties }) => ({ height: null, wet: null, ...properties }));
}

testNeeding(
  NEEDS_GDAL,
  "GDAL reads a CSV with its types, and no text is a formula",
  () =>
    inFolder(async (folder) => {
      await writeTable(join(folder, "a.csv"), TABLE);
      const expected = TABLE.records.with(2, { ...TABLE.records[2], note: "'=1+1" });
      assert.deepEqual(await recordsByGdal(join(folder, "a.csv")), expected);

      const records = ["+1", "-a", "@b", "\t=c", null].map((text) => ({ "=head": text }));
      await writeTable(join(folder, "b.csv"), { name: "b", fields: { "=head": "text" }, records });
      const text = Deno.readTextFileSync(join(folder, "b.csv"));
      assert.equal(text, `'=head\n'+1\n'-a\n'@b\n"'\t=c"\n""\n`);
    }),
);

testNeeding(
  NEEDS_GDAL,
  "a table joins a GeoPackage, and is replaced only when asked",
  () =>
    inFolder(async (folder) => {
      const path = join(folder, "a.gpkg");
      await writeLayer(path, WELLS);
      await writeTable(path, { ...TABLE, records: [] });
      await assertFails(() => writeTable(path, TABLE), FileError, /history already/);
      await writeTable(path, TABLE, { overwrite: true });
      assert.deepEqual(await recordsByGdal(path, "history"), TABLE.records);
      assert.equal((await readLayer(path)).features.length, 1);
    }),
);

testNeeding(
  NEEDS_GDAL,
  "a job's table shares a GeoPackage with its layers",
  () =>
    inFolder(async (folder) => {
      const path = join(folder, "a.gpkg");
      const products = [
        { ...targetOf("timeLine", { kind: "table" }, path), value: TABLE },
        { ...targetOf("output", { kind: "vector" }, path), value: WELLS },
      ];
      await withStaging({}, async (staging) => {
        await checkTargets(products, staging);
        await stageProducts(products, {}, staging, createContext({}));
        const early = (...target) => () => checkTargets([targetOf("x", ...target)], staging);
        await assertFails(early({ kind: "table" }, "x.shp"), ParameterError, /\.csv or \.gpkg/);
        await assertFails(early({ kind: "raster", bands: true }, "x.asc"), ParameterError, /bands/);
      });
      assert.deepEqual(await recordsByGdal(path, "time-line"), TABLE.records);
      assert.equal((await readLayer(path)).name, "wells");
    }),
);

Deno.test("a table that is not what it says is refused", () =>
  inFolder(async (folder) => {
    const write = (name, table) => () => writeTable(join(folder, name), table);
    await assertFails(write("a.xlsx", TABLE), ParameterError, /\.csv or \.gpkg/);
    await assertFails(write("a.csv", WELLS), DataError, /expected a table/);
    const wrong = { ...TABLE, records: [{ step: "one" }] };
    await assertFails(write("a.gpkg", wrong), DataError, /record 1 has "one" in the integer/);
    assert.deepEqual([...Deno.readDirSync(folder)], []);
  }));

Deno.test("a table output can be given to a table parameter", () => {
  const { table } = checkArguments({ parameters: { table: { kind: "table" } } }, { table: TABLE });
  assert.deepEqual(table.rows[0], ["step", "height", "note", "wet"]);
  assert.deepEqual(table.rows[3], ["3", "", "=1+1", ""]);
});
