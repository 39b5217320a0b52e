// The cells of the mesh as polygons that tile the map.
import { bboxClip } from "@turf/bbox-clip";
import type { Context } from "../../core/context.ts";
import { ringArea } from "../../vector/ground_shapes.ts";
import { type Feature, feature, type Layer, type Position } from "../../vector/layer.ts";
import type { Bounds } from "../../raster/grid.ts";
import type { Chart } from "../../mesh/chart.ts";
import { plus } from "../../mesh/vector.ts";
import type { LegendEntry } from "../../core/style.ts";
import { BUOYANT } from "../crust/crust.ts";
import { layerOf, rounded, type Scene } from "./scene.ts";

const BYTES_PER_FEATURE = 1300;
// Features live on the JavaScript heap, which ends at 4 GiB however much memory there is.
export const MAX_CELL_LEVEL = 9;

/** `colors` run along the heights. */
export async function cellLayer(
  scene: Scene,
  colors: readonly LegendEntry[],
  context: Context,
): Promise<Layer> {
  const { mesh, world, metresPerKm } = scene, features: Feature[] = [];
  context.requireMemory(mesh.size * BYTES_PER_FEATURE, "The layer of cells");
  for (let node = 0; node < mesh.size; node++) {
    if (node % 4096 === 0) await context.progress(node / mesh.size);
    const coordinates = partsOf(ringOf(scene, node), scene.chart).map((ring) => [ring]);
    features.push(feature({ type: "MultiPolygon", coordinates }, {
      cell: node + 1,
      plate: world.plates[scene.owners[node]].id,
      elevation: rounded(scene.surface[node], 1),
      age: rounded(scene.ages[node], 1),
      crust: scene.continent[node] > BUOYANT ? "continental" : "oceanic",
      area: mesh.areas[node] * metresPerKm ** 2,
    }));
  }
  return layerOf(scene, "cells", "polygon", {
    fields: {
      cell: "integer",
      plate: "integer",
      elevation: "real",
      age: "real",
      crust: "text",
      area: "real",
    },
    features,
    style: { color: "#808080", ramp: { field: "elevation", entries: colors } },
  });
}

/** The position that is a whole number of map widths from `position`, and nearest to `near`. */
export function unwrapped(
  { bounds, isGlobe }: Chart,
  position: Position,
  near: Position,
): Position {
  return position.map((value, axis) => {
    const period = bounds[axis + 2] - bounds[axis];
    return isGlobe && axis ? value : value - period * Math.round((value - near[axis]) / period);
  }) as Position;
}

/** Unclosed and anticlockwise. It may overhang the map. */
function ringOf({ mesh, chart }: Scene, node: number): Position[] {
  const around = mesh.neighbours(node), centre = chart.toMap(mesh.point(node));
  const corners = Array.from(around, (neighbour, at) => {
    // From the lowest node, so that the three cells at a corner agree to the bit.
    const [a, b, c] = [node, neighbour, around[(at + 1) % around.length]].sort((p, q) => p - q)
      .map((it) => mesh.point(it));
    return chart.toMap(plus(a, plus(mesh.space.between(a, b), mesh.space.between(a, c)), 1 / 3));
  });
  if (!chart.isGlobe || Math.abs(centre[1]) < 90) {
    return corners.map((corner) => unwrapped(chart, corner, centre));
  }
  const rim = corners.sort((a, b) => a[0] - b[0]), last = rim.at(-1)!;
  const [west, east] = [last[0] - 360, rim[0][0] + 360];
  const cap: Position[] = [[west, last[1]], ...rim, [east, rim[0][1]]];
  const ring = clipped([...cap, [east, centre[1]], [west, centre[1]]], chart.bounds);
  return centre[1] > 0 ? ring : ring.reverse();
}

function partsOf(ring: Position[], { bounds }: Chart): Position[][] {
  const [west, south, east, north] = bounds;
  const inside = ring.every(([x, y]) => x >= west && x <= east && y >= south && y <= north);
  const parts = inside ? [ring] : [-1, 0, 1].flatMap((across) =>
    [-1, 0, 1].map((up) =>
      clipped(
        ring.map(([x, y]) => [x + across * (east - west), y + up * (north - south)]),
        bounds,
      )
    )
  ).filter((part) => ringArea(part) > 1e-9 * ringArea(ring));
  return parts.map((part) => [...part, [part[0][0], part[0][1]]]);
}

/** Unclosed, like the ring. */
function clipped(ring: Position[], bounds: Bounds): Position[] {
  const { geometry } = bboxClip({ type: "Polygon", coordinates: [ring] }, [...bounds]);
  // turf repeats a corner that lies on the edge, and the first one.
  return (geometry.coordinates[0] as Position[] ?? []).filter(([x, y], at, all) => {
    const [nextX, nextY] = all[(at + 1) % all.length];
    return x !== nextX || y !== nextY;
  });
}
