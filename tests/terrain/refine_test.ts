import fc from "fast-check";
import { join } from "node:path";
import {
  DataError,
  fillDepressions,
  flowAccumulation,
  ParameterError,
  readRaster,
  refineTerrain,
  shadedRelief,
  writeRaster,
} from "../../mod.ts";
import { runCatalogJob } from "../../processing/catalog.ts";
import { createContext } from "../../src/core/context.ts";
import { meanSlope } from "../../src/raster/gradients.ts";
import { cellToWorld, gridBounds, locate, wholeOf, windowGrid } from "../../src/raster/grid.ts";
import { cellMetrics } from "../../src/raster/metrics.ts";
import { valueRange } from "../../src/raster/raster.ts";
import { createSampler } from "../../src/raster/resample.ts";
import { averaged, rescaledGrid } from "../../src/raster/rescale.ts";
import { cropped } from "../../src/raster/tiling.ts";
import { crsTransform } from "../../src/io/crs_transform.ts";
import { assert, assertClose, assertFails, assertSameValues } from "../support/assert.ts";
import { fieldPath, NEEDS_FIELD_DATA, ROOT, testNeeding } from "../support/needs.ts";
import { inFolder } from "../support/process.ts";
import { NEEDS_REALISM, realismOf } from "../support/realism.ts";
import { degreeGrid, hills, QUIET, rasterOf, utmGrid } from "../support/terrain.ts";
import { mean } from "../erosion/measures.ts";

const ALL = { ...QUIET, outputs: ["output", "network", "drainageArea"] };

/** For each cell of the DEM that `fine` covers well: its height, and the fine heights in it. */
async function cellsUnder(fine, dem) {
  const toDem = await crsTransform(fine.grid.crs, dem.grid.crs), { width } = fine.grid;
  const owners = Map.groupBy(fine.values.keys(), (cell) => {
    const [col, row] = locate(
      dem.grid,
      ...toDem(...cellToWorld(fine.grid, cell % width + 0.5, Math.floor(cell / width) + 0.5)),
    );
    return Math.floor(row) * dem.grid.width + Math.floor(col);
  });
  const onEdge = (cell) =>
    cell < width || cell >= fine.values.length - width || (cell + 1) % width < 2;
  return [...owners].filter(([, cells]) =>
    !cells.some((cell) => onEdge(cell) || isNaN(fine.values[cell]))
  )
    .map(([owner, cells]) => ({
      height: dem.values[owner],
      inside: cells.map((cell) => fine.values[cell]),
    }));
}

function reliefOf(values) {
  const { min, max } = valueRange(values);
  return max - min;
}

function assertAveragesBack(cells) {
  const relief = reliefOf(Float32Array.from(cells, ({ height }) => height));
  assert.ok(cells.length > 200);
  for (const { height, inside } of cells) assertClose(mean(inside), height, 0.02 * relief);
}

/** The root mean square of the differences, against the relief. */
function misfit(found, wanted) {
  return Math.sqrt(mean(wanted.map((height, cell) => (height - found[cell]) ** 2))) /
    reliefOf(wanted);
}

/** The share of the rivers in `truth` that `found` has within `reach` cells, half as large or more. */
function riversKept(truth, found, area, reach) {
  const side = 2 * reach + 1, { width } = truth.grid;
  const near = Array.from(
    { length: side * side },
    (_, at) => (Math.floor(at / side) - reach) * width + at % side - reach,
  );
  const rivers = [...truth.values.keys()].filter((cell) => truth.values[cell] > area);
  assert.ok(rivers.length > 50);
  return mean(
    rivers.map((cell) => Number(near.some((step) => found.values[cell + step] > area / 2))),
  );
}

/** Hills with the lowest third under the sea, in cells of 2 km. */
function coast(width = 40, height = 34) {
  const { grid, values } = hills(utmGrid(width, height, 2000), 5, 3000);
  const level = values.toSorted()[Math.floor(values.length / 3)];
  return { grid, values: values.map((it) => it - level) };
}

/** A valley that runs south between mountains in the west and a plain in the east. */
function valley() {
  return rasterOf(
    utmGrid(40, 60, 4000),
    (col, row) => 400 - 5 * row + (col < 20 ? 150 * (20 - col) : 8 * (col - 20)),
  );
}

let tujunga;
async function refinedTujunga() {
  const real = await readRaster(fieldPath("dems", "bigtujunga_utm_int16.tif"));
  const size = { width: Math.round(real.grid.width / 8), height: Math.round(real.grid.height / 8) };
  const dem = {
    grid: rescaledGrid(real.grid, size),
    values: averaged(real.values, real.grid, size),
  };
  return { real, dem, output: (await refineTerrain({ dem, cellSize: 30 })).output };
}

testNeeding(
  NEEDS_FIELD_DATA,
  "Big Tujunga, coarsened eightfold, gets its slopes and its rivers back",
  async () => {
    const { real, dem, output } = await (tujunga ??= refinedTujunga());
    assert.deepEqual(output.grid.transform, real.grid.transform);
    assertAveragesBack(await cellsUnder(output, dem));
    const slopes = [real, dem, output].map(({ grid, values }) =>
      meanSlope(values, cellMetrics(grid))
    );
    console.log(
      `Mean slopes, real, coarse and refined: ${slopes.map((it) => it.toFixed(3)).join(", ")}`,
    );
    assertClose(slopes[2] / slopes[0], 1, 0.15);
    assert.ok(slopes[1] < 0.8 * slopes[0]);
    assert.equal((await fillDepressions({ dem: output }, QUIET)).report.filledVolume, 0);

    const [truth, found] = await Promise.all(
      [real, output].map((dem) => flowAccumulation({ dem })),
    );
    const kept = riversKept(truth.output, found.output, 20e6, 8);
    console.log(`Main rivers within one coarse cell: ${(100 * kept).toFixed(1)}%`);
    assert.ok(kept > 0.9);
  },
);

testNeeding(
  NEEDS_FIELD_DATA || NEEDS_REALISM,
  "refined mountains have sharp ridges, and neither speckle nor a grain",
  async () => {
    const [measures] = await realismOf((await (tujunga ??= refinedTujunga())).output);
    console.log(JSON.stringify(measures));
    assert.ok(measures.skew >= 0 && measures.decay >= 4.2 && measures.grid <= 0.05);
  },
);

for (const cellSize of [310, 47]) {
  Deno.test(`any window at ${cellSize} m has the heights and the catchments of a larger one`, async () => {
    const dem = coast(), between = (min, max) => fc.integer({ min, max });
    dem.values.fill(NaN, 500, 504);
    // Its cells lie across those of the DEM, and of every level.
    const [west, south] = gridBounds(dem.grid), side = 200;
    const extent = [0, 0, side, side].map((it, at) =>
      (at % 2 ? south : west) + 1234 + it * cellSize
    );
    const whole = await refineTerrain({ dem, extent, cellSize }, ALL), { grid } = whole.output;
    const windows = fc.record({
      ...{ col: between(0, 140), row: between(0, 140) },
      ...{ width: between(1, 60), height: between(1, 60) },
    });
    await fc.assert(
      fc.asyncProperty(windows, async (window) => {
        const extent = gridBounds(windowGrid(grid, window));
        const part = await refineTerrain({ dem, extent, cellSize }, ALL);
        for (const name of ["output", "drainageArea"]) {
          assertSameValues(part[name].values, cropped(whole[name].values, wholeOf(grid), window));
        }
      }),
      { seed: 3, numRuns: 6, endOnFailure: true },
    );
  });
}

Deno.test("neighbours on a planet share their cells in one CRS, and their land in two", async () => {
  const { grid, values } = hills(degreeGrid(360, 180, -180, 90, 1), 3, 6000);
  const dem = { grid, values: values.map((it) => it - values[70 * 360] + 300) };
  const run = async (extent, crs) =>
    (await refineTerrain({ dem, extent, crs, cellSize: 5000 }, QUIET)).output;
  const west = await run([175, 17, 180.5, 22], "EPSG:32660");
  const east = await run([-180.5, 17, -177, 22], "EPSG:32660"), own = await run([178, 18, 182, 21]);
  const differences = async (from, to, how) => {
    const sample = createSampler(to, how), move = await crsTransform(from.grid.crs, to.grid.crs);
    const { width } = from.grid;
    return Array.from(from.values, (height, cell) => {
      const place = cellToWorld(from.grid, cell % width + 0.5, Math.floor(cell / width) + 0.5);
      return Math.abs(height - sample(...move(...place)));
    }).filter((it) => !isNaN(it));
  };
  const shared = await differences(west, east, "nearest");
  assert.ok(shared.length > 2000 && Math.max(...shared) <= 0.01);
  const steps = own.values.slice(1).map((height, cell) => Math.abs(height - own.values[cell]));
  assert.ok(mean(await differences(own, west, "bilinear")) < 0.3 * mean(steps));
});

Deno.test("a finer run averages to a coarser one, has its rivers, and drains", async () => {
  const dem = coast(), fine = await refineTerrain({ dem, cellSize: 200 }, ALL);
  const { grid, values } = fine.output;
  for (const cellSize of [400, 1000]) {
    const { output, drainageArea } = await refineTerrain({ dem, cellSize }, ALL);
    assert.ok(misfit(averaged(values, grid, output.grid), output.values) < 0.003);
    const areas = averaged(fine.drainageArea.values, grid, output.grid);
    const found = { values: areas.map((it) => it * cellSize / 200) };
    assert.ok(riversKept(drainageArea, found, 60e6, 1) > 0.95);
  }
  const flooded = async (dem) => {
    const { depth } = await fillDepressions({ dem, seaLevel: 0 }, { ...QUIET, outputs: ["depth"] });
    return depth.values.map((it, cell) => Number(it > 0 && dem.values[cell] > 0));
  };
  const before = createSampler({ grid: dem.grid, values: await flooded(dem) });
  const fresh = (await flooded(fine.output)).map((it, cell) =>
    it && Number(!before(...cellToWorld(grid, cell % grid.width, cell / grid.width)))
  );
  assert.ok(mean(fresh) < 0.01 * mean(values.map((it) => Number(it > 0))));
});

Deno.test("a river from outside brings its catchment, lies in a valley, and bends", async () => {
  const dem = valley(), window = { col: 17, row: 40, width: 7, height: 7 };
  const extent = gridBounds(windowGrid(dem.grid, window));
  const { output, network, drainageArea } = await refineTerrain(
    { dem, extent, cellSize: 140 },
    ALL,
  );
  const known = (await flowAccumulation({ dem })).output.values;
  const [entering, leaving] = [39, 47].map((row) => known[row * 40 + 20]);
  assert.ok(entering > 20 * 49 * 4000 ** 2);
  const { width, height } = output.grid;
  const course = Array.from({ length: height }, (_, row) => {
    const areas = drainageArea.values.subarray(row * width, (row + 1) * width);
    const col = areas.indexOf(Math.max(...areas));
    assert.ok(areas[col] >= 0.999 * entering && areas[col] <= 1.001 * leaving);
    return col;
  });
  for (let row = 0; row + 25 < height; row++) {
    assert.ok(new Set(course.slice(row, row + 25)).size > 2, `straight at row ${row}`);
  }
  // Routed afresh, the new heights lead the water down the same valley.
  const routed = (await flowAccumulation({ dem: output })).output.values;
  const row = height - 20, across = routed.subarray(row * width, (row + 1) * width);
  assertClose(across.indexOf(Math.max(...across)), course[row], 4);

  const main = network.features.filter(({ properties }) => properties.area >= 0.999 * entering);
  assert.equal(new Set(main.map(({ properties }) => properties.main_stem)).size, 1);
  assert.ok(main.reduce((sum, { properties }) => sum + properties.length, 0) > 1.05 * 28000);
  assert.ok(main.every(({ properties }) => properties.gradient >= 0));
});

Deno.test("plains stay plains beside mountains, and roughness sets the detail", async () => {
  const dem = valley();
  const slopeIn = async (col, roughness) => {
    const extent = gridBounds(windowGrid(dem.grid, { col, row: 20, width: 6, height: 6 }));
    const { output } = await refineTerrain({ dem, extent, cellSize: 500, roughness });
    return meanSlope(output.values, cellMetrics(output.grid));
  };
  const mountains = await slopeIn(8, 1);
  assert.ok(mountains > 1.3 * 150 / 4000 && await slopeIn(28, 1) < 0.1 * mountains);
  assertClose(await slopeIn(8, 0), 150 / 4000, 0.002);
});

Deno.test("a smooth zoom leaves no scratches on a wall, and does not magnify a DEM's stripes", async () => {
  const plane = (col, row) => 500 + 40 * col + 17 * row;
  const departure = async (stripes) => {
    const dem = rasterOf(
      utmGrid(32, 32, 80),
      (col, row) => plane(col, row) + stripes * (-1) ** col,
    );
    const { grid, values } = (await refineTerrain({ dem, cellSize: 10, roughness: 0 })).output;
    const wanted = rasterOf(grid, (col, row) => plane((col - 3.5) / 8, (row - 3.5) / 8)).values;
    const squares = values.map((height, cell) => (height - wanted[cell]) ** 2);
    return Math.sqrt(
      mean(cropped(squares, wholeOf(grid), { col: 64, row: 64, width: 128, height: 128 })),
    );
  };
  const [plain, striped] = [await departure(0), await departure(3)];
  assert.ok(plain < 0.3 && striped < 3, `${plain} and ${striped} m`);
});

Deno.test("a coast gains detail, but stays within coast-roughness", async () => {
  const dem = rasterOf(utmGrid(30, 12, 2000), (_, row) => 100 * (5.5 - row));
  const shoreRows = async (coastRoughness) => {
    const { output } = await refineTerrain({ dem, cellSize: 125, coastRoughness, seaLevel: 0 });
    const { values, grid: { width } } = output;
    return [...values.keys()].filter((cell) => values[cell] > 0 && values[cell + width] <= 0)
      .map((cell) => 125 * Math.abs(Math.floor(cell / width) + 1 - 96));
  };
  assert.ok(Math.max(...await shoreRows(0)) <= 125);
  assert.ok(Math.max(...await shoreRows(250)) <= 250 + 125);
  assert.ok(Math.max(...await shoreRows()) > 500);
});

for (const flatSea of [false, true]) {
  Deno.test(`a coast ${flatSea ? "with a flat sea" : "and its sea floor, across a planet's seam,"} averages back`, async () => {
    const { grid, values } = hills(degreeGrid(720, 360, -180, 90, 0.5), 3, 6000);
    const level = values[100 * 720 + 712];
    const dem = {
      grid,
      values: values.map((height) => Math.max(flatSea ? 0 : -Infinity, height - level)),
    };
    const extent = flatSea ? [160, 33, 179, 47] : [168, 33, 192, 47];
    const { output, report } = await refineTerrain(
      { dem, extent, cellSize: 8000, seaLevel: 0 },
      QUIET,
    );
    assert.equal(output.grid.crs.geometry.kind, "projected");
    assertClose(output.grid.transform[1], 8000, 40);
    assertClose(report.zoom, 6.1, 0.1);
    const cells = await cellsUnder(output, dem);
    assertAveragesBack(cells);
    const agree = cells.filter(({ height, inside }) =>
      height > 0 === mean(inside.map((it) => Number(it > 0))) > 0.5
    );
    assert.ok(agree.length > 0.96 * cells.length, `${agree.length} of ${cells.length}`);
    assert.ok(cells.some(({ height }) => height <= 0) && cells.some(({ height }) => height > 0));
    if (flatSea) assert.equal(valueRange(output.values).min, 0);
  });
}

testNeeding(NEEDS_FIELD_DATA, "the Earth averages back across its seam at Greenwich", async () => {
  const dem = await readRaster(fieldPath("dems", "etopo5_global_0_360.tif"));
  const { output } = await refineTerrain({ dem, extent: [-3, 41, 4, 45], cellSize: 1500 }, QUIET);
  assertAveragesBack(await cellsUnder(output, dem));
});

Deno.test("land that is rugged from cell to cell averages back from a slight zoom, in any window", async () => {
  const dem = await readRaster(join(ROOT, "data/samples/western_north_america.tif"));
  const settings = { dem, crs: "EPSG:32611", cellSize: 3500, seaLevel: 0 };
  const { output } = await refineTerrain({ ...settings, extent: [-122, 42, -112, 49] }, QUIET);
  assertAveragesBack(await cellsUnder(output, dem));
  const window = { col: 70, row: 40, width: 90, height: 80 };
  const extent = { bounds: gridBounds(windowGrid(output.grid, window)), crs: output.grid.crs };
  const part = await refineTerrain({ ...settings, extent }, QUIET);
  assertSameValues(part.output.values, cropped(output.values, wholeOf(output.grid), window));
});

Deno.test("refine-terrain gives the same bits in tiles", () =>
  inFolder(async (folder) => {
    const dem = join(folder, "dem.tif");
    await writeRaster(dem, { ...coast(20, 16), zUnit: "ft" });
    const run = async (name, tileSize) => {
      const outputs = {
        output: join(folder, `${name}.tif`),
        drainageArea: join(folder, `${name}-area.tif`),
      };
      const job = { algorithm: "refine-terrain", parameters: { dem, cellSize: 450 }, outputs };
      const { report } = await runCatalogJob({ ...job, tileSize }, createContext(QUIET));
      return [report, ...await Promise.all(Object.values(outputs).map((it) => readRaster(it)))];
    };
    assert.deepEqual(await run("tiled", 48), await run("whole"));
  }));

Deno.test("with a fixed range of tints, a part is painted as in the whole", async () => {
  const dem = coast(120, 100), window = { col: 10, row: 20, width: 60, height: 50 };
  const part = {
    grid: windowGrid(dem.grid, window),
    values: cropped(dem.values, wholeOf(dem.grid), window),
  };
  const middleOf = async (dem, first, tints) => {
    const { output: { rgba, width } } = await shadedRelief({ dem, ...tints });
    const start = 4 * ((first.row + 25) * width + first.col + 20);
    return rgba.slice(start, start + 4 * 20);
  };
  const corner = { col: 0, row: 0 }, tints = { minHeight: -800, maxHeight: 2000 };
  assert.deepEqual(await middleOf(part, corner, tints), await middleOf(dem, window, tints));
  assert.notDeepEqual(await middleOf(part, corner), await middleOf(dem, window));
  await assertFails(
    () => shadedRelief({ dem, minHeight: 5, maxHeight: 5 }),
    ParameterError,
    /max-height must be above min-height/,
  );
});

Deno.test("an extent off the DEM, or cells that are no finer, are refused", async () => {
  const dem = hills(utmGrid(20, 20));
  await assertFails(
    () => refineTerrain({ dem, extent: [0, 0, 90, 90] }),
    DataError,
    /does not overlap/,
  );
  await assertFails(
    () => refineTerrain({ dem, cellSize: 30 }),
    ParameterError,
    /well below the DEM's own, 30 m/,
  );
});

Deno.test("an extent that is half off the DEM gets a warning", async () => {
  const dem = hills(utmGrid(20, 20, 100)), warnings = [];
  const extent = [399000, 3998000, 401000, 4000000];
  await refineTerrain({ dem, extent, cellSize: 50 }, { onWarning: (text) => warnings.push(text) });
  assert.match(warnings.join(), /no heights in 50% of extent/);
});
