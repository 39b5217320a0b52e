import * as terrarill from "../../../mod.ts";
import { averaged, rescaledGrid } from "../../../src/raster/rescale.ts";
import { pngDataUri } from "../../../src/io/picture_file.ts";
import { drawSheet } from "../../../src/render/sheet.ts";
import { fieldDem, part, reliefs, save } from "./common.ts";

export default async function (folder: string): Promise<void> {
  const outputs = ["map"] as const, dem = await fieldDem("dems/etopo5_global_0_360.tif");
  await save(
    folder,
    "earth-rivers",
    (await terrarill.rivers({ dem, minArea: 6e10, minLakeArea: 1e15 }, { outputs })).map,
    1500,
  );
  const { temperature, precipitation } = await terrarill.climate({ dem, flood: "connected" });
  await save(
    folder,
    "earth-biomes",
    (await terrarill.climateBiomes({ dem, temperature, precipitation }, { outputs })).map,
  );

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
}
