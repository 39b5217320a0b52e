import type { Page } from "../core/marks.ts";
import type { Provenance } from "../core/provenance.ts";
import type { Grid } from "./grid.ts";

/** A picture made of pixels. */
export interface Bitmap {
  /** Tells it from a drawing. */
  readonly kind: "bitmap";
  /** Pixels across. */
  readonly width: number;
  /** Pixels down. */
  readonly height: number;
  /** Red, green, blue and alpha of each pixel, row by row. */
  readonly rgba: Uint8Array;
  /** Where it lies, if it is a map. */
  readonly grid?: Grid;
  /** How it was made. */
  readonly provenance?: Provenance;
}

/** A picture made of shapes and text. */
export interface Drawing {
  /** Tells it from a bitmap. */
  readonly kind: "drawing";
  /** Pixels across when saved as PNG. */
  readonly width: number;
  /** Pixels down when saved as PNG. */
  readonly height: number;
  /** A whole SVG document. */
  readonly svg: string;
  /** @internal What its SVG had to leave out, in sentences. */
  readonly problems?: readonly string[];
  /** @internal The same on sheets of paper, where it can be a PDF. */
  readonly paper?: { print(): { pages: readonly Page[]; problems: readonly string[] } };
  /** How it was made. */
  readonly provenance?: Provenance;
}

/** Something to look at. */
export type Picture = Bitmap | Drawing;
