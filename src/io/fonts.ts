// The bundled font, and the system's fonts for the letters that it lacks.
import { homedir } from "node:os";
import { basename, join } from "node:path";
import { create, type Font } from "fontkit";
import type { Measure } from "../core/marks.ts";
import { bundledFonts } from "./packaged.ts";

export interface Face {
  readonly font: Font;
  /** Its whole file. */
  readonly bytes: Uint8Array;
}

export interface Typecase {
  /** Regular, bold, and then those of the system that the text needs. */
  readonly faces: readonly Face[];
  /** A line in pieces that each have one face. Letters that no face has go to the first. */
  runsOf(text: string, bold?: boolean): { face: Face; text: string }[];
  readonly measure: Measure;
}

const FONT_FILE = /\.(ttf|otf|ttc|otc)$/i;
const UNSEEN = /[\s\p{Cc}\p{Default_Ignorable_Code_Point}]/u;
// Fonts of pictures, which cannot be embedded as outlines.
const PICTURES = /emoji.*colou?r|colou?r.*emoji|lastresort/i;
// Those for which a missing font can be named.
const SCRIPTS = (
  "Han Hiragana Katakana Hangul Arabic Hebrew Greek Cyrillic Latin Devanagari Bengali Gurmukhi " +
  "Gujarati Tamil Telugu Kannada Malayalam Sinhala Thai Lao Khmer Myanmar Tibetan Georgian " +
  "Armenian Ethiopic Cherokee Mongolian Runic Ogham"
).split(" ");

let bundled: Promise<Face[]> | undefined;
const found: Face[] = [], absent = new Set<string>();

/** The faces for all of `text`. `warn` hears of letters that no font on this machine has. */
export async function typecaseFor(
  text: string,
  warn: (message: string) => void,
): Promise<Typecase> {
  const own = await (bundled ??= bundledFonts().then((files) => files.flatMap(facesIn)));
  const has = ({ font }: Face, letter: string): boolean =>
    font.hasGlyphForCodePoint(letter.codePointAt(0)!);
  const foreign = [...new Set(text)].filter((it) => !UNSEEN.test(it) && !has(own[0], it));
  let wanted = foreign.filter((it) => !absent.has(it) && !found.some((face) => has(face, it)));
  for (const path of wanted.length ? systemFontFiles() : []) {
    const face = (await facesAt(path)).find((face) => wanted.some((it) => has(face, it)));
    if (face) found.push(face), wanted = wanted.filter((it) => !has(face, it));
    if (!wanted.length) break;
  }
  for (const letter of wanted) absent.add(letter);
  const missing = foreign.filter((letter) => absent.has(letter)).sort();
  if (missing.length) warn(missingFonts(missing));

  const others = found.filter((face) => foreign.some((letter) => has(face, letter)));
  const runsOf: Typecase["runsOf"] = (line, bold) => {
    const faces = [own[bold ? 1 : 0], ...others], runs: { face: Face; text: string }[] = [];
    // A word keeps to one face if it can, for its letters to match and to join.
    for (const word of others.length ? line.split(/(?<= )/) : [line]) {
      const whole = faces.find((face) => [...word].every((it) => UNSEEN.test(it) || has(face, it)));
      for (const text of whole ? [word] : word) {
        const face = whole ?? faces.find((face) => has(face, text)) ?? faces[0], last = runs.at(-1);
        if (last?.face === face) last.text += text;
        else runs.push({ face, text });
      }
    }
    return runs;
  };
  const widths = new Map<string, number>();
  const measure: Measure = (line, size, bold = false) => {
    const key = `${+bold}${line}`;
    if (!widths.has(key)) {
      widths.set(
        key,
        runsOf(line, bold).reduce((sum, run) => sum + emsOf(run), 0),
      );
    }
    return size * widths.get(key)!;
  };
  return { faces: [...own, ...others], runsOf, measure };
}

export function emsOf({ face: { font }, text }: { face: Face; text: string }): number {
  return font.layout(text).advanceWidth / font.unitsPerEm;
}

function facesIn(bytes: Uint8Array): Face[] {
  const file = create(bytes);
  return ("fonts" in file ? file.fonts : [file]).map((font) => ({ font, bytes }));
}

/** None for a file that is damaged, or that has no outlines. */
async function facesAt(path: string): Promise<Face[]> {
  try {
    return facesIn(await Deno.readFile(path)).filter(({ font }) =>
      font.hasGlyphForCodePoint(32) !== undefined && font.getGlyph(0).path
    );
  } catch {
    return [];
  }
}

/** Plain sans-serif faces first. qgis-bridge's permissions.py lists the same folders. */
function systemFontFiles(): string[] {
  const mayAsk = Deno.permissions.querySync({ name: "sys", kind: "homedir" }).state === "granted";
  const inHome = [
    ".fonts",
    ".local/share/fonts",
    "Library/Fonts",
    "AppData/Local/Microsoft/Windows/Fonts",
  ];
  const folders = [
    ...mayAsk ? inHome.map((folder) => join(homedir(), folder)) : [],
    ...Deno.build.os === "windows"
      ? ["C:\\Windows\\Fonts"]
      : ["/usr/share/fonts", "/usr/local/share/fonts", "/System/Library/Fonts", "/Library/Fonts"],
  ];
  const rank = (path: string): number =>
    2 * +/bold|italic|oblique|light|thin|black|medium|condensed|mono|math/i.test(basename(path)) +
    +!/sans|gothic|arial|segoe|hei/i.test(basename(path));
  return folders.flatMap(filesBelow).filter((path) => FONT_FILE.test(path) && !PICTURES.test(path))
    .sort().sort((a, b) => rank(a) - rank(b));
}

function filesBelow(folder: string): string[] {
  if (Deno.permissions.querySync({ name: "read", path: folder }).state !== "granted") return [];
  try {
    return [...Deno.readDirSync(folder)].flatMap(({ name, isDirectory }) =>
      isDirectory ? filesBelow(join(folder, name)) : [join(folder, name)]
    );
  } catch {
    return [];
  }
}

function missingFonts(letters: readonly string[]): string {
  const fonts = new Set(letters.map((letter) => {
    const script = SCRIPTS.find((it) => new RegExp(`\\p{Script=${it}}`, "u").test(letter));
    if (!script) return /\p{Emoji}/u.test(letter) ? "Noto Emoji" : "Unifont";
    if (/^(Han|Hiragana|Katakana|Hangul)$/.test(script)) return "Noto Sans CJK";
    return /^(Greek|Cyrillic|Latin)$/.test(script) ? "Noto Sans" : `Noto Sans ${script}`;
  }));
  return `No font on this machine has ${letters.slice(0, 8).join(" ")}` +
    `${letters.length > 8 ? " and more" : ""}, so they print as boxes. ` +
    `Install ${[...fonts].join(" and ")}, or another font that has them.`;
}
