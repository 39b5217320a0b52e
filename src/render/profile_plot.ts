// Three charts of some rivers: the long profile, slope against area, and height against chi.
import type { Drawing } from "../raster/picture.ts";
import { svgDocument, svgText } from "./svg.ts";

type Point = readonly [number, number];
type Station = Readonly<Record<"river" | "distance" | "height" | "area" | "slope" | "chi", number>>;

interface Fit {
  readonly concavity: number;
  readonly steepness: number;
  readonly means: readonly Point[];
}

interface Chart {
  readonly title: string;
  readonly labels: readonly [string, string];
  readonly log?: boolean;
  /** Left, top, width and height. */
  readonly box: readonly [number, number, number, number];
  readonly series: readonly { points: readonly Point[]; color: string; dots?: number }[];
}

// Okabe and Ito's colours, which the colour-blind tell apart.
const COLORS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"];
const INK = "#2b2f33", SMALL = { size: 14, color: "#4a5057" } as const;
const MOST_DOTS = 3000;

export function profilePlot(
  { rivers, fit }: { rivers: readonly (readonly Station[])[]; fit?: Fit },
  referenceConcavity: number,
): Drawing {
  const seriesOf = (place: (station: Station) => Point): Chart["series"] =>
    rivers.map((it, index) => ({ points: it.map(place), color: COLORS[index % COLORS.length] }));
  const every = Math.ceil(rivers.flat().length / MOST_DOTS);
  const slopes = seriesOf(({ area, slope }) => [area / 1e6, slope]).map(({ points, color }) => ({
    points: points.filter(([, slope], at) => slope > 0 && at % every === 0),
    color: `${color}50`,
    dots: 2,
  }));
  const means = fit?.means.map(([area, slope]): Point => [area / 1e6, slope]) ?? [];
  const line = fit?.means.map(([it]): Point => [it / 1e6, fit.steepness * it ** -fit.concavity]);
  const charts: Chart[] = [{
    title: "Long profile",
    labels: ["Distance from the outlet (km)", "Height (m)"],
    box: [90, 50, 1080, 300],
    series: seriesOf(({ distance, height }) => [distance / 1000, height]),
  }, {
    title: `Slope against area${fit ? `: concavity ${fit.concavity.toFixed(2)}` : ""}`,
    labels: ["Area drained (km²)", "Slope (m/m)"],
    log: true,
    box: [90, 460, 485, 320],
    series: [...slopes, { points: line ?? [], color: INK }, { points: means, color: INK, dots: 4 }],
  }, {
    title: `Chi, at a concavity of ${referenceConcavity}`,
    labels: ["Chi (m)", "Height (m)"],
    box: [685, 460, 485, 320],
    series: seriesOf(({ chi, height }) => [chi, height]),
  }];
  const key = rivers.length < 2
    ? []
    : rivers.slice(0, COLORS.length).map(([{ river }], index) =>
      svgText(`River ${river}`, 104, 74 + 20 * index, {
        size: 15,
        bold: true,
        color: COLORS[index],
      })
    );
  const width = 1200, height = 850;
  const svg = svgDocument(width, height, [...charts.flatMap(drawChart), ...key]);
  return { kind: "drawing", width, height, svg };
}

function drawChart(
  { title, labels, log, box: [left, top, width, height], series }: Chart,
): string[] {
  const all = series.flatMap(({ points }) => points), bottom = top + height;
  const [xs, ys] = [0, 1].map((part) => axisOf(all.map((point) => point[part]), log));
  const x = (value: number): number => Number((left + width * xs.share(value)).toFixed(1));
  const y = (value: number): number => Number((bottom - height * ys.share(value)).toFixed(1));
  const print = (value: number): string =>
    value.toLocaleString("en", { maximumSignificantDigits: 6 });
  const grid = [
    ...xs.ticks.map((tick) => `M${x(tick)} ${top}v${height}`),
    ...ys.ticks.map((tick) => `M${left} ${y(tick)}h${width}`),
  ];
  return [
    svgText(title, left, top - 14, { size: 19, bold: true }),
    `<path d="${grid.join("")}" stroke="#e3e6e9"/>`,
    `<path d="M${left} ${top}v${height}h${width}" fill="none" stroke="#8a9097"/>`,
    ...xs.ticks.map((it) => svgText(print(it), x(it), bottom + 20, { ...SMALL, anchor: "middle" })),
    ...ys.ticks.map((it) => svgText(print(it), left - 8, y(it) + 5, { ...SMALL, anchor: "end" })),
    svgText(labels[0], left + width / 2, bottom + 44, { size: 15, anchor: "middle" }),
    `<g transform="translate(${left - 62} ${top + height / 2}) rotate(-90)">`,
    svgText(labels[1], 0, 0, { size: 15, anchor: "middle" }),
    "</g>",
    ...series.map(({ points, color, dots }) =>
      dots
        ? `<g fill="${color}">${
          points.map(([a, b]) => `<circle cx="${x(a)}" cy="${y(b)}" r="${dots}"/>`).join("")
        }</g>`
        : `<polyline points="${points.map(([a, b]) => `${x(a)},${y(b)}`).join(" ")}" ` +
          `fill="none" stroke="${color}" stroke-width="2" stroke-linejoin="round"/>`
    ),
  ];
}

/** Round ticks that span the values, and how far along them a value lies. */
function axisOf(values: number[], log = false): { ticks: number[]; share(value: number): number } {
  const scaled = log ? Math.log10 : (value: number): number => value;
  const min = values.length ? scaled(values.reduce((a, b) => Math.min(a, b))) : 0;
  const max = values.reduce((most, value) => Math.max(most, scaled(value)), min);
  const rough = (max - min || 1) / 8, decade = 10 ** Math.floor(Math.log10(rough));
  const step = log ? Math.ceil(rough) : decade * [1, 2, 5, 10].find((it) => it * decade >= rough)!;
  const first = Math.floor(min / step), count = Math.max(1, Math.ceil(max / step) - first);
  const ticks = Array.from({ length: count + 1 }, (_, at) => (first + at) * step);
  return {
    ticks: log ? ticks.map((tick) => 10 ** tick) : ticks,
    share: (value) => (scaled(value) / step - first) / count,
  };
}
