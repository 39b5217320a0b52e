import { climate, tectonicPlanet } from "../../../mod.ts";
import { KOPPEN_LEGEND } from "../../../src/climate/koppen.ts";
import { pngDataUri } from "../../../src/io/picture_file.ts";
import { colorize } from "../../../src/render/color.ts";
import { applyLight, hillshade } from "../../../src/render/relief.ts";
import { drawSheet, type Panel } from "../../../src/render/sheet.ts";
import { fieldDem, save } from "./common.ts";

const SEA = { value: 0, color: "#e1ecf4" };

export default async function (folder: string): Promise<void> {
  const earth = await fieldDem("earth/elevation.tif");
  const { map } = await climate({ dem: earth }, { outputs: ["map"] });
  await save(folder, "earth-koppen", map, 1480);

  const panels: Panel[] = [];
  for (const [index, landPercent] of [30, 30, 30, 15, 50].entries()) {
    const seed = index + 1;
    const { output: dem } = await tectonicPlanet({ seed, landPercent, level: 6, width: 720 });
    const { koppen } = await climate({ dem }, { outputs: ["koppen"] }), { grid } = dem;
    const rgba = colorize(Float32Array.from(koppen.values, (code) => code || SEA.value), {
      kind: "classes",
      entries: [SEA, ...KOPPEN_LEGEND],
    });
    const values = Float32Array.from(dem.values, (height) => Math.max(0, height));
    applyLight(rgba, hillshade({ grid, values }), 0.8);
    panels.push({
      title: `Seed ${seed}, ${landPercent}% land`,
      bitmap: { kind: "bitmap", width: grid.width, height: grid.height, rgba },
    });
  }
  await save(folder, "planets-koppen", drawSheet(panels, pngDataUri, 2), 1500);
}
