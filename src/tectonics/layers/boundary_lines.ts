// The boundaries between plates as smooth lines, cut wherever their kind changes.
import { feature, type Layer, type Position } from "../../vector/layer.ts";
import type { Chart } from "../../mesh/chart.ts";
import { type Border, traceBorders } from "../../mesh/borders.ts";
import { cross, dot, norm, plus, unit, type Vector } from "../../mesh/vector.ts";
import { type BoundaryKind, kindOf, TYPE_OF_KIND } from "../plates/boundaries.ts";
import { smoothingPasses } from "../plates/contacts.ts";
import { BUOYANT } from "../crust/crust.ts";
import { unwrapped } from "./cells.ts";
import { layerOf, rounded, type Scene } from "./scene.ts";

export const BOUNDARY_COLORS = [
  { value: "convergent", color: "#c9302c" },
  { value: "divergent", color: "#f5b21e" },
  { value: "transform", color: "#6a3d9a" },
];

// The strike is taken over about this many km, so that small bends do not change the kind.
const STRIKE_LENGTH = 120;

interface Segment {
  readonly kind: BoundaryKind;
  readonly speed: number;
  readonly closing: number;
}

export function boundaryLayer(scene: Scene): Layer {
  const { mesh, owners, world: { plates }, chart } = scene;
  const features = traceBorders(mesh, owners, 2 * smoothingPasses(mesh)).flatMap((border) => {
    const segments = segmentsOf(scene, border), [left, right] = border.sides[0];
    return runsOf(segments).map(([from, to]) => {
      const run = segments.slice(from, to), { kind } = run[0];
      const mean = (name: "speed" | "closing"): number =>
        rounded(run.reduce((sum, segment) => sum + segment[name], 0) / run.length, 1);
      const coordinates = linesOn(chart, border.points.slice(from, to + 1));
      return feature({ type: "MultiLineString", coordinates }, {
        type: TYPE_OF_KIND[kind],
        kind,
        plate_a: plates[owners[left]].id,
        plate_b: plates[owners[right]].id,
        speed: mean("speed"),
        closing: mean("closing"),
      });
    });
  });
  return layerOf(scene, "boundaries", "line", {
    fields: {
      type: "text",
      kind: "text",
      plate_a: "integer",
      plate_b: "integer",
      speed: "real",
      closing: "real",
    },
    features,
    style: { color: "#808080", size: 0.6, categories: { field: "type", entries: BOUNDARY_COLORS } },
  });
}

function segmentsOf(scene: Scene, { points, sides }: Border): Segment[] {
  const { mesh: { space, spacing }, owners, continent, world: { plates } } = scene;
  const reach = Math.min(sides.length >> 2, Math.round(STRIKE_LENGTH / spacing));
  return sides.map(([left, right], at) => {
    const point = points[at], up = cross(...space.compass(point));
    const behind = points[Math.max(0, at - reach)];
    const ahead = points[Math.min(sides.length, at + 1 + reach)];
    const rightward = unit(cross(space.between(behind, ahead), up));
    const relative = plus(plates[owners[left]].motion, plates[owners[right]].motion, -1);
    const velocity = space.velocity(relative, point);
    const speed = norm(velocity), closing = dot(velocity, rightward);
    const continental = continent[left] > BUOYANT && continent[right] > BUOYANT;
    return { kind: kindOf(speed, closing, continental), speed, closing };
  });
}

function runsOf(segments: readonly Segment[]): [from: number, to: number][] {
  const starts = [...segments.keys()].filter((at) => segments[at].kind !== segments[at - 1]?.kind);
  return starts.map((from, index) => [from, starts[index + 1] ?? segments.length]);
}

/** A path on the map, cut where it leaves one side to come back at the other. */
function linesOn(chart: Chart, path: readonly Vector[]): Position[][] {
  const positions = path.map(chart.toMap), lines = [[positions[0]]];
  for (let at = 1; at < positions.length; at++) {
    const from = positions[at - 1], to = positions[at], beyond = unwrapped(chart, to, from);
    if (beyond[0] !== to[0] || beyond[1] !== to[1]) {
      lines.at(-1)!.push(exitOf(chart, from, beyond));
      lines.push([exitOf(chart, to, unwrapped(chart, from, to))]);
    }
    lines.at(-1)!.push(to);
  }
  return lines.filter((line) => line.length > 2 || String(line[0]) !== String(line[1]));
}

function exitOf({ bounds }: Chart, inside: Position, outside: Position): Position {
  const within = (value: number, axis: number): number =>
    Math.max(bounds[axis], Math.min(bounds[axis + 2], value));
  const share = Math.min(
    ...outside.map((to, axis) => (within(to, axis) - inside[axis]) / (to - inside[axis]) || 1),
  );
  return inside.map((from, axis) =>
    within(from + share * (outside[axis] - from), axis)
  ) as Position;
}
