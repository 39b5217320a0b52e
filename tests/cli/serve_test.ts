import { join } from "node:path";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { readRaster, writeRaster } from "../../mod.ts";
import { createContext } from "../../src/core/context.ts";
import { InputCache } from "../../processing/run/job/input_cache.ts";
import { assert } from "../support/assert.ts";
import { CLI, inFolder, outputOf } from "../support/process.ts";
import { rasterOf, utmGrid } from "../support/terrain.ts";

const hills = (base) =>
  rasterOf(utmGrid(200, 150), (col, row) => base + 90 * Math.sin(col / 5) * Math.cos(row / 7));

function withEngine(body) {
  return inFolder(async (cwd) => {
    await writeRaster(join(cwd, "dem.tif"), hills(500));
    const options = { args: [...CLI, "serve"], cwd, stdin: "piped", stdout: "piped" };
    const child = new Deno.Command(Deno.execPath(), options).spawn();
    const writer = child.stdin.getWriter();
    const lines = createInterface({ input: Readable.fromWeb(child.stdout) })
      [Symbol.asyncIterator]();
    const say = (line) => writer.write(new TextEncoder().encode(`${line}\n`));
    const send = (id, parameters = {}, more = {}) =>
      say(JSON.stringify({
        ...{ protocol: 1, id, algorithm: "thermal-erosion", outputs: { output: `${id}.tif` } },
        ...{ parameters: { dem: "dem.tif", ...parameters }, ...more },
      }));
    async function next(kinds = /result|error/) {
      for (;;) {
        const event = JSON.parse((await lines.next()).value);
        if (kinds.test(event.event)) return event;
      }
    }
    try {
      await body({ cwd, say, send, next });
    } finally {
      await writer.close();
      await Array.fromAsync(lines);
    }
    assert.equal((await child.status).code, 0);
    return [...Deno.readDirSync(cwd)].map(({ name }) => name).sort();
  });
}

Deno.test("serve runs job after job as the command line would, and outlives bad ones", () =>
  withEngine(async ({ cwd, say, send, next }) => {
    await say("not JSON");
    await send("bad", { iterations: -1 });
    await send("draft", {}, { draft: 50 });
    await send("full");
    const events = [await next(), await next(), await next(), await next()];
    assert.deepEqual(events.map(({ id, code, draft }) => [id, code ?? draft]), [
      [undefined, "bad-parameter"],
      ["bad", "bad-parameter"],
      ["draft", true],
      ["full", undefined],
    ]);
    assert.equal((await readRaster(join(cwd, "draft.tif"))).grid.width, 50);
    await outputOf(Deno.execPath(), [...CLI, "thermal-erosion", "dem.tif", "own.tif"], { cwd });
    assert.deepEqual(...["full.tif", "own.tif"].map((name) => Deno.readFileSync(join(cwd, name))));

    await writeRaster(join(cwd, "dem.tif"), hills(2000), { overwrite: true });
    await send("changed");
    await next();
    assert.ok((await readRaster(join(cwd, "changed.tif"))).values[0] > 1900);
  }));

Deno.test("serve cancels by id, and when its input ends, and leaves no file of those", async () => {
  const long = { iterations: 1e6, talusAngle: 0 };
  const files = await withEngine(async ({ say, send, next }) => {
    for (const id of [1, 2]) await send(id, long);
    await send(3);
    await next(/progress/);
    await say('{"cancel": [1, 2]}');
    const events = [await next(), await next(), await next()];
    assert.deepEqual(events.map(({ code }) => code), ["cancelled", "cancelled", undefined]);
    await send(4, long);
    await next(/progress/);
  });
  assert.deepEqual(files, ["3.qml", "3.tif", "dem.tif"]);
});

Deno.test("an input is read once, with its warnings, until it or a sidecar changes", () =>
  inFolder(async (folder) => {
    const cache = new InputCache(), path = join(folder, "a.asc"), warnings = [];
    let reads = 0;
    const read = (file = path) => {
      cache.beginJob();
      const context = createContext({ onWarning: (text) => warnings.push(text) });
      return cache.get(file, file, context, (own) => (own.part(0, 1).warn("No CRS"), ++reads));
    };
    for (const name of ["a.asc", "b.asc"]) Deno.writeTextFileSync(join(folder, name), "1");
    assert.deepEqual([await read(), await read(), warnings.length], [1, 1, 2]);
    Deno.writeTextFileSync(join(folder, "a.prj"), "");
    assert.deepEqual([await read(), await read(join(folder, "b.asc")), await read()], [2, 3, 4]);
  }));
