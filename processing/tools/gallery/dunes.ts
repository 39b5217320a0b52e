import { noiseTerrain, windErosion } from "../../../mod.ts";
import { pngDataUri } from "../../../src/io/picture_file.ts";
import { drawSheet } from "../../../src/render/sheet.ts";
import { reliefs, save } from "./common.ts";

export default async function (folder: string): Promise<void> {
  const { output: dem } = await noiseTerrain({ width: 512, height: 512, cellSize: 93, relief: 1 });
  const windDirection = 100;
  const cases = {
    "Defaults, on a plain": { windDirection },
    "Barchans": { windDirection, preset: "barchans", wavelength: 4000 },
    "Linear dunes": { preset: "linear-dunes" },
  } as const;
  const dems = [], titles = Object.keys(cases);
  for (const args of Object.values(cases)) dems.push((await windErosion({ dem, ...args })).output);
  const panels = reliefs(dems, 460).map((bitmap, index) => ({ bitmap, title: titles[index] }));
  await save(folder, "dunes", drawSheet(panels, pngDataUri, 3), 1460);
}
