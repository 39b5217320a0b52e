// The bare image, the key and Text Mapper's file, on layers of any make.
import { join } from "node:path";
import fc from "fast-check";
import { DataError, printHexmap, runRecipe } from "../../mod.ts";
import { layoutOf } from "../../src/hexmap/layout.ts";
import { rasterizeDrawing } from "../../src/io/svg_raster.ts";
import { parseTable } from "../../src/io/table_file.ts";
import { rectangle } from "../../src/vector/ground_shapes.ts";
import { feature } from "../../src/vector/layer.ts";
import { assert, assertFails } from "../support/assert.ts";
import { inFolder } from "../support/process.ts";
import { QUIET } from "../support/terrain.ts";
import { centreOf, edited, hexesOf, placesIn, textOf } from "./maps.ts";

const ALL = { ...QUIET, outputs: ["key", "scene", "textMapper"] };
const keyRows = async (key) =>
  parseTable((await textOf(key, "csv")).replace("\ufeff", ""), "").rows;
const apart = (a, b) =>
  (Math.abs(a.q - b.q) + Math.abs(a.r - b.r) + Math.abs(a.q + a.r - b.q - b.r)) / 2;

/** The centre of a hex of Foundry's grid that is nearest to a point. */
function foundryCentre({ type, size }, x, y) {
  const [across, along] = type >= 4 ? [x, y] : [y, x], width = 2 * size / Math.sqrt(3);
  const lane = Math.round((across / width - 0.5) / 0.75);
  const shift = lane % 2 === (type % 2 ? 0 : 1) ? size / 2 : 0;
  const centre = [(0.75 * lane + 0.5) * width, Math.round((along - shift) / size) * size + shift];
  return type >= 4 ? centre : centre.reverse();
}

for (const orientation of ["flat", "pointy"]) {
  Deno.test(`${orientation} hexes lie on Foundry's grid in every corner of the image`, async () => {
    // In degrees, whose rows curve; and without the first lane, so that the other one leads.
    const where = { orientation, crs: "EPSG:4326", origin: [10, 50], cols: 24, rows: 15 };
    const whole = await hexesOf(where), types = new Set();
    for (const first of [1, 2]) {
      const features = whole.features
        .filter(({ properties: { col, row } }) => (orientation === "flat" ? col : row) >= first);
      const marked = [0, 23, features.length - 24, features.length - 1];
      const colors = ["#ff0000", "#00ff00", "#0000ff", "#ff00ff"];
      const hexes = edited(
        { ...whole, features, fields: { biome: "text", color: "text" } },
        (_, at) => (
          { biome: `x${marked.indexOf(at)}`, color: colors[marked.indexOf(at)] ?? "#808080" }
        ),
      );
      const { output, scene } = await printHexmap(
        { hexes, hexPixels: 37, audience: "players" },
        ALL,
      );
      const { grid, width, height, padding } = JSON.parse(await textOf(scene, "json"));
      const image = await rasterizeDrawing(output), pixels = new Uint32Array(image.rgba.buffer);
      assert.deepEqual([image.width, image.height, padding], [width, height, 0]);
      assert.deepEqual([grid.size, grid.distance, grid.units], [37, 6, "mi"]);
      types.add(grid.type);
      for (const wanted of [0xff0000ff, 0xff00ff00, 0xffff0000, 0xffff00ff]) {
        const own = [...pixels.keys()].filter((at) => pixels[at] === wanted);
        const mean = (of) => own.reduce((sum, at) => sum + of(at) + 0.5, 0) / own.length;
        const x = mean((at) => at % width), y = mean((at) => Math.floor(at / width));
        const [wantedX, wantedY] = foundryCentre(grid, x, y);
        assert.ok(own.length > 900 && Math.hypot(x - wantedX, y - wantedY) < 0.5, `${x}, ${y}`);
      }
    }
    assert.deepEqual([...types].sort(), orientation === "flat" ? [4, 5] : [2, 3]);
  });
}

Deno.test("neighbours are found in a grid that is turned, stretched, shaky and in pieces", async () => {
  const grids = await Promise.all(
    ["flat", "pointy"].map((orientation) => hexesOf({ orientation })),
  );
  const number = (min, max) => fc.double({ min, max, noNaN: true });
  const cases = [
    fc.constantFrom(...grids),
    number(-3, 3),
    number(0.6, 1.6),
    fc.nat(6),
    fc.boolean(),
  ];
  fc.assert(
    fc.property(...cases, (grid, turn, stretch, gap, reversed) => {
      const moved = ([x, y]) => [
        stretch * (x * Math.cos(turn) - y * Math.sin(turn)) + 60 * Math.sin(x + y),
        x * Math.sin(turn) + y * Math.cos(turn) + 60 * Math.cos(x - y),
      ];
      const features = grid.features.filter(({ properties: { col } }) => col !== gap + 2)
        .map(({ geometry: { coordinates: [ring] }, properties }) =>
          feature({
            type: "Polygon",
            coordinates: [(reversed ? ring.toReversed() : ring).map(moved)],
          }, properties)
        );
      const { lattice } = layoutOf({ ...grid, features });
      features.forEach(({ properties }, hex) => {
        const expected = [...features.keys()].filter((at) =>
          apart(properties, features[at].properties) === 1
        );
        assert.deepEqual(
          lattice.neighboursOf(hex).filter((it) => it >= 0).sort((a, b) => a - b),
          expected,
        );
      });
    }),
    { seed: 1, numRuns: 40 },
  );
});

Deno.test("polygons that are no hexes print and have a key, but fit no tabletop", async () => {
  const features = [0, 1, 2].map((at) =>
    feature({ type: "Polygon", coordinates: [rectangle([at * 90, 0, at * 90 + 90, 90])] }, {
      biome: "Forest",
    })
  );
  const hexes = {
    name: "h",
    geometryKind: "polygon",
    crs: null,
    fields: { biome: "text" },
    features,
  };
  const { key } = await printHexmap({ hexes }, { outputs: ["key"] });
  assert.deepEqual((await keyRows(key)).map((row) => row.at(-1)), [
    "neighbours",
    "02",
    "01 03",
    "02",
  ]);
  await assertFails(
    () => printHexmap({ hexes, hexPixels: 50 }),
    DataError,
    /hex-pixels needs hexes/,
  );
});

Deno.test("the players get no number, note or secret, in any output", async () => {
  const hexes = edited(
    await hexesOf(),
    (_, at) => ({ notes: at === 10 ? "A dragon sleeps" : null }),
  );
  const places = placesIn(
    hexes,
    [10, { name: "Oakford", kind: "town", notes: "The mayor lies", secret: "no" }],
    ...[true, "yes", "x", 1].map((
      secret,
      at,
    ) => [30 + at, { name: "Lichgate", kind: "dungeon", secret }]),
  );
  for (const audience of ["gm", "players"]) {
    const { output, key, textMapper } = await printHexmap({
      hexes,
      places,
      audience,
      hexPixels: 70,
    }, ALL);
    const keys = [await textOf(key, "csv"), await textOf(key, "md")], isGm = audience === "gm";
    for (const text of [output.svg, ...keys, await textOf(textMapper, "txt")]) {
      assert.deepEqual([text.includes("Oakford"), /Lichgate|dungeon/i.test(text)], [true, isGm]);
    }
    for (const text of keys) {
      assert.deepEqual([/dragon/.test(text), /mayor/.test(text)], [isGm, isGm]);
    }
    assert.equal(output.svg.includes(">0101<"), isGm);
  }
});

Deno.test("the key lists each hex, and keeps users' text as text", async () => {
  const name = '<b>"Ash" & [x](y)</b> | *z*', notes = "=1+1\n# two";
  const hexes = edited(await hexesOf(), (_, at) => at === 10 ? { notes, biome: "@home" } : {});
  const places = placesIn(hexes, [10, { name }]);
  const { key, textMapper } = await printHexmap({ hexes, places, hexPixels: 20 }, ALL);
  const [header, ...rows] = await keyRows(key);
  assert.deepEqual([header, rows.length], [
    ["label", "biome", "places", "notes", "neighbours"],
    63,
  ]);
  assert.deepEqual(rows.find(([label]) => label === "0202"), [
    "0202",
    "'@home",
    name,
    `'${notes}`,
    "0201 0302 0303 0203 0103 0102",
  ]);
  const line = (await textOf(key, "md")).split("\n").find((it) => it.startsWith("| 0202"));
  const bare = line.replace("<br>", "").replace(/\\./g, "");
  assert.deepEqual([bare.split("|").length, /[<>[\]*#&@]/.test(bare)], [7, false]);
  assert.match(await textOf(textMapper, "txt"), /^0202 home place "[^"<>]+"$/m);
});

Deno.test("in Text Mapper's file, odd columns are higher and neighbours stay neighbours", async () => {
  for (const args of [{}, { orientation: "pointy" }, { cols: 101, rows: 2 }]) {
    const whole = await hexesOf(args),
      features = whole.features.filter((it) => it.properties.col > 1);
    const hexes = { ...whole, features };
    const places = placesIn(hexes, ...features.map((_, at) => [at, { name: `${at}` }]));
    const line = { type: "LineString", coordinates: [features[0], features.at(-1)].map(centreOf) };
    const roads = { ...places, geometryKind: "line", features: [feature(line)] };
    const { textMapper } = await printHexmap({ hexes, places, roads, hexPixels: 20 }, ALL);
    const text = await textOf(textMapper, "txt");
    const cells = [...text.matchAll(/^(?:(\d\d)(\d\d)|(\d+)\.(\d+)\.00) (\S+) .*"(\d+)"$/gm)].map(
      (match) => {
        const [x, y] = match.slice(1, 5).filter(Boolean).map(Number);
        assert.ok(text.includes(`\n${match[5]} attributes fill=`));
        return { x: x * Math.sqrt(3) / 2, y: y - x % 2 / 2, ...features[match[6]].properties };
      },
    );
    assert.equal(cells.length, features.length);
    for (const a of cells) {
      for (const b of cells) {
        assert.equal(Math.abs(Math.hypot(a.x - b.x, a.y - b.y) - 1) < 0.01, apart(a, b) === 1);
      }
    }
    assert.match(text, /^[\d.]+(-[\d.]+){5,} road$/m);
  }
});

Deno.test("a scene names the image that was saved with it", () =>
  inFolder(async (folder) => {
    const parameters = { hexes: "@roll", "hex-pixels": 30 };
    const steps = [
      { name: "roll", algorithm: "die-drop-hexmap", parameters: { cols: 3 } },
      {
        name: "print",
        algorithm: "print-hexmap",
        parameters,
        save: { output: "isle.png", scene: "s.json" },
      },
    ];
    await runRecipe({ version: 1, steps }, { ...QUIET, folder });
    assert.equal(
      JSON.parse(await Deno.readTextFile(join(folder, "s.json"))).background.src,
      "isle.png",
    );
  }));

Deno.test("hexes that were clipped to slivers keep their place in the grid", async () => {
  const grid = await hexesOf({ crs: "EPSG:4326", origin: [0, 60], hexSize: "60km" });
  const features = grid.features.map(({ geometry: { coordinates: [ring] }, properties }, at) => {
    const [a, b] = [ring[at % 6], ring[at % 6 + 1]], centre = centreOf(grid.features[at]);
    const inner = [0, 1].map((axis) => 0.49 * (a[axis] + b[axis]) + 0.02 * centre[axis]);
    const isSliver = [1, 9].includes(properties.col);
    return feature(
      { type: "Polygon", coordinates: [isSliver ? [a, b, inner, a] : ring] },
      properties,
    );
  });
  const { lattice } = layoutOf({ ...grid, features });
  assert.deepEqual(
    features.map((_, hex) => lattice.cellOf(hex)),
    features.map(({ properties: { col, row } }) => [col - 1, row - 1]),
  );
});
