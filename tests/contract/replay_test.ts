// What an output records, typed in again, makes the same output.
import { join } from "node:path";
import * as library from "../../mod.ts";
import { parseJob } from "../../processing/cli/flags.ts";
import { camelCase, kebabCase } from "../../processing/declaration/names.ts";
import { isRaster, withinLimits } from "../../processing/declaration/parameters.ts";
import { ALGORITHM_IDS } from "../../processing/registry.ts";
import { runCatalogJob } from "../../processing/catalog.ts";
import { createContext } from "../../src/core/context.ts";
import { bandsOf } from "../../src/raster/bands.ts";
import { cellToWorld } from "../../src/raster/grid.ts";
import { feature } from "../../src/vector/layer.ts";
import { assert } from "../support/assert.ts";
import { inFolder } from "../support/process.ts";
import { hills, QUIET, rasterOf, utmGrid } from "../support/terrain.ts";
import { exampleOf } from "./example.ts";

const GRID = utmGrid(40, 32);
// A window of that grid, in another CRS.
const EXTENT = "-118.1090,36.1325,-118.1010,36.1380 [EPSG:4326]";

const isData = (value) => /^\(\w+\)$/.test(value);

function wordsOf(record) {
  const typed = (value) => typeof value === "string" ? value : JSON.stringify(value);
  return Object.entries(record).map(([name, value]) => `--${kebabCase(name)}=${typed(value)}`);
}

function layerOf(geometryKind) {
  const ring = [[6, 5], [33, 7], [25, 27], [6, 5]].map((cell) => cellToWorld(GRID, ...cell));
  const geometry = {
    point: { type: "MultiPoint", coordinates: ring.slice(1) },
    line: { type: "LineString", coordinates: ring.slice(1) },
    polygon: { type: "Polygon", coordinates: [ring] },
  }[geometryKind];
  return { name: "drawn", geometryKind, crs: GRID.crs, fields: {}, features: [feature(geometry)] };
}

/** A value for an optional parameter: each one that is given changes what the others derive. */
function valueFor(parameter, derived) {
  const { kind } = parameter;
  derived ??= kind === "integer" ? 100 : 3000;
  if (kind === "extent") return EXTENT;
  if (kind === "crs") return "EPSG:3857";
  if (kind === "point") return [400100, 3999100];
  if (kind === "range") return [parameter.min, parameter.min + 1];
  if (kind === "preset") return Object.keys(parameter.presets).at(-1);
  if (kind === "choice") return parameter.choices.at(-1);
  if (kind === "vector") return layerOf(parameter.geometry);
  if (kind === "raster") return hills(GRID, 2);
  const value = kind === "integer" ? Math.round(0.7 * derived) : 1.3 * derived;
  return "unit" in parameter
    ? [value, 16, 0.5].find((it) => withinLimits(parameter, it))
    : undefined;
}

async function contentOf(value, { extensions }) {
  if (value.encode) return await value.encode(extensions[0]);
  const bands = isRaster(value) && bandsOf(value).map(({ values }) => values.join());
  return JSON.stringify({ ...value, values: undefined, provenance: undefined, bands });
}

for (const id of ALGORITHM_IDS) {
  const algorithm = library[camelCase(id)], { spec } = algorithm;
  const outputs = Object.keys(spec.outputs).filter((name) =>
    !spec.outputs[name].optional || spec.outputs[name].kind === "raster"
  );
  const run = (args) => algorithm(args, { ...QUIET, outputs, threads: 1, memory: 2 ** 27 });

  Deno.test(
    `${id} replays from its record, whichever parameters were given`,
    async () => {
      const example = await exampleOf(id, hills(GRID)),
        { report } = await run(example),
        faults = [];
      const cases = Object.entries(spec.parameters)
        .filter(([name, { optional }]) => optional && !(name in example))
        .map(([name, parameter]) => [name, valueFor(parameter, report[name])])
        .filter(([, value]) => value !== undefined);
      for (const [name, value] of [[], ...cases]) {
        const args = { ...example, ...name && { [name]: value } };
        const first = await run(args).catch((error) => {
          assert.ok(error instanceof library.TerrarillError, error.stack);
        });
        const record = outputs.map((output) => first?.[output].provenance?.parameters).find(
          Boolean,
        );
        if (!record) continue;
        const given = parseJob(spec, wordsOf(record)).parameters;
        for (const key of Object.keys(given)) if (isData(given[key])) given[key] = args[key];
        const again = await run(given).catch((error) => void faults.push(`${name}: ${error}`));
        for (const output of again ? outputs : []) {
          const content = (result) => contentOf(result[output], spec.outputs[output]);
          const [a, b] = [await content(first), await content(again)];
          if (JSON.stringify(a) !== JSON.stringify(b)) faults.push(`${name}: ${output} differs`);
        }
      }
      assert.deepEqual(faults, []);
    },
  );
}

Deno.test("how each file was read is recorded, and replays from flags, jobs and recipes", () =>
  inFolder(async (folder) => {
    const at = (name) => join(folder, name), { values } = hills(GRID);
    const twoBands = (values) => ({
      grid: GRID,
      values: values.toReversed(),
      bands: [values.toReversed(), values].map((values) => ({ values, description: "" })),
    });
    await library.writeRaster(at("dem.tif"), twoBands(values.fill(77, 0, 9)));
    await library.writeRaster(at("angle.tif"), twoBands(rasterOf(GRID, (col) => 1 + col).values));
    const dem = { path: at("dem.tif"), band: 2, nodata: 77, zUnit: "ft", zScale: 3 };
    const talusAngle = { path: at("angle.tif"), band: 2 };
    const { spec } = library.thermalErosion, context = createContext(QUIET);
    const made = async (name, job) => {
      await runCatalogJob({ algorithm: spec.id, ...job, outputs: { output: at(name) } }, context);
      return await Deno.readFile(at(name));
    };
    const first = await made("a.tif", { parameters: { dem, talusAngle } });
    const recordOf = async (name) => {
      const [, text] = /TERRARILL_PARAMETERS">(.*?)</.exec(await Deno.readTextFile(at(name)));
      return JSON.parse(text.replaceAll(/&(amp;)?quot;/g, '"'));
    };
    const record = await recordOf("a.tif");
    assert.equal(record.dem, "(raster)");
    const parameters = {
      ...record,
      dem: dem.path,
      talusAngle: { ...record.talusAngle, path: talusAngle.path },
    };
    assert.deepEqual(await made("b.tif", parseJob(spec, wordsOf(parameters))), first);
    assert.deepEqual(await made("c.tif", { parameters }), first);
    await made("tiled.tif", { parameters, tileSize: 16 });
    assert.deepEqual(await recordOf("tiled.tif"), record);
    const steps = [{ name: "s", algorithm: spec.id, parameters, save: { output: "d.tif" } }];
    await library.runRecipe({ version: 1, steps }, { ...QUIET, folder });
    assert.deepEqual(await Deno.readFile(at("d.tif")), first);
  }));
