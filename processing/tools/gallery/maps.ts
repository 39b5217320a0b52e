import * as terrarill from "../../../mod.ts";
import { save } from "./common.ts";

export default async function (folder: string): Promise<void> {
  const outputs = ["map"] as const, sea = { seaLevel: 0 };
  const size = { width: 1100, height: 800, cellSize: 40 };
  const noise = await terrarill.noiseTerrain({ ...size, kind: "ridged", island: true, seed: 4 });
  const valleys = await terrarill.riverErosion({ dem: noise.output, ...sea });
  const { output: dem } = await terrarill.coastalErosion({
    dem: valleys.output,
    reach: 900,
    ...sea,
  });
  await save(folder, "island", (await terrarill.rivers({ dem, ...sea }, { outputs })).map);
  await save(
    folder,
    "planet",
    (await terrarill.tectonicPlanet({ level: 8, seed: 8 }, { outputs })).map,
  );
}
