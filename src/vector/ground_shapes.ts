// Layers as lines and rings on a plane of true metres.
import type { Crs } from "../raster/crs.ts";
import type { Bounds } from "../raster/grid.ts";
import type { GroundPlane } from "../raster/ground_plane.ts";
import type { Geometry, Position } from "./layer.ts";
import { worldWidth } from "./reproject.ts";
import { boundsOf } from "./shapes.ts";

const MAX_STEPS = 4096;

export function linesOf(geometry: Geometry): Position[][] {
  if (geometry.type === "LineString") return [geometry.coordinates];
  return geometry.type === "MultiLineString" ? geometry.coordinates : [];
}

export function rectangle([west, south, east, north]: Bounds): Position[] {
  // With the middle of each long side, so that no edge seems to go the other way round the planet.
  const xs = [0, 1, 2, 3].map((step) => step === 3 ? east : west + (east - west) * step / 3);
  const along = (y: number): Position[] => xs.map((x) => [x, y]);
  return [...along(south), ...along(north).reverse(), [west, south]];
}

/** Positive where the ring runs anticlockwise. */
export function ringArea(ring: readonly Position[]): number {
  let twice = 0;
  for (let at = 2; at < ring.length; at++) {
    const first = ring[0], from = ring[at - 1], to = ring[at];
    twice += (from[0] - first[0]) * (to[1] - first[1]) - (to[0] - first[0]) * (from[1] - first[1]);
  }
  return twice / 2;
}

/** As `boundsOf`, but across 180° where that is narrower: Fiji runs from 177° to 182°. */
export function narrowestBounds(paths: readonly Position[][], crs: Crs | null): Bounds {
  const plain = boundsOf(paths), turn = crs ? worldWidth(crs) : 0;
  if (!turn || plain[2] - plain[0] <= turn / 2) return plain;
  const spans = paths.filter((path) => path.length).map((path) => boundsOf([unwrapped(path, turn)]))
    .map(([west, , east]) => {
      const shift = turn * Math.floor((west - plain[0]) / turn);
      return [west - shift, east - shift];
    }).sort((a, b) => a[0] - b[0]);
  let reach = spans.reduce((most, span) => Math.max(most, span[1] - turn), -Infinity);
  let [west, width] = [plain[0], turn];
  for (const [from, to] of spans) {
    if (turn - (from - reach) < width) [west, width] = [from, turn - (from - reach)];
    reach = Math.max(reach, to);
  }
  return [west, plain[1], west + width, plain[3]];
}

/** A path on the ground, with vertices added where the plane bends it. They may be NaN. */
export function groundPath(path: Position[], plane: GroundPlane, crs: Crs | null): Position[] {
  const whole = unwrapped(path, crs ? worldWidth(crs) : 0), ground: Position[] = [];
  whole.forEach(([x, y], index) => {
    const [fromX, fromY] = whole[Math.max(0, index - 1)];
    const length = Math.hypot(x - fromX, y - fromY);
    const steps = Math.min(MAX_STEPS, Math.ceil(length / plane.straightStep));
    for (let step = 1; step < steps; step++) {
      const share = step / steps;
      ground.push(plane.toGround(fromX + (x - fromX) * share, fromY + (y - fromY) * share));
    }
    ground.push(plane.toGround(x, y));
  });
  return ground;
}

/** An edge from 179° to −179° takes the short way; one from −180° to 180° goes all round. */
function unwrapped(path: Position[], turn: number): Position[] {
  if (!turn) return path;
  let shift = 0;
  return path.map(([x, y], index) => {
    const jump = index ? x - path[index - 1][0] : 0;
    if (Math.abs(jump) < turn * 0.999999) shift -= turn * Math.round(jump / turn);
    return [x + shift, y];
  });
}
