import { cellMetrics } from "../../src/raster/metrics.ts";
import { connectedSea } from "../../src/flow/sea/connected.ts";
import { assert } from "../support/assert.ts";
import { degreeGrid, rasterOf, utmGrid } from "../support/terrain.ts";

/** Digits are heights and `?` is nodata; in the answer `~` is sea. */
function seaOf(rows, level, grid = utmGrid(rows[0].length, rows.length)) {
  const dem = rasterOf(grid, (col, row) => Number(rows[row][col]));
  const sea = connectedSea(dem, cellMetrics(grid), level);
  return rows.map((text, row) =>
    [...text].map((sign, col) => sea[row * grid.width + col] ? "~" : sign).join("")
  );
}

Deno.test("the sea reaches over diagonals but not into land-locked hollows", () => {
  assert.deepEqual(
    seaOf(["199999", "909909", "991999", "999999"], 1),
    ["~99999", "9~9909", "99~999", "999999"],
  );
});

Deno.test("the sea connects through a nodata collar, but not to an inland void", () => {
  assert.deepEqual(
    seaOf(["???9999", "?009?09", "???9999"], 0),
    ["???9999", "?~~9?09", "???9999"],
  );
});

Deno.test("a planet's sea is its largest body by area, across the seam", () => {
  assert.deepEqual(
    seaOf(["90000099", "99999999", "00999990", "99999999"], 0, degreeGrid(8, 4, 0, 90, 45)),
    ["90000099", "99999999", "~~99999~", "99999999"],
  );
});

Deno.test("a level that float32 cannot hold still floods cells stored at it", () => {
  const dem = rasterOf(utmGrid(2, 2), () => 0.1);
  assert.deepEqual([...connectedSea(dem, cellMetrics(dem.grid), 0.1)], [1, 1, 1, 1]);
});
