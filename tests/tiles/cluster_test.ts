import { join } from "node:path";
import { readRaster, writeRaster } from "../../mod.ts";
import { exists } from "../../src/io/file_errors.ts";
import { assert, assertSameValues } from "../support/assert.ts";
import { ROOT, testNeeding } from "../support/needs.ts";
import { CLI, inFolder, outputOf, run, terrarill } from "../support/process.ts";
import { hills, utmGrid } from "../support/terrain.ts";
import { doneTasks, scratchIn, until } from "./watching.ts";

const DASK = Deno.env.get("TERRARILL_DASK");
const ours = (args, cwd) => outputOf(Deno.execPath(), [...CLI, ...args], { cwd });

/** Writes `whole.tif` in one process and `plan.json` for `out.tif`, and compares the two afterwards. */
function withPlan([algorithm, ...settings], tileSize, body) {
  return inFolder(async (cwd) => {
    await writeRaster(join(cwd, "dem.tif"), hills(utmGrid(300, 200)));
    await ours([algorithm, "dem.tif", "whole.tif", ...settings], cwd);
    const text = await ours([
      "plan",
      algorithm,
      "dem.tif",
      "out.tif",
      ...settings,
      "--tile-size",
      tileSize,
    ], cwd);
    await Deno.writeTextFile(join(cwd, "plan.json"), text);
    await body(cwd, JSON.parse(text));
    const [found, expected] = await Promise.all(
      ["out.tif", "whole.tif"].map((name) => readRaster(join(cwd, name))),
    );
    assertSameValues(found.values, expected.values);
    assert.equal(scratchIn(cwd), undefined);
  });
}

Deno.test("the tasks of a plan run from anywhere, in any allowed order, and twice at once", () =>
  withPlan(["thermal-erosion", "--iterations", "40"], "150", async (cwd, { version, tasks }) => {
    assert.equal(version, 1);
    const task = (id) => terrarill(["task", join(cwd, "plan.json"), id], { cwd: ROOT }),
      done = new Set();
    assert.match((await task("write")).stderr, /needs finish-0, which has not run/);
    assert.match((await task("nothing")).stderr, /no task "nothing"/);
    while (done.size < tasks.length) {
      const { id } = tasks.findLast(({ id, needs }) =>
        !done.has(id) && needs.every((it) => done.has(it))
      );
      const twice = id === "clean"
        ? [await task(id), await task(id)]
        : await Promise.all([task(id), task(id)]);
      for (const { code, stderr } of twice) assert.equal(code, 0, stderr);
      done.add(id);
    }
    Deno.utimeSync(join(cwd, "dem.tif"), 0, 0);
    assert.match((await task("survey-0")).stderr, /has changed since this plan/);
  }));

Deno.test("only a plan made with --overwrite replaces an older output", () =>
  inFolder(async (cwd) => {
    const dem = hills(utmGrid(30, 20)),
      plan = ["plan", "sea-level", "dem.tif", "out.tif", "--sea-level", "500"];
    for (const name of ["dem.tif", "out.tif"]) await writeRaster(join(cwd, name), dem);
    assert.match((await terrarill(plan, { cwd })).stderr, /exists already/);
    const text = await ours([...plan, "--overwrite"], cwd);
    await Deno.writeTextFile(join(cwd, "plan.json"), text);
    for (const { id } of JSON.parse(text).tasks) await ours(["task", "plan.json", id], cwd);
    assert.equal(Math.min(...(await readRaster(join(cwd, "out.tif"))).values), 500);
  }));

for (
  const job of [["thermal-erosion", "--iterations", "20"], [
    "fill-depressions",
    "--sea-level",
    "400",
  ], ["refine-terrain", "--cell-size", "24"]]
) {
  testNeeding(
    !DASK && "Dask, in the folder named by TERRARILL_DASK",
    `${job[0]} on Dask outlives a worker`,
    () =>
      withPlan(job, "100", async (cwd, { tasks }) => {
        const dask = (...args) =>
          new Deno.Command(join(DASK, "bin/dask"), {
            args: [
              ...args,
              "--host",
              "127.0.0.1",
              "--no-dashboard",
              "--dashboard-address",
              "127.0.0.1:0",
              "--scheduler-file",
              "scheduler.json",
            ],
            cwd,
            stdout: "null",
            stderr: "null",
          }).spawn();
        const processes = [dask("scheduler", "--port", "0")];
        try {
          await until(() => exists(join(cwd, "scheduler.json")));
          for (const _ of [1, 2]) processes.push(dask("worker", "--nthreads", "1", "--no-nanny"));
          const command = [Deno.execPath(), ...CLI].map((word) => `'${word}'`).join(" ");
          const args = [
            join(ROOT, "processing/run_on_dask.py"),
            "plan.json",
            "scheduler.json",
            "--command",
            command,
          ];
          const running = run(join(DASK, "bin/python"), args, { cwd });
          await until(() => scratchIn(cwd) && doneTasks(scratchIn(cwd)).size > tasks.length / 3);
          const victim = processes.pop();
          victim.kill("SIGKILL");
          await victim.status;
          assert.ok(!exists(join(cwd, "out.tif")), "the run was over before the kill");
          const { code, stdout, stderr } = await running;
          assert.equal(code, 0, stderr);
          assert.match(stdout, /Wrote .*out\.tif/);
        } finally {
          for (const process of processes) process.kill("SIGKILL");
          await Promise.all(processes.map(({ status }) => status));
        }
      }),
  );
}
