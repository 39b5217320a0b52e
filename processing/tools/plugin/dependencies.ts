// The npm packages that the engine imports, laid out as a node_modules folder.
import { filesIn } from "./files.ts";

export interface Package {
  readonly name: string;
  readonly version: string;
  /** Its folder in Deno's cache. */
  readonly localPath: string;
  /** The ids of the packages that it needs. */
  readonly dependencies: readonly string[];
}

interface ModuleGraph {
  readonly modules: readonly { npmPackage?: string; error?: string }[];
  readonly npmPackages: Readonly<Record<string, Package>>;
}

// The plugin repository rejects stray scripts, so only what is loaded goes in. The tries are the
// Unicode tables of the font packages.
const LOADED = /\.([cm]?js|json|wasm|trie)$/;
const NOT_RUN = /(^|\/)(\.|(bin|tests?|docs?|examples?|dist-browser)\/)/i;
export const NOTICE = /^(licen[cs]e|copying|notice)[^/]*$/i;
// These hold several builds, or several fonts.
const USED_PARTS: Readonly<Record<string, RegExp>> = {
  "gdal3.js": /^package\.json$|\/gdal3WebAssembly\.(js|wasm|data)$/,
  "pdfkit": /^package\.json$|^js\/(pdfkit\.node\.mjs|standard-fonts\/.*\.mjs)$/,
  "@expo-google-fonts/pt-sans": /^\w+\.json$|^(400Regular|700Bold)\/.*\.ttf$/,
};

/** Each package by its folder. One lies inside another only where two versions are needed. */
export async function placePackages(entry: string, config: string): Promise<Map<string, Package>> {
  const { modules, npmPackages } = await moduleGraph(entry, config);
  const placed = new Map<string, Package>();
  const queue = modules.flatMap(({ npmPackage: id }) => id ? [{ id, parent: "" }] : []);
  for (const { id, parent } of queue) {
    const item = npmPackages[id], top = `node_modules/${item.name}`;
    const fitsOnTop = (placed.get(top) ?? item).version === item.version;
    const folder = fitsOnTop ? top : `${parent}/${top}`;
    if (placed.has(folder)) continue;
    placed.set(folder, item);
    queue.push(...item.dependencies.map((id) => ({ id, parent: folder })));
  }
  return placed;
}

/** The files that running the package takes, and its licence. */
export function packageFiles({ name, localPath }: Package): Map<string, Uint8Array> {
  const isUsed = (path: string): boolean =>
    USED_PARTS[name]?.test(path) ?? (LOADED.test(path) && !NOT_RUN.test(path));
  return filesIn(localPath, (path) => isUsed(path) || NOTICE.test(path));
}

async function moduleGraph(entry: string, config: string): Promise<ModuleGraph> {
  const deno = async (...args: string[]): Promise<string> => {
    const command = new Deno.Command(Deno.execPath(), { args, stderr: "inherit" });
    const { success, stdout } = await command.output();
    if (!success) throw new Error(`deno ${args.join(" ")} failed.`);
    return new TextDecoder().decode(stdout);
  };
  await deno("install", "--quiet", "--config", config, "--entrypoint", entry);
  return JSON.parse(await deno("info", "--json", "--config", config, entry));
}
