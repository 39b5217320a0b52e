import { join } from "node:path";
import { readRaster, thermalErosion, writeRaster } from "../../mod.ts";
import { part } from "../../processing/tools/gallery/common.ts";
import { assert, assertSameValues } from "../support/assert.ts";
import { ROOT, testNeeding } from "../support/needs.ts";
import { inFolder } from "../support/process.ts";
import { driveDesktop, INSTALLS, NEEDS_DESKTOP } from "./installs.ts";

for (const install of INSTALLS) {
  testNeeding(
    [install.missing, NEEDS_DESKTOP],
    `the live panel in the desktop of ${install.name}`,
    () =>
      inFolder(async (folder) => {
        const dem = await readRaster(join(ROOT, "data/samples/sangre_de_cristo.tif"));
        await writeRaster(join(folder, "dem.tif"), part(dem, 300, 300, 400, 170));
        assert.equal(await driveDesktop(install, folder, "live.py"), "passed");
      }),
  );

  testNeeding(
    [install.missing, NEEDS_DESKTOP],
    `the dialogs in the desktop of ${install.name}`,
    () =>
      inFolder(async (folder) => {
        const dem = part(
          await readRaster(join(ROOT, "data/samples/sangre_de_cristo.tif")),
          300,
          300,
          128,
        );
        await writeRaster(join(folder, "dem.tif"), dem);
        assert.equal(await driveDesktop(install, folder, "dialogs.py"), "passed");
        const { output } = await thermalErosion({ dem, preset: "thin-ridges", talusAngle: 20 });
        assertSameValues((await readRaster(join(folder, "thin.tif"))).values, output.values);
      }),
  );
}
