import { join } from "node:path";
import { readRaster, writeRaster } from "../../mod.ts";
import { part } from "../../processing/tools/gallery/common.ts";
import { assert } from "../support/assert.ts";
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
        await writeRaster(join(folder, "dem.tif"), part(dem, 300, 300, 400, 260));
        assert.equal(await driveDesktop(install, folder, "live.py"), "passed");
      }),
  );
}
