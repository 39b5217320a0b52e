import fc from "fast-check";
import { decodeText } from "../../src/io/text.ts";
import { assert } from "../support/assert.ts";

const NAMES = [
  ["windows-1252", "Forêt,Marécage,Côte,Île,Rivière,Désert"],
  ["windows-1252", "Wüste,Hügel,Ödland,Große Ebene,Sumpf"],
  ["windows-1252", "Montaña,Páramo,Río,Cañón,Pântano,Poço,Sertão"],
  ["windows-1252", "Fjäll,Sjö,Skærgård,Ørken,Þórsmörk"],
  ["windows-1252", "Dragon’s lair,“Dark” wood,Below 0°C,5 km²,Naïve town,€5 – toll"],
  ["windows-1251", "Лес,Пустыня,Тайга,Степь,Горы,Болото,Море"],
  ["shift_jis", "森林,砂漠,草原,ツンドラ,ジャングル,サバンナ"],
];

/** By looking each letter up among all sequences of one or two bytes. */
function encoder(encoding) {
  const decoder = new TextDecoder(encoding), codes = new Map();
  for (let code = encoding === "shift_jis" ? 0x9fff : 0xff; code > 0; code--) {
    const bytes = code > 0xff ? [code >> 8, code & 0xff] : [code];
    codes.set(decoder.decode(Uint8Array.from(bytes)), bytes);
  }
  return (text) => Uint8Array.from([...text].flatMap((letter) => codes.get(letter)));
}

Deno.test("a small table is read in its own code page, and in UTF-8", () => {
  for (const [encoding, list] of NAMES) {
    const encode = encoder(encoding);
    // One Western accent is enough, as it always was. Other scripts need a few words.
    const minLength = encoding === "windows-1252" ? 1 : 3;
    fc.assert(
      fc.property(fc.shuffledSubarray(list.split(","), { minLength }), (names) => {
        const text = `elevation,biome\r\n${names.map((name) => `1-5,${name}\r\n`).join("")}`;
        assert.equal(decodeText(encode(text)), text);
        assert.equal(decodeText(new TextEncoder().encode(text)), text);
      }),
      { seed: 1 },
    );
  }
});

Deno.test("accents count wherever they first stand in a long text", () => {
  const text = `${"Plains,1\n".repeat(100_000)}${"Forêt,1\n".repeat(100_000)}`;
  assert.ok(decodeText(encoder("windows-1252")(text)) === text);
  for (const pad of ["", " ", "  "]) {
    const long = pad + "森".repeat(100_000);
    assert.ok(decodeText(new TextEncoder().encode(long)) === long);
  }
  assert.equal(decodeText(new Uint8Array()), "");
});
