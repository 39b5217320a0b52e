import { dirname, join, relative } from "node:path";
import { readdirSync } from "node:fs";
import { assert } from "../support/assert.ts";
import { ROOT } from "../support/needs.ts";

// A module may import its own part and any on a lower line, but no other part of its own line.
const LAYERS = [
  ["processing/tools"],
  ["mod.ts", "processing/main.ts"],
  ["processing/cli"],
  ["processing/catalog.ts"],
  ["processing/run/recipe"],
  ["processing/run/tiles"],
  ["processing/run/job"],
  ["processing/registry.ts"],
  ["processing/algorithms"],
  ["processing/declaration"],
  ["src/terrain", "src/tectonics"],
  ["src/erosion", "src/climate", "src/hexmap"],
  ["src/io", "src/hydrology", "src/craters", "src/render"],
  ["src/flow"],
  ["src/compute"],
  ["src/mesh"],
  ["src/vector"],
  ["src/raster", "src/table"],
  ["src/core"],
];
// The domains compute; they neither read files nor draw.
const DOMAINS = ["src/terrain", "src/tectonics", "src/erosion", "src/climate"];
const EDGES = ["src/io", "src/render"];
const HEAVY = [
  "geotiff",
  "chardetng-wasm",
  "@exodus/bytes",
  "gdal3.js",
  "@turf/turf",
  "proj4",
  "@resvg/resvg-wasm",
  "fontkit",
  "pdfkit",
];

const sources = ["src", "processing"].flatMap((folder) =>
  readdirSync(join(ROOT, folder), { recursive: true }).map((name) => join(folder, name))
).filter((path) => path.endsWith(".ts")).concat("mod.ts").map(slashed);

function slashed(path) {
  return path.replaceAll("\\", "/");
}

function importsOf(path) {
  const text = Deno.readTextFileSync(join(ROOT, path));
  const pattern = /^(?:import|export) (type )?[^;=]*?from "([^"]+)"|(import\()\s*"([^"]+)"/gm;
  return [...text.matchAll(pattern)].map(([, type, named, lazy, lazyName]) => {
    const name = named ?? lazyName;
    const target = name.startsWith(".") ? relative(ROOT, join(ROOT, dirname(path), name)) : name;
    return { target: slashed(target), eager: !type && !lazy };
  });
}

/** A folder that is not listed has no part, so a new one must be placed in the layers. */
function partOf(path) {
  return LAYERS.flat().find((part) => path === part || path.startsWith(`${part}/`));
}

function mayImport(from, to) {
  const layerOf = (part) => LAYERS.findIndex((layer) => layer.includes(part));
  if (DOMAINS.includes(from) && EDGES.includes(to)) return false;
  return from !== undefined && (from === to || layerOf(to) > layerOf(from));
}

Deno.test("imports point one way", () => {
  const wrong = sources.flatMap((path) =>
    importsOf(path)
      .filter(({ target }) => target.endsWith(".ts") && !mayImport(partOf(path), partOf(target)))
      .map(({ target }) => `${path} imports ${target}`)
  );
  assert.ok(sources.length > 100);
  assert.deepEqual(wrong, []);
});

Deno.test("only src/io touches files", () => {
  const touching = sources.filter((path) =>
    /^src\/(?!io\/)/.test(path) &&
    /Deno\.(read|write|open|create|remove|mkdir|stat)|node:fs/
      .test(Deno.readTextFileSync(join(ROOT, path)))
  );
  assert.deepEqual(touching, []);
});

Deno.test("the library and the command line start without the heavy packages", () => {
  const loaded = new Set(["mod.ts", "processing/main.ts"]);
  for (const path of loaded) {
    if (!path.endsWith(".ts")) continue;
    for (const { target, eager } of importsOf(path)) if (eager) loaded.add(target);
  }
  assert.ok(loaded.has("src/erosion/hillslope/thermal.ts"));
  assert.deepEqual([...loaded].filter((name) => HEAVY.some((heavy) => name.startsWith(heavy))), []);
});

Deno.test("src/io has no circle of imports, lazy ones and types included", () => {
  const cleared = new Set(), circles = [];
  function visit(path, trail) {
    if (trail.includes(path)) circles.push([...trail.slice(trail.indexOf(path)), path].join(" → "));
    else if (path.startsWith("src/io/") && !cleared.has(path)) {
      for (const { target } of importsOf(path)) visit(target, [...trail, path]);
      cleared.add(path);
    }
  }
  for (const path of sources) visit(path, []);
  assert.deepEqual(circles, []);
});
