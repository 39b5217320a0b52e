// What every benchmark uses. A benchmark is a file `<name>.bench.ts` whose default export returns
// rows made by `row`; `deno task bench [name …]` runs them.
import { join } from "node:path";
import { exists } from "../../src/io/file_errors.ts";
import { ROOT } from "../support/needs.ts";
import { cliOf, outputOf, run } from "../support/process.ts";

export const PEERS = join(ROOT, "tests/bench/peers");
/** Inputs are made once and kept here. */
export const WORK = Deno.env.get("TERRARILL_BENCH_DIR") ?? join(ROOT, "dist/bench");
const REPEATS = Number(Deno.env.get("TERRARILL_BENCH_REPEATS") ?? 3);
const RELEASE = "a748e23";
const PYTHON = "/usr/bin/python3";

/** The path of the fractal benchmark DEM of a given side. */
export async function benchDem(size) {
  const path = join(WORK, `dem${size}.tif`);
  await Deno.mkdir(WORK, { recursive: true });
  if (!exists(path)) await outputOf(PYTHON, [join(PEERS, "make_dem.py"), String(size), path]);
  return path;
}

/** The fastest of a few runs of something that returns `{ seconds }`. */
export async function fastest(measure, repeats = REPEATS) {
  const results = [];
  while (results.length < repeats) results.push(await measure());
  return results.reduce((best, result) => result.seconds < best.seconds ? result : best);
}

/** Wall seconds and peak memory of a whole process. */
export async function timeProcess(program, args, options = {}) {
  const start = performance.now();
  const done = await run("/usr/bin/time", ["-f", "\n%M", program, ...args.map(String)], options);
  const seconds = (performance.now() - start) / 1000;
  if (done.code !== 0) throw new Error(`${program} failed:\n${done.stdout}${done.stderr}`);
  const peakMB = Number(done.stderr.trim().split("\n").at(-1)) * 1024 / 1e6;
  return { seconds, peakMB, stdout: done.stdout };
}

/** Our whole process: `seconds`, `peakMB`, its `report`, and its `read`, `compute` and `write`. */
export function timeOurs(args, repeats = REPEATS) {
  return timeCheckout(ROOT, args, repeats);
}

/** As `timeOurs`, for the last release, run from its own checkout. */
export async function timeRelease(args, repeats = REPEATS) {
  const checkout = await releaseCheckout();
  // The first start compiles its modules.
  await outputOf(Deno.execPath(), [...cliOf(checkout), args[0], "--help"]);
  return timeCheckout(checkout, args, repeats);
}

/** The folder that TERRARILL_RELEASE names, or else a checkout from this repository's history. */
async function releaseCheckout() {
  const checkout = Deno.env.get("TERRARILL_RELEASE") ?? join(WORK, `release-${RELEASE}`);
  if (!exists(checkout)) await outputOf("git", ["clone", "-q", "--no-checkout", ROOT, checkout]);
  if (!exists(join(checkout, "deno.json"))) {
    await outputOf("git", ["-C", checkout, "checkout", "-q", "--detach", RELEASE]);
  }
  return checkout;
}

function timeCheckout(checkout, args, repeats) {
  return fastest(async () => {
    // The peers write new files too, and freeing an old one takes time.
    if (args[2]?.startsWith?.(WORK) && exists(args[2])) await Deno.remove(args[2]);
    const command = [...cliOf(checkout), ...args, "--json", "--overwrite"];
    const { seconds, peakMB, stdout } = await timeProcess(Deno.execPath(), command);
    const result = JSON.parse(stdout.trim().split("\n").at(-1));
    return { seconds, peakMB, report: result.report, ...result.seconds };
  }, repeats);
}

/** One peer of `time_peers.py`: `seconds`, `peakMB` and, if it reports one, `compute`. */
export function timePeer(job, dem, peer, repeats = REPEATS) {
  return fastest(async () => {
    const line = await outputOf(PYTHON, [join(PEERS, "time_peers.py"), job, dem, peer]);
    const result = JSON.parse(line);
    if (result.failed) throw new Error(`${peer} failed; run tests/bench/peers/install first.`);
    return result;
  }, repeats);
}

/** A line of the printed table. `goal` is `{ atLeast }`, `{ atMost }` or nothing. */
export function row(what, value, unit, goal = {}, detail = "") {
  return { what, value, unit, goal, detail };
}

/** How many times as fast as the release a command line runs, as whole processes. */
export async function releaseRow(what, args, atLeast, repeats = REPEATS) {
  const ours = await timeOurs(args, repeats), old = await timeRelease(args, repeats);
  const detail = secondsText(ours.seconds, old.seconds);
  return row(
    `${what}, against release ${RELEASE}`,
    old.seconds / ours.seconds,
    "×",
    { atLeast },
    detail,
  );
}

/** Peak memory beyond the fixed 150 MB, for each cell. */
export function memoryRow(what, { peakMB }, cells, atMost) {
  const perCell = Math.max(0, peakMB - 150) * 1e6 / cells;
  return row(what, perCell, " B/cell + 150 MB", { atMost }, `peak ${peakMB.toFixed(0)} MB`);
}

export function secondsText(ours, theirs) {
  return `${ours.toFixed(2)} s against ${theirs.toFixed(2)} s`;
}
