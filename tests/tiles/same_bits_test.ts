// Tiles of any size give what the run in memory gives.
import fc from "fast-check";
import { join } from "node:path";
import { readRaster, writeLayer, writeRaster } from "../../mod.ts";
import { runCatalogJob } from "../../processing/catalog.ts";
import { createContext } from "../../src/core/context.ts";
import { feature } from "../../src/vector/layer.ts";
import { cellToWorld } from "../../src/raster/grid.ts";
import { rescaledGrid } from "../../src/raster/rescale.ts";
import { randomAt } from "../../src/core/numeric/random.ts";
import { assert, assertClose, assertSameValues } from "../support/assert.ts";
import { inFolder } from "../support/process.ts";
import { degreeGrid, hills, QUIET, rasterOf, utmGrid } from "../support/terrain.ts";

const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });
const between = (min, max) => fc.integer({ min, max });
const GRIDS = {
  metres: (width, height) => utmGrid(width, height),
  degrees: (width, height) => degreeGrid(width, height, 5, 70, 0.0005),
  ring: (width, height) => ({
    ...degreeGrid(width, height),
    transform: [-180, 360 / width, 0, 90, 0, -100 / height],
  }),
  repeating: (width, height) => ({
    ...degreeGrid(width, height),
    transform: [-180, 360 / (width - 1), 0, 90, 0, -180 / height],
  }),
  planet: (width, height) => ({
    ...degreeGrid(width, height),
    transform: [0, 360 / width, 0, 90, 0, -180 / height],
  }),
};
const SCENE = fc.record({
  kind: fc.constantFrom(...Object.keys(GRIDS)),
  width: between(3, 60),
  height: between(3, 50),
  cut: between(2, 6),
  heights: fc.constantFrom("hills", "noise", "steps", "float64"),
  holes: fc.constantFrom(0, 0, 0.01, 0.2),
  zUnit: fc.constantFrom("m", "ft"),
  seed: between(1, 1000),
});
const OVERLAY = maybe(fc.constantFrom("same.tif", "gaps.tif", "coarse.tif"));
const MASK = fc.oneof(OVERLAY, fc.constant("polygon.gpkg"));

async function writeScene(folder, { kind, width, height, heights, holes, zUnit, seed }) {
  const grid = GRIDS[kind](width, height), smooth = hills(grid, seed).values;
  const values = (heights === "float64" ? Float64Array : Float32Array).from(
    smooth,
    (hill, cell) => {
      const chance = randomAt(seed, cell);
      if (cell > 0 && randomAt(seed, cell, 1) < holes) return NaN;
      if (heights === "steps") return 100 * Math.floor(4 * chance - 1.5);
      if (heights === "float64") {
        return cell < width * height / 2 ? Math.fround(chance) : 0.5 + 1e-9 * chance;
      }
      return heights === "noise" ? 600 * chance - 250 : hill - 480 + 40 * chance;
    },
  );
  const share = (on) => rasterOf(on, (col, row) => randomAt(seed, col, row + 2));
  const rasters = {
    dem: { grid, values, zUnit },
    same: share(grid),
    gaps: { grid, values: share(grid).values.map((it, cell) => cell % 7 === 3 ? NaN : it) },
    coarse: share(rescaledGrid(grid, { width: 5, height: 4 })),
  };
  for (const [name, raster] of Object.entries(rasters)) {
    await writeRaster(join(folder, `${name}.tif`), raster);
  }
  Deno.writeTextFileSync(join(folder, "strata.csv"), "name,thickness,hardness\na,40,9\nb,90,0.3\n");
  const ring = [[0.1, 0.1], [0.55, 0.3], [0.4, 0.95], [0.1, 0.1]].map(([x, y]) =>
    cellToWorld(grid, x * width, y * height)
  );
  const features = [feature({ type: "Polygon", coordinates: [ring] })];
  await writeLayer(join(folder, "polygon.gpkg"), {
    name: "p",
    geometryKind: "polygon",
    crs: grid.crs,
    fields: {},
    features,
  });
}

function sameInTiles(
  algorithm,
  outputs,
  settings,
  { input = "dem", bands = 1, numRuns = 40 } = {},
) {
  const compare = (scene, given) =>
    inFolder(async (folder) => {
      await writeScene(folder, scene);
      const parameters = Object.fromEntries(
        Object.entries({ [input]: "dem.tif", ...given })
          .map((
            [name, value],
          ) => [name, /\.(tif|gpkg|csv)$/.test(value) ? join(folder, value) : value]),
      );
      if (given.reach) {
        parameters.reach *= ["ring", "planet", "repeating"].includes(scene.kind) ? 4e5 : 30;
      }
      const run = async (name, tileSize) => {
        const paths = Object.fromEntries(
          outputs.map((it) => [it, join(folder, `${name}-${it}.tif`)]),
        );
        const ofSea = [],
          onWarning = (text) =>
            (/If that is sea|set reach/.test(text) ||
              (/^flow/.test(algorithm) && /no sea|voids/.test(text))) && ofSea.push(text);
        const context = createContext({ onWarning, threads: 1 });
        const { report } = await runCatalogJob(
          { algorithm, parameters, outputs: paths, tileSize },
          context,
        );
        const rasters = [];
        for (const path of Object.values(paths)) {
          for (let band = 1; band <= bands; band++) {
            rasters.push(await readRaster(path, { ...QUIET, band }));
          }
        }
        const styles = bands > 1
          ? []
          : Object.values(paths).map((path) => Deno.readTextFileSync(path.replace(/tif$/, "qml")));
        return { report, rasters, styles, ofSea };
      };
      const whole = await run("whole"),
        tiled = await run("tiled", Math.ceil(Math.max(scene.width, scene.height) / scene.cut));
      whole.rasters.forEach(({ values, ...facts }, at) => {
        const { values: found, ...tiledFacts } = tiled.rasters[at];
        assertSameValues(found, values, outputs[at]);
        // A file of counts that is written in tiles declares nodata before it knows of any.
        assert.deepEqual({
          ...tiledFacts,
          ...facts.dataType === "int32" && { nodata: facts.nodata },
        }, facts);
      });
      assert.deepEqual(tiled.ofSea, whole.ofSea);
      assert.deepEqual(tiled.styles, whole.styles);
      assert.deepEqual(Object.keys(tiled.report).sort(), Object.keys(whole.report).sort());
      const scale = whole.report.erodedVolume ?? 0;
      for (const [name, value] of Object.entries(whole.report)) {
        if (typeof value === "object") assert.deepEqual(tiled.report[name], value, name);
        if (typeof value === "object") continue;
        assertClose(
          tiled.report[name],
          value,
          1e-11 * (Math.abs(value) + (/Volume/.test(name) ? scale : 0)),
          name,
        );
      }
      assert.deepEqual([...Deno.readDirSync(folder)].filter(({ isDirectory }) => isDirectory), []);
    });
  Deno.test(
    `${algorithm} gives the same bits in tiles`,
    () =>
      fc.assert(fc.asyncProperty(SCENE, fc.record(settings), compare), {
        seed: 8,
        numRuns,
        endOnFailure: true,
      }),
  );
}

sameInTiles("thermal-erosion", ["output", "change"], {
  iterations: between(0, 7),
  talusAngle: fc.oneof(OVERLAY, fc.constant(0)),
  distribution: fc.constantFrom("multi-moore", "multi-neumann", "single-moore", "single-neumann"),
  deposit: fc.constantFrom(100, 40),
  smooth: fc.boolean(),
  strata: fc.constantFrom(undefined, "ledges", "strata.csv"),
  dip: fc.constantFrom(0, 20),
  mask: MASK,
});
sameInTiles("coastal-erosion", ["output", "change"], { reach: maybe(between(1, 12)), mask: MASK });
sameInTiles("sea-level", ["output", "depth"], {
  seaLevel: between(-60, 60),
  flood: fc.constantFrom("all", "connected", "connected"),
}, { numRuns: 80 });
sameInTiles("fill-depressions", ["output", "depth"], { seaLevel: maybe(between(-300, 30)) }, {
  numRuns: 120,
});
sameInTiles("flow-direction", ["output"], { seaLevel: maybe(between(-300, 30)) }, { numRuns: 50 });
sameInTiles("flow-accumulation", ["output"], {
  seaLevel: maybe(between(-300, 30)),
  unit: fc.constantFrom("area", "cells"),
  weight: fc.constantFrom(1, 0.37),
}, { numRuns: 20 });
sameInTiles("terrain-attributes", ["slope", "aspect", "curvature"], {
  seaLevel: maybe(between(-300, 30)),
}, { numRuns: 12 });
sameInTiles("fill-voids", ["output"], { maxArea: maybe(fc.constant(2000)) }, { numRuns: 12 });
sameInTiles("shaded-relief", ["output"], { seaLevel: maybe(between(-50, 50)) }, {
  bands: 3,
  numRuns: 20,
});
sameInTiles("noise-terrain", ["output"], {
  island: fc.boolean(),
  kind: fc.constantFrom("smooth", "ridged"),
}, {
  input: "like",
  numRuns: 10,
});
