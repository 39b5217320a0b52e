import { noiseTerrain, type Raster, riverErosion } from "../../../mod.ts";
import { pngDataUri } from "../../../src/io/picture_file.ts";
import { drawSheet } from "../../../src/render/sheet.ts";
import { fieldDem, part, reliefs, save } from "./common.ts";

export default async function (folder: string): Promise<void> {
  const noise = async (width: number, cellSize: number, relief: number): Promise<Raster> =>
    (await noiseTerrain({ width, cellSize, relief })).output;
  const mountains = await fieldDem("landscapes/fluvial_san_gabriel.tif");
  const scarps = await riverErosion({
    dem: await noise(600, 90, 150),
    ...{ strata: "ledges", strataThickness: 900, dip: 0.7, dipDirection: 60 },
    ...{ uplift: 0.0003, duration: 700_000, deposition: 0.1 },
  });
  const lands: Record<string, Raster> = {
    "Mesas, from noise":
      (await riverErosion({ dem: await noise(512, 40, 900), preset: "mesas" })).output,
    "Stepped canyons, from the San Gabriel Mountains":
      (await riverErosion({ dem: mountains, preset: "stepped-canyons" })).output,
    "Cuestas, from a rising plain": part(scarps.output, 44, 44, 512),
    "The scarps of Franconia": await fieldDem("landscapes/hills_franconia.tif"),
  };
  const [mesas, canyons, ours, real] = Object.values(lands);
  // The last two share their light.
  const lifted = { ...real, values: ours.values.map((height) => height + 300) };
  const bitmaps = [
    ...reliefs([mesas], 512),
    ...reliefs([canyons], 512),
    ...reliefs([real, lifted], 512).reverse(),
  ];
  const panels = Object.keys(lands).map((title, index) => ({ title, bitmap: bitmaps[index] }));
  await save(folder, "strata", drawSheet(panels, pngDataUri, 2));
}
