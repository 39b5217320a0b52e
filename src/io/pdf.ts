// Pages of marks as a vector PDF, with PDFKit.
import { buffer } from "node:stream/consumers";
import PDFDocument from "pdfkit";
import type { Context } from "../core/context.ts";
import { HALO, type Mark, type Page, type Paint, type Point } from "../core/marks.ts";
import type { Provenance } from "../core/provenance.ts";
import { emsOf, type Face, type Typecase, typecaseFor } from "./fonts.ts";
import { ANCHORS, setLine } from "./text_runs.ts";

type TextMark = Extract<Mark, { kind: "text" }>;

// A figure is drawn about its origin, within this many units.
const FIGURE_REACH = 100;

const number = (value: number): number => Math.round(value * 100) / 100;

/** The same pages give the same bytes. */
export async function pdfOf(
  pages: readonly Page[],
  provenance: Provenance | undefined,
  context: Context,
): Promise<Uint8Array> {
  const typecase = await typecaseFor(
    pages.map(({ marks }) => textIn(marks)).join(""),
    context.warn,
  );
  const title = provenance?.parameters.title;
  const document = new PDFDocument({
    autoFirstPage: false,
    font: null,
    pdfVersion: "1.4",
    info: {
      Creator: "Terrarill",
      CreationDate: new Date(0),
      ...title ? { Title: title } : {},
      ...provenance ? { Terrarill: JSON.stringify(provenance) } : {},
    },
  });
  // Else readers shrink each page to the printer's margins, and the hexes with it.
  document._root.data.ViewerPreferences = document.ref({ PrintScaling: "None" });
  const bytes = buffer(document), write = writerOf(document, typecase);
  for (const [index, { width, height, name, marks }] of pages.entries()) {
    await context.progress(index / pages.length);
    document.addPage({ size: [width, height], margin: 0 });
    if (pages.length > 1) document.outline.addItem(name);
    document.page.write(write(marks));
  }
  document.end();
  return new Uint8Array(await bytes);
}

function textIn(marks: readonly Mark[]): string {
  return marks.map((mark) =>
    mark.kind === "text"
      ? mark.items.map(([text]) => text).join("")
      : mark.kind === "group"
      ? textIn(mark.marks)
      : ""
  ).join("");
}

/** Gives the content stream of some marks, and adds what they use to the current page. */
function writerOf(document: PDFDocument, typecase: Typecase): (marks: readonly Mark[]) => string {
  const figures = new Map<readonly Mark[], { name: string; form: unknown }>();
  const images = new Map<string, unknown>(),
    digits = new Map<Face, Map<string, [string, number]>>();
  let operators: string[] = [];

  function streamOf(marks: readonly Mark[]): string {
    const outer = operators, inner: string[] = operators = [];
    const addContent = document.addContent;
    document.addContent = (operator: string) => (operators.push(operator), document);
    document.lineCap("round").lineJoin("round");
    marks.forEach(draw);
    document.addContent = addContent, operators = outer;
    return inner.join("\n");
  }

  function trace(paths: readonly (readonly Point[])[], closed: boolean): void {
    for (const path of paths) {
      path.forEach(([x, y], at) => document[at ? "lineTo" : "moveTo"](number(x), number(y)));
      if (closed) document.closePath();
    }
  }

  function paint({ fill, stroke, width = 1, dash }: Paint, outline: () => void): void {
    if (fill) document.fillColor(fill);
    if (stroke) document.strokeColor(stroke).lineWidth(width);
    if (dash) document.dash(dash[0], { space: dash[1] });
    outline();
    document[fill && stroke ? "fillAndStroke" : fill ? "fill" : "stroke"]();
    if (dash) document.undash();
  }

  function draw(mark: Mark): void {
    switch (mark.kind) {
      case "path":
        return paint(mark, () => document.path(mark.d));
      case "rings":
      case "lines":
        if (mark.paths.length) paint(mark, () => trace(mark.paths, mark.kind === "rings"));
        return;
      case "image":
        if (!images.has(mark.href)) images.set(mark.href, document.openImage(mark.href));
        document.image(images.get(mark.href), 0, 0, { width: mark.size[0], height: mark.size[1] });
        return;
      case "text":
        if (mark.halo) {
          // Marked as no text, so that a search or a screen reader finds each word once.
          operators.push("/Span <</ActualText ()>> BDC");
          document.strokeColor(mark.halo).lineWidth(HALO * mark.size);
          letter(mark, true);
          operators.push("EMC");
        }
        document.fillColor(mark.color);
        return letter(mark, false);
      case "stamp": {
        const { name, form } = figureOf(mark.marks), scale = Number(mark.scale.toFixed(5));
        document.page.xobjects[name] = form;
        for (const [x, y] of mark.at) {
          operators.push(`q ${scale} 0 0 ${scale} ${number(x)} ${number(y)} cm /${name} Do Q`);
        }
        return;
      }
      case "group":
        document.save().translate(...mark.shift ?? [0, 0]).scale(mark.scale ?? 1);
        if (mark.clip) trace(mark.clip, true), document.clip();
        mark.marks.forEach(draw);
        document.restore();
    }
  }

  function figureOf(marks: readonly Mark[]): { name: string; form: unknown } {
    if (!figures.has(marks)) {
      const BBox = [-FIGURE_REACH, -FIGURE_REACH, FIGURE_REACH, FIGURE_REACH];
      const form = document.ref({ Type: "XObject", Subtype: "Form", BBox, Resources: {} });
      form.end(streamOf(marks));
      figures.set(marks, { name: `S${figures.size}`, form });
    }
    return figures.get(marks)!;
  }

  function letter({ items, size, bold, anchor = "start" }: TextMark, stroke: boolean): void {
    for (const [text, [x, y]] of items) {
      if (/^\d+$/.test(text)) {
        letterDigits(text, typecase.faces[bold ? 1 : 0], [x, y], size, ANCHORS[anchor], stroke);
        continue;
      }
      for (const { face, mirrored, offset } of setLine(text, anchor, !!bold, typecase)) {
        // With features, PDFKit shapes a run whole, and so keeps the order of its words.
        const options = { lineBreak: false, baseline: "alphabetic", features: [], stroke };
        document.save().font(face.font, size).text(mirrored, x + size * offset, y, options)
          .restore();
      }
    }
  }

  /** Shaping each number takes PDFKit 0.1 ms: longer than all else on a map of 10,000 hexes. */
  function letterDigits(
    text: string,
    face: Face,
    [x, y]: Point,
    size: number,
    anchor: number,
    stroke: boolean,
  ): void {
    const font = document.font(face.font)._font;
    const known = digits.get(face) ?? digits.set(face, new Map()).get(face)!;
    let glyphs = "", width = 0;
    for (const digit of text) {
      if (!known.has(digit)) {
        known.set(digit, [font.encode(digit)[0][0], emsOf({ face, text: digit })]);
      }
      glyphs += known.get(digit)![0], width += size * known.get(digit)![1];
    }
    document.page.fonts[font.id] ??= font.ref();
    operators.push(
      `BT /${font.id} ${number(size)} Tf ${+stroke} Tr 1 0 0 -1 ${number(x - anchor * width)} ` +
        `${number(y)} Tm <${glyphs}> Tj ET`,
    );
  }
  return streamOf;
}
