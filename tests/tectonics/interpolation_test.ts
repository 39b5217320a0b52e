import { createContext } from "../../src/core/context.ts";
import { chartGrid, flatChart, globeChart } from "../../src/mesh/chart.ts";
import { flatMesh } from "../../src/mesh/flat_mesh.ts";
import { icosphere } from "../../src/mesh/icosphere.ts";
import { onGrid, onMesh } from "../../src/mesh/interpolation.ts";
import { cellCentre } from "../../src/raster/grid.ts";
import { assertClose } from "../support/assert.ts";

const flat = flatMesh(4000, 900, 500);
const CASES = {
  "a globe, to its poles": [
    icosphere(4, 1000),
    globeChart(1000, null),
    ([x, y, z]) => (x + 2 * y - 2 * z) / 3000,
    icosphere(5, 1000),
  ],
  "a map whose edges meet": [
    flat,
    flatChart(flat.space, [10, 20, 100, 70], null),
    ([x, y]) => Math.sin(2 * Math.PI * (x / 900 + y / 500)),
    flatMesh(9000, 900, 500),
  ],
};

for (const [name, [mesh, chart, truth, fine]] of Object.entries(CASES)) {
  Deno.test(`a smooth field is found again between the nodes of ${name}`, async () => {
    const values = new Float32Array(mesh.size).map((_, node) => truth(mesh.point(node)));
    for (const [width, height] of [[8, 4], [401, 200]]) {
      const grid = chartGrid(chart, width, height);
      (await onGrid(mesh, values, chart, grid, createContext())).forEach((value, cell) =>
        assertClose(value, truth(chart.toSpace(...cellCentre(grid, cell))), 0.006)
      );
    }
    const cells = new Int32Array(fine.size).map((_, node) => mesh.cellOf(fine.points, 3 * node));
    onMesh(mesh, values, fine, cells).forEach((value, node) =>
      assertClose(value, truth(fine.point(node)), 0.006)
    );
  });
}
