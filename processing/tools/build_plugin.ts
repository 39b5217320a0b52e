// Builds the QGIS plugin's ZIP, with the engine and its dependencies inside:
// `[folder] [--email=… --homepage=… --repository=… --tracker=…]`.
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { fileURLToPath } from "node:url";
import { zipSync } from "fflate";
import config from "../../deno.json" with { type: "json" };
import { valueRange } from "../../src/raster/raster.ts";
import { rasterQml } from "../../src/io/qml.ts";
import { readRaster } from "../../src/io/raster_file.ts";
import { styleOf } from "../declaration/finish.ts";
import { VERSION } from "../../src/core/version.ts";
import { loadSpecs } from "../catalog.ts";
import { describe } from "../declaration/description.ts";
import { packageFiles, placePackages } from "./plugin/dependencies.ts";
import { filesIn } from "./plugin/files.ts";
import { ADDRESSES, withAddresses } from "./plugin/metadata.ts";
import { notices } from "./plugin/notices.ts";

const ROOT = fileURLToPath(new URL("../../", import.meta.url));
// What the official plugin repository accepts.
const MOST_BYTES = 25_000_000;
// With one date on every file, the same source gives the same ZIP.
const DATE = "2020-01-01T00:00:00";

const { values: addresses, positionals } = parseArgs({
  options: ADDRESSES,
  allowPositionals: true,
});
const contents: Record<string, Uint8Array> = {};

function addFiles(folder: string, files: ReadonlyMap<string, Uint8Array>): void {
  for (const [path, bytes] of files) contents[`terrarill/${folder}${path}`] = bytes;
}

function addText(path: string, text: string): void {
  contents[`terrarill/${path}`] = new TextEncoder().encode(text);
}

function addFolder(target: string, source: string, leftOut: RegExp): void {
  addFiles(target, filesIn(join(ROOT, source), (path) => !leftOut.test(path)));
}

addFolder("", "qgis-bridge/terrarill", /__pycache__|^algorithms\//);
const metadata = Deno.readTextFileSync(join(ROOT, "qgis-bridge/terrarill/metadata.txt"));
addText("metadata.txt", withAddresses(metadata, addresses));
for (const spec of await loadSpecs()) {
  addText(`algorithms/${spec.id}.json`, JSON.stringify(describe(spec)));
}
addFolder("engine/src/", "src", /^compute\/assembly\//);
addFolder("engine/processing/", "processing", /^tools\/|\.(py|mjs)$|__pycache__/);
addFolder("engine/data/", "data", /\.(py|aux\.xml)$/);
for (const path of filesIn(join(ROOT, "data"), (path) => path.endsWith(".tif")).keys()) {
  const dem = await readRaster(join(ROOT, "data", path));
  const style = styleOf("elevation", dem, () => valueRange(dem.values));
  addText(`engine/data/${path.replace(/tif$/, "qml")}`, rasterQml({ style }));
}

const packages = await placePackages(join(ROOT, "processing/main.ts"), join(ROOT, "deno.json"));
for (const [folder, item] of packages) addFiles(`engine/${folder}/`, packageFiles(item));
// "manual" makes Deno take node_modules as it finds it, and never download.
const settings = { nodeModulesDir: "manual", lock: false, imports: config.imports };
addText("engine/deno.json", JSON.stringify(settings, null, 2));
addText("LICENSE", Deno.readTextFileSync(join(ROOT, "LICENSE")));
addText("THIRD-PARTY-NOTICES.txt", notices(packages.values()));

const zip = zipSync(contents, { mtime: DATE });
const megabytes = `${(zip.length / 1e6).toFixed(1)} MB`;
if (zip.length > MOST_BYTES) throw new Error(`The plugin takes ${megabytes}, which is too much.`);
const folder = resolve(positionals[0] ?? join(ROOT, "dist"));
const path = join(folder, `terrarill-${VERSION}.zip`);
Deno.mkdirSync(folder, { recursive: true });
Deno.writeFileSync(path, zip);
console.log(`Wrote ${path} (${megabytes}).`);
const missing = Object.keys(ADDRESSES).filter((name) => !(name in addresses));
if (missing.length > 0) {
  const flags = missing.map((name) => `--${name}`).join(", ");
  console.log(`QGIS installs it as it is. For the plugin repository, build it with ${flags}.`);
}
