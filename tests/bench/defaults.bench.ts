// Every algorithm of the registry as users first run it: its inputs, one output, and no settings.
import { join } from "node:path";
import { readRaster, writeLayer, writeRaster } from "../../mod.ts";
import { mainOutputs } from "../../processing/declaration/algorithm.ts";
import { kebabCase } from "../../processing/declaration/names.ts";
import { isRaster, isRequired } from "../../processing/declaration/parameters.ts";
import { ALGORITHM_IDS, loadAlgorithm } from "../../processing/registry.ts";
import { exampleOf } from "../contract/example.ts";
import { benchDem, row, timeOurs, WORK } from "./harness.ts";

const SIDE = Number(Deno.env.get("TERRARILL_BENCH_SIDE") ?? 1024);
const EXTENSIONS = { raster: "tif", vector: "gpkg", table: "csv" };
const FOLDER = join(WORK, "defaults");

/** The rasters and layers of the algorithm's example as files, and whatever else it requires. */
async function inputsOf({ id, parameters }, dem) {
  const inputs = {};
  for (const [name, value] of Object.entries(await exampleOf(id, dem))) {
    if (isRaster(value) || value.features) {
      const [write, extension] = value.features ? [writeLayer, "gpkg"] : [writeRaster, "tif"];
      inputs[name] = join(FOLDER, `${id}-${name}.${extension}`);
      await write(inputs[name], value, { overwrite: true });
    } else if (isRequired(parameters[name])) inputs[name] = value;
  }
  return inputs;
}

export default async function () {
  const dem = await readRaster(await benchDem(SIDE)), rows = [];
  await Deno.mkdir(FOLDER, { recursive: true });
  for (const id of ALGORITHM_IDS) {
    const { spec } = await loadAlgorithm(id), files = await inputsOf(spec, dem);
    const what = files.dem ? `${id}, ${SIDE}²` : id;
    for (const name of mainOutputs(spec)) {
      const { kind, extensions } = spec.outputs[name];
      files[name] = join(FOLDER, `${id}-${name}.${extensions?.[0] ?? EXTENSIONS[kind]}`);
    }
    const flags = Object.entries(files).map(([name, value]) => `--${kebabCase(name)}=${value}`);
    const { seconds, compute, peakMB } = await timeOurs([id, ...flags]);
    const detail = `compute ${compute.toFixed(2)} s, peak ${peakMB.toFixed(0)} MB`;
    rows.push(row(what, seconds, " s", {}, detail));
  }
  await Deno.remove(FOLDER, { recursive: true });
  return rows;
}
