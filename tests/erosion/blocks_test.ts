import fc from "fast-check";
import { blockWeathering, DataError } from "../../mod.ts";
import {
  copyOut,
  forBeds,
  kernelFor,
  reserveLinks,
  stackBlocks,
  topMaterial,
} from "../../src/erosion/blocks/columns.ts";
import { WAYS } from "../../src/erosion/blocks/tables.ts";
import { LAKE } from "../../src/erosion/blocks/waters.ts";
import { cellMetrics } from "../../src/raster/metrics.ts";
import { parseTable } from "../../src/io/table_file.ts";
import { assert, assertClose, assertFails, assertSameValues } from "../support/assert.ts";
import { degreeGrid, hills, QUIET, rasterOf, utmGrid } from "../support/terrain.ts";
import { assertLedger, mean, where } from "./measures.ts";

const [STONE, DIRT, SAND, CLAY] = [1, 4, 5, 7];
const TRUE_TO_LIFE = { exaggeration: 1, blockHeight: 0.1, soilDepth: 100 };
const OUTPUTS = ["change", "material", "sediment", "vegetationLeft"];
const weather = (args) =>
  blockWeathering({ ...TRUE_TO_LIFE, ...args }, { ...QUIET, outputs: OUTPUTS });
const grid = utmGrid(41, 41, 1), out = (col, row) => Math.hypot(col - 20, row - 20);
const cone = (slope, radius = 8) =>
  rasterOf(grid, (col, row) => slope * Math.max(0, radius - out(col, row)));
const all = (value, on = grid) => rasterOf(on, () => value);
const peak = ({ output }) => Math.max(...output.values);
const share = (values, value) => values.filter((it) => it === value).length / values.length;
const table = (text) => parseTable(text, "m.csv");

function columnsOf({ grid, values }, exposure) {
  const loose = { degrades: 0, moves: 1, dryRepose: 1, wetRepose: 1, becomes: 3, needs: 0 };
  const thickness = new Float64Array(grid.height).fill(1), metrics = cellMetrics(grid);
  return stackBlocks(
    {
      heights: values,
      metrics,
      thickness,
      datum: 0,
      soilBlocks: 2,
      soil: 3,
      materials: Array(7).fill(loose),
    },
    {
      rain: 0,
      vegetation: 0,
      activity: 1,
      mask: 1,
      seaHeight: 0,
      waveDepth: 1,
      slopeScale: 1,
      ...exposure,
    },
  );
}

Deno.test("columns keep their buried layers as plain stacks do", () => {
  const action = fc.tuple(fc.nat(2), fc.nat(2), fc.option(fc.nat(6), { freq: 2 }));
  fc.assert(
    fc.property(fc.array(action, { maxLength: 35, size: "max" }), (actions) => {
      const columns = columnsOf(all(40.5, utmGrid(3, 1)));
      const stacks = [0, 1, 2].map(() => [...Array(38).fill(0), 3, 3]);
      const kernel = kernelFor(columns);
      reserveLinks(columns, actions.length);
      for (const [from, to, material] of actions) {
        if (material === null) kernel.move(from, 0, to, 0), stacks[to].push(stacks[from].pop());
        else kernel.degrade(4 * from, material), stacks[from].splice(-1, 1, material);
      }
      const found = [[], [], []], heights = new Float32Array(3);
      forBeds(columns, (cell, kind, blocks) => found[cell].unshift(...Array(blocks).fill(kind)));
      copyOut(columns, "heights", heights);
      assert.deepEqual(found, stacks);
      stacks.forEach((stack, cell) => {
        assert.equal(topMaterial(columns, cell), stack.at(-1));
        assert.equal(heights[cell], stack.length + 0.5);
      });
    }),
    { seed: 1 },
  );
});

Deno.test("no block is made or lost, and the part of a height under one block stays", async () => {
  for (const on of [utmGrid(64, 48), degreeGrid(72, 36, -180, 90, 5)]) {
    const dem = hills(on);
    dem.values.fill(NaN, 700, 730);
    const result = await blockWeathering({ dem, blockHeight: 4, seaLevel: 400 }, QUIET),
      { report } = result;
    assert.ok(report.moves > 1000 && report.blocksAfterByMaterial.sand > 0);
    assert.equal(report.blocksAfter, report.blocksBefore);
    assertLedger(dem, result);
    if (on.width === 72) continue;
    result.output.values.forEach((height, cell) => {
      const blocks = (height - dem.values[cell]) / 4 || 0;
      assertClose(blocks, Math.round(blocks), 1e-4);
    });
  }
});

Deno.test("a block takes the nearest drop, and of those the lowest", () => {
  // Only the middle column is active. It lies in a lake, so its blocks reach two cells.
  const drop = (lows) => {
    const dem = rasterOf(utmGrid(5, 5, 1), (col, row) => lows[`${col},${row}`] ?? 20);
    const activity = dem.values.map((_, cell) => Number(cell === 12));
    const columns = columnsOf(dem, { activity }), kernel = kernelFor(columns);
    columns.arrays.waters.fill(LAKE);
    reserveLinks(columns, 2);
    kernel.schedule(2, 1);
    let step = 1;
    while (step < 9 && !kernel.sweep(2, 1, step / 2, true, columns.arrays.notes.byteOffset)) step++;
    const gained = new Int32Array(25);
    copyOut(columns, "gained", gained);
    return `${gained.indexOf(1) % 5},${Math.floor(gained.indexOf(1) / 5)}`;
  };
  assert.equal(drop({ "3,2": 17, "0,2": 1 }), "3,2");
  assert.equal(drop({ "3,2": 17, "2,1": 15, "1,1": 16 }), "2,1");
  assert.equal(drop({ "3,2": 19.5, "0,2": 9, "2,4": 5 }), "2,4");
  assert.equal(drop({ "2,3": 30, "0,2": 9, "2,4": 5 }), "0,2");
  for (const [cols, rows] of WAYS) {
    const place = `${2 + cols},${2 + rows}`;
    assert.equal(drop({ [place]: 10 }), place);
  }
});

Deno.test("sand lies gentler than dirt, and gentler still under water", async () => {
  const heap = (material, more) =>
    weather({ dem: cone(1.5), surface: all(material), rain: 0, steps: 15000, ...more }).then(peak);
  const [dirt, sand] = [await heap(DIRT), await heap(SAND)];
  const drowned = await heap(SAND, { seaLevel: 13, waveDepth: 50, steps: 2000 });
  // The cone of the same volume, 804 m³. A last move flattens a slope by up to two blocks.
  const height = (slope) => Math.cbrt(3 * 804 * slope ** 2 / Math.PI);
  for (const [found, degrees] of [[dirt, 36], [sand, 30], [drowned, 16]]) {
    const slope = Math.tan(degrees * Math.PI / 180);
    assert.ok(found > height(slope - 0.2) && found < height(slope), `${found} m at ${degrees}°`);
  }
  assert.ok(dirt > sand + 0.5 && sand > drowned + 1);
});

Deno.test("a rock outcrop keeps its hill standing", async () => {
  const run = (soilDepth) => weather({ dem: cone(1.5), soilDepth, rain: 1, steps: 1000 });
  const [soft, cored] = [await run(100), await run(1)];
  assert.ok(peak(soft) < 8 && peak(cored) > 10.5);
  assert.ok(share(where(cored.material, (col, row) => out(col, row) < 4), DIRT) < 0.2);
});

Deno.test("sand gathers off the coast and clay on the deep floor, and hills stay dirt", async () => {
  const on = utmGrid(150, 80, 10), bumps = hills(on, 2, 30).values;
  const dem = rasterOf(on, (col, row) => 3 * (col - 75) + bumps[row * 150 + col] - 15);
  const { material, sediment, output } = await blockWeathering({ dem, seaLevel: 0, steps: 300 }, {
    outputs: OUTPUTS,
  });
  const between = ({ values }, low, high) =>
    values.filter((_, cell) => output.values[cell] > low && output.values[cell] <= high);
  assert.ok(share(between(material, -12, -4), SAND) > 0.75);
  assert.ok(mean(between(sediment, -10, 0)) > 5 * mean(between(sediment, -300, -100)));
  assert.ok(share(between(material, -300, -100), CLAY) > 0.9);
  assert.ok(share(between(material, 100, 300), SAND) < 0.05);
});

Deno.test("the chance of a move halves with each wave depth", async () => {
  const dem = rasterOf(utmGrid(200, 200, 1), (col) => col % 2);
  const moves = async (seaLevel) =>
    (await weather({ dem, seaLevel, waveDepth: 5, steps: 3, blockHeight: 0.001 })).report.moves;
  const [shallow, deep, deeper] = [await moves(6), await moves(11), await moves(16)];
  assertClose(deep / shallow, 0.5, 0.03);
  assertClose(deeper / deep, 0.5, 0.03);
});

Deno.test("rain, still water and flowing water each speed both processes more", async () => {
  // Gravel on a valley floor that is steep enough to move anywhere.
  const on = utmGrid(3, 3000, 1), floor = (col, row) => col === 1 && row > 100 && row < 2900;
  const dem = rasterOf(on, (col, row) => (3000 - row) * 2 + (col === 1 ? 0 : 9));
  const run = async (args) => {
    const activity = rasterOf(on, (col, row) => Number(floor(col, row)));
    const { report } = await weather({
      dem,
      surface: all(3, on),
      activity,
      steps: 1,
      blockHeight: 0.01,
      ...args,
    });
    return [report.moves, report.blocksAfterByMaterial.dirt + report.blocksAfterByMaterial.sand];
  };
  const rates = [
    await run({ rain: 0 }),
    await run({ rain: rasterOf(on, (col, row) => Number(floor(col, row) && row > 2880)) }),
    await run({ rain: 0, seaLevel: 7000, waveDepth: 1e5 }),
    await run({ rain: 1 }),
  ];
  for (const process of [0, 1]) {
    assert.ok(
      rates[2][process] > 3 * rates[0][process] && rates[3][process] > 1.4 * rates[2][process],
    );
  }
  const heap = async (rain) =>
    (await weather({ dem: cone(3, 3), surface: all(3), rain, steps: 20 })).report;
  const [dry, wet] = [await heap(0), await heap(1)];
  assert.ok(
    wet.moves > 4 * dry.moves &&
      wet.blocksAfterByMaterial.dirt > 4 * dry.blocksAfterByMaterial.dirt,
  );
});

Deno.test("a waterfall cuts a hole into rock, and spreads a fan below it", async () => {
  const on = utmGrid(61, 60, 1);
  const dem = rasterOf(
    on,
    (col, row) => 0.05 * (60 - row) + (row < 30 ? 12 + 0.2 * Math.abs(col - 30) : 0),
  );
  const { change, sediment } = await weather({ dem, soilDepth: 0, rain: 1, steps: 300 });
  const below = (col, row) => row >= 30 && row < 40 && Math.abs(col - 30) < 10;
  assert.ok(Math.min(...where(change, below)) < -0.5);
  assert.ok(where(sediment, below).filter((depth) => depth > 0).length > 15);
  const dry = await weather({ dem, soilDepth: 0, rain: 0, steps: 300 });
  assert.ok(where(dry.change, below).every((it) => it >= 0));
});

Deno.test("planted slopes hold until they are too steep, and falling blocks crush plants", async () => {
  const run = (slope, vegetation) =>
    weather({ dem: cone(slope), vegetation, rain: 0.2, steps: 500 });
  assert.ok((await run(0.9, 0)).report.moves > 500);
  assert.equal((await run(0.9, 1)).report.moves, 0);
  const { report, change, vegetationLeft } = await run(2, 1);
  assert.ok(report.moves > 500);
  change.values.forEach((it, cell) => it > 0 && assert.equal(vegetationLeft.values[cell], 0));
  assert.equal(vegetationLeft.values[0], 1);
});

Deno.test("no place and no direction is favoured, and activity sets the pace", async () => {
  const on = utmGrid(300, 300, 1), spike = (col, row) => col % 6 === 2 && row % 6 === 2;
  const args = { dem: rasterOf(on, (col, row) => spike(col, row) ? 50 : 0), rain: 0, steps: 400 };
  const { change } = await weather(args);
  const lost = (raster, test) =>
    -mean(where(raster, (col, row) => spike(col, row) && test(col, row)));
  // 400 attempts at a chance of 0.02, in blocks of 0.1 m.
  for (
    const test of [
      (col) => col < 60,
      (col) => col > 240,
      (_, row) => row < 60,
      (_, row) => row > 240,
    ]
  ) {
    assertClose(lost(change, test), 0.8, 0.04);
  }
  const gained = ([x, y]) => mean(where(change, (col, row) => spike(col - x, row - y)));
  for (const ring of [[[1, 0], [0, 1], [-1, 0], [0, -1]], [[1, 1], [-1, 1], [1, -1], [-1, -1]]]) {
    for (const offset of ring) assertClose(gained(offset) / mean(ring.map(gained)), 1, 0.05);
  }
  const paced = await weather({
    ...args,
    activity: rasterOf(on, (col) => Math.floor(col / 100) / 2),
  });
  assertClose(lost(paced.change, (col) => col < 100), 0, 0);
  assertClose(lost(paced.change, (col) => col >= 100 && col < 200), 0.4, 0.03);
});

Deno.test("smooth slopes get no speckle, though their soil moves", async () => {
  const dem = rasterOf(
    utmGrid(128, 128),
    (col, row) => 500 * Math.exp(-((col - 64) ** 2 + (row - 64) ** 2) / 1500),
  );
  const { change: { values }, report } = await blockWeathering({ dem }, { outputs: ["change"] });
  const bumps = values.map((value, cell) =>
    Math.abs(value - mean([-128, -1, 1, 128].map((step) => values[cell + step]))) || 0
  );
  assert.ok(report.moves > 5 * values.length);
  // Whole blocks cannot lie much more evenly than to within one.
  assert.ok(mean(bumps) < report.blockHeight, `${mean(bumps) / report.blockHeight} blocks`);
});

Deno.test("a user's materials are read as they were saved, or refused with the row", async () => {
  const run = (text, more) =>
    weather({ dem: cone(2), soilDepth: 0, steps: 50, materials: table(text), ...more });
  const plain = await run("material,hardness,mobility,repose\nchalk,0.5,0.25,50\nflint,1,1,30");
  const saved = await run(
    "\ufeffRocks\r\nName;Hardness;MOBILITY;Repose (°)\r\n\r\nchalk;0,5;25%;50\r\nflint;1;1;30",
  );
  assertSameValues(saved.output.values, plain.output.values);
  assert.ok(
    saved.report.blocksAfterByMaterial.flint > 0 && share(saved.material.values, STONE) < 0.5,
  );
  const header = "material,hardness,mobility,repose,becomes\n";
  await assertFails(() => run(`${header}a,2,1,30,b\nb,1,1,30,`), DataError, /row 2: hardness/);
  await assertFails(() => run(`${header}a,1,1,30,c`), DataError, /row 2: becomes/);
  await assertFails(
    () => run(`${header}a,1,1,30,`, { surface: all(2) }),
    DataError,
    /1 a\); found 2/,
  );
});
