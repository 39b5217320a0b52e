// Carries shapes through a point transform, so that they keep their course and stay in one piece.
import type { Crs, PointTransform } from "../raster/crs.ts";
import type { Geometry, Position } from "./layer.ts";

// An edge is halved while the image of its middle strays by more than this part of its length.
const STRAY = 2e-4;
const MAX_HALVINGS = 7;

/** How far x runs before the map repeats; 0 where it does not. */
export function worldWidth({ geometry }: Crs): number {
  if (geometry.kind === "projected") return 0;
  if (geometry.kind === "geographic") return 360 / geometry.degreesPerUnit;
  return 2 * Math.PI * geometry.ellipsoid.radius * geometry.scale / geometry.metresPerUnit;
}

/** Leaves out the points that have no image in `target`; undefined if nothing remains. */
export function transformGeometry(
  geometry: Geometry,
  transform: PointTransform,
  target: Crs,
): Geometry | undefined {
  const turn = worldWidth(target);
  const points = (positions: Position[]): Position[] =>
    positions.map(([x, y]) => transform(x, y)).filter(([x]) => !Number.isNaN(x));
  const lines = (paths: Position[][]): Position[][] =>
    paths.map((path) => transformPath(path, transform, turn)).filter((path) => path.length > 1);
  const polygon = (rings: Position[][]): Position[][] => {
    const [shell, ...holes] = rings.map((ring) =>
      closed(transformPath(ring, transform, turn), target)
    );
    if (!(shell?.length > 3)) return [];
    return [shell, ...holes.filter((hole) => hole.length > 3).map((h) => inside(h, shell, turn))];
  };

  const { type } = geometry;
  const coordinates = type === "Point"
    ? points([geometry.coordinates])[0]
    : type === "MultiPoint"
    ? points(geometry.coordinates)
    : type === "LineString"
    ? lines([geometry.coordinates])[0]
    : type === "MultiLineString"
    ? lines(geometry.coordinates)
    : type === "Polygon"
    ? polygon(geometry.coordinates)
    : geometry.coordinates.map(polygon).filter((rings) => rings.length);
  return coordinates?.length ? { type, coordinates } as Geometry : undefined;
}

function transformPath(path: Position[], transform: PointTransform, turn: number): Position[] {
  const images: Position[] = [];
  const near = (x: number, other: number): number =>
    turn ? x - turn * Math.round((x - other) / turn) : x;
  const add = ([x, y]: Position): void => {
    if (!Number.isNaN(x)) images.push([near(x, images.at(-1)?.[0] ?? x), y]);
  };
  // The same both ways along an edge, so neighbours keep their shared border.
  function addBetween(a: Position, b: Position, from: Position, to: Position, depth: number): void {
    const middle: Position = [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2], image = transform(...middle);
    const [x0, x1] = [near(from[0], image[0]), near(to[0], image[0])];
    const stray = Math.hypot(image[0] - (x0 + x1) / 2, image[1] - (from[1] + to[1]) / 2);
    const length = Math.hypot(x1 - x0, to[1] - from[1]);
    const straight = stray <= STRAY * length + 1e-9 && !(turn && length > turn / 4);
    if (straight || depth === MAX_HALVINGS || [from, image, to].every(([x]) => isNaN(x))) return;
    addBetween(a, middle, from, image, depth + 1);
    add(image);
    addBetween(middle, b, image, to, depth + 1);
  }

  let previous: Position | undefined;
  path.forEach((position, index) => {
    const image = transform(position[0], position[1]);
    if (previous) addBetween(path[index - 1], position, previous, image, 0);
    add(previous = image);
  });
  return images;
}

/** A ring that ends a whole turn from its start goes round a pole, and closes through it. */
function closed(ring: Position[], target: Crs): Position[] {
  if (!ring.length) return ring;
  const [x, y] = ring[0], [lastX, lastY] = ring.at(-1)!, turn = worldWidth(target);
  if (x === lastX && y === lastY) return ring;
  if (target.geometry.kind === "geographic" && Math.abs(lastX - x) > turn * 0.999) {
    const pole = ring.reduce((sum, position) => sum + position[1], 0) < 0 ? -turn / 4 : turn / 4;
    ring.push([lastX, pole], [x, pole]);
  }
  return [...ring, [x, y]];
}

function inside(hole: Position[], shell: Position[], turn: number): Position[] {
  const west = shell.reduce((least, [x]) => Math.min(least, x), Infinity);
  const shift = turn && turn * Math.floor((hole[0][0] - west) / turn + 1e-9);
  return shift ? hole.map(([x, y]) => [x - shift, y]) : hole;
}
