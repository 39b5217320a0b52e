// A picture of every preset, from the declarations.
import { fileURLToPath } from "node:url";
import { dieDropHexmap, noiseTerrain, readLayer } from "../../../mod.ts";
import { createContext } from "../../../src/core/context.ts";
import { pngDataUri } from "../../../src/io/picture_file.ts";
import type { Picture } from "../../../src/raster/picture.ts";
import type { Raster } from "../../../src/raster/raster.ts";
import { svgDocument, svgText } from "../../../src/render/svg.ts";
import { Draft } from "../../declaration/draft.ts";
import { isRaster } from "../../declaration/parameters.ts";
import { ALGORITHM_IDS, loadAlgorithm } from "../../registry.ts";
import { part, reliefs, sample, save } from "./common.ts";
import { lowland } from "./meanders.ts";

const SIDE = 224, GAP = 12, HEAD = 44, COLUMNS = 6;

interface Tile {
  readonly heading: string;
  readonly label: string;
  readonly picture: Picture;
}

export default async function (folder: string): Promise<void> {
  const dem = part(await sample("sangre_de_cristo"), 260, 300, 282, SIDE);
  const island = (await noiseTerrain({ width: SIDE, island: true, seed: 4 })).output;
  const plain = (await noiseTerrain({ width: SIDE, cellSize: 90, relief: 150 })).output;
  const drawn = (name: string): Promise<object> =>
    readLayer(
      fileURLToPath(new URL(`../../../data/samples/sketch/${name}.geojson`, import.meta.url)),
    );
  const inputs: Record<string, object> = {
    "coastal-erosion": { dem: island },
    "meander-rivers": { dem: await lowland() },
    "wind-erosion": { dem: plain },
    "climate": { dem: await sample("western_north_america") },
    "refine-terrain": { dem: part(dem, 60, 75, 64) },
    "noise-terrain": { width: SIDE, cellSize: 80 },
    "sketch-terrain": { land: await drawn("land"), ranges: await drawn("ranges") },
    "die-drop-hexmap": { cols: 16, rows: 13 },
    "subdivide-biomes": { hexes: (await dieDropHexmap({ cols: 16, rows: 13, dice: 3 })).output },
  };
  const tiles: Tile[] = [];
  for (const id of ALGORITHM_IDS) {
    const { spec, execute } = await loadAlgorithm(id), { preset } = spec.parameters;
    if (preset?.kind !== "preset") continue;
    const args = inputs[id] ?? ("dem" in spec.parameters ? { dem } : {});
    const output = shownOutput(spec.outputs), results: unknown[] = [];
    for (const name of Object.keys(preset.presets)) {
      const draft = new Draft(spec, SIDE), context = createContext({ onWarning() {} });
      const { outputs } = await execute({ ...args, preset: name }, [output], context, draft);
      results.push(outputs[output]);
    }
    const pictures = results.every(isRaster) ? painted(id, results) : results as Picture[];
    Object.values(preset.presets).forEach(({ label }, at) =>
      tiles.push({ heading: at ? "" : id, label, picture: pictures[at] })
    );
  }
  await save(folder, "presets", sheetOf(tiles), Infinity);
}

/** The terrain, or else the algorithm's own picture. */
function shownOutput(outputs: Record<string, { kind: string; style?: string }>): string {
  const names = Object.keys(outputs);
  return names.find((name) => outputs[name].style === "elevation") ??
    names.find((name) => outputs[name].kind === "picture")!;
}

/** Siblings share their light, unless each has a sea of its own. */
function painted(id: string, lands: Raster[]): Picture[] {
  if (id === "noise-terrain") return lands.flatMap((land) => reliefs([land], SIDE));
  if (id.startsWith("tectonic-")) return reliefs(lands, SIDE, 0);
  if (id !== "sea-level") return reliefs(lands, SIDE);
  const lowest = ({ values }: Raster): number => Float32Array.from(values).sort()[0];
  return lands.flatMap((land) => reliefs([land], SIDE, lowest(land) + 0.5));
}

function sheetOf(tiles: readonly Tile[]): Picture {
  const width = GAP + COLUMNS * (SIDE + GAP);
  const height = GAP + Math.ceil(tiles.length / COLUMNS) * (HEAD + SIDE + GAP);
  const elements = tiles.flatMap(({ heading, label, picture }, at) => {
    const x = GAP + at % COLUMNS * (SIDE + GAP);
    const y = GAP + HEAD + Math.floor(at / COLUMNS) * (HEAD + SIDE + GAP);
    const box = `x="${x}" y="${y}" width="${SIDE}" height="${SIDE}"`;
    return [
      svgText(heading, x, y - 26, { size: 17, bold: true }),
      svgText(label, x, y - 7, { size: 16 }),
      picture.kind === "bitmap"
        ? `<image ${box} href="${pngDataUri(picture)}"/>`
        : picture.svg.replace(/^[^]*?<svg[^>]*?(viewBox="[^"]*")[^>]*>/, `<svg ${box} $1>`),
    ];
  });
  return { kind: "drawing", width, height, svg: svgDocument(width, height, elements) };
}
