// A world as a flat relief with the boundaries of its plates, and a planet also as globes.
import type { Layer } from "../vector/layer.ts";
import { pathsOf } from "../vector/shapes.ts";
import { worldToCell } from "../raster/grid.ts";
import type { Bitmap, Drawing } from "../raster/picture.ts";
import type { Surface } from "../raster/raster.ts";
import { shadedRelief } from "./relief.ts";
import type { Embed } from "./sheet.ts";
import { svgDocument, svgText } from "./svg.ts";
import { inView, northUpView } from "./view.ts";

const LONGEST = 1800, MARGIN = 24, KEY = 40;
/** The longitude and latitude at the middle of each globe. */
const GLOBES = [[-120, 20], [0, -10], [120, 20]] as const;
const SPACE = "#10151f", PALE = "#d5dae3";
const RADIANS = Math.PI / 180;

export function planetMap(dem: Surface, boundaries: Layer, globes: boolean, embed: Embed): Drawing {
  const { grid } = northUpView(dem.grid, LONGEST ** 2 / 2, LONGEST);
  const relief = shadedRelief(inView(dem, grid), { seaLevel: 0 });
  const types = boundaries.style!.categories!.entries;
  const lines = types.map(({ value, color }) => {
    const data = boundaries.features.filter(({ properties }) => properties.type === value)
      .flatMap(({ geometry }) => pathsOf(geometry))
      .map((line) => line.flatMap((at) => worldToCell(grid, ...at)).map((it) => it.toFixed(1)));
    return `<path stroke="${color}" d="${data.map((line) => `M${line.join(" ")}`).join("")}"/>`;
  });
  const key = types.flatMap(({ value, color }, index) => [
    `<path stroke="${color}" stroke-width="3" d="M${150 * index} ${grid.height + 22}h26"/>`,
    svgText(String(value), 150 * index + 34, grid.height + 27, { size: 16, color: PALE }),
  ]);
  const side = Math.floor((grid.width - 2 * MARGIN) / GLOBES.length), top = grid.height + KEY + 6;
  const views = (globes ? GLOBES : []).map(([longitude, latitude], index) =>
    `<image x="${index * (side + MARGIN)}" y="${top}" width="${side}" height="${side}" ` +
    `href="${embed(globe(relief, side, longitude * RADIANS, latitude * RADIANS))}"/>`
  );
  const width = grid.width + 2 * MARGIN, height = MARGIN + top + (globes ? side + MARGIN : 0);
  const svg = svgDocument(width, height, [
    `<g transform="translate(${MARGIN} ${MARGIN})">`,
    `<image width="${grid.width}" height="${grid.height}" href="${embed(relief)}"/>`,
    '<g fill="none" stroke-width="1.2" stroke-opacity="0.75" stroke-linejoin="round">',
    ...lines,
    "</g>",
    ...key,
    ...views,
    "</g>",
  ], SPACE);
  return { kind: "drawing", width, height, svg };
}

/** An orthographic view of a map of the whole planet, lit from the upper left. */
function globe(map: Bitmap, side: number, longitude: number, latitude: number): Bitmap {
  const rgba = new Uint8ClampedArray(4 * side * side), { width, height } = map;
  const sine = Math.sin(latitude), cosine = Math.cos(latitude);
  for (let pixel = 0; pixel < side * side; pixel++) {
    const x = (2 * (pixel % side) + 1) / side - 1,
      y = 1 - (2 * Math.floor(pixel / side) + 1) / side;
    const out = Math.hypot(x, y), z = Math.sqrt(1 - out * out);
    if (out >= 1) continue;
    const east = longitude + Math.atan2(x, z * cosine - y * sine);
    const col = (east / (2 * Math.PI) + 1.5) * width - 0.5;
    const row = Math.max(0, (0.5 - Math.asin(z * sine + y * cosine) / Math.PI) * height - 0.5);
    const light = 0.3 + 0.8 * Math.max(0, 0.87 * z - 0.38 * x + 0.31 * y), haze = (1 - z) ** 4 / 2;
    for (let channel = 0; channel < 3; channel++) {
      const along = (line: number): number => {
        const start = Math.min(height - 1, line) * width, left = Math.floor(col);
        const a = map.rgba[4 * (start + left % width) + channel];
        return a + (map.rgba[4 * (start + (left + 1) % width) + channel] - a) * (col - left);
      };
      const upper = along(Math.floor(row)),
        value = upper + (along(Math.ceil(row)) - upper) * (row % 1);
      rgba[4 * pixel + channel] = light * (value * (1 - haze) + (150 + 52 * channel) * haze);
    }
    rgba[4 * pixel + 3] = 255 * (1 - out) * side / 2;
  }
  return { kind: "bitmap", width: side, height: side, rgba: new Uint8Array(rgba.buffer) };
}
