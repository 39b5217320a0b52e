// The printed map, read back with Poppler where it is a PDF.
import { join } from "node:path";
import fc from "fast-check";
import { printHexmap, writePicture } from "../../mod.ts";
import { builtInBiomes } from "../../processing/algorithms/hex_maps/tables.ts";
import { biomesIn } from "../../src/hexmap/looks.ts";
import { rasterizeDrawing } from "../../src/io/svg_raster.ts";
import { parseTable } from "../../src/io/table_file.ts";
import { formatColor } from "../../src/render/color.ts";
import { borderInk, contrast, fittingColors, numberInk } from "../../src/render/hex/inks.ts";
import { spreadPlaces } from "../../src/render/hex/labels.ts";
import { signFor, SIGNS } from "../../src/render/hex/signs.ts";
import { assert } from "../support/assert.ts";
import { onPath, ROOT, testNeeding } from "../support/needs.ts";
import { inFolder, outputOf } from "../support/process.ts";
import { edited, hexesOf, placesIn } from "./maps.ts";

const NO_POPPLER = !onPath("pdftotext") && "poppler-utils";
const STRICT = { onWarning: assert.fail };

/** The words of each page, with their boxes in points. */
const printed = (args, options = STRICT) =>
  inFolder(async (folder) => {
    const { output, report } = await printHexmap(args, options), path = join(folder, "map.pdf");
    await writePicture(path, output, options);
    const html = await outputOf("pdftotext", ["-bbox", path, "-"]);
    const pages = html.split("<page ").slice(1).map((page) => ({
      size: /width="(.*?)" height="(.*?)"/.exec(page).slice(1).map(Number),
      words: [...page.matchAll(/xMin="(.*?)" yMin="(.*?)" xMax="(.*?)" yMax="(.*?)">(.*?)</g)]
        .map((match) => ({ box: match.slice(1, 5).map(Number), text: match[5] })),
    }));
    const images = await outputOf("pdfimages", ["-list", path]);
    return { pages, report, images, bytes: await Deno.readFile(path) };
  });

for (const orientation of ["flat", "pointy"]) {
  testNeeding(
    NO_POPPLER,
    `a tiled PDF of ${orientation} hexes is true in size, and whole`,
    async () => {
      const hexes = await hexesOf({ cols: 16, rows: 14, orientation });
      const { pages, report, images } = await printed({ hexes, hexWidth: "1in", paper: "letter" });
      assert.ok(pages.length > 4 && pages.length === report.pages);
      assert.ok(pages.every(({ size }) => size.toSorted().join() === "612,792"));
      assert.equal(images.trim().split("\n").length, 2, "it holds a bitmap");
      assert.match(pages[0].words.map(({ text }) => text).join(" "), /1 hex = 6 miles/);
      const words = pages.flatMap((page) => page.words);
      const counts = Map.groupBy(words, ({ text }) => text);
      assert.ok(hexes.features.every(({ properties }) => counts.has(properties.label)));
      assert.ok(
        [...counts].some(([text, all]) => /^\d{4}$/.test(text) && all.length > 1),
        "no overlap",
      );
      const [first, next] = ["0101", orientation === "flat" ? "0102" : "0201"]
        .map((label) => pages[1].words.find(({ text }) => text === label).box);
      assert.ok(Math.abs(Math.hypot(next[0] - first[0], next[1] - first[1]) - 72) < 0.05);
    },
  );
}

testNeeding(NO_POPPLER, "no text is under 6 pt or off the page, and a PDF repeats", async () => {
  const hexes = await hexesOf({ cols: 30, rows: 20 }), title = "A very long title ".repeat(7);
  const many = edited(hexes, (_, at) => ({ biome: `Realm of the ${at % 150}th Duke` }));
  for (const args of [{ hexes }, { hexes, paper: "a5", title }, { hexes: many }]) {
    const { pages, bytes } = await printed(args);
    if (args.hexes === hexes && !args.title) {
      assert.equal(pages.length, 1);
      assert.deepEqual(bytes, (await printed(args)).bytes);
    }
    for (const { size, words } of pages) {
      for (const { box: [left, top, right, bottom], text } of words) {
        // Poppler's box runs from PT Sans's ascent to its descent: 1.294 of its size.
        assert.ok(bottom - top > 5.99 * 1.294, `${text} is ${(bottom - top) / 1.294} pt`);
        assert.ok(left > 0 && top > 0 && right < size[0] && bottom < size[1], text);
      }
    }
  }
  const said = [];
  await printed({ hexes, hexWidth: 4 }, { onWarning: (it) => said.push(it) });
  assert.match(said.join(), /too small for their numbers/);
});

testNeeding(NO_POPPLER, "crowded names touch neither each other nor a number", async () => {
  const hexes = await hexesOf();
  const crowd = [20, 21, 22, 29, 30, 30, 31, 38, 39, 40, 0, 62]
    .map((hex, at) => [hex, { name: `Wyvernmouth${at}`, kind: at % 2 ? "town" : "city" }]);
  const { pages: [{ words }] } = await printed({
    hexes,
    places: placesIn(hexes, ...crowd),
    hexWidth: 14,
  });
  const names = words.filter(({ text }) => text.startsWith("Wyvern"));
  assert.equal(names.length, crowd.length);
  // From the top of the capitals to the baseline.
  const inked = (
    { box: [left, top, right, bottom] },
  ) => [left, top + 0.25 * (bottom - top), right, bottom - 0.22 * (bottom - top)];
  for (const name of names) {
    for (const other of words.filter((word) => word !== name)) {
      const a = inked(name), b = inked(other);
      assert.ok(a[2] < b[0] || b[2] < a[0] || a[3] < b[1] || b[3] < a[1], name.text + other.text);
    }
  }
});

Deno.test("the places of one hex keep clear of each other, and stay in it", () => {
  const near = fc.double({ min: -0.1, max: 0.1, noNaN: true });
  fc.assert(
    fc.property(fc.array(fc.tuple(near, near), { minLength: 1, maxLength: 6 }), (points) => {
      const map = { hexes: [{ centre: [0, 0] }], places: points.map((at) => ({ at, hex: 0 })) };
      const spots = spreadPlaces(map, 40).map(({ at }) => at);
      if (points.length === 1) assert.deepEqual(spots, points);
      assert.equal(spots.length, points.length);
      for (const [at, [x, y]] of spots.entries()) {
        assert.ok(Math.hypot(x, y) < 0.5);
        assert.ok(spots.slice(at + 1).every(([u, v]) => Math.hypot(x - u, y - v) > 0.35));
      }
    }),
    { seed: 1 },
  );
});

Deno.test("a name's words choose its sign, and letters inside other words do not", () => {
  const names = ["Fey Glade", "Frozen Wastes", "Chill Forest", "Speaking Stones", "Foothills"];
  assert.deepEqual(names.map(signFor), ["woodland", "snow", "forest", "rocks", "hills"]);
});

Deno.test("numbers and borders stand out on every colour", () => {
  const byte = fc.integer({ min: 0, max: 255 });
  fc.assert(
    fc.property(byte, byte, byte, (...channels) => {
      const color = formatColor([...channels, 255]);
      return contrast(color, numberInk(color)) >= 4.5 && contrast(color, borderInk(color)) >= 2.3;
    }),
    { seed: 1, numRuns: 300 },
  );
});

Deno.test("a renamed hex takes the look of its new biome, whatever its color still says", async () => {
  const hexes = await hexesOf(), builtIn = await builtInBiomes();
  const names = ["volcano", "Elder Wood", hexes.features.at(-1).properties.biome, "Xanadu"];
  const after = edited(hexes, (_, at) => at < names.length ? { biome: names[at] } : {});
  const looks = biomesIn(after, "biome", [], builtIn),
    old = hexes.features.map((it) => it.properties);
  assert.deepEqual(looks.slice(0, 2).map(({ color, sign }) => [color, sign]), [
    ["#7d6660", "volcano"],
    [looks[1].color, "forest"],
  ]);
  assert.ok(fittingColors("", "forest").includes(looks[1].color));
  assert.equal(new Set(looks.map(({ color }) => color)).size, new Set(looks).size);
  assert.equal(looks[2], looks.at(-1));
  assert.notEqual(looks[3].color, old[3].color);
  assert.ok(looks.every(({ color }, at) => at < names.length || color === old[at].color));

  const table = parseTable("biome,colour,sign\nXanadu,#123456,Ruins", "own.csv");
  const { output } = await printHexmap({ hexes: after, table }, STRICT);
  assert.ok(["#123456", "#7d6660", SIGNS.ruins.parts[0][1]].every((it) => output.svg.includes(it)));
});

Deno.test("a table's blank colours fit the names, and differ", async () => {
  const rows = [
    "1,1-5,Inner Sea,",
    "2-3,1-5,Oak forest,",
    "4,1-5,Beech forest,",
    "5,1-5,Berge,mountain",
  ];
  const table = parseTable(["elevation,temperature,biome,sign", ...rows].join("\n"), "own.csv");
  const { entries } = (await hexesOf({ table })).style.categories;
  const colors = Object.fromEntries(entries.map(({ value, color }) => [value, color]));
  assert.equal(new Set(Object.values(colors)).size, 4);
  assert.deepEqual([colors["Inner Sea"], colors.Berge], [SIGNS.sea.color, SIGNS.mountains.color]);
  const [red, green, blue] = colors["Beech forest"].match(/\w\w/g);
  assert.ok(green > red && green > blue);
});

Deno.test("the manual lists every sign", async () => {
  const manual = await Deno.readTextFile(join(ROOT, "docs/printing.md"));
  assert.deepEqual(Object.keys(SIGNS).filter((sign) => !manual.includes(`\`${sign}\``)), []);
});

const NO_DEJAVU = !(onPath("fc-list") && /DejaVuSans\.ttf/.test(await outputOf("fc-list", []))) &&
  "fonts-dejavu-core";
testNeeding(NO_DEJAVU || NO_POPPLER, "other scripts take the system's fonts, or warn", async () => {
  const hexes = await hexesOf({ cols: 3, rows: 2 }), pixels = [];
  for (const title of ["Ψηλά", "ψυχή"]) {
    const { output } = await printHexmap({ hexes, title }, STRICT);
    pixels.push((await rasterizeDrawing({ ...output, width: 300 }, assert.fail)).rgba.join());
  }
  assert.notEqual(pixels[0], pixels[1]);
  const { pages: [{ words }] } = await printed({ hexes, title: "Ψηλά אב 12 גד" });
  const leftOf = (pattern) => words.find(({ text }) => pattern.test(text)).box[0];
  const order = [/Ψηλά/, /ג/, /^12$/, /א/].map(leftOf);
  assert.deepEqual(order, order.toSorted((a, b) => a - b));
  const said = [];
  // Unassigned, and so in no font.
  await printHexmap({ hexes, title: "\u{2fff0}" }, { onWarning: (it) => said.push(it) });
  assert.match(said.join(), /No font on this machine has .* Install /);
});
