// resvg falls back to other fonts letter by letter, which loses accents and ligatures. So each run
// of another font becomes a text of its own.
import { escapeXml } from "../core/xml.ts";
import { typecaseFor } from "./fonts.ts";
import { setLine } from "./text_runs.ts";
import { parseXml, textOf } from "./xml.ts";

// Our drawings set the lettering on a text, or on the group around it.
const LETTERED = /<g font-size[^>]*>|<text x="([^"]*)"([^>]*)>([^<]*)<\/text>/g;

/** The drawing with a font named for each of its `unusual` letters, and the files of those fonts. */
export async function withFonts(
  svg: string,
  unusual: string,
  warn: (message: string) => void,
): Promise<{ svg: string; fonts: Uint8Array[] }> {
  const typecase = await typecaseFor(unusual, warn), own = typecase.faces.slice(0, 2);
  let group = "";
  const set = svg.replace(LETTERED, (whole, x, rest, content) => {
    if (x === undefined) return group = whole;
    const line = /\P{ASCII}/u.test(content) && textOf(parseXml(`<t>${content}</t>`));
    if (!line) return whole;
    const lettering = rest.includes("font-size") ? rest : group;
    const [size, anchor] = ["font-size", "text-anchor"]
      .map((name) => new RegExp(`${name}="([^"]*)"`).exec(lettering)?.[1]);
    const runs = setLine(line, anchor ?? "start", lettering.includes('"bold"'), typecase);
    if (!size || runs.every(({ face }) => own.includes(face))) return whole;
    return runs.map(({ face, text, offset }) =>
      `<text x="${Number(x) + Number(size) * offset}"${rest.replace(/ text-anchor="\w*"/, "")} ` +
      `text-anchor="start" xml:space="preserve" ` +
      `font-family="'${escapeXml(face.font.familyName ?? "")}'">${escapeXml(text)}</text>`
    ).join("");
  });
  return { svg: set, fonts: [...new Set(typecase.faces.map(({ bytes }) => bytes))] };
}
