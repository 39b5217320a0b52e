import { climate } from "../../../mod.ts";
import { fieldDem, save } from "./common.ts";

export default async function (folder: string): Promise<void> {
  const { map } = await climate({ dem: await fieldDem("earth/elevation.tif") }, {
    outputs: ["map"],
  });
  await save(folder, "earth-koppen", map, 1480);
}
