// What a page shows, as plain data that can be written as SVG or as PDF. y runs down.
import type { Color } from "./style.ts";

/** @internal */
export type Point = readonly [x: number, y: number];

/** @internal */
export interface Paint {
  readonly fill?: Color;
  readonly stroke?: Color;
  readonly width?: number;
  readonly dash?: readonly [on: number, off: number];
}

/** @internal */
export interface Lettering {
  readonly size: number;
  readonly color: Color;
  readonly anchor?: "start" | "middle" | "end";
  readonly bold?: boolean;
  /** An outline that keeps the letters clear of what lies under them. */
  readonly halo?: Color;
}

/** @internal */
export type Mark =
  | ({ readonly kind: "path"; readonly d: string } & Paint)
  | ({ readonly kind: "rings" | "lines"; readonly paths: readonly (readonly Point[])[] } & Paint)
  | ({ readonly kind: "text"; readonly items: readonly (readonly [string, Point])[] } & Lettering)
  | { readonly kind: "image"; readonly href: string; readonly size: Point }
  // One figure of paths in many places. It is stored once.
  | {
    readonly kind: "stamp";
    readonly marks: readonly Mark[];
    readonly scale: number;
    readonly at: readonly Point[];
  }
  // `clip` is in the coordinates of the marks, which are then scaled and shifted.
  | {
    readonly kind: "group";
    readonly marks: readonly Mark[];
    readonly shift?: Point;
    readonly scale?: number;
    readonly clip?: readonly (readonly Point[])[];
  };

/**
 * A sheet of paper, in points.
 *
 * @internal
 */
export interface Page {
  readonly width: number;
  readonly height: number;
  /** Its bookmark. */
  readonly name: string;
  readonly marks: readonly Mark[];
}

/** The width of a line of text. */
export type Measure = (text: string, size: number, bold?: boolean) => number;

export const POINTS_PER_MM = 72 / 25.4;
/** The width of a halo's stroke, as a share of the size of its letters. */
export const HALO = 0.3;

export function textAt(text: string, at: Point, lettering: Lettering): Mark {
  return { kind: "text", items: [[text, at]], ...lettering };
}

export function boxRing(x: number, y: number, width: number, height: number): Point[] {
  return [[x, y], [x + width, y], [x + width, y + height], [x, y + height]];
}

export function shifted(shift: Point, marks: readonly Mark[]): Mark {
  return { kind: "group", shift, marks };
}

/** Lines of at most `room`, broken between words, and within a word that is longer. */
export function wrapText(text: string, room: number, widthOf: (text: string) => number): string[] {
  if (widthOf(text) <= room) return [text];
  const letters = (word: string): string[] =>
    Array.from(new Intl.Segmenter("en").segment(word), ({ segment }) => segment);
  const lines = [""];
  for (const word of text.split(/(?<=[ -])/)) {
    for (const piece of widthOf(word.trim()) > room ? letters(word) : [word]) {
      const last = lines.length - 1;
      if (lines[last] && widthOf((lines[last] + piece).trim()) > room) lines.push(piece);
      else lines[last] += piece;
    }
  }
  return lines.map((line) => line.trim()).filter(Boolean);
}
