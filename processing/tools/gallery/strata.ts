import { noiseTerrain, type Raster, riverErosion } from "../../../mod.ts";
import { pngDataUri } from "../../../src/io/picture_file.ts";
import { drawSheet } from "../../../src/render/sheet.ts";
import { fieldDem, part, reliefs, save } from "./common.ts";

export default async function (folder: string): Promise<void> {
  const hills = (await noiseTerrain({ width: 512, cellSize: 40, relief: 900 })).output;
  const mountains = await fieldDem("landscapes/fluvial_san_gabriel.tif");
  const rows = [
    "name,thickness,hardness",
    "limestone,130,3",
    "clay,110,0.5",
    "sandstone,60,2.5",
    "marl,120,0.5",
  ];
  const scarps = await riverErosion({
    dem: (await noiseTerrain({ width: 560, cellSize: 90, relief: 60, wavelength: 6000, seed: 3 }))
      .output,
    strata: { name: "strata", rows: rows.map((row) => row.split(",")) },
    ...{ strataTop: 20, dip: 0.35, dipDirection: 60, talusAngle: 9, levels: 2 },
    ...{ uplift: 0.0002, duration: 1_200_000, erodibility: 8e-6, deposition: 0 },
  });
  const lands: Record<string, Raster> = {
    "Mesas, from noise": (await riverErosion({ dem: hills, preset: "mesas" })).output,
    "Stepped canyons, from the San Gabriel Mountains":
      (await riverErosion({ dem: mountains, preset: "stepped-canyons" })).output,
    "Cuestas, from a rising plain": part(scarps.output, 24, 24, 512),
    "The scarps of Franconia": await fieldDem("landscapes/hills_franconia.tif"),
  };
  const [mesas, canyons, ours, real] = Object.values(lands);
  // The last two share their light.
  const lifted = { ...real, values: ours.values.map((height) => height + 380) };
  const bitmaps = [
    ...reliefs([mesas], 512),
    ...reliefs([canyons], 512),
    ...reliefs([real, lifted], 512).reverse(),
  ];
  const panels = Object.keys(lands).map((title, index) => ({ title, bitmap: bitmaps[index] }));
  await save(folder, "strata", drawSheet(panels, pngDataUri, 2));
}
