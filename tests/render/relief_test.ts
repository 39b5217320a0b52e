import fc from "fast-check";
import { shadedRelief } from "../../mod.ts";
import { cellMetrics } from "../../src/raster/metrics.ts";
import { hillshade, paintRelief, reliefPainter } from "../../src/render/relief.ts";
import { reliefLook } from "../../src/render/relief_look.ts";
import { LEVEL_LIGHT, withHalo } from "../../src/render/shading.ts";
import { assert, assertClose, assertSameValues } from "../support/assert.ts";
import { degreeGrid, hills, rasterOf, utmGrid } from "../support/terrain.ts";

const pixel = (
  { rgba, width },
  col,
  row,
) => [...rgba.subarray((row * width + col) * 4).slice(0, 4)];
const isBlue = ([red, , blue]) => blue > red + 30;
const lightOn = (dem) => hillshade(dem, { exaggeration: 1 })[20 * 40 + 20];

Deno.test("slopes that face north-west are lit, and those that face south-east shaded", () => {
  const grid = utmGrid(40, 40);
  assertClose(lightOn(rasterOf(grid, () => 5)), LEVEL_LIGHT, 1e-6);
  assert.ok(lightOn(rasterOf(grid, (col, row) => 10 * (col + row))) > LEVEL_LIGHT + 0.15);
  assert.ok(lightOn(rasterOf(grid, (col, row) => -10 * (col + row))) < LEVEL_LIGHT - 0.25);
});

Deno.test("one slope gets one light in metres, feet and degrees, south-up and rotated", () => {
  const expected = lightOn(rasterOf(utmGrid(40, 40), (col, row) => 9 * col + 3 * row));
  const polar = degreeGrid(40, 40, 10, 65, 0.001), { dx, dy } = cellMetrics(polar);
  const placed = (transform) => ({ ...utmGrid(40, 40), transform });
  const cases = {
    feet: { ...rasterOf(utmGrid(40, 40), (col, row) => (9 * col + 3 * row) / 0.3048), zUnit: "ft" },
    degrees: rasterOf(polar, (col, row) => 0.3 * col * dx[20] + 0.1 * row * dy[20]),
    southUp: rasterOf(placed([0, 30, 0, 0, 0, 30]), (col, row) => 9 * col - 3 * row),
    rotated: rasterOf(placed([0, 0, 30, 0, -30, 0]), (col, row) => 9 * row + 3 * col),
  };
  for (const [name, dem] of Object.entries(cases)) assertClose(lightOn(dem), expected, 1e-3, name);
});

Deno.test("a plane is lit evenly up to its edges and its holes", () => {
  const dem = rasterOf(utmGrid(40, 40), (col, row) => col === 20 && row > 9 ? NaN : 8 * col - row);
  const light = hillshade(dem, { exaggeration: 1 }).filter((value) => !Number.isNaN(value));
  assert.equal(light.length, 40 * 40 - 30);
  assertClose(Math.min(...light), Math.max(...light), 1e-5);
});

Deno.test("the sea is blue, nodata is clear, and sea-level moves the shore", async () => {
  const dem = rasterOf(utmGrid(40, 10), (col, row) => col + row === 0 ? NaN : 10 * (col - 10));
  const { output } = await shadedRelief({ dem });
  assert.equal(output.grid, dem.grid);
  assert.equal(pixel(output, 0, 0)[3], 0);
  assert.deepEqual([10, 11].map((col) => isBlue(pixel(output, col, 5))), [true, false]);
  const flooded = (await shadedRelief({ dem: { ...dem, zUnit: "ft" }, seaLevel: 32 })).output;
  assert.deepEqual([20, 21].map((col) => isBlue(pixel(flooded, col, 5))), [true, false]);
  assert.ok(!isBlue(pixel((await shadedRelief({ dem, seaLevel: -500 })).output, 2, 5)));
});

Deno.test("coarse cells get more exaggeration; flat and tiny DEMs still paint", async () => {
  const exaggerationOf = async (dem) => (await shadedRelief({ dem })).report.exaggeration;
  assert.equal(await exaggerationOf(hills(utmGrid(64, 64, 10))), 1);
  assert.ok(await exaggerationOf(hills(utmGrid(64, 64, 9000))) > 20);
  for (const dem of [rasterOf(utmGrid(9, 9), () => 7), rasterOf(utmGrid(1, 1), () => 7)]) {
    const [red, green, , alpha] = pixel((await shadedRelief({ dem })).output, 0, 0);
    assert.ok(alpha === 255 && green > red);
  }
});

Deno.test("a whole planet has no seam", () => {
  const dem = hills(degreeGrid(72, 36, -180, 90, 5)), look = reliefLook(dem);
  const turned = rasterOf(dem.grid, (col, row) => dem.values[row * 72 + (col + 36) % 72]);
  const [first, second] = [dem, turned].map((each) => paintRelief(each, look));
  for (let row = 0; row < 36; row++) assert.deepEqual(pixel(first, 0, row), pixel(second, 36, row));
});

Deno.test("any window, painted from its halo alone, has the bits of the whole picture", () => {
  const grids = fc.constantFrom(utmGrid(72, 36), degreeGrid(72, 36, 0, 90, 5));
  const span = (size) => fc.tuple(fc.nat(size - 1), fc.nat(size - 1));
  fc.assert(
    fc.property(grids, fc.nat(99), span(72), span(36), (grid, seed, cols, rows) => {
      const values = hills(grid, seed).values.map((height) => height > 700 ? NaN : height - 450);
      const look = reliefLook({ grid, values }), metrics = cellMetrics(grid);
      const [col, row] = [Math.min(...cols), Math.min(...rows)];
      const [width, height] = [Math.max(...cols) - col + 1, Math.max(...rows) - row + 1];
      const window = { col, row, width, height };
      const paint = reliefPainter(grid, metrics, look);
      const tile = paint(withHalo(values, grid, metrics.wraps, window), window);
      const { rgba } = paintRelief({ grid, values }, look);
      for (let y = 0; y < height; y++) {
        const start = ((row + y) * 72 + col) * 4;
        const line = tile.subarray(y * width * 4, (y + 1) * width * 4);
        assertSameValues(line, rgba.subarray(start, start + width * 4));
      }
    }),
    { seed: 1, numRuns: 40 },
  );
});
