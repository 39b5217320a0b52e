#!/usr/bin/python3
"""Time the peers on one job and print a JSON line for each: wall seconds and peak memory.

usage: time_peers.py JOB DEM.tif [PEER ...]
  fill          DEM file in, filled DEM file out; whole process
  accumulation  raw DEM file in, D8 accumulation file out, depressions handled; whole process
  rivers        20 implicit stream-power steps (m 0.5, n 1, K 1e-5, dt 1e4 yr, uplift 1e-3 m/yr,
                fixed edges, flow routed through lakes); compute only
  thermal       100 iterations, multi-neighbour Moore, talus 5 degrees; compute only
Python peers also report `compute`, without start-up, JIT and file time.
Run `install` first. $PEERS names the folder it made.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from osgeo import gdal

HERE = Path(__file__).resolve().parent
PEERS = Path(os.environ.get("PEERS", Path.home() / ".cache/terrain-peers"))
PYTHON, FASTSCAPE = PEERS / "peers/bin/python", PEERS / "fs/bin/python"

READ = """
import sys, time, numpy as np, rasterio
with rasterio.open(sys.argv[1]) as f: z, profile = f.read(1), f.profile
"""
WRITE = """
seconds = time.perf_counter() - t
with rasterio.open(sys.argv[2], 'w', **profile) as f: f.write(np.asarray(out, 'float32'), 1)
print(seconds)
"""
RICHDEM = (
    READ
    + "import richdem as rd\na = rd.rdarray(z, no_data=-9999); a.geotransform = profile['transform'].to_gdal(); t = time.perf_counter()\n"
)
PYFLWDIR = (
    READ
    + "import pyflwdir\npyflwdir.from_dem(z[:64, :64].copy()).upstream_area(); t = time.perf_counter()\n"
)
RAW = "import sys, time, numpy as np\nn = int(sys.argv[2]); z = np.fromfile(sys.argv[1], 'float32').astype(float)\n"
FASTSCAPE_STEPS = (
    RAW
    + """
import fastscapelib_fortran as fs
fs.fastscape_init(); fs.fastscape_set_nx_ny(n, n); fs.fastscape_setup()
fs.fastscape_set_xl_yl(30.0 * (n - 1), 30.0 * (n - 1)); fs.fastscape_set_dt(1e4); fs.fastscape_init_h(z)
fs.fastscape_set_erosional_parameters(np.full(n * n, 1e-5), -1, 0.5, 1, np.zeros(n * n), -1, 0, 0, -2)
u = np.zeros((n, n)); u[1:-1, 1:-1] = 1e-3; fs.fastscape_set_u(u.ravel()); fs.fastscape_set_bc(1111)
t = time.perf_counter()
for _ in range(20): fs.fastscape_execute_step()
print(time.perf_counter() - t)
"""
)


def commands(job: str, dem: str, work: Path) -> dict[str, list]:
    out = work / "out.tif"
    whitebox = [PEERS / "peers/bin/whitebox_tools", f"--dem={dem}", "--compress_rasters=false"]
    if job == "fill":
        return {
            "richdem": [PYTHON, "-c", RICHDEM + "out = rd.FillDepressions(a)" + WRITE, dem, out],
            "pyflwdir": [
                PYTHON,
                "-c",
                PYFLWDIR + "out = pyflwdir.dem.fill_depressions(z)[0]" + WRITE,
                dem,
                out,
            ],
            "whitebox": [
                *whitebox,
                "-r=FillDepressionsWangAndLiu",
                "--fix_flats=false",
                f"-o={out}",
            ],
            "saga": [
                "saga_cmd",
                "-f=s",
                "ta_preprocessor",
                "5",
                "-ELEV",
                dem,
                "-FILLED",
                out,
                "-MINSLOPE",
                "0",
            ],
        }
    if job == "accumulation":
        grass = f"r.external {dem} output=z; g.region raster=z; r.watershed -sa elevation=z accumulation=a; r.out.gdal -f a output={out} type=Float32 --overwrite"
        return {
            "richdem": [
                PYTHON,
                "-c",
                RICHDEM
                + "out = rd.FlowAccumulation(rd.FillDepressions(a, epsilon=True), method='D8')"
                + WRITE,
                dem,
                out,
            ],
            "pyflwdir": [
                PYTHON,
                "-c",
                PYFLWDIR + "out = pyflwdir.from_dem(z).upstream_area()" + WRITE,
                dem,
                out,
            ],
            "whitebox": [
                *whitebox,
                "-r=FlowAccumulationFullWorkflow",
                f"--out_dem={work}/d.tif",
                f"--out_pntr={work}/p.tif",
                f"--out_accum={out}",
            ],
            "grass": ["grass", "--tmp-location", dem, "--exec", "sh", "-ec", grass],
        }
    if job == "mfd":
        spread = "out = rd.FlowAccumulation(rd.FillDepressions(a, epsilon=True), method='Quinn')"
        return {"richdem": [PYTHON, "-c", RICHDEM + spread + WRITE, dem, out]}
    source = gdal.Open(dem)
    raw, size = work / "dem.raw", source.RasterXSize
    source.ReadAsArray().astype("float32").tofile(raw)
    if job == "rivers":
        return {"fastscape": [FASTSCAPE, "-c", FASTSCAPE_STEPS, raw, size]}
    if job == "thermal":
        subprocess.run(
            ["gcc", "-O3", "-march=native", "-o", work / "thermal", HERE / "thermal.c"], check=True
        )
        return {"c-baseline": [work / "thermal", raw, size, 100]}
    sys.exit(__doc__)


def measure(command: list) -> dict:
    start = time.perf_counter()
    done = subprocess.run(
        ["/usr/bin/time", "-f", "\n%M", *map(str, command)], capture_output=True, text=True
    )
    if done.returncode:
        return {"failed": done.returncode}
    result = {
        "seconds": round(time.perf_counter() - start, 3),
        "peakMB": int(done.stderr.split()[-1]) // 1024,
    }
    words = done.stdout.split()
    if words and words[-1].replace(".", "", 1).isdigit():
        result["compute"] = round(float(words[-1]), 3)
    return result


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    job, dem, wanted = sys.argv[1], str(Path(sys.argv[2]).resolve()), sys.argv[3:]
    with tempfile.TemporaryDirectory() as work:
        for peer, command in commands(job, dem, Path(work)).items():
            if not wanted or peer in wanted:
                print(json.dumps({"job": job, "peer": peer, **measure(command)}), flush=True)


if __name__ == "__main__":
    main()
