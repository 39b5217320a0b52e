import { windErosion } from "../../../mod.ts";
import { pngDataUri } from "../../../src/io/picture_file.ts";
import { drawSheet } from "../../../src/render/sheet.ts";
import { fieldDem, reliefs, save } from "./common.ts";

export default async function (folder: string): Promise<void> {
  const real = await fieldDem("landscapes/dunes_ridges_taklamakan.tif");
  const dem = { ...real, values: real.values.map(() => 870) }, windDirection = 100;
  const cases = {
    "wind-erosion on a plain": { windDirection },
    "barchans": { windDirection, preset: "barchans", wavelength: 4000 },
    "linear-dunes": { preset: "linear-dunes" },
  } as const;
  const dems = [real];
  for (const args of Object.values(cases)) dems.push((await windErosion({ dem, ...args })).output);
  const titles = ["Taklamakan", ...Object.keys(cases)];
  const panels = reliefs(dems, 512).map((bitmap, index) => ({ bitmap, title: titles[index] }));
  await save(folder, "dunes", drawSheet(panels, pngDataUri, 2), 1000);
}
