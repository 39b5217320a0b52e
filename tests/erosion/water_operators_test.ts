// What droplets, rivers and blocks all promise.
import { blockWeathering, dropletErosion, riverErosion } from "../../mod.ts";
import { assert, assertClose, assertSameValues } from "../support/assert.ts";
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

// The contract's test of threads has no grid that wraps, where the far side is a neighbour.
for (const [erode, brief] of [[dropletErosion, {}], [blockWeathering, { steps: 25 }]]) {
  Deno.test(`${erode.spec.id} gives the same planet on any threads`, async () => {
    const args = { dem: hills(degreeGrid(480, 240, -180, 90, 0.75)), seaLevel: 350, ...brief };
    const run = (threads) => erode(args, { ...QUIET, threads });
    const [one, three] = [await run(1), await run(3)];
    assert.deepEqual(three.report, one.report);
    assertSameValues(three.output.values, one.output.values);
  });
}
