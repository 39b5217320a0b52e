import { meanderRivers, noiseTerrain, type Raster, riverErosion } from "../../../mod.ts";
import { pngDataUri } from "../../../src/io/picture_file.ts";
import { drawSheet } from "../../../src/render/sheet.ts";
import { reliefs, save } from "./common.ts";

export async function lowland(): Promise<Raster> {
  const noise = await noiseTerrain({ width: 512, cellSize: 30, relief: 110, seed: 3 });
  return (await riverErosion({ dem: noise.output, duration: 200000 })).output;
}

export default async function (folder: string): Promise<void> {
  const dem = await lowland(), dems = [dem];
  const presets = [undefined, "oxbow-country", "high-bluffs"] as const;
  for (const preset of presets) dems.push((await meanderRivers({ dem, preset })).output);
  const titles = ["Before", ...presets.map((preset) => preset ?? "After meander-rivers")];
  const panels = reliefs(dems, 512).map((bitmap, index) => ({ bitmap, title: titles[index] }));
  await save(folder, "meanders", drawSheet(panels, pngDataUri, 2), 1000);
}
