import fc from "fast-check";
import { riverErosion, thermalErosion } from "../../mod.ts";
import { assert, assertClose } from "../support/assert.ts";
import { hills, QUIET, rasterOf, utmGrid } from "../support/terrain.ts";
import { assertLedger, inThreeUnits, mean } from "./measures.ts";

// Metres below the top of a step, under what is left of the bench above it.
const LIP = 15;
const WITH_ROCK = { ...QUIET, outputs: ["rock"] };
const tableOf = (...rows) => ({
  name: "strata.csv",
  rows: ["name,thickness,hardness,talus_angle", ...rows].map((row) => row.split(",")),
});

/** The steepest fiftieth of the steps from a row to the next, each with the height of its lip. */
function cliffsOf({ grid: { width }, values }) {
  const steps = [...values.subarray(width)].map((south, cell) => ({
    cell,
    height: Math.max(south, values[cell]) - LIP,
    fall: Math.abs(south - values[cell]),
  }));
  return steps.sort((a, b) => b.fall - a.fall).slice(0, steps.length / 50);
}

Deno.test("at steady state the slope in each layer is (U × hardness / K Aᵐ)^(1/n)", async () => {
  // Upright layers. Level ones rise through the surface, which then is never steady.
  const dem = rasterOf(utmGrid(1, 81, 100), (_, row) => 80 - row);
  const strata = tableOf("hard,1000,4,", "soft,1000,1,");
  const law = { uplift: 1e-4, erodibility: 1e-5, duration: 2e9, diffusivity: 0, deposition: 0 };
  for (const slopeExponent of [1, 2]) {
    const args = { dem, strata, dip: 90, dipDirection: 0, openEdges: "s", slopeExponent };
    const { output: { values }, rock } = await riverErosion({ ...args, ...law }, WITH_ROCK);
    assert.equal(new Set(rock.values).size, 2);
    for (let row = 0; row < 80; row++) {
      const hardness = rock.values[row] === 1 ? 4 : 1, area = 1e4 * (row + 1);
      const expected = (1e-4 * hardness / (1e-5 * Math.sqrt(area))) ** (1 / slopeExponent);
      assertClose((values[row] - values[row + 1]) / 100 / expected, 1, 0.01, `row ${row}`);
    }
  }
});

for (const [name, erode] of Object.entries({ rivers: riverErosion, talus: thermalErosion })) {
  const strata = tableOf("cap,100,10,", "shale,200,0.4,");
  const dem = hills(utmGrid(130, 120, 30), 2, 900), more = name === "talus" ? { deposit: 0 } : {};

  Deno.test(`steps cut by ${name} follow the layers, level or dipping`, async () => {
    for (const dip of [0, 6]) {
      const result = await erode(
        { dem, strata, strataTop: 900, dip, dipDirection: 90, ...more },
        WITH_ROCK,
      );
      const tilt = dip * Math.PI / 180,
        isCap = (cell, height) => {
          const depth = (900 - height) * Math.cos(tilt) -
            (cell % 130 + 0.5 - 65) * 30 * Math.sin(tilt);
          return (depth + 1800) % 300 < 100;
        };
      const inCap = (land) =>
        mean(cliffsOf(land).map(({ cell, height }) => Number(isCap(cell, height))));
      assert.ok(
        inCap(dem) < 0.5 && inCap(result.output) > 0.85,
        `${inCap(result.output)} at ${dip}°`,
      );
      const agree = result.output.values.map((height, cell) =>
        Number((result.rock.values[cell] === 1) === isCap(cell, height))
      );
      assert.ok(mean(agree) > (name === "talus" ? 0.999 : 0.85), `rock ${mean(agree)}`);
      assertLedger(dem, result);
    }
  });

  Deno.test(`${name} wear the same strata alike in metres, feet and degrees`, async () => {
    const volumes = [];
    for (const dem of inThreeUnits(hills(utmGrid(70, 60)))) {
      const args = {
        dem,
        strata: tableOf("cap,90,10,40", "shale,200,0.4,5"),
        dip: 4,
        talusAngle: 12,
      };
      volumes.push((await erode(args, QUIET)).report.erodedVolume);
    }
    for (const volume of volumes) assertClose(volume / volumes[0], 1, 0.04);
  });

  Deno.test(`${name} keep the ledger and the mask in any strata`, () =>
    fc.assert(
      fc.asyncProperty(
        fc.record({
          layers: fc.array(
            fc.tuple(
              fc.constantFrom(0.001, 30, 1e7),
              fc.constantFrom(0.001, 1, 1e6),
              fc.constantFrom("", 1, 89),
            ),
            { minLength: 1, maxLength: 5 },
          ),
          dip: fc.constantFrom(0, 30, 90),
          dipDirection: fc.integer({ min: 0, max: 360 }),
        }),
        async ({ layers, ...tilt }) => {
          const dem = hills(utmGrid(40, 30), tilt.dipDirection),
            mask = rasterOf(dem.grid, (_, row) => Number(row > 4));
          dem.values[700] = NaN;
          const strata = tableOf(...layers.map((layer) => `rock,${layer}`));
          const result = await erode({ dem, strata, mask, ...tilt }, WITH_ROCK);
          assertLedger(dem, result);
          assert.deepEqual(result.output.values.slice(0, 200), dem.values.slice(0, 200));
          assert.equal(
            result.rock.values.filter((it) => !(it >= 1 && it <= layers.length)).length,
            1,
          );
        },
      ),
      { numRuns: 15, seed: 3 },
    ));
}

Deno.test("each layer crumbles to its own talus angle", async () => {
  const dem = rasterOf(utmGrid(150, 4, 10), (col) => col < 20 ? 0 : 300);
  const strata = tableOf("cap,150,1,50", "shale,200,1,20");
  const { output: { values } } = await thermalErosion(
    { dem, strata, deposit: 0, iterations: 4000 },
    QUIET,
  );
  const angleAt = (height) => {
    const col = values.findIndex((it) => it > height);
    return Math.atan((values[col] - values[col - 1]) / 10) * 180 / Math.PI;
  };
  assertClose(angleAt(80), 20, 0.1);
  assertClose(angleAt(230), 50, 0.1);
});

Deno.test("a river falls over a hard layer", async () => {
  const dem = rasterOf(utmGrid(1, 101, 50), (_, row) => 500 - 5 * row);
  const strata = tableOf("shale,300,1,", "cap,40,20,", "clay,500,1,");
  const args = { dem, strata, openEdges: "s", deposition: 0, diffusivity: 0, duration: 3e5 };
  const { output: { values }, rock } = await riverErosion(args, WITH_ROCK);
  const falls = values.slice(1).map((height, row) => values[row] - height),
    most = Math.max(...falls);
  assert.ok(most > 4 * mean(falls), `${most} m`);
  assert.equal(rock.values[falls.indexOf(most)], 2);
});

Deno.test("built-in strata fit the relief, and thin ones get a warning with a cell size", async () => {
  const dem = rasterOf(utmGrid(41, 20, 100), (col) => 200 + 25 * col), warnings = [];
  const options = { onWarning: (it) => warnings.push(it) };
  const { report } = await thermalErosion({ dem, strata: "canyon" }, QUIET);
  assert.deepEqual(report.strataScales, { top: 1200, thickness: 1000 });
  await thermalErosion({ dem, strata: "canyon" }, options);
  assert.deepEqual(warnings, []);
  await thermalErosion({ dem, strata: "canyon", strataThickness: 150 }, options);
  assert.match(warnings.join(), /too coarse .* 15 m thick.* Cells of 40 m or less/);
});

Deno.test("a bad table of strata is refused by its row", async () => {
  const dem = hills(utmGrid(9, 9));
  for (
    const [row, why] of [
      ["b,0,1,", /row 3: thickness/],
      ["b,5,hard,", /row 3: hardness/],
      [
        "b,5,1,90",
        /row 3: talus_angle/,
      ],
      [",5,1,", /row 3: name/],
      ["Total,5,1,", /row 3: a total/],
    ]
  ) {
    await assert.rejects(riverErosion({ dem, strata: tableOf("a,5,1,", row) }, QUIET), why);
  }
});
