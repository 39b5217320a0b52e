// A ZIP of shapes: zipped Shapefiles as portals hand them out, and Google Earth's .kmz.
import { Buffer } from "node:buffer";
import { posix } from "node:path";
import { unzipSync } from "fflate";
import type { Context } from "../../core/context.ts";
import { DataError, TerrarillError } from "../../core/errors.ts";
import { chooseLayer, type LayerWish } from "./source.ts";

const SHAPES = /\.(shp|kml|gpkg|geojson|fgb|gml|gpx|tab)$/i;
// What macOS adds to each archive that it makes.
const RESOURCE_FORK = /(^|\/)(__MACOSX\/|\._)/;

/** The files of one dataset, the main one first, and what is left to choose inside it. */
export function unpack(
  path: string,
  bytes: Uint8Array,
  wish: LayerWish,
  context: Context,
): { files: Record<string, Uint8Array>; wish: LayerWish } {
  const stemOf = (name: string): string => name.slice(0, name.lastIndexOf(".")).toLowerCase();
  const take = (isWanted: (name: string) => boolean): Record<string, Uint8Array> => {
    let size = 0;
    return unzipSync(bytes, {
      filter({ name, originalSize }): boolean {
        if (!isWanted(name)) return false;
        context.requireMemory(size += 2 * originalSize, `${path}, unpacked,`);
        return true;
      },
    });
  };
  // A .kmz may open with a file that only links to the others.
  const holdsShapes = (member: string): boolean =>
    !/\.kml$/i.test(member) ||
    Buffer.from(take((name) => name === member)[member]).includes("Placemark");
  try {
    const members: string[] = [];
    take((name) => !members.push(name));
    const entries = members.filter((name) => SHAPES.test(name) && !RESOURCE_FORK.test(name))
      .filter(holdsShapes).map((member) => ({ member, name: posix.parse(member).name }));
    const areNamesakes = new Set(entries.map(({ name }) => name)).size < entries.length;
    if (areNamesakes) { for (const entry of entries) entry.name = entry.member; }
    const isAlone = entries.length === 1;
    const { member } = isAlone ? entries[0] : chooseLayer(path, entries, wish);
    const parts = take((name) => stemOf(name) === stemOf(member));
    const named = (name: string): string =>
      posix.parse(member).name + posix.extname(name).toLowerCase();
    return {
      files: Object.fromEntries(
        [member, ...Object.keys(parts)].map((it) => [named(it), parts[it]]),
      ),
      wish: isAlone ? wish : { purpose: wish.purpose },
    };
  } catch (error) {
    if (error instanceof TerrarillError) throw error;
    throw new DataError(`Cannot read ${path}: the archive is damaged, cut short or encrypted.`);
  }
}
