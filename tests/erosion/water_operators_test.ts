// What droplets, rivers and blocks all promise.
import { blockWeathering, CancelledError, dropletErosion, riverErosion } from "../../mod.ts";
import { partsDoneByWorkers } from "../../src/compute/pool.ts";
import { assert, assertClose, assertFails, assertSameValues } from "../support/assert.ts";
import { degreeGrid, hills, QUIET, rasterOf, utmGrid } from "../support/terrain.ts";
import { assertLedger, inThreeUnits, where } from "./measures.ts";

const grid = utmGrid(100, 100, 100), dem = hills(grid);
const FIELDS = [[dropletErosion, "erosionRate", 0.3], [riverErosion, "erodibility", 1e-5], [
  blockWeathering,
  "activity",
  0.75,
]];

for (const [erode, field, usual] of FIELDS) {
  const { id } = erode.spec;

  Deno.test(`${id} erodes alike in metres, feet and degrees, and its ledger agrees`, async () => {
    const volumes = [];
    for (const dem of inThreeUnits(hills(grid))) {
      const result = await erode({ dem, seaLevel: 380 }, QUIET);
      assertLedger(dem, result);
      volumes.push(result.report.erodedVolume);
    }
    for (const volume of volumes) assertClose(volume / volumes[0], 1, 0.05);
  });

  Deno.test(`${id} leaves masked cells exact, and takes a field as it takes a number`, async () => {
    const mask = rasterOf(grid, (col) => col < 50 ? 0 : 1), west = (col) => col < 50;
    const { output, report } = await erode({ dem, mask }, QUIET);
    assertSameValues(where(output, west), where(dem, west));
    assert.ok(report.erodedVolume > 0);
    const [plain, even] = [
      await erode({ dem, [field]: usual }, QUIET),
      await erode({ dem, [field]: rasterOf(grid, () => usual) }, QUIET),
    ];
    assertSameValues(even.output.values, plain.output.values);
    const halved = await erode(
      { dem, [field]: rasterOf(grid, (col) => usual * mask.values[col]) },
      { ...QUIET, outputs: ["change"] },
    );
    const loss = (test) => where(halved.change, test).reduce((sum, it) => sum - Math.min(0, it), 0);
    assert.ok(loss(west) < 0.4 * loss((col) => !west(col)));
  });
}

for (
  const [erode, brief, endless] of [
    [dropletErosion, {}, { droplets: 100, pits: "stop" }],
    [blockWeathering, { steps: 40 }, { steps: 5000 }],
  ]
) {
  const { id, outputs } = erode.spec;

  Deno.test(`${id} shares a planet among workers without changing a bit`, async () => {
    const args = { dem: hills(degreeGrid(720, 360, -180, 90, 0.5)), seaLevel: 350, ...brief };
    const run = (threads) => erode(args, { ...QUIET, threads, outputs: Object.keys(outputs) });
    const one = await run(1), before = partsDoneByWorkers(), three = await run(3);
    assert.ok(partsDoneByWorkers() > before);
    assert.deepEqual(three.report, one.report);
    for (const name in outputs) {
      if (outputs[name].kind === "raster") assertSameValues(three[name].values, one[name].values);
    }
  });

  Deno.test(`${id} stops in the midst of its work when cancelled`, async () => {
    const abort = new AbortController();
    let reached = 0;
    const onProgress = (fraction) => (reached = fraction) > 0 && abort.abort();
    const run = () => erode({ dem, ...endless }, { ...QUIET, signal: abort.signal, onProgress });
    await assertFails(run, CancelledError);
    assert.ok(reached < 0.01, `it ran on to ${reached}`);
  });
}
