import { noiseTerrain, riverErosion, shadedRelief } from "../../../mod.ts";
import { save } from "./common.ts";

export default async function (folder: string): Promise<void> {
  const noise = await noiseTerrain({ width: 768, preset: "craggy-island", seed: 4 });
  const { output: dem } = await riverErosion({ dem: noise.output, seaLevel: 0 });
  await save(folder, "perspective", (await shadedRelief({ dem, tilt: 60, azimuth: 25 })).output);
}
