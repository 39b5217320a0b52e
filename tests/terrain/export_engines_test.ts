import { join } from "node:path";
import { readExr } from "hdrify";
import { exportHeightmap, FileError, flowAccumulation, ParameterError } from "../../mod.ts";
import { watersheds, writeContents } from "../../mod.ts";
import { assert, assertClose, assertFails } from "../support/assert.ts";
import { assertCellsClose } from "../support/gdal_raster.ts";
import { NEEDS_GDAL, testNeeding } from "../support/needs.ts";
import { inFolder, outputOf } from "../support/process.ts";
import { degreeGrid, hills, QUIET, rasterOf, utmGrid } from "../support/terrain.ts";

const levelsIn = (bytes) => new Uint16Array(bytes.buffer);

async function raw(args, options = QUIET) {
  const { output, report } = await exportHeightmap(args, options);
  const { bytes, sidecars } = await output.encode("raw");
  return { ...report, levels: levelsIn(bytes), sidecars };
}

/** The samples of each pixel, as GDAL reads them. */
function pixelsOf(contents, channels) {
  return inFolder(async (cwd) => {
    await writeContents(join(cwd, "a.png"), contents);
    const flags = ["-q", "-of", "ENVI", "-co", "INTERLEAVE=BIP", "a.png", "a.bin"];
    await outputOf("gdal_translate", flags, { cwd });
    const bytes = await Deno.readFile(join(cwd, "a.bin"));
    const pixel = (_, at) => [...bytes.subarray(at * channels, (at + 1) * channels)];
    return Array.from({ length: bytes.length / channels }, pixel);
  });
}

Deno.test("Unity's RAW starts in the south, and the report says so", async () => {
  const dem = rasterOf(utmGrid(33, 33), (_, row) => 100 - row);
  const unity = await raw({ dem, engine: "unity" }), unreal = await raw({ dem, engine: "unreal" });
  assert.deepEqual([unity.levels[0], unity.levels.at(-1), unreal.levels[0]], [0, 65535, 65535]);
  assert.match(unity.north, /last row of a RAW/);
  assert.match(unreal.north, /first row/);
  const turned = { ...dem, grid: { ...dem.grid, transform: [0, 0, -30, 0, -30, 0] } };
  assert.match((await raw({ dem: turned })).north, /^270° clockwise/);
});

Deno.test("Godot gets float metres, below 0 too, with one spacing", async () => {
  const dem = { ...rasterOf(utmGrid(9, 9), (col, row) => 9000.25 * col - row), zUnit: "ft" };
  const { output } = await exportHeightmap({ dem, engine: "godot", size: 9 }, QUIET);
  const { bytes } = await output.encode("exr"), view = new DataView(bytes.buffer);
  // Each row is its number and length, then the rows of A, B, G and R.
  const red = dem.values.map((_, cell) => {
    const rowEnd = bytes.length - (8 - Math.floor(cell / 9)) * (8 + 9 * 16);
    return view.getFloat32(rowEnd - 4 * (9 - cell % 9), true);
  });
  assert.deepEqual(red, dem.values.map((feet) => feet * 0.3048));
  assert.equal(readExr(bytes).width, 9);
  const oblong = hills(degreeGrid(60, 60, 0, 60, 0.001)), warnings = [];
  const onWarning = (text) => warnings.push(text);
  const square = await raw({ dem: oblong, engine: "godot" }, { onWarning });
  const whole = await raw({ dem: oblong, engine: "godot", fit: "whole" }, { onWarning });
  for (const { spacingX, spacingY } of [square, whole]) assertClose(spacingX, spacingY, 1e-9);
  assert.deepEqual([whole.columns, whole.rows, warnings.length], [257, 513, 1]);
  assert.match(warnings[0], /cropped.*50%.*whole/);
});

Deno.test("fixed heights give separate exports the same greys, and cut off the rest", async () => {
  const ramp = (from) => rasterOf(utmGrid(4, 1), (col) => from + 100 * col), warnings = [];
  const fixed = { minHeight: 0, maxHeight: 655.35 }, onWarning = (it) => warnings.push(it);
  const greys = async (
    from,
  ) => [...(await raw({ dem: ramp(from), ...fixed }, { onWarning })).levels];
  assert.deepEqual(await greys(-100), [0, 0, 10000, 20000]);
  assert.deepEqual(await greys(200), [20000, 30000, 40000, 50000]);
  assert.deepEqual(await greys(500), [50000, 60000, 65535, 65535]);
  assert.equal(warnings.length, 2);
  await assertFails(() => raw({ dem: ramp(0), minHeight: 400 }), ParameterError, /min-height/);
});

Deno.test("tiles share their edges, under each engine's names", async () => {
  const dem = hills(utmGrid(70, 50)), side = 33;
  const column = (tile, col) => levelsIn(tile).filter((_, at) => at % side === col);
  const row = (tile, row) => levelsIn(tile).slice(row * side, (row + 1) * side);
  for (
    const [engine, name] of [["unity", (x, y) => `_${x}_${y}`], [
      "unreal",
      (x, y) => `_x${x}_y${y}`,
    ]]
  ) {
    const { sidecars, levels, terrainWidth } = await raw({ dem, engine, size: side, tiles: 2 });
    const tile = (x, y) => sidecars[`${name(x, y)}.raw`];
    assert.equal(Object.keys(sidecars).length, 4);
    assert.deepEqual(column(tile(0, 1), side - 1), column(tile(1, 1), 0));
    assert.deepEqual(row(tile(1, 0), side - 1), row(tile(1, 1), 0));
    assert.deepEqual(row(tile(0, 0), 0), levels.slice(0, side));
    assertClose(terrainWidth, 69 * 30 / 2, 1e-9);
  }
  await inFolder(async (cwd) => {
    await Deno.writeTextFile(join(cwd, "h_x1_y0.raw"), "mine");
    const { output } = await exportHeightmap({ dem, tiles: 3 }, QUIET);
    await assertFails(() => writeContents(join(cwd, "h.raw"), output), FileError, /h_x1_y0/);
  });
});

Deno.test("a plane stays a plane to its edges at any size, and across a void", async () => {
  const dem = rasterOf(utmGrid(100, 100), (col, row) => 1000 + 3 * col + row);
  dem.values.fill(NaN, 4040, 4050);
  for (const size of [37, 99, 257]) {
    const step = 65535 / 4 / (size - 1);
    const plane = rasterOf(utmGrid(size, size), (col, row) => step * (3 * col + row));
    assertCellsClose((await raw({ dem, size })).levels, plane.values, 0.6);
  }
  dem.values.fill(NaN, 9800);
  assert.ok(Math.min(...(await raw({ dem })).levels.subarray(9800)) > 10000);
});

Deno.test("flow goes on a log scale and classes stay apart, but heights are never taken for them", async () => {
  const dem = hills(utmGrid(120, 120)), bare = ({ output: { grid, values } }) => ({ grid, values });
  const flow = bare(await flowAccumulation({ dem, unit: "cells" })),
    mask = await raw({ dem: flow });
  const top = Math.log(Math.max(...flow.values));
  assertCellsClose(mask.levels, flow.values.map((it) => 65535 * Math.log(it) / top), 1);
  const basins = bare(await watersheds({ dem, minArea: 1e5 }, QUIET));
  const { levels } = await raw({ dem: basins, size: 257 });
  assert.equal(new Set(levels).size, new Set(basins.values).size);
  const heights = [
    (it) => it,
    (it) => Math.round(it / 100),
    (it) => Math.max(0, Math.round(it - 600)),
  ];
  for (const shape of heights) {
    assert.equal(
      (await raw({ dem: { ...dem, values: dem.values.map(shape) } })).content,
      "heights",
    );
  }
});

Deno.test("the flow of a large basin is a mask, though no height is so great", async () => {
  const { output: flow } = await flowAccumulation(
    { dem: hills(utmGrid(60, 60)), weight: 1e6 },
    QUIET,
  );
  assert.ok(Math.max(...flow.values) > 1e9);
  const { content, levels } = await raw({ dem: flow });
  assert.deepEqual([content, Math.min(...levels), Math.max(...levels)], ["flow", 0, 65535]);
});

Deno.test("classes that must share a grey are told", async () => {
  const dem = rasterOf(utmGrid(30, 20), (col, row) => 30 * row + col);
  for (const [bits, expected] of [[8, ["600 classes share 256 greys"]], [16, []]]) {
    const told = [], onWarning = (text) => told.push(text.split(".")[0]);
    await exportHeightmap({ dem, bits, content: "classes" }, { onWarning });
    assert.deepEqual(told, expected);
  }
});

testNeeding(NEEDS_GDAL, "normals lean downhill, with green flipped for Unreal", async () => {
  // It rises by 0.5 to the east and 1 to the south, so its normal is (−1, 2, 2) / 3.
  const dem = rasterOf(utmGrid(20, 20), (col, row) => 15 * col + 30 * row);
  for (const [engine, green] of [["unity", 212.5], ["unreal", 42.5]]) {
    const options = { ...QUIET, outputs: ["normals"] };
    const pixels = await pixelsOf(
      (await exportHeightmap({ dem, engine, size: 33 }, options)).normals,
      3,
    );
    assert.equal(pixels.length, 33 * 33);
    for (const pixel of pixels) assertCellsClose(pixel, [85, green, 212.5], 0.51);
  }
});

testNeeding(NEEDS_GDAL, "splat weights sum to 255, and each lies where it should", async () => {
  const grid = utmGrid(65, 65), options = { ...QUIET, outputs: ["splat"] };
  const dem = rasterOf(grid, (col, row) => 60 * Math.max(0, col - 48) + row);
  const sediment = rasterOf(grid, (_, row) => row < 10 ? 3 : 0);
  const flow = rasterOf(grid, (col, row) => col === 20 ? 1e6 : 1 + row);
  const pixels = await pixelsOf((await exportHeightmap({ dem, sediment, flow }, options)).splat, 4);
  const winners = [[56, 30], [5, 30], [5, 3], [20, 30]].map(([x, y]) =>
    pixels[y * 65 + x].indexOf(255)
  );
  assert.deepEqual(winners, [0, 1, 2, 3]);
  const { splat } = await exportHeightmap({ dem: hills(grid), size: 129 }, options);
  const sums = (await pixelsOf(splat, 4)).map((pixel) => pixel.reduce((a, b) => a + b));
  assert.deepEqual([sums.length, ...new Set(sums)], [129 * 129, 255]);
});
