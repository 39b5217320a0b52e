// The two programs that start the engine, told that they run on Windows.
import { join } from "node:path";
import { assert } from "../support/assert.ts";
import { onPath, ROOT, testNeeding } from "../support/needs.ts";
import { outputOf } from "../support/process.ts";

const LAUNCH = `
import children from "node:child_process";
import { syncBuiltinESMExports } from "node:module";
Object.defineProperty(process, "platform", { value: process.argv[1] });
const sent = [];
children.spawn = () => ({ on() {}, kill: (signal) => sent.push(signal) });
syncBuiltinESMExports();
await import("./launcher.mjs");
console.log(JSON.stringify({ waits: process.emit("SIGINT"), sent }));
`;

testNeeding(
  !onPath("node") && "Node.js",
  "on Ctrl-C the launcher lets the engine tidy up",
  async () => {
    const on = async (platform) => {
      const args = ["--input-type=module", "--eval", LAUNCH, platform];
      return JSON.parse(await outputOf("node", args, { cwd: join(ROOT, "processing") }));
    };
    assert.deepEqual(await on("win32"), { waits: true, sent: [] });
    assert.deepEqual(await on("darwin"), { waits: true, sent: ["SIGINT"] });
  },
);

const SPLIT = `
import json, shutil, sys, run_on_dask
sys.platform = sys.argv[1]
shutil.which = {"terrarill": "C:/npm/terrarill.cmd"}.get
print(json.dumps(run_on_dask.words_of(sys.argv[2])))
`;

testNeeding(
  !onPath("python3") && "Python",
  "a Dask worker reads its command as its system does",
  async () => {
    const on = async (...args) =>
      JSON.parse(
        await outputOf("python3", ["-Bc", SPLIT, ...args], { cwd: join(ROOT, "processing") }),
      );
    const [deno, main] = [
      String.raw`C:\Program Files\deno.exe`,
      String.raw`\\nas\O'Hara#2\main.ts`,
    ];
    assert.deepEqual(await on("win32", `"${deno}" run ${main}`), [deno, "run", main]);
    assert.deepEqual(await on("win32", "terrarill"), ["C:/npm/terrarill.cmd"]);
    assert.deepEqual(await on("linux", String.raw`my\ deno 'a b'`), ["my deno", "a b"]);
  },
);
