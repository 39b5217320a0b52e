import { HALO, type Mark, type Paint, type Point } from "../core/marks.ts";
import { escapeXml } from "./svg.ts";

// Qt's reader, and so QGIS's, knows neither SVG 2's plain href on an image nor its paint-order.
const XLINK = "http://www.w3.org/1999/xlink";

const number = (value: number): number => Math.round(value * 100) / 100;

/** Marks as SVG elements. Colours must be `#rrggbb`. */
export function marksSvg(marks: readonly Mark[]): string {
  const stamps = new Map<readonly Mark[], string>(), definitions: string[] = [];
  const define = (element: (id: string) => string): string => {
    const id = `d${definitions.length}`;
    definitions.push(element(id));
    return id;
  };
  const all = (list: readonly Mark[]): string => list.map(one).join("\n");

  function one(mark: Mark): string {
    switch (mark.kind) {
      case "path":
        return `<path${paintOf(mark)} d="${mark.d}"/>`;
      case "rings":
      case "lines":
        return `<path${paintOf(mark)} d="${pathOf(mark.paths, mark.kind === "rings")}"/>`;
      case "image":
        return `<image width="${mark.size[0]}" height="${mark.size[1]}" ` +
          `preserveAspectRatio="none" xmlns:xlink="${XLINK}" xlink:href="${mark.href}"/>`;
      case "text": {
        const { size, color, anchor = "start", bold, halo } = mark;
        const texts = mark.items.map(([text, [x, y]]) =>
          `<text x="${number(x)}" y="${number(y)}">${escapeXml(text)}</text>`
        );
        const lettered = (paint: string): string =>
          `<g font-size="${number(size)}" ${paint} text-anchor="${anchor}"` +
          `${bold ? ' font-weight="bold"' : ""}>${texts.join("")}</g>`;
        const under = halo &&
          lettered(`fill="${halo}" stroke="${halo}" stroke-width="${number(HALO * size)}"`);
        return (under ?? "") + lettered(`fill="${color}"`);
      }
      case "stamp": {
        const { marks, scale } = mark;
        if (!stamps.has(marks)) {
          stamps.set(
            marks,
            define((id) => `<g id="${id}">${all(marks)}</g>`),
          );
        }
        const uses = mark.at.map(([x, y]) =>
          `<use href="#${stamps.get(marks)}" x="${number(x / scale)}" y="${number(y / scale)}"/>`
        );
        return `<g transform="scale(${scale})">${uses.join("")}</g>`;
      }
      case "group": {
        const { shift: [x, y] = [0, 0], scale = 1, clip } = mark;
        const id = clip &&
          define((id) => `<clipPath id="${id}"><path d="${pathOf(clip, true)}"/></clipPath>`);
        return `<g transform="translate(${number(x)} ${number(y)}) scale(${scale})"` +
          `${id ? ` clip-path="url(#${id})"` : ""}>\n${all(mark.marks)}\n</g>`;
      }
    }
  }
  const body = all(marks);
  return (definitions.length ? `<defs>${definitions.join("\n")}</defs>\n` : "") +
    `<g stroke-linecap="round" stroke-linejoin="round">${body}</g>`;
}

function paintOf({ fill = "none", stroke, width = 1, dash }: Paint): string {
  return ` fill="${fill}"` + (stroke ? ` stroke="${stroke}" stroke-width="${number(width)}"` : "") +
    (dash ? ` stroke-dasharray="${dash.map(number).join(" ")}"` : "");
}

function pathOf(paths: readonly (readonly Point[])[], closed: boolean): string {
  const pair = ([x, y]: Point): string => `${number(x)} ${number(y)}`;
  return paths.map((path) => `M${path.map(pair).join(" ")}${closed ? "z" : ""}`).join("");
}
