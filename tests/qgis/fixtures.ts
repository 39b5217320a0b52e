// What the checks read: the arguments of every algorithm, and a project with every kind of style.
import { join } from "node:path";
import { writeContents, writePicture, writeRaster } from "../../mod.ts";
import { loadSpecs } from "../../processing/catalog.ts";
import { feature } from "../../src/vector/layer.ts";
import { planetCrs } from "../../src/raster/crs.ts";
import { qgisProject } from "../../src/io/qgis_project.ts";
import { writeLayer } from "../../src/io/vector_file.ts";
import { exampleOf } from "../contract/example.ts";
import { degreeGrid, hills, UTM, utmGrid } from "../support/terrain.ts";

export async function writeFixtures(folder) {
  await writeExamples(folder);
  await writeProject(join(folder, "project"));
}

async function writeExamples(folder) {
  const dem = hills(utmGrid(96, 80));
  for (let row = 30; row < 36; row++) dem.values.fill(NaN, 96 * row + 40, 96 * row + 48);
  const examples = {};
  for (const { id, parameters } of await loadSpecs()) {
    examples[id] = {};
    for (const [name, value] of Object.entries(await argumentsOf(id, dem))) {
      examples[id][name] = await asTyped(parameters[name], value, join(folder, `${id}-${name}`));
    }
  }
  await Deno.writeTextFile(join(folder, "examples.json"), JSON.stringify(examples));
}

async function argumentsOf(id, dem) {
  if (id === "run-recipe") return { recipe: "weather", dem, folder: "TEMPORARY_OUTPUT" };
  return await exampleOf(id, dem);
}

/** A value as a user of QGIS gives it: data as a file, and lists as text. */
async function asTyped({ kind, extensions }, value, stem) {
  const saved = async (extension, write) => {
    await write(`${stem}.${extension}`, value);
    return `${stem}.${extension}`;
  };
  if (typeof value !== "object") return value;
  if (value.grid) return await saved("tif", writeRaster);
  if (value.features) return await saved("gpkg", writeLayer);
  if (value.encode) return await saved(extensions[0], writeContents);
  if (value.rows) {
    const text = value.rows.map((row) => row.join("\t")).join("\n");
    return await saved("tsv", (path) => Deno.writeTextFile(path, text));
  }
  if (kind === "crs") return value.wkt ?? `EPSG:${value.epsg}`;
  if (kind !== "extent") return value.join();
  const [west, south, east, north] = value.bounds ?? value;
  return [west, east, south, north].join() + (value.crs ? ` [EPSG:${value.crs.epsg}]` : "");
}

const RED_TO_BLUE = [{ value: 0, color: "#ff0000" }, { value: 1000, color: "#0000ff" }];
const at = (x, y) => [400000 + x, 4000000 - y];
const square = (x) => ({
  type: "Polygon",
  coordinates: [[at(x, 0), at(x, 900), at(x + 900, 900), at(x + 900, 0), at(x, 0)]],
});

const PATCHES = {
  name: "patches",
  geometryKind: "polygon",
  crs: UTM,
  fields: { kind: "text" },
  features: ["<Fen> & 'Moor'", "renamed"].map((kind, i) => feature(square(1000 * i), { kind })),
  style: {
    color: "#777777",
    categories: { field: "kind", entries: [{ value: "<Fen> & 'Moor'", color: "#00ff00" }] },
  },
};

const PEAKS = {
  name: "peaks",
  geometryKind: "point",
  crs: UTM,
  fields: { height: "real" },
  features: [0, 500, 1000].map((height) =>
    feature({ type: "Point", coordinates: at(height, height) }, { height })
  ),
  style: { color: "#777777", size: 4, ramp: { field: "height", entries: RED_TO_BLUE } },
};

async function writeProject(folder) {
  await Deno.mkdir(join(folder, "data"), { recursive: true });
  const dem = { ...hills(utmGrid(96, 80)), style: { kind: "ramp", entries: RED_TO_BLUE } };
  const world = {
    grid: { ...degreeGrid(2, 1, -180, 90, 180), crs: planetCrs(6371000) },
    values: Float32Array.of(0, 1000),
    style: { kind: "classes", entries: RED_TO_BLUE },
  };
  const rgba = Uint8Array.of(10, 20, 30, 255);
  const relief = { kind: "bitmap", width: 1, height: 1, rgba, grid: utmGrid(1, 1, 2000) };
  const region = { group: "Region", visible: true };
  const layers = [
    { ...region, title: "Terrain", path: "data/dem.tif", value: dem },
    { ...region, title: "Relief", path: "relief.png", value: relief, visible: false },
    { ...region, title: "Patches", path: "map.gpkg", layerName: "patches", value: PATCHES },
    { ...region, title: "Peaks", path: "peaks.fgb", value: PEAKS },
    { group: "Planet", visible: false, title: "World", path: "world.tif", value: world },
  ];
  for (const { path, value } of layers) {
    const write = value.features ? writeLayer : value.rgba ? writePicture : writeRaster;
    // Without a style beside the file, only the project can give one.
    await write(join(folder, path), { ...value, style: undefined });
  }
  await Deno.writeTextFile(join(folder, "map.qgs"), qgisProject("Fens & peaks", layers));
}
