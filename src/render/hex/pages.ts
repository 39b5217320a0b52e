// A map on paper: on one page if it fits, else an index and then tiles that overlap.
import { ParameterError } from "../../core/errors.ts";
import {
  boxRing,
  type Mark,
  type Measure,
  type Page,
  type Point,
  POINTS_PER_MM,
  shifted,
  textAt,
  wrapText,
} from "../../core/marks.ts";
import {
  type Block,
  CAPTION,
  inColumns,
  inRow,
  legendEntries,
  SCALE_BLOCK,
  scaleBlock,
} from "./furniture.ts";
import { INK, PAPER } from "./inks.ts";
import { numberingAt, numberWidth } from "./labels.ts";
import type { Box, HexMap } from "./model.ts";
import { painterOf } from "./painter.ts";
import { type Arrangement, arrangements, zoomed } from "./sheet.ts";

/** Millimetres, upright. */
const PAPERS = {
  a4: [210, 297],
  a3: [297, 420],
  a2: [420, 594],
  a1: [594, 841],
  a0: [841, 1189],
  a5: [148, 210],
  letter: [215.9, 279.4],
  legal: [215.9, 355.6],
  tabloid: [279.4, 431.8],
} as const;

export type Paper = keyof typeof PAPERS;

interface Tile {
  readonly col: number;
  readonly row: number;
  /** In points from the top left of the map. */
  readonly window: Box;
}

interface Tiling {
  readonly paper: Point;
  readonly tiles: readonly Tile[];
  readonly shared: number;
}

type Fitted = Arrangement & { readonly paper: Point };

// Home printers leave up to 6 mm blank.
const MARGIN = 10 * POINTS_PER_MM;
const [SMALLEST, TILED, LARGEST] = [7, 12.7, 50].map((mm) => mm * POINTS_PER_MM);
const [LEAST_SHARED, MOST_SHARED] = [10, 32].map((mm) => mm * POINTS_PER_MM);
// Around the window of a tile, for the names of its neighbours.
const RIM = 11, MAX_PAGES = 2000;
const GRID = "#a3231b";

/** A plan of pages, which are drawn only if a PDF is wanted. */
export class PaperMap {
  /** Points from flat to flat. */
  readonly hex: number;
  readonly count: number;
  readonly #print: PaperMap["print"];

  /** `asked` is in points from flat to flat. Unset, the map fills a page if it stays legible. */
  constructor(map: HexMap, size: Paper, asked: number | undefined, measure: Measure) {
    const [short, long] = PAPERS[size].map((mm) => mm * POINTS_PER_MM);
    const papers: Point[] = [[short, long], [long, short]], entries = legendEntries(map, measure);
    // The furniture grows with the paper, though more slowly.
    const zoom = Math.max(1, PAPERS[size][1] / PAPERS.a4[1]) ** 0.6;
    const best = (legend: readonly Block[], foot: number): Fitted =>
      papers.flatMap((paper) => {
        const room = [paper[0] - 2 * MARGIN, paper[1] - 2 * MARGIN - foot];
        return arrangements(map, legend, [room[0] / zoom, room[1] / zoom], measure)
          .map((it) => ({ ...zoomed(it, zoom), paper }));
      }).reduce((a, b) => b.largest > a.largest ? b : a);
    // A legend that would crowd the map out gets pages of its own.
    const apart = best(entries, 0).largest < 0.55 * best([], 0).largest;
    const legend = apart ? [] : entries, whole = best(legend, 0);
    const appendix = apart ? legendPages(entries, papers[0]) : [];

    const unitWidth = numberWidth(map, measure);
    const isLegible = (hex: number): boolean =>
      hex >= SMALLEST && (!map.numbered || !!numberingAt(map, hex, unitWidth));
    const hex = this.hex = asked ??
      [Math.min(LARGEST, whole.largest), TILED, 1.5 * TILED, 2 * TILED].find(isLegible) ?? TILED;
    const tiling = hex <= whole.largest ? undefined : papers
      .map((paper) => tilingOn(map, hex, paper))
      .reduce((a, b) => b.tiles.length < a.tiles.length ? b : a);
    const count = this.count = 1 + appendix.length + (tiling?.tiles.length ?? 0);

    this.#print = () => {
      if (count > MAX_PAGES) {
        throw new ParameterError(
          `The map would take ${count} pages. Choose a smaller hex-width or a larger paper.`,
        );
      }
      const { paint, problems } = painterOf(map, hex, measure);
      if (!tiling) {
        return {
          pages: [centred("Map", whole.compose(hex, paint()), whole.paper), ...appendix],
          problems,
        };
      }
      const numbers = new Map(
        tiling.tiles.map((tile, at) => [nameOf(tile), 2 + appendix.length + at]),
      );
      const tiles = tiling.tiles.map((tile) =>
        tilePage(map, hex, tiling, tile, numbers, paint(tile.window), measure)
      );
      const index = indexPage(map, hex, tiling, numbers, best(legend, 14), measure);
      return { pages: [index, ...appendix, ...tiles], problems };
    };
  }

  print(): { pages: readonly Page[]; problems: readonly string[] } {
    return this.#print();
  }
}

function centred(name: string, block: Block, [width, height]: Point): Page {
  const corner: Point = [(width - block.width) / 2, (height - block.height) / 2];
  return { name, width, height, marks: [shifted(corner, block.marks)] };
}

function legendPages(entries: readonly Block[], [width, height]: Point): Page[] {
  const pages: Block[][] = [];
  for (const column of inColumns(entries, height - 2 * MARGIN)) {
    const last = pages.at(-1);
    if (last && inRow([...last, column]).width <= width - 2 * MARGIN) last.push(column);
    else pages.push([column]);
  }
  return pages.map((columns) => (
    { name: "Legend", width, height, marks: [shifted([MARGIN, MARGIN], inRow(columns).marks)] }
  ));
}

/** Tiles share more than a hex where they can, so that each hex is whole on some page. */
function tilingOn(map: HexMap, hex: number, paper: Point): Tiling {
  const shared = Math.max(LEAST_SHARED, Math.min(MOST_SHARED, 1.16 * hex)), edge = 0.05 * hex;
  const room = [0, SCALE_BLOCK.height].map((foot, axis) => paper[axis] - 2 * (MARGIN + RIM) - foot);
  const spans = [map.width, map.height].map((side) => side * hex + 2 * edge);
  const [cols, rows] = spans
    .map((span, axis) => Math.max(1, Math.ceil((span - shared) / (room[axis] - shared))));
  // Equal tiles, so that the last is no sliver.
  const [stepX, stepY] = [cols, rows].map((count, axis) => (spans[axis] - shared) / count);
  const used = new Set<number>();
  const reached = (at: number, step: number, count: number): number[] =>
    [-0.58 * hex - shared, 0.58 * hex].map((off) =>
      Math.max(0, Math.min(count - 1, Math.floor((at * hex + edge + off) / step)))
    );
  for (const { centre: [x, y] } of map.hexes) {
    const [left, right] = reached(x, stepX, cols), [top, bottom] = reached(y, stepY, rows);
    for (let row = top; row <= bottom; row++) {
      for (let col = left; col <= right; col++) used.add(row * cols + col);
    }
  }
  const tiles = [...used].sort((a, b) => a - b).map((at): Tile => {
    const col = at % cols,
      row = Math.floor(at / cols),
      x = col * stepX - edge,
      y = row * stepY - edge;
    return { col, row, window: [x, y, x + stepX + shared, y + stepY + shared] };
  });
  return { paper, shared, tiles };
}

/** Columns are lettered as in a spreadsheet: "B3". */
function nameOf({ col, row }: Pick<Tile, "col" | "row">): string {
  const letters = (at: number): string =>
    at < 0 ? "" : letters(Math.floor(at / 26) - 1) + String.fromCharCode(65 + at % 26);
  return col < 0 ? "" : `${letters(col)}${row + 1}`;
}

function indexPage(
  map: HexMap,
  hex: number,
  { tiles, shared }: Tiling,
  numbers: ReadonlyMap<string, number>,
  { largest, compose, paper }: Fitted,
  measure: Measure,
): Page {
  const shrink = largest / hex;
  const overview = painterOf({ ...map, numbered: false }, largest, measure).paint();
  const grid = tiles.flatMap((tile): Mark[] => {
    // To the middle of each overlap, so that neighbours meet in one line.
    const [left, top, right, bottom] = tile.window.map((side, at) => {
      const span = (at % 2 ? map.height : map.width) * hex;
      return shrink * (side < 0 ? 0 : side > span ? span : side + (at < 2 ? shared : -shared) / 2);
    });
    const paths = [boxRing(left, top, right - left, bottom - top)], name = nameOf(tile);
    const size = Math.max(6, Math.min(15, (right - left) / 4, (bottom - top) / 3));
    const x = (left + right) / 2, y = (top + bottom) / 2, isRoomy = size > 9;
    const lettering = { color: GRID, halo: PAPER, bold: true, anchor: "middle" } as const;
    return [
      { kind: "rings", paths, stroke: GRID, width: 1 },
      textAt(name, [x, y + (isRoomy ? 0 : 2)], { ...lettering, size }),
      ...isRoomy
        ? [
          textAt(`page ${numbers.get(name)}`, [x, y + 10], { ...lettering, size: 7.5, color: INK }),
        ]
        : [],
    ];
  });
  const block = compose(largest, [...overview, ...grid]);
  const mm = (points: number): number => Number((points / POINTS_PER_MM).toFixed(1));
  const advice = `Print at 100% for hexes of ${mm(hex)} mm. To join sheets, cut at the ticks on ` +
    "the left and top, and lay each over the last.";
  const page = centred("Index", { ...block, height: block.height + 14 }, paper);
  const foot: Point = [paper[0] / 2, (paper[1] + block.height + 14) / 2];
  return {
    ...page,
    marks: [...page.marks, textAt(advice, foot, { ...CAPTION, anchor: "middle" })],
  };
}

function tilePage(
  map: HexMap,
  hex: number,
  { paper: [width, height], shared }: Tiling,
  tile: Tile,
  numbers: ReadonlyMap<string, number>,
  marks: readonly Mark[],
  measure: Measure,
): Page {
  const { col, row, window: [left, top, right, bottom] } = tile, name = nameOf(tile);
  const across = right - left, down = bottom - top, cut = shared / 2;
  const beside = (dx: number, dy: number): string | undefined => {
    const other = nameOf({ col: col + dx, row: row + dy });
    return numbers.has(other) ? other : undefined;
  };
  const sides: [string | undefined, Point, "start" | "middle" | "end", Point, Point][] = [
    [beside(0, -1), [across / 2, -4], "middle", [0, cut], [across, cut]],
    [beside(0, 1), [across / 2, down + 9], "middle", [0, down - cut], [across, down - cut]],
    [beside(-1, 0), [-3, down / 2], "end", [cut, 0], [cut, down]],
    [beside(1, 0), [across + 3, down / 2], "start", [across - cut, 0], [across - cut, down]],
  ];
  const joins = sides.flatMap(([other, at, anchor, from, to]): Mark[] => {
    const [dx, dy] = from[0] === to[0] ? [0, 8] : [8, 0];
    const paths: Point[][] = [[[from[0] - dx, from[1] - dy], from], [to, [to[0] + dx, to[1] + dy]]];
    if (!other) return [];
    return [
      { kind: "lines", paths, stroke: GRID, width: 0.6 },
      textAt(other, at, { size: 7, color: GRID, bold: true, anchor }),
    ];
  });
  const room = across - SCALE_BLOCK.width - 10, foot = down + RIM;
  const title = wrapText(map.title ?? "", Math.max(40, room), (text) => measure(text, 9));
  const last = Math.max(...numbers.values());
  const content: Mark[] = [
    { kind: "group", marks, shift: [-left, -top], clip: [boxRing(left, top, across, down)] },
    { kind: "rings", paths: [boxRing(0, 0, across, down)], stroke: INK, width: 0.5 },
    ...joins,
    textAt(name, [0, foot + 17], { size: 16, color: INK, bold: true }),
    textAt(
      `page ${numbers.get(name)} of ${last}`,
      [measure(name, 16, true) + 5, foot + 17],
      CAPTION,
    ),
    textAt(title[0] + (title[1] ? "…" : ""), [0, foot + 31], { size: 9, color: INK }),
    shifted([Math.max(110, across - SCALE_BLOCK.width), foot], scaleBlock(map, hex).marks),
  ];
  const block = {
    width: Math.max(across, 110 + SCALE_BLOCK.width),
    height: foot + SCALE_BLOCK.height - RIM,
    marks: content,
  };
  return centred(name, block, [width, height]);
}
