// Plates and frames, outlined on a grid so that they are valid at the poles and at 180°.
import type { Context } from "../../core/context.ts";
import { ResourceError } from "../../core/errors.ts";
import { pathsOf } from "../../vector/shapes.ts";
import { type Feature, feature, type Layer } from "../../vector/layer.ts";
import { polygonize } from "../../vector/polygonize.ts";
import { spareColor } from "../../vector/spare_color.ts";
import { cellCentre } from "../../raster/grid.ts";
import { RADIANS } from "../../mesh/chart.ts";
import { place } from "../../mesh/pose.ts";
import { dot, norm } from "../../mesh/vector.ts";
import { centreOf } from "../plates/motion.ts";
import type { Plate } from "../plates/plate.ts";
import { snapshotOf } from "../surface/snapshot.ts";
import type { ModelDomain } from "../model_domain.ts";
import { roughSurface } from "../surface/surface.ts";
import type { World } from "../world.ts";
import { gridWith, layerOf, rasterOf, rounded, type Scene } from "./scene.ts";

/** Each reaches up to its `top`, in simulated metres. */
const ZONES = [
  { value: "deep sea", top: -3600, color: "#2f5f99" },
  { value: "sea", top: -700, color: "#4f86bd" },
  { value: "shelf", top: 0, color: "#8fc0dd" },
  { value: "lowland", top: 700, color: "#93b974" },
  { value: "highland", top: 2000, color: "#cdbd85" },
  { value: "mountains", top: Infinity, color: "#9c7f6c" },
];
const FRAME_CELLS = 130_000;
// Measured: an array of two doubles, its place in a ring, and its bytes while they are written.
const BYTES_PER_CORNER = 170;
// Features live on the JavaScript heap, which ends at 4 GiB however much memory there is.
const MOST_HEAP_BYTES = 3.5 * 2 ** 30;
// QGIS plays only dates, so each Myr is a year from this one.
const FIRST_YEAR = 2000;

export async function plateLayer(scene: Scene, context: Context): Promise<Layer> {
  const { mesh, chart, owners, world } = scene, grid = gridWith(scene, 1);
  const labels = new Float32Array(grid.width * grid.height);
  for (let cell = 0; cell < labels.length; cell++) {
    if (cell % grid.width === 0) await context.progress(cell / labels.length);
    labels[cell] = owners[mesh.nodeAt(chart.toSpace(...cellCentre(grid, cell)))];
  }
  const features = Array.from(
    polygonize(labels, grid, { smooth: true }),
    ([index, shape]) => feature(shape, describe(scene, world.plates[index])),
  );
  const entries = features.map(({ properties: { plate, name } }) => ({
    value: Number(plate),
    label: String(name),
    color: `${spareColor(Number(plate))}99`,
  }));
  return layerOf(scene, "plate-polygons", "polygon", {
    fields: {
      plate: "integer",
      name: "text",
      density: "real",
      area: "real",
      azimuth: "real",
      speed: "real",
      ...chart.isGlobe && { pole_lat: "real", pole_lon: "real", rate: "real" },
    },
    features,
    style: {
      color: "#80808099",
      outline: "#2b2f33",
      size: 0.3,
      categories: { field: "plate", entries },
      arrows: { azimuthField: "azimuth", lengthField: "speed", millimetresPerUnit: 0.3 },
    },
  });
}

function describe(scene: Scene, plate: Plate): Feature["properties"] {
  const { world, chart, mesh: { space } } = scene;
  const centre = place(plate.pose, centreOf(world, plate));
  const velocity = space.velocity(plate.motion, centre), [east, north] = space.compass(centre);
  const [lon, lat] = chart.toMap(plate.motion).map((degrees) => rounded(degrees, 3));
  return {
    plate: plate.id,
    name: plate.name,
    density: plate.density,
    area: plate.area * scene.metresPerKm ** 2,
    azimuth: rounded(
      (Math.atan2(dot(velocity, east), dot(velocity, north)) / RADIANS + 360) % 360,
      1,
    ),
    speed: rounded(norm(velocity), 1),
    ...chart.isGlobe &&
      { pole_lat: lat, pole_lon: lon, rate: rounded(norm(plate.motion) / RADIANS, 4) },
  };
}

/** Pictures of a world as it runs, for QGIS's temporal controller. */
export class Frames {
  readonly #frames: { time: number; shapes: Feature[] }[] = [];

  #corners = 0;

  /** `count` is about how many frames there will be. */
  constructor(readonly domain: ModelDomain, readonly interval: number, readonly count: number) {}

  /** Takes a frame if one is due, or if this is the `last`. */
  async record(world: World, context: Context, last = false): Promise<void> {
    const { time } = world.history, since = time - (this.#frames.at(-1)?.time ?? -Infinity);
    if (last ? since === 0 : since < this.interval - 1e-9) return;
    const { domain } = this, grid = gridWith(domain, Math.min(2, FRAME_CELLS / domain.mesh.size));
    const surface = roughSurface(world, await snapshotOf(world, context));
    const { values } = await rasterOf(domain, surface, grid, context);
    const zones = values.map((height) => ZONES.findIndex(({ top }) => height <= top));
    const shapes = Array.from(
      polygonize(zones, grid, { smooth: true }),
      ([zone, shape]) => feature(shape, { zone: ZONES[zone].value }),
    );
    const taken = this.#frames.push({ time, shapes }), count = Math.max(taken, this.count);
    for (const path of shapes.flatMap(({ geometry }) => pathsOf(geometry))) {
      this.#corners += path.length;
    }
    // Judged by the frames so far, so that a run which cannot fit ends at its first.
    const bytes = this.#corners / taken * count * BYTES_PER_CORNER,
      what = `A layer of ${count} frames`;
    context.requireMemory(bytes + domain.bytes, what);
    if (bytes > MOST_HEAP_BYTES) {
      throw new ResourceError(`${what} is too large to hold. Raise frame-interval.`);
    }
  }

  layer(): Layer {
    const features = this.#frames.flatMap(({ time, shapes }, index) => {
      // QGIS still draws a GeoPackage's feature at the instant that it ends.
      const start = dateOf(time);
      const end = dateOf(this.#frames[index + 1]?.time ?? time + this.interval, -1000);
      return shapes.map(({ geometry, properties }) =>
        feature(geometry, { frame: index + 1, time, start, end, ...properties })
      );
    });
    return layerOf(this.domain, "frames", "polygon", {
      fields: { frame: "integer", time: "real", start: "datetime", end: "datetime", zone: "text" },
      features,
      style: {
        color: "#808080",
        categories: { field: "zone", entries: ZONES.map(({ value, color }) => ({ value, color })) },
        time: { startField: "start", endField: "end" },
      },
    });
  }
}

function dateOf(time: number, milliseconds = 0): string {
  const year = FIRST_YEAR + Math.floor(time);
  return new Date(Date.UTC(year, 0, 1) + Math.round(time % 1 * 365) * 864e5 + milliseconds)
    .toISOString();
}
