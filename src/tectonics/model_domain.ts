// The ground that a world is played out on: a globe, or a rectangle of a map.
import type { Context } from "../core/context.ts";
import { ParameterError } from "../core/errors.ts";
import { type Crs, planetCrs } from "../raster/crs.ts";
import type { Bounds } from "../raster/grid.ts";
import { metresPerUnitAt } from "../raster/metrics.ts";
import { type Chart, flatChart, globeChart } from "../mesh/chart.ts";
import { flatMesh } from "../mesh/flat_mesh.ts";
import { icosphere, icosphereSize } from "../mesh/icosphere.ts";
import type { Mesh } from "../mesh/mesh.ts";

/** Plain data, kept in a saved state. `radius` is in metres. */
export type Shape =
  & { readonly level: number }
  & (
    | { readonly kind: "planet"; readonly radius: number }
    | { readonly kind: "terrain"; readonly bounds: Bounds; readonly crs: Crs | null }
  );

export interface ModelDomain {
  readonly shape: Shape;
  readonly mesh: Mesh;
  readonly chart: Chart;
  /** Metres on the map for each simulated kilometre. */
  readonly metresPerKm: number;
  /** What simulated heights are multiplied by. */
  readonly heightScale: number;
  /** The memory that the simulation takes. */
  readonly bytes: number;
}

// In km, as the root of the area. Ranges and arcs have their true widths, so a smaller map is a
// scale model of this much ground.
const LEAST_SIDE = 7000, LEAST_FULL_HEIGHT_SIDE = 2000;
const MAX_ASPECT = 8, MAX_SIDE = 100_000;
const BYTES_PER_CELL = 500;

/** A flat map, if a mesh can cover it. */
export function terrainShape(level: number, bounds: Bounds, crs: Crs | null): Shape {
  const shape = { kind: "terrain", level, bounds, crs } as const;
  const [short, long] = sidesOf(shape).sort((a, b) => a - b);
  if (!(long <= MAX_ASPECT * short && long <= MAX_SIDE)) {
    throw new ParameterError(
      `extent may be ${MAX_SIDE.toLocaleString("en")} km long, and ${MAX_ASPECT} times as long ` +
        `as it is wide; found ${long.toPrecision(3)} by ${short.toPrecision(3)} km.`,
    );
  }
  return shape;
}

export function modelDomainOf(shape: Shape, plates: number, context: Context): ModelDomain {
  const cells = icosphereSize(shape.level), bytes = cells * (BYTES_PER_CELL + 2 * plates);
  context.requireMemory(bytes, `Level ${shape.level} (${cells.toLocaleString("en")} cells)`);
  const [width, height] = sidesOf(shape), side = Math.sqrt(width * height);
  const zoom = Math.max(1, LEAST_SIDE / side);
  const scales = {
    shape,
    bytes,
    metresPerKm: 1000 / zoom,
    heightScale: Math.min(1, Math.sqrt(side / LEAST_FULL_HEIGHT_SIDE)),
  };
  if (shape.kind === "terrain") {
    const mesh = flatMesh(cells, zoom * width, zoom * height);
    return { ...scales, mesh, chart: flatChart(mesh.space, shape.bounds, shape.crs) };
  }
  const radius = zoom * shape.radius / 1000, chart = globeChart(radius, planetCrs(shape.radius));
  return { ...scales, mesh: icosphere(shape.level, radius), chart };
}

/** In km, of a rectangle of the same area. */
export function sidesOf(shape: Shape): [number, number] {
  if (shape.kind === "planet") return [2 * Math.PI * shape.radius / 1000, shape.radius / 500];
  const [west, south, east, north] = shape.bounds;
  const [perX, perY] = metresPerUnitAt(shape.crs, (south + north) / 2);
  return [(east - west) * perX / 1000, (north - south) * perY / 1000];
}
