import { DataError } from "../../mod.ts";
import { readBiomeTable, readSubBiomeTable } from "../../src/hexmap/biome_table.ts";
import { nameKey } from "../../src/table/table_columns.ts";
import { parseTable, tableOf } from "../../src/io/table_file.ts";
import { decodeText } from "../../src/io/text.ts";
import { assert, assertFails } from "../support/assert.ts";

const read = (text) =>
  readBiomeTable(
    parseTable(
      decodeText(typeof text === "string" ? new TextEncoder().encode(text) : text),
      "t.csv",
    ),
  );
const rolls = (table, elevation = 1, temperature = 1) =>
  Array.from(
    { length: 100 },
    (_, at) => table.biomeOf({ elevation, temperature, roll: at + 1 }).name,
  );
const EXPECTED = [...Array(40).fill("Forêt"), ...Array(60).fill("Moor")];

const SAVED = {
  "weights": "elevation,temperature,biome,weight\n1,1,Forêt,2\n1,1,Moor,3\n",
  "decimal commas": "\ufeffELEV;Temp;Biome;Chance\r\n1;1;Forêt;0,4\r\n;;;\r\n1;1;Moor;0,6\r\n",
  "a title and tabs":
    "My biomes\n\nElevation\tTemperature\td100\tBiome\n1\t1\t01–40\tForêt\n1\t1\t41–00\tMoor",
  "min and max": "elevation,temperature,biome,min,max\n1,1,Moor,41,0\n1,1,Forêt,01,40\n",
  "ranges of faces": "elevation,temperature,biome,weight\n1-3,1,Forêt,40%\n1-3,1,Moor,60%\n",
  "one key": `elev.temp.d100,Biome\n${
    EXPECTED.map((name, at) => `1.1.${at + 1},${name}`).join("\n")
  }`,
  "Windows-1252": Uint8Array.from(
    "elevation;temperature;roll;biome\n1;1;01\x9640;For\xeat\n1;1;41\x9600;Moor",
    (letter) => letter.charCodeAt(0),
  ),
};
for (const [how, text] of Object.entries(SAVED)) {
  Deno.test(`a biome table is read with ${how}`, () =>
    assert.deepEqual(rolls(read(text)), EXPECTED));
}

Deno.test("a faulty table is refused with its row", async () => {
  const header = "elevation,temperature,biome,d100\n", key = "elev.temp.d100,Biome\n1.1.1,A\n";
  const faults = [
    [`${header}1,1,A,1-40\n1,1,B,45-100`, /row 3: .*gap.* 41-44/],
    [`${header}1,1,A,1-40\n1,1,B,41-99`, /row 3: .*gap.* for 100/],
    [`${header}1,1,A,1-40\n1,1,B,40-100`, /row 3: .*overlaps that of row 2/],
    [`${header}1,1,A,1-40\n1,1,B,`, /row 3: it has no d100 range/],
    [`${header}1,1,A,1-140`, /row 2: .*within 1-100/],
    ...["12-Jan", "Jan-40", "2026-01-12", "1/12/2026", "12. Jan", "46034"]
      .map((date) => [`${header}1,1,A,${date}`, /row 2: .*into a date/]),
    ...["01.01.2002", "1.1.2002", "1/1/02", "2002-01-01", "37257"]
      .map((date) => [`${key}${date},B`, /row 3: .*into a date/]),
  ];
  for (const [text, pattern] of faults) await assertFails(() => read(text), DataError, pattern);
  const partial = read("elevation,temperature,biome\n1,1,A\n1,2,B\n2,2,C");
  await assertFails(
    () => partial.requireFaces(partial.elevations, partial.temperatures),
    DataError,
    /no row for elevation 2, temperature 1. Add it after row 3/,
  );
});

Deno.test("a rare biome keeps one roll", () => {
  const names = rolls(read("elevation,temperature,biome,weight\n1,1,A,1\n1,1,B,999\n1,1,C,1"));
  assert.deepEqual([names[0], names[1], names[98], names[99]], ["A", "B", "B", "C"]);
});

for (const name of ["minecraft", "earth"]) {
  Deno.test(`the ${name} table is whole, and each of its biomes can be subdivided`, async () => {
    const table = readBiomeTable(await tableOf(name, "hex-biomes"));
    table.requireFaces([1, 5], [1, 5]);
    const { children, biomes } = readSubBiomeTable(await tableOf(name, "sub-biomes"));
    for (const biome of table.biomes) {
      assert.ok(children.has(nameKey(biome.name)), biome.name);
      assert.equal(biomes.find((it) => it.name === biome.name)?.color ?? biome.color, biome.color);
    }
  });
}
