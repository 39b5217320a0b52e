import { glacialErosion } from "../../../mod.ts";
import { pngDataUri } from "../../../src/io/picture_file.ts";
import { drawSheet } from "../../../src/render/sheet.ts";
import { fieldDem, reliefs, save } from "./common.ts";

export default async function (folder: string): Promise<void> {
  const dem = await fieldDem("landscapes/fluvial_san_gabriel.tif");
  const real = await fieldDem("landscapes/glacial_trough_yosemite.tif");
  const bitmaps = [
    ...reliefs([dem, (await glacialErosion({ dem })).output], 512),
    ...reliefs([real], 512),
  ];
  const titles = ["San Gabriel Mountains", "After glacial-erosion", "Yosemite"];
  const panels = bitmaps.map((bitmap, index) => ({ bitmap, title: titles[index] }));
  await save(folder, "glaciers", drawSheet(panels, pngDataUri, 3));
}
