// Maps that follow the land.
import { join } from "node:path";
import * as library from "../../mod.ts";
import { builtInBiomes } from "../../processing/algorithms/hex_maps/tables.ts";
import { parseTable } from "../../src/io/table_file.ts";
import { cellToWorld, worldToCell } from "../../src/raster/grid.ts";
import { SIGNS } from "../../src/render/hex/signs.ts";
import { rectangle } from "../../src/vector/ground_shapes.ts";
import { feature } from "../../src/vector/layer.ts";
import { assert, assertFails } from "../support/assert.ts";
import { ROOT } from "../support/needs.ts";
import { inFolder } from "../support/process.ts";
import { QUIET, rasterOf, utmGrid } from "../support/terrain.ts";

const { climateBiomes, DataError, dieDropHexmap, subdivideBiomes } = library;
const GRID = utmGrid(160, 120, 2000);
const rolled = async (args, options = QUIET) =>
  (await dieDropHexmap({ table: "earth", hexSize: 10000, ...args }, options)).output.features
    .map(({ properties, geometry: { coordinates: [ring] } }) => {
      const centre = [0, 1].map((axis) => (ring[0][axis] + ring[3][axis]) / 2);
      return { ...properties, centre, cell: worldToCell(GRID, ...centre) };
    });
const isWater = ({ sign }) => SIGNS[sign].water === true;
const touches = (a, b) =>
  Math.abs(a.q - b.q) + Math.abs(a.r - b.r) + Math.abs(a.q + a.r - b.q - b.r) === 2;
// Sea in the west, and then a plain, hills and mountains.
const DEM = rasterOf(
  GRID,
  (col, row) =>
    col < 20 ? -100 : 50 + (col < 80 ? 0 : col < 120 ? 200 : 900) * (1 + Math.sin(col + row)),
);

Deno.test("dry land rolls no forest or marsh, wet land no desert, and mangroves need a coast", async () => {
  const temperature = rasterOf(GRID, (_, row) => -12 + 0.36 * row);
  for (const table of ["earth", "minecraft"]) {
    const seen = new Set();
    for (const [seed, rain] of [30, 185, 290, 1100, 2000, 3000].entries()) {
      const precipitation = rasterOf(GRID, () => rain);
      const hexes = await rolled({ dem: DEM, temperature, precipitation, table, seed });
      const unfit = rain < 300
        ? /forest|wood|taiga|jungle|grove|conifer|marsh|swamp|bog/i
        : /desert|dune|badland|salt/i;
      assert.deepEqual(hexes.filter(({ biome }) => unfit.test(biome)), []);
      assert.ok(hexes.every((hex) => hex.rain === rain && isWater(hex) === (hex.elevation === 1)));
      const sea = hexes.filter(isWater);
      for (const hex of hexes.filter(({ biome }) => /mangrove|beach|shore/i.test(biome))) {
        assert.ok(sea.some((other) => touches(hex, other)), `${hex.biome} lies inland`);
      }
      const faces = Map.groupBy(hexes, (it) => [it.elevation, it.temperature, it.moisture].join());
      const varied = [...faces.values()].filter((it) =>
        new Set(it.map((hex) => hex.biome)).size > 1
      );
      assert.ok(varied.length >= 4, "the dice give no variety");
      for (const { biome } of hexes) seen.add(biome);
    }
    assert.ok([...seen].some((biome) => /mangrove/i.test(biome)));
  }
});

Deno.test("hills and mountains follow relief, and a high plain stays a plain", async () => {
  for (const lift of [0, 1500]) {
    const dem = { ...DEM, values: DEM.values.map((height) => height > 0 ? height + lift : height) };
    const hexes = await rolled({ dem, landforms: "relief" });
    const faces = (from, to) =>
      new Set(
        hexes.filter(({ cell: [col, row] }) => col > from && col < to && row > 3 && row < 117)
          .map(({ elevation }) => elevation),
      );
    assert.deepEqual([faces(0, 15), faces(30, 70)], [new Set([1]), new Set([lift ? 3 : 2])]);
    assert.deepEqual([faces(88, 112), faces(128, 157)], [new Set([4]), new Set([5])]);
  }
});

Deno.test("lakes are water, an islet is not land, and an island is", async () => {
  const box = (...cells) =>
    feature({
      type: "Polygon",
      coordinates: [rectangle(cells).map((at) => cellToWorld(GRID, ...at))],
    });
  // The second is a hex large, and too narrow to cover half of any.
  const features = [box(30, 20, 60, 50), box(70, 70, 71, 95)];
  const lakes = { name: "lakes", geometryKind: "polygon", crs: GRID.crs, fields: {}, features };
  const [islet, island] = [20, 80].map((row) => (hexes) =>
    hexes.find(({ cell }) => Math.hypot(cell[0] - 8, cell[1] - row) < 3)
  );
  const before = await rolled({ dem: DEM, lakes });
  const near = ({ cell }, col, row) => Math.hypot(cell[0] - col - 0.5, cell[1] - row - 0.5);
  const dem = rasterOf(
    GRID,
    (col, row) =>
      near(islet(before), col, row) < 2 || near(island(before), col, row) < 3
        ? 40
        : DEM.values[row * GRID.width + col],
  );
  const own = parseTable("elevation,temperature,biome\n1,1-5,Sea\n2-5,1-5,Land", "own.csv");
  for (const table of ["earth", "minecraft", own]) {
    const hexes = await rolled({ dem, lakes, table });
    const within = (left, top, right, bottom) =>
      hexes.filter(({ cell: [col, row] }) =>
        col > left && col < right && row > top && row < bottom
      );
    assert.ok(within(32, 22, 58, 48).every(isWater) && !within(30, 55, 60, 99).some(isWater));
    assert.equal(within(66, 66, 75, 99).filter(isWater).length, 1);
    assert.deepEqual([islet, island].map((find) => isWater(find(hexes))), [true, false]);
  }
});

Deno.test("a map from climate-biomes agrees with it, also from a file", () =>
  inFolder(async (folder) => {
    const temperature = rasterOf(GRID, (_, row) => -12 + 0.36 * row);
    const precipitation = rasterOf(GRID, (col) => 15 * col);
    const { output } = await climateBiomes({ dem: DEM, temperature, precipitation }, QUIET);
    await library.writeRaster(join(folder, "biomes.tif"), output);
    const biomes = await library.readRaster(join(folder, "biomes.tif"));
    const hexes = (await rolled({ dem: DEM, biomes, hexSize: 5000 }))
      .filter(({ cell: [col, row] }) => col > 0 && col < 160 && row > 0 && row < 120);
    const agreeing = hexes.filter(({ biome, color, cell: [col, row] }) => {
      const value = output.values[Math.floor(row) * GRID.width + Math.floor(col)];
      const entry = output.style.entries.find((it) => it.value === value);
      return entry.label === biome && entry.color === color;
    });
    assert.ok(agreeing.length > 0.95 * hexes.length, `${agreeing.length} of ${hexes.length}`);
    assert.ok(hexes.some(({ landform }) => landform === "mountains"));
    await assertFails(() => rolled({ biomes: DEM }), DataError, /biomes has no legend/);
  }));

Deno.test("a user's table takes moisture, and one without it says that rain is unused", async () => {
  const precipitation = rasterOf(GRID, (col) => col < 80 ? 100 : 3000), said = [];
  const text = "elevation,temperature,moisture,d100,biome\n1,1,1-2,01-00,Sand\n1,1,3-5,01-00,Wood";
  const table = parseTable(text, "own.csv");
  for (const { biome, cell: [col] } of await rolled({ precipitation, table })) {
    if (Math.abs(col - 80) > 4) assert.equal(biome, col < 80 ? "Sand" : "Wood");
  }
  assert.equal(new Set((await rolled({ table })).map(({ biome }) => biome)).size, 2);
  const gap = parseTable(text.replace("3-5", "4-5"), "own.csv");
  await assertFails(() => rolled({ precipitation, table: gap }), DataError, /no row .* moisture 3/);
  const plain = await library.readTable(join(ROOT, "tests/compat/biomes_v1.csv"));
  await rolled({ precipitation, table: plain }, { onWarning: (it) => said.push(it) });
  assert.match(said.join(), /no moisture column/);
});

Deno.test("every built-in biome has a sign, and every rolled one has sub-biomes", async () => {
  assert.deepEqual((await builtInBiomes()).filter(({ sign }) => sign === "none"), []);
  const { output: grid } = await library.hexGrid({ cols: 12, rows: 12 });
  for (const table of ["earth", "minecraft"]) {
    const { rows } = await library.readTable(join(ROOT, `data/tables/fitted-biomes/${table}.csv`));
    const names = [...new Set(rows.slice(1).map((row) => row[4]))];
    const features = grid.features
      .map((it, at) => ({ ...it, properties: { biome: names[at % names.length] } }));
    const hexes = { ...grid, fields: { biome: "text" }, features };
    await subdivideBiomes({ hexes, table }, { onWarning: assert.fail });
  }
});
