// What every algorithm of the registry promises.
import * as library from "../../mod.ts";
import { camelCase, kebabCase } from "../../processing/declaration/names.ts";
import { isRaster, isRequired } from "../../processing/declaration/parameters.ts";
import { ALGORITHM_IDS, loadAlgorithm } from "../../processing/registry.ts";
import { assert, assertFails } from "../support/assert.ts";
import { hills, QUIET, utmGrid } from "../support/terrain.ts";
import { differences } from "./differences.ts";
import { exampleOf } from "./example.ts";

const { ParameterError, ResourceError } = library;

function badValuesOf(parameter) {
  if (/choice|preset/.test(parameter.kind)) return ["no-such-choice"];
  if (["raster", "mask", "vector", "table", "extent", "point"].includes(parameter.kind)) return [7];
  if (!["number", "integer", "field"].includes(parameter.kind)) return [];
  const { min, above, max, kind } = parameter;
  const outside = [min - 1, above, max + 1].filter(Number.isFinite);
  return [NaN, Infinity, "many", ...outside, ...kind === "integer" ? [(min ?? 0) + 0.5] : []];
}

/** Outputs of the land alone and of the sea alone, which have a value just where the other has none. */
const OTHER_HALF = { koppen: "seaTemperature", seaTemperature: "koppen" };

function completed(result, name) {
  const { values } = result[name], other = result[OTHER_HALF[name]]?.values;
  if (!other) return values;
  return values.map((value, cell) => isNaN(value) ? other[cell] : isNaN(other[cell]) ? value : NaN);
}

for (const id of ALGORITHM_IDS) {
  const algorithm = library[camelCase(id)];
  const spec = algorithm?.spec;

  Deno.test(`${id} is exported, and describes all that it takes and gives`, () => {
    assert.equal(spec?.id, id);
    const items = [...Object.entries(spec.parameters), ...Object.entries(spec.outputs)];
    for (const [name, item] of [[id, spec], ...items]) {
      assert.match(item.label, /^\p{Lu}/u, name);
      assert.match(item.help, /^\S+ .*\.$/s, name);
      if (/^(number|integer|field|range)$/.test(item.kind)) {
        assert.equal(typeof item.unit, "string");
      }
    }
    assert.equal(new Set(items.map(([name]) => name)).size, items.length, "a flag has two uses");
    for (const [name] of items) assert.equal(camelCase(kebabCase(name)), name);
  });

  Deno.test(`${id} has stages for tiles if it says so`, async () => {
    const tiles = await (await loadAlgorithm(id)).loadTiles?.();
    assert.equal(Boolean(tiles?.method), spec.tiling !== "global");
    if (tiles && !spec.parameters.dem) assert.ok(tiles.gridOf);
  });

  Deno.test(`${id} refuses bad, unknown and missing parameters by name`, async () => {
    const args = await exampleOf(id);
    const refused = (given, name) =>
      assertFails(() => algorithm(given, QUIET), ParameterError, new RegExp(name));
    await refused({ ...args, noSuchThing: 1 }, "noSuchThing");
    for (const [name, parameter] of Object.entries(spec.parameters)) {
      const values = [...badValuesOf(parameter), ...isRequired(parameter) ? [undefined] : []];
      for (const value of values) await refused({ ...args, [name]: value }, kebabCase(name));
    }
  });

  Deno.test(`${id} keeps its inputs and nodata, and gives the same bits again`, async () => {
    const args = await exampleOf(id), outputs = Object.keys(spec.outputs), fractions = [];
    const onProgress = (fraction) => fractions.push(fraction);
    const result = await algorithm(args, { ...QUIET, outputs, threads: 1, onProgress });
    assert.deepEqual(args, await exampleOf(id));
    assert.deepEqual(fractions, fractions.toSorted((a, b) => a - b));
    assert.equal(fractions.at(-1), 1);
    assert.deepEqual(Object.keys(result.report).sort(), Object.keys(spec.report).sort());
    for (const [name, { kind }] of Object.entries(spec.report)) {
      if (!kind) assert.ok(Number.isFinite(result.report[name]), name);
    }
    for (const [name, { kind }] of Object.entries(spec.outputs)) {
      const { grid, style, provenance } = result[name];
      if (kind !== "file") assert.equal(provenance.algorithm, id);
      if (kind === "raster" || kind === "vector") assert.ok(style, `${name} has no style`);
      if (kind !== "raster" || grid !== args.dem?.grid) continue;
      const moved = completed(result, name).findIndex((value, cell) =>
        isNaN(value) !== isNaN(args.dem.values[cell])
      );
      assert.equal(moved, -1, `the nodata of ${name} is not that of the DEM`);
    }
    const again = await algorithm(args, { ...QUIET, outputs, threads: 7 });
    assert.deepEqual(await differences(spec, again, result), []);
  });

  Deno.test(`${id} refuses what cannot fit`, async () => {
    const args = await exampleOf(id);
    await assertFails(() => algorithm(args, { ...QUIET, memory: 2000 }), ResourceError, /memory/);
  });

  if (!spec?.parameters.dem || !isRequired(spec.parameters.dem)) continue;
  Deno.test(`${id} on a tiny or flat DEM gives a result or a user's error`, async () => {
    const flat = { grid: utmGrid(12, 9), values: new Float32Array(108).fill(5) };
    const tiny = [[1, 1], [1, 7], [7, 1], [2, 2]].map((size) => hills(utmGrid(...size)));
    for (const dem of [flat, ...tiny]) {
      const options = { ...QUIET, outputs: Object.keys(spec.outputs) };
      const result = await algorithm(await exampleOf(id, dem), options).catch((error) => {
        assert.ok(error instanceof library.TerrarillError, error.stack);
      });
      for (const name of Object.keys(result ?? {}).filter((name) => isRaster(result[name]))) {
        assert.ok(completed(result, name).every(Number.isFinite));
      }
    }
  });
}
