import { fileURLToPath } from "node:url";
import * as terrarill from "../../../mod.ts";
import { reprojectLayer } from "../../../src/io/crs_transform.ts";
import { pngDataUri } from "../../../src/io/picture_file.ts";
import { type Grid, locate } from "../../../src/raster/grid.ts";
import { drawSheet } from "../../../src/render/sheet.ts";
import { svgDocument, svgText } from "../../../src/render/svg.ts";
import { SKETCH_LAYERS } from "../../../src/terrain/sketch/drawing.ts";
import { pathsOf } from "../../../src/vector/shapes.ts";
import { reliefs, save } from "./common.ts";

type Layers = Record<typeof SKETCH_LAYERS[number], terrarill.Layer>;

const PLACE = { crs: "EPSG:32625", extent: [335_000, 4_110_000, 665_000, 4_316_000] } as const;
const INKS = {
  land: 'fill="#efe6c8" stroke="#6b6046" stroke-width="4"',
  areas: 'fill="#c9893c40" stroke="#a8702c" stroke-width="3" stroke-dasharray="9 7"',
  ranges: 'fill="none" stroke="#824628" stroke-width="12"',
  peaks: 'stroke="#824628" stroke-width="26"',
  rivers: 'fill="none" stroke="#286ec8" stroke-width="6"',
  lakes: 'fill="#9cc4ee" stroke="#286ec8" stroke-width="4"',
};

export default async function (folder: string): Promise<void> {
  const layers = {} as Layers;
  for (const name of SKETCH_LAYERS) {
    const url = new URL(`../../../data/samples/sketch/${name}.geojson`, import.meta.url);
    layers[name] = await terrarill.readLayer(fileURLToPath(url));
  }
  const { output, map } = await terrarill.sketchTerrain({ ...layers, ...PLACE }, {
    outputs: ["map"],
  });
  await save(folder, "sketch", await beside(layers, output.grid, map as terrarill.Drawing));

  const ages = [0, 0.5, 1], dems = [];
  for (const age of ages) {
    dems.push((await terrarill.sketchTerrain({ land: layers.land, ...PLACE, age })).output);
  }
  const panels = reliefs([dems[1], ...dems], 460, 0).slice(1)
    .map((bitmap, at) => ({ bitmap, title: `Age ${ages[at]}` }));
  await save(folder, "sketch-ages", drawSheet(panels, pngDataUri, 3), 1500);
}

/** The drawing at half the size of its map, to the left of it. */
async function beside(
  layers: Layers,
  grid: Grid,
  map: terrarill.Drawing,
): Promise<terrarill.Drawing> {
  const shapes = [], { width, height } = map;
  for (const [name, ink] of Object.entries(INKS)) {
    const { features } = await reprojectLayer(layers[name as keyof Layers], grid.crs!);
    for (const { geometry, properties: { kind } } of features) {
      const places = pathsOf(geometry)[0].map(([x, y]) => locate(grid, x, y));
      const [x, y] = places.reduce(([x, y], [col, row]) => [x + col, y + row]);
      shapes.push(`<path d="M${places.join("L")}h0" ${ink}/>`);
      if (!kind) continue;
      const style = { size: 30, anchor: "middle" } as const;
      shapes.push(svgText(`${kind}`, x / places.length, y / places.length + 10, style));
    }
  }
  const round = 'stroke-linecap="round" stroke-linejoin="round"', left = Math.round(width / 2);
  const svg = svgDocument(left + width, height, [
    `<g transform="translate(0 ${height / 4}) scale(${left / grid.width})" ${round}>`,
    ...shapes,
    `</g><g transform="translate(${left})">${map.svg.replace(/^<\?xml.*?>/, "")}</g>`,
  ]);
  return { kind: "drawing", width: left + width, height, svg };
}
