import { CONSTANTS } from "../../src/climate/constants.ts";
import { COSINES, FULL_WIDTH, ROWS, zonalMeans } from "../../src/climate/globe/globe.ts";
import { meandersOf } from "../../src/climate/globe/meanders.ts";
import { Ocean } from "../../src/climate/globe/ocean.ts";
import { firstGuess } from "../../src/climate/globe/weather.ts";
import { assert, assertClose } from "../support/assert.ts";

function globeOf(heightAt) {
  const height = Float64Array.from(
    { length: FULL_WIDTH * ROWS },
    (_, cell) => heightAt(cell % FULL_WIDTH, Math.floor(cell / FULL_WIDTH)),
  );
  return {
    width: FULL_WIDTH,
    radius: 6371e3,
    land: height.map(Math.sign),
    height,
    barrier: height,
  };
}

Deno.test("the westerlies make a ridge before a range and a trough in its lee", () => {
  const shift = meandersOf(globeOf((col, row) => Math.abs(col - 60) < 4 && row < 30 ? 2000 : 0));
  const along = (row) => shift.subarray(row * FULL_WIDTH, (row + 1) * FULL_WIDTH);
  const north = along(13), trough = north.indexOf(Math.min(...north));
  assert.ok(north[57] > 1e5 && north[trough] < -1e5 && trough > 64 && trough < 80, `${trough}`);
  assert.ok(along(46).every((metres) => Math.abs(metres) < 100));
});

Deno.test("a sea that circles a pole gives heat to the other hemisphere, and none is made", () => {
  const gainedBy = (lastRow) => {
    const globe = globeOf((col, row) => +(col < 45 && row <= lastRow));
    const heatingWith = (overturning) => {
      const year = firstGuess(globe, 23.44);
      new Ocean(globe, { ...CONSTANTS, overturning }).step(year);
      return year.seaHeating;
    };
    const without = heatingWith(0);
    const gain = heatingWith(10).map((power, cell) =>
      (1 - globe.land[cell]) * (power - without[cell])
    );
    const rows = zonalMeans(globe, gain).map((mean, row) => mean * COSINES[row]);
    return [rows.slice(0, 30), rows.slice(30)].map((half) => half.reduce((a, b) => a + b));
  };
  const [north, south] = gainedBy(42);
  assert.ok(north > 5, `${north}`);
  assertClose(south, -north, 1e-6);
  assertClose(gainedBy(ROWS)[0], 0, 1e-6);
});
