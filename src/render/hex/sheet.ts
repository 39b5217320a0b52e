// A whole map on one sheet, with its furniture; and the bare map for a virtual tabletop.
import { boxRing, type Mark, type Measure, shifted } from "../../core/marks.ts";
import type { Drawing } from "../../raster/picture.ts";
import { marksSvg } from "../marks_svg.ts";
import { svgDocument } from "../svg.ts";
import {
  type Block,
  inColumns,
  inRow,
  legendAcross,
  legendEntries,
  SCALE_BLOCK,
  scaleBlock,
  titleBlock,
} from "./furniture.ts";
import { INK } from "./inks.ts";
import type { HexMap } from "./model.ts";
import { painterOf } from "./painter.ts";

/** A way to set a map and its furniture in some room. */
export interface Arrangement {
  /** The largest hex that it has room for, in points. */
  readonly largest: number;
  /** `marks` are those of the map, with hexes of that size. */
  compose(hex: number, marks: readonly Mark[]): Block;
}

// From the hexes to the outside of the frame, and from there to the legend.
const PAD = 7, GAP = 9;
const BACKDROP = "#f6f2e8";
// Points. A sheet's furniture grows with a map that is larger than USUAL_SPAN.
const USUAL_HEX = 42,
  SHORTEST = 480,
  LONGEST = 4500,
  USUAL_SPAN = 800,
  MARGIN = 22,
  NARROWEST = 300;
const PIXELS_PER_POINT = 96 / 72;
// A PNG is finer than its SVG, as long as it stays within so many pixels across.
const PNG_SCALE = 1.5, LONGEST_PNG = 2600;

/** With the legend under the map, and with it on the right. */
export function arrangements(
  map: HexMap,
  entries: readonly Block[],
  [width, height]: readonly [number, number],
  measure: Measure,
): [below: Arrangement, beside: Arrangement] {
  const title = titleBlock(map.title, width, measure), rest = height - title.height;
  const fit = (across: number, down: number): number =>
    Math.min((across - 2 * PAD) / map.width, (down - 2 * PAD) / map.height);
  const framed = (hex: number, marks: readonly Mark[], least: readonly number[]): Block => {
    const [across, down] = [map.width, map.height]
      .map((side, axis) => Math.max(least[axis], side * hex + 2 * PAD));
    const inner = boxRing(2, 2, across - 4, down - 4);
    return {
      width: across,
      height: down,
      marks: [
        ...title.marks,
        shifted([0, title.height], [
          { kind: "rings", paths: [boxRing(0, 0, across, down)], stroke: INK, width: 1.1 },
          { kind: "rings", paths: [inner], fill: BACKDROP, stroke: INK, width: 0.3 },
          shifted([(across - map.width * hex) / 2, (down - map.height * hex) / 2], marks),
        ]),
      ],
    };
  };

  const under = legendAcross(entries, width - SCALE_BLOCK.width);
  const foot = GAP + Math.max(under.height, SCALE_BLOCK.height);
  const below: Arrangement = {
    largest: under.width > width - SCALE_BLOCK.width ? 0 : fit(width, rest - foot),
    compose(hex, marks): Block {
      const frame = framed(hex, marks, [Math.max(under.width + SCALE_BLOCK.width, title.width), 0]);
      const top = title.height + frame.height + GAP;
      return {
        width: frame.width,
        height: title.height + frame.height + foot,
        marks: [
          ...frame.marks,
          shifted([0, top], under.marks),
          shifted([frame.width - SCALE_BLOCK.width, top], scaleBlock(map, hex).marks),
        ],
      };
    },
  };
  const aside = inRow(inColumns(entries, rest - SCALE_BLOCK.height - GAP));
  const side = GAP + Math.max(aside.width, SCALE_BLOCK.width);
  const beside: Arrangement = {
    largest: fit(width - side, rest),
    compose(hex, marks): Block {
      const least = [title.width - side, aside.height + GAP + SCALE_BLOCK.height];
      const frame = framed(hex, marks, least), bottom = title.height + frame.height;
      return {
        width: frame.width + side,
        height: bottom,
        marks: [
          ...frame.marks,
          shifted([frame.width + GAP, title.height], aside.marks),
          shifted([frame.width + GAP, bottom - SCALE_BLOCK.height], scaleBlock(map, hex).marks),
        ],
      };
    },
  };
  return [below, beside];
}

/** The same with larger furniture. */
export function zoomed({ largest, compose }: Arrangement, zoom: number): Arrangement {
  return {
    largest: largest * zoom,
    compose(hex, marks): Block {
      const block = compose(hex / zoom, [{ kind: "group", scale: 1 / zoom, marks }]);
      return {
        width: block.width * zoom,
        height: block.height * zoom,
        marks: [{ kind: "group", scale: zoom, marks: block.marks }],
      };
    },
  };
}

/** As large as it needs to be. At 96 pixels to the inch, its hexes are `asked` points across. */
export function hexSheet(map: HexMap, asked: number | undefined, measure: Measure): Drawing {
  const span = Math.max(map.width, map.height);
  const hex = asked ?? Math.min(LONGEST / span, Math.max(USUAL_HEX, SHORTEST / span));
  const zoom = Math.max(1, span * hex / USUAL_SPAN) ** 0.8;
  const room = Math.max(NARROWEST, map.width * hex / zoom + 2 * PAD);
  const [below] = arrangements(map, legendEntries(map, measure), [room, Infinity], measure);
  const { paint, problems } = painterOf(map, hex, measure);
  const block = zoomed(below, zoom).compose(hex, paint());
  const scale = PIXELS_PER_POINT, margin = MARGIN * zoom;
  const [width, height] = [block.width, block.height]
    .map((side) => Math.ceil((side + 2 * margin) * scale));
  const marks = [shifted([margin, margin], block.marks)];
  const svg = svgDocument(width, height, [marksSvg([{ kind: "group", scale, marks }])]);
  const finer = Math.max(1, Math.min(PNG_SCALE, LONGEST_PNG / Math.max(width, height)));
  const pixels = Math.round(width * finer);
  return {
    kind: "drawing",
    width: pixels,
    height: Math.ceil(height * pixels / width),
    svg,
    problems,
  };
}

/** The box around the hexes, in whole pixels. */
export function bareSize({ width, height }: HexMap, pixels: number): [number, number] {
  return [Math.ceil(width * pixels - 1e-6), Math.ceil(height * pixels - 1e-6)];
}

/** The hexes alone, `pixels` from flat to flat, touching the top and the left. */
export function bareSheet(map: HexMap, pixels: number, measure: Measure): Drawing {
  const hex = Math.min(USUAL_HEX, pixels / PIXELS_PER_POINT),
    [width, height] = bareSize(map, pixels);
  const { paint, problems } = painterOf(map, hex, measure);
  const body = marksSvg([{ kind: "group", scale: pixels / hex, marks: paint() }]);
  return {
    kind: "drawing",
    width,
    height,
    svg: svgDocument(width, height, [body], BACKDROP),
    problems,
  };
}
