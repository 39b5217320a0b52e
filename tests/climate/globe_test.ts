import { CONSTANTS } from "../../src/climate/constants.ts";
import { cellsOf, COSINES, FULL_WIDTH, ROWS, yearlyMean } from "../../src/climate/globe/globe.ts";
import { meandersOf } from "../../src/climate/globe/meanders.ts";
import { Transport } from "../../src/climate/globe/transport.ts";
import { yearOf } from "../../src/climate/globe/year.ts";
import { createContext } from "../../src/core/context.ts";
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

Deno.test("the spin-up reaches the climate that further years keep, and currents make no heat", async () => {
  const globe = globeOf((col, row) => Math.abs(col - 60) < 15 && row > 6 && row < 45 ? 200 : 0);
  const planet = { constants: CONSTANTS, axialTilt: 23.44 }, context = createContext();
  const year = await yearOf(globe, planet, context);
  const later = await yearOf(globe, planet, context, { year, laps: 8 });
  const meanOver = (shares, values) => {
    const weights = shares.map((share, cell) => share * COSINES[Math.floor(cell / FULL_WIDTH)]);
    return weights.reduce((sum, weight, cell) => sum + weight * values[cell], 0) /
      weights.reduce((a, b) => a + b);
  };
  const driftOf = (name) => {
    const drifts = year.months.map((month, at) =>
      month[name].map((value, cell) => Math.abs(value - later.months[at][name][cell]))
    );
    return meanOver(globe.land, yearlyMean(drifts));
  };
  const [degrees, rain] = [driftOf("land"), driftOf("rain")];
  assert.ok(degrees < 0.2 && rain < 0.05, `${degrees} °C and ${rain} mm a day`);
  assertClose(meanOver(globe.land.map((share) => 1 - share), year.seaHeating), 0, 1e-6);
});

Deno.test("a few sweeps stay within their sources, where a flow outruns its mixing", () => {
  const globe = globeOf(() => 0), transport = new Transport(globe);
  for (const [east, north] of [[20, 0], [0, 20], [-15, -15]]) {
    const flow = { east: cellsOf(globe, east), north: cellsOf(globe, north) };
    transport.setFlow(flow, cellsOf(globe, 3e5));
    transport.sink.fill(1e-7);
    transport.source.set(transport.sink.map((rate, cell) => rate * +(cell % 37 < 18)));
    const values = transport.solve(cellsOf(globe), 6);
    assert.ok(values.every((value) => value > 0 && value < 1), `${east}, ${north}`);
  }
});
