// A page with climate classes over relief, the sea's currents, and diagrams of a few places.
import type { LegendEntry } from "../core/style.ts";
import { cellToWorld, type Grid, worldToCell } from "../raster/grid.ts";
import type { Drawing } from "../raster/picture.ts";
import type { Surface } from "../raster/raster.ts";
import type { Layer } from "../vector/layer.ts";
import { classMap } from "./class_map.ts";
import {
  climateDiagrams,
  DIAGRAM_HEIGHT,
  DIAGRAM_WIDTH,
  type Station,
  stationMarker,
} from "./climate_diagram.ts";
import { type Embed, FIRST_MAP_CORNER } from "./sheet.ts";
import { svgDocument } from "./svg.ts";
import { inView, northUpView } from "./view.ts";

export interface ClimateMap {
  /** Metres above the sea. */
  readonly ground: Surface;
  /** On the ground's grid; NaN at sea. */
  readonly classes: Float32Array;
  readonly legend: readonly LegendEntry[];
  readonly currents: Layer;
  readonly stations: readonly Station[];
}

const PIXELS = 1_036_800, LONGEST = 1440;
const SEA: LegendEntry = { value: 0, color: "#e1ecf4", label: "Sea" };
/** The length in pixels of the arrow of a fast current, and the m/s that get half of that. */
const ARROW = 26, BRISK = 0.06;

export function climateMap(map: ClimateMap, embed: Embed): Drawing {
  const view = northUpView(map.ground.grid, PIXELS, LONGEST), [left, top] = FIRST_MAP_CORNER;
  const ground = inView(map.ground, view.grid), classes = classesInView(map, ground);
  const water = new Uint8Array(classes.length), legend = [SEA, ...map.legend];
  const sheet = classMap(
    { title: "Köppen–Geiger climates", view, classes, legend, ground, water },
    embed,
  );
  const onPage = ([x, y]: readonly number[]): [number, number] => {
    const [col, row] = worldToCell(view.grid, x, y);
    return [Math.round(left + col), Math.round(top + row)];
  };
  const arrows = map.currents.features.map(({ geometry, properties: { speed, azimuth } }) => {
    const half = Math.round(ARROW / 2 * Number(speed) / (Number(speed) + BRISK));
    return geometry.type !== "Point" || half < 3
      ? ""
      : `<path d="M0 ${half}V${-half}m-2 4l2-4l2 4" ` +
        `transform="translate(${onPage(geometry.coordinates).join(" ")}) rotate(${azimuth})"/>`;
  });
  const fitting = Math.max(1, Math.floor((sheet.width - left) / DIAGRAM_WIDTH));
  const lines = Math.ceil(map.stations.length / fitting);
  const columns = Math.ceil(map.stations.length / lines),
    height = sheet.height + lines * DIAGRAM_HEIGHT;
  const diagrams = climateDiagrams(map.stations).map((diagram, index) =>
    `<g transform="translate(${left + index % columns * DIAGRAM_WIDTH} ${
      sheet.height + Math.floor(index / columns) * DIAGRAM_HEIGHT
    })">${diagram}</g>`
  );
  const svg = svgDocument(sheet.width, height, [
    sheet.svg,
    `<g fill="none" stroke="#6f96b8">${arrows.join("")}</g>`,
    ...map.stations.map(({ point }, index) => stationMarker(index + 1, ...onPage(point))),
    ...diagrams,
  ]);
  return { kind: "drawing", width: sheet.width, height, svg };
}

/** The four nearest cells vote by their bilinear weights, which rounds the cells' steps off. */
function classesInView({ ground: { grid }, classes }: ClimateMap, shown: Surface): Float32Array {
  const { width, height } = grid,
    inSource = (view: Grid, col: number, row: number) =>
      worldToCell(grid, ...cellToWorld(view, col + 0.5, row + 0.5));
  const [col0, row0] = inSource(shown.grid, 0, 0);
  const [col1, row1] = inSource(shown.grid, 1, 0), [col2, row2] = inSource(shown.grid, 0, 1);
  const votes = new Float64Array(256), voters = new Uint8Array(4);
  return shown.values.map((ground, pixel) => {
    if (Number.isNaN(ground)) return NaN;
    const x = pixel % shown.grid.width, y = (pixel - x) / shown.grid.width;
    const col = Math.max(0, col0 + x * (col1 - col0) + y * (col2 - col0) - 0.5);
    const row = Math.max(0, row0 + x * (row1 - row0) + y * (row2 - row0) - 0.5);
    const left = Math.floor(col), top = Math.floor(row);
    let winner = 0;
    for (let corner = 0; corner < 4; corner++) {
      const cell = Math.min(height - 1, top + (corner >> 1)) * width +
        Math.min(width - 1, left + (corner & 1));
      const voter = voters[corner] = classes[cell] || 0;
      votes[voter] += (corner & 1 ? col - left : 1 - col + left) *
        (corner & 2 ? row - top : 1 - row + top);
      if (votes[voter] > votes[winner]) winner = voter;
    }
    for (let corner = 0; corner < 4; corner++) votes[voters[corner]] = 0;
    return winner;
  });
}
