// The signs of places, in the units of the signs of terrain. Each keeps within ±PLACE_REACH.
import type { Mark } from "../../core/marks.ts";
import { INK, PAPER } from "./inks.ts";

interface PlaceSign {
  /** The words of a place's `kind` that choose it. */
  readonly words: RegExp;
  /** Filled white, and then filled black. */
  readonly paths: readonly [white: string, black?: string];
}

export const PLACE_REACH = 20;
const disc = (radius: number): string =>
  `M${-radius} 0a${radius} ${radius} 0 1 0 ${2 * radius} 0a${radius} ${radius} 0 1 0 ${
    -2 * radius
  } 0z`;

/** From the greatest down. Earlier kinds have the first choice of room for their names. */
export const PLACE_SIGNS: Readonly<Record<string, PlaceSign>> = {
  capital: {
    words: /capital/,
    paths: [
      disc(18),
      "M0-13l3.2 8.6l9.2.4l-7.2 5.7l2.4 8.8l-7.6-5l-7.6 5l2.4-8.8l-7.2-5.7l9.2-.4z",
    ],
  },
  city: { words: /city|metropol/, paths: [disc(16), disc(9)] },
  town: { words: /town|\bport\b|harbou?r/, paths: [disc(12), disc(4)] },
  castle: {
    words: /castle|fort|keep|citadel|stronghold/,
    paths: ["M-16 14v-28h7v6h5.5v-6h7v6h5.5v-6h7v28z", "M-4 14v-8a4 4 0 0 1 8 0v8z"],
  },
  village: { words: /village|hamlet|\binn\b|farm/, paths: ["M-10 11v-12l10-11l10 11v12z"] },
  tower: {
    words: /tower|lighthouse/,
    paths: ["M-9 17l2-22l-3-3v-9h5v4h3v-4h4v4h3v-4h5v9l-3 3l2 22z", "M-1 1h2v6h-2z"],
  },
  temple: {
    words: /temple|shrine|church|abbey|monaster/,
    paths: ["M-16-4l16-11l16 11h-3v14h3v5h-32v-5h3v-14z", "M-7-2h2v11h-2zM5-2h2v11h-2z"],
  },
  ruin: { words: /ruin/, paths: ["M-16 14v-27h9v6l5 3v8h6v-5l6-6l6 4v17z"] },
  dungeon: {
    words: /dungeon|cave|lair|tomb|crypt/,
    paths: ["M-17 13q1-27 17-27q16 0 17 27z", "M-7 13q0-16 7-16q7 0 7 16z"],
  },
  mine: { words: /mine|quarry/, paths: ["M-16-14h32v7h-4v21h-24v-21h-4z", "M-5-5h10v19h-10z"] },
  camp: { words: /camp|outpost/, paths: ["M-17 13l17-28l17 28z", "M-5 13l5-12l5 12z"] },
  place: { words: /(?:)/, paths: ["M0-12l12 12l-12 12l-12-12z", disc(2)] },
};

export function placeKindOf(text: string): string {
  return Object.keys(PLACE_SIGNS).find((kind) => PLACE_SIGNS[kind].words.test(text.toLowerCase()))!;
}

export function placeMarks(kind: string): Mark[] {
  const [white, black] = PLACE_SIGNS[kind].paths;
  return [
    { kind: "path", d: white, stroke: PAPER, width: 8 },
    { kind: "path", d: white, fill: PAPER, stroke: INK, width: 3.4 },
    ...black ? [{ kind: "path", d: black, fill: INK, stroke: INK, width: 1 } as const] : [],
  ];
}
