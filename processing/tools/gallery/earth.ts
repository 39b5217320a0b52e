import * as terrarill from "../../../mod.ts";
import { fieldDem, save } from "./common.ts";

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
}
