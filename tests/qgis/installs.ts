// The two QGIS installations that the tests drive: the system's, and one from conda-forge.
import { join } from "node:path";
import { onPath, ROOT } from "../support/needs.ts";
import { run } from "../support/process.ts";

const CONDA = Deno.env.get("TERRARILL_CONDA_QGIS");
const inConda = (path) => join(CONDA ?? "", path);

function exists(path) {
  try {
    return Boolean(Deno.statSync(path));
  } catch {
    return false;
  }
}

export const SYSTEM_QGIS = {
  name: "system QGIS",
  missing: !exists("/usr/lib/python3/dist-packages/qgis") && "Debian's qgis and python3-qgis",
  python: "/usr/bin/python3",
  desktop: "/usr/bin/qgis",
  // Debian 12's wrapper passes an option that the program rejects.
  process: ["/usr/bin/qgis_process.bin", "/usr/bin/qgis_process"].find(exists),
  env: { PYTHONPATH: "/usr/share/qgis/python/plugins", PATH: `/usr/bin:${Deno.env.get("PATH")}` },
};

export const CONDA_QGIS = {
  name: "conda QGIS",
  missing: !(CONDA && exists(inConda("bin/qgis"))) &&
    "conda-forge's qgis, in the folder that TERRARILL_CONDA_QGIS names",
  python: inConda("bin/python"),
  desktop: inConda("bin/qgis"),
  process: inConda("bin/qgis_process"),
  env: {
    PYTHONPATH: `${inConda("share/qgis/python")}:${inConda("share/qgis/python/plugins")}`,
    PATH: `${inConda("bin")}:${Deno.env.get("PATH")}`,
    QGIS_PREFIX_PATH: inConda(""),
    QT_PLUGIN_PATH: inConda("plugins"),
    GDAL_DATA: inConda("share/gdal"),
    PROJ_DATA: inConda("share/proj"),
    PROJ_NETWORK: "OFF",
  },
};

export const INSTALLS = [SYSTEM_QGIS, CONDA_QGIS];

// A network namespace of its own has no way out.
const OFFLINE = ["unshare", "--map-root-user", "--net"];
const NEEDS_UNSHARE =
  !(onPath("unshare") && (await run(OFFLINE[0], [...OFFLINE.slice(1), "true"])).code === 0) &&
  "leave to run `unshare --map-root-user --net`";
export const NEEDS_DESKTOP = !onPath("xvfb-run") && "xvfb-run" || NEEDS_UNSHARE;

/** A fresh profile in `folder`, no screen, and the plugin of this checkout within reach. */
export function environment(install, folder) {
  return {
    ...install.env,
    PATH: `${join(Deno.execPath(), "..")}:${install.env.PATH}`,
    QT_QPA_PLATFORM: "offscreen",
    QGIS_CUSTOM_CONFIG_PATH: join(folder, "profile"),
    QGIS_PLUGINPATH: join(ROOT, "qgis-bridge"),
    XDG_RUNTIME_DIR: folder,
    TMPDIR: folder,
    PYTHONDONTWRITEBYTECODE: "1",
  };
}

/** Runs a script of this folder in the desktop, with no network, and returns the outcome that it wrote. */
export async function driveDesktop(install, folder, script, env = {}) {
  const own = environment(install, folder), here = join(ROOT, "tests/qgis");
  const [program, ...args] = [
    ...OFFLINE,
    ...["xvfb-run", "-a", "-s", "-screen 0 1400x900x24", "timeout", "600", install.desktop],
    ...["--nologo", "--noversioncheck", "--profiles-path", join(folder, "profile")],
    ...["--code", join(here, script)],
  ];
  const { stdout, stderr } = await run(program, args, {
    cwd: folder,
    env: { ...own, QT_QPA_PLATFORM: "xcb", PYTHONPATH: `${own.PYTHONPATH}:${here}`, ...env },
  });
  return await Deno.readTextFile(join(folder, "outcome.txt")).catch(() => stdout + stderr);
}
