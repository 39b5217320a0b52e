// What a geomorphology class asks of river-erosion: steady states, closed edges, frames and replay.
import { riverErosion } from "../../mod.ts";
import { assert, assertClose, assertSameValues } from "../support/assert.ts";
import { hills, QUIET, rasterOf, utmGrid } from "../support/terrain.ts";
import { assertLedger, mean, where } from "./measures.ts";

const TEXTBOOK = { deposition: 0, routing: "d8" };
const peak = ({ values }) => values.reduce((most, value) => value > most ? value : most, -Infinity);

Deno.test("uplift against creep settles at 0.07367 U L² / D, at any step", async () => {
  const dem = rasterOf(utmGrid(41, 41, 10), () => 0);
  for (const timeStep of [undefined, 1e5, 1e7]) {
    const law = { uplift: 1e-4, erodibility: 0, diffusivity: 0.05, duration: 3e7, timeStep };
    const result = await riverErosion({ dem, ...TEXTBOOK, ...law }, QUIET);
    assertClose(peak(result.output) / 23.574, 1, 0.002);
    assertLedger(dem, result);
  }
});

Deno.test("a ridge between two open edges settles at U L² / 8 D", async () => {
  const dem = rasterOf(utmGrid(41, 30, 10), () => 0);
  const law = { uplift: 1e-4, erodibility: 0, diffusivity: 0.05, duration: 3e7, openEdges: "ew" };
  const { output } = await riverErosion({ dem, ...TEXTBOOK, ...law }, QUIET);
  for (const crest of where(output, (col) => col === 20)) assertClose(crest, 40, 0.05);
});

Deno.test("with rivers too, the steady state is Landlab's, at any step", async () => {
  const dem = rasterOf(
    utmGrid(41, 41, 50),
    (x, y) => 0.01 * Math.min(x, 40 - x, y, 40 - y) * (1 + 0.3 * Math.sin(x * 1.3 + y * y * 0.7)),
  );
  for (const timeStep of [undefined, 1e4, 5e5]) {
    const law = { uplift: 4e-4, erodibility: 1e-5, diffusivity: 0.2, duration: 1e7, timeStep };
    const { output } = await riverErosion({ dem, ...TEXTBOOK, ...law }, QUIET);
    // Landlab 2.10.1: D8, FastscapeEroder and LinearDiffuser, in 20,000 steps.
    assertClose(peak(output) / 224.39, 1, 0.05, `the peak, at ${timeStep}`);
    assertClose(mean(output.values) / 81.07, 1, 0.05, `the mean, at ${timeStep}`);
  }
});

Deno.test("creep on ragged, masked, rising land keeps its volume at long steps", async () => {
  const grid = utmGrid(60, 50), base = hills(grid);
  const dem = rasterOf(
    grid,
    (x, y) => Math.sin(x / 3) * Math.sin(y / 4) > 0.9 ? NaN : base.values[y * 60 + x],
  );
  const mask = rasterOf(grid, (x, y) => x < 10 ? 0 : (x + y) % 7 / 6);
  const law = { uplift: 1e-3, diffusivity: 20, duration: 1e7, timeStep: 1e6 };
  const result = await riverErosion({ dem, mask, ...law }, QUIET);
  assertLedger(dem, result);
  assert.ok(peak(result.output) < peak(dem) + 1e4);
});

Deno.test("a block with one open edge sends all its water and soil that way", async () => {
  const dem = rasterOf(utmGrid(100, 100, 100), (x, y) => Math.sin(x * y) / 10);
  const args = { dem, uplift: 1e-3, duration: 1e6, openEdges: "s" };
  const result = await riverErosion(args, { ...QUIET, outputs: ["drainageArea"] });
  const { output, drainageArea } = result, lastRow = (_, row) => row === 99;
  assertClose(mean(where(drainageArea, lastRow)) * 100, 1e8, 100);
  assertSameValues(where(output, lastRow), where(dem, lastRow));
  assert.ok(Math.min(...where(output, (_, row) => row === 0)) > 100);
  assertLedger(dem, result);
  assertClose(result.report.addedVolume, 1000 * 99 * 100 * 1e4, 1e5);
});

Deno.test("closed edges need a sea, and are named by the compass", async () => {
  const dem = hills(utmGrid(30, 30));
  await assert.rejects(riverErosion({ dem, openEdges: "none" }, QUIET), /no way out/);
  await assert.rejects(riverErosion({ dem, openEdges: "south" }, QUIET), /letters of nsew/);
  assertLedger(
    dem,
    await riverErosion({ dem, openEdges: "none", seaLevel: mean(dem.values) }, QUIET),
  );
});

Deno.test("frames and history run from the DEM to the result, and do not change it", async () => {
  const args = { dem: hills(utmGrid(100, 100)), uplift: 1e-3, duration: 1e5, levels: 2 };
  const plain = await riverErosion(args, QUIET);
  for (const [frameInterval, count] of [[undefined, 11], [27_000, 5], [1000, 101]]) {
    const options = { ...QUIET, outputs: ["frames", "history"] };
    const { output, frames, history, report } = await riverErosion(
      { ...args, frameInterval },
      options,
    );
    assertSameValues(output.values, plain.output.values);
    assert.deepEqual([frames.bands.length, history.records.length], [count, count]);
    assertSameValues(frames.bands[0].values, args.dem.values);
    assertSameValues(frames.bands.at(-1).values, output.values);
    assert.equal(history.records.at(-1).exported_volume, report.exportedVolume);
    history.records.forEach((record, index) => {
      const { values } = frames.bands[index], volume = (mean(values) - mean(args.dem.values)) * 9e6;
      assert.equal(record.time, Math.min(1e5, index * (frameInterval ?? 1e4)));
      assertClose(record.relief, Math.max(...values) - Math.min(...values), 1e-3);
      assertClose(record.added_volume, record.time * 1e-3 * 98 * 98 * 900, 1e3);
      assertClose(volume, record.added_volume - record.exported_volume, 1e3);
    });
  }
});

Deno.test("what a run records makes the same terrain again", async () => {
  const dem = hills(utmGrid(100, 100));
  for (
    const given of [{}, { slopeExponent: 2, uplift: 1e-3 }, { diffusivity: 0.01 }, { duration: 0 }]
  ) {
    const { output } = await riverErosion({ dem, ...given }, QUIET);
    const again = await riverErosion({ ...output.provenance.parameters, dem }, QUIET);
    assertSameValues(again.output.values, output.values);
  }
});
