import * as terrarill from "../../../mod.ts";
import { pngDataUri } from "../../../src/io/picture_file.ts";
import { cellToWorld } from "../../../src/raster/grid.ts";
import { averaged, rescaledGrid } from "../../../src/raster/rescale.ts";
import { drawSheet } from "../../../src/render/sheet.ts";
import { fieldDem, part, reliefs, save } from "./common.ts";

const SIDE = 400;

export default async function (folder: string): Promise<void> {
  const real = part(await fieldDem("dems/bigtujunga_utm_int16.tif"), 400, 100, 400);
  const grid = rescaledGrid(real.grid, { width: 50, height: 50 });
  const coarse = { grid, values: averaged(new Float32Array(real.values), real.grid, grid) };
  const { output } = await terrarill.refineTerrain({ dem: coarse, cellSize: 30 });
  const titles = ["Real, 30 m", "Averaged to 240 m", "Refined from that"];
  const panels = reliefs([real, coarse, output], 400).map((bitmap, at) => ({
    bitmap,
    title: titles[at],
  }));
  await save(folder, "refined", drawSheet(panels, pngDataUri), 1300);

  const { output: dem } = await terrarill.tectonicPlanet({ level: 6, seed: 8 });
  const { output: region } = await terrarill.refineTerrain({ dem, cellSize: 8000 });
  const crs = region.grid.crs!, looks = [];
  let middle = steepestShore(region);
  for (const cellSize of [2500, 500, 100]) {
    const reach = cellSize * SIDE / 2, [x, y] = middle;
    const extent = { bounds: [x - reach, y - reach, x + reach, y + reach] as const, crs };
    const { output } = await terrarill.refineTerrain({ dem, extent, crs, cellSize });
    const { output: bitmap } = await terrarill.shadedRelief({ dem: output, seaLevel: 0 });
    looks.push({ bitmap: bitmap as terrarill.Bitmap, title: `${2 * reach / 1000} km across` });
    middle = steepestShore(output);
  }
  await save(folder, "zooms", drawSheet(looks, pngDataUri), 1300);
}

/** Near the middle of a DEM, the shore with the highest land a little to its side. */
function steepestShore({ grid, values }: terrarill.Raster): [number, number] {
  const { width, height } = grid, step = Math.ceil(width / 20);
  let best = { score: -Infinity, col: width / 2, row: height / 2 };
  for (let row = height >> 2; row < 0.75 * height; row++) {
    for (let col = width >> 2; col < 0.75 * width; col++) {
      const cell = row * width + col, around = [1, -1, width, -width];
      if (!(values[cell] > 0) || around.every((way) => values[cell + way] > 0)) continue;
      const score = around.reduce((sum, way) => sum + Math.max(0, values[cell + step * way]), 0);
      if (score > best.score) best = { score, col, row };
    }
  }
  return cellToWorld(grid, best.col, best.row);
}
