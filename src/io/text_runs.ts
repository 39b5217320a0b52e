// A line of text as runs of one face and one direction, from left to right.
import bidiFactory from "bidi-js";
import { emsOf, type Face, type Typecase } from "./fonts.ts";

export interface SetRun {
  readonly face: Face;
  /** In the order in which it is read: a shaper turns it round. */
  readonly text: string;
  /** The same with its brackets mirrored, for a shaper that does not mirror them. */
  readonly mirrored: string;
  /** From the anchor to its left end, in sizes of the text. */
  readonly offset: number;
}

export const ANCHORS: Readonly<Record<string, number>> = { start: 0, middle: 0.5, end: 1 };
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;

export function setLine(line: string, anchor: string, bold: boolean, typecase: Typecase): SetRun[] {
  const runs = RIGHT_TO_LEFT.test(line)
    ? reordered(line, bold, typecase)
    : typecase.runsOf(line, bold).map((run) => ({ ...run, mirrored: run.text }));
  const widths = runs.map(({ face, mirrored }) => emsOf({ face, text: mirrored }));
  let offset = -ANCHORS[anchor] * widths.reduce((sum, width) => sum + width, 0);
  return runs.map((run, at) => ({ ...run, offset: (offset += widths[at]) - widths[at] }));
}

/** By Unicode's bidirectional algorithm. */
function reordered(line: string, bold: boolean, { runsOf }: Typecase): Omit<SetRun, "offset">[] {
  // Its types call it a namespace, as they do for every CommonJS default.
  const bidi = (bidiFactory as unknown as typeof bidiFactory.default)();
  const embedding = bidi.getEmbeddingLevels(line), { levels } = embedding, pieces: number[][] = [];
  for (const at of bidi.getReorderedIndices(line, embedding)) {
    const last = pieces.at(-1);
    if (last && levels[last[0]] === levels[at]) last.push(at);
    else pieces.push([at]);
  }
  return pieces.flatMap((piece) => {
    const runs = runsOf(line.slice(Math.min(...piece), Math.max(...piece) + 1), bold);
    if (levels[piece[0]] % 2 === 0) return runs.map((run) => ({ ...run, mirrored: run.text }));
    return runs.reverse().map(({ face, text }) => {
      const letters = [...text].map((it) => bidi.getMirroredCharacter(it) ?? it);
      if (RIGHT_TO_LEFT.test(text)) {
        // The marks keep a space at either end on its own side.
        return { face, text: `\u200f${text}\u200f`, mirrored: letters.join("") };
      }
      // No shaper turns bare punctuation round.
      const turned = letters.reverse().join("");
      return { face, text: turned, mirrored: turned };
    });
  });
}
