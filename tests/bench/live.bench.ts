// The live panel in the real desktop: default river-erosion of 2048², with its duration slider.
import { join } from "node:path";
import { CONDA_QGIS, driveDesktop, SYSTEM_QGIS } from "../qgis/installs.ts";
import { inFolder } from "../support/process.ts";
import { benchDem, row, secondsText } from "./harness.ts";

export default function () {
  const install = CONDA_QGIS.missing ? SYSTEM_QGIS : CONDA_QGIS;
  return inFolder(async (folder) => {
    await Deno.copyFile(await benchDem(2048), join(folder, "dem.tif"));
    const outcome = await driveDesktop(install, folder, "live_timing.py");
    if (!outcome.startsWith("{")) throw new Error(outcome);
    const { first, slowest, full, stall, memory: [early, late] } = JSON.parse(outcome);
    return [
      row("From a change to its first picture, against Keep", first / full, "×", {
        atMost: 0.1,
      }, `${secondsText(first, full)}; at worst ${slowest.toFixed(2)} s`),
      row("The longest that QGIS did not answer", stall, " s"),
      ...["QGIS", "the engine"].map((name, at) =>
        row(
          `Peak memory of ${name} in changes 400 to 500, against 50 to 150`,
          late[at] / early[at],
          "×",
          {
            atMost: 1.1,
          },
          `${late[at].toFixed(0)} MB against ${early[at].toFixed(0)} MB`,
        )
      ),
    ];
  });
}
