import { Workspace } from "../../src/compute/workspace.ts";
import { createContext } from "../../src/core/context.ts";
import { domainOf } from "../../src/flow/domain.ts";
import { accumulate, createFlowGraph, sortNodes } from "../../src/flow/graph.ts";
import { FlowNetwork } from "../../src/flow/network.ts";
import { assert, assertClose } from "../support/assert.ts";
import { degreeGrid, hills, utmGrid } from "../support/terrain.ts";

Deno.test("the banded graph lists each cell after its receiver, and sums as one walk does", async () => {
  const context = createContext();
  for (
    const [seed, grid] of [utmGrid(37, 201), degreeGrid(180, 90, -180, 90, 2), utmGrid(5, 3)]
      .entries()
  ) {
    const dem = hills(grid, seed), cells = dem.values.length;
    dem.values[cells >> 1] = NaN;
    const domain = domainOf(dem, 400, { warn() {} });
    using network = new FlowNetwork(domain, 1, new Workspace(cells), context);
    await network.update(context, { rho8Key: seed });
    const { receivers, order, spans, bands, areas } = network.graph;
    const seen = receivers.map((next, cell) => Number(next === cell));
    for (const span of [bands, ...Array(bands).keys()]) {
      for (const cell of order.subarray(spans[2 * span], spans[2 * span + 1])) {
        assert.ok(seen[receivers[cell]] && !seen[cell]++);
      }
    }
    assert.ok(seen.every(Boolean));
    const plain = createFlowGraph(cells);
    plain.receivers.set(receivers);
    sortNodes(plain);
    const own = areas.map((_, cell) => domain.metrics.area[Math.floor(cell / grid.width)]);
    accumulate(plain, own).forEach((area, cell) => assertClose(areas[cell] / area, 1, 1e-12));
  }
});
