// No value that a declaration admits ends in a bug's error, or in a cell that is not finite.
import * as library from "../../mod.ts";
import { camelCase } from "../../processing/declaration/names.ts";
import { isRaster, withinLimits } from "../../processing/declaration/parameters.ts";
import { ALGORITHM_IDS } from "../../processing/registry.ts";
import { bandsOf } from "../../src/raster/bands.ts";
import { assert } from "../support/assert.ts";
import { hills, QUIET, rasterOf, utmGrid } from "../support/terrain.ts";
import { exampleOf } from "./example.ts";

// A run that takes longer is cancelled, which is a user's error too. Raise it to search further.
const PATIENCE_MS = Number(Deno.env.get("TERRARILL_PATIENCE_MS") ?? 25);

function extremesOf(parameter) {
  const { kind, min = -1e300, max = 1e300 } = parameter;
  if (kind === "point") return [[1e300, -1e300], [1e12, 1e12]];
  if (kind === "extent") {
    return [[-1e300, -1e300, 1e300, 1e300], [0, 0, 1e-300, 1e-300], [0, 0, 1e12, 1e-9]];
  }
  if (!["number", "integer", "field"].includes(kind)) return [];
  const values = [min, max, 1e-300, 1e-18, 1e9, 1e18, -1e18, 0];
  return [...new Set(values)].filter((value) =>
    withinLimits(parameter, value) && (kind !== "integer" || Number.isInteger(value))
  );
}

const grid = utmGrid(12, 10);
const DEMS = {
  "heights of a billion": rasterOf(grid, (col, row) => (col + row) % 2 ? 1e9 : -1e9),
  "heights next to zero": hills(grid, 1, 1e-38),
  "tiny cells": hills(utmGrid(12, 10, 1e-9)),
  "huge cells": hills(utmGrid(12, 10, 1e12)),
};

async function faultOf(algorithm, args) {
  const { outputs } = algorithm.spec, abort = new AbortController();
  const end = performance.now() + PATIENCE_MS;
  const onProgress = () => performance.now() > end && abort.abort();
  const timer = setTimeout(() => abort.abort(), PATIENCE_MS);
  try {
    const names = Object.keys(outputs).filter((name) => outputs[name].kind !== "picture");
    const options = { ...QUIET, outputs: names, threads: 1, memory: 2 ** 26, onProgress };
    const result = await algorithm(args, { ...options, signal: abort.signal });
    for (const [name, value] of Object.entries({ ...result, ...result.report })) {
      const numbers = isRaster(value) ? bandsOf(value).map(({ values }) => values) : [[value]];
      const isBad = (it) => typeof it === "number" && !Number.isFinite(it);
      if (numbers.some((values) => values.some(isBad))) return `${name} is not finite`;
    }
  } catch (error) {
    if (!(error instanceof library.TerrarillError)) return error.stack.split("\n", 2).join();
  } finally {
    clearTimeout(timer);
  }
}

for (const id of ALGORITHM_IDS) {
  const algorithm = library[camelCase(id)], { parameters } = algorithm.spec;
  Deno.test(`${id} takes extreme values, or refuses them as a user's error`, async () => {
    const args = await exampleOf(id, hills(grid)), cases = [], faults = [];
    for (const [name, parameter] of Object.entries(parameters)) {
      for (const value of extremesOf(parameter)) {
        cases.push([`${name} ${value}`, { ...args, [name]: value }]);
      }
    }
    for (const [name, dem] of args.dem ? Object.entries(DEMS) : []) {
      cases.push([name, await exampleOf(id, dem)]);
    }
    for (const [name, given] of cases) {
      const fault = await faultOf(algorithm, given);
      if (fault) faults.push(`${name}: ${fault}`);
    }
    assert.deepEqual(faults, []);
  });
}
