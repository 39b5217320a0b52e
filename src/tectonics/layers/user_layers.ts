// The user's own plates and events. The layers are in the CRS of the chart.
import { DataError } from "../../core/errors.ts";
import type { Feature, Layer } from "../../vector/layer.ts";
import { polygonCoverage } from "../../vector/rasterize.ts";
import { pathsOf } from "../../vector/shapes.ts";
import { worldToCell } from "../../raster/grid.ts";
import { chartGrid, RADIANS } from "../../mesh/chart.ts";
import { fillBlanks } from "../../mesh/regions.ts";
import { direction, heading } from "../../mesh/space.ts";
import { scaled, type Vector, ZERO } from "../../mesh/vector.ts";
import { randomAt, streamKey } from "../../core/numeric/random.ts";
import { USUAL_DIAMETER } from "../events/events.ts";
import type { PlateLayout } from "../plates/layout.ts";
import { DENSEST, LIGHTEST } from "../plates/motion.ts";
import type { PlateTraits } from "../plates/plate.ts";
import { NO_PLATE } from "../surface/snapshot.ts";
import type { ModelDomain } from "../model_domain.ts";
import { EVENT_TYPES, MAX_PLATES, type WorldEvent } from "../world.ts";

/** The attributes of one feature, whatever the case of their names. */
class Attributes {
  constructor(readonly place: string, readonly properties: Feature["properties"]) {}

  text(name: string): string {
    const entry = Object.entries(this.properties).find(([key]) => key.toLowerCase() === name);
    return String(entry?.[1] ?? "").trim();
  }

  number(name: string, min: number, max: number, fallback?: number): number {
    const text = this.text(name), value = text ? Number(text) : fallback ?? NaN;
    if (value >= min && value <= max) return value;
    throw this.error(`${name} must be a number from ${min} to ${max}; found ${text || "none"}.`);
  }

  error(problem: string): DataError {
    return new DataError(`${this.place}: ${problem}`);
  }
}

// °/Myr and mm/yr. The Earth's fastest microplate spins at 51, and its fastest plate moves at 240.
const MAX_RATE = 100, MAX_SPEED = 500;
const MAX_PLATE_GRID = 2048;

export function givenLayout(domain: ModelDomain, layer: Layer, seed: number): PlateLayout {
  const { mesh, chart } = domain, { features } = layer, key = streamKey(seed, "densities");
  if (features.length > MAX_PLATES) {
    throw new DataError(`plate-layer has ${features.length} plates; it may have ${MAX_PLATES}.`);
  }
  const rows = features.map(({ properties }, at) =>
    new Attributes(`plate-layer, polygon ${at + 1}`, properties)
  );
  const plates = rows.map((row, index): PlateTraits => {
    const usual = Math.round(LIGHTEST + (DENSEST - LIGHTEST) * randomAt(key, index));
    return {
      id: index + 1,
      name: row.text("name") || `Plate ${index + 1}`,
      density: row.number("density", 2000, 3500, usual),
      drive: driveOf(domain, row),
    };
  });
  const owners = ownersOf(domain, features);
  if (owners.every((owner) => owner === NO_PLATE)) {
    const place = chart.isGlobe ? "planet" : "extent";
    throw new DataError(`No polygon of plate-layer lies on the ${place}. Check its CRS.`);
  }
  fillBlanks(mesh, owners, NO_PLATE);
  return {
    plates,
    densityWeight: rows.some((row) => row.text("density")) ? 3 : 0.55,
    plateAt: (point) => owners[mesh.nodeAt(point)],
    ownerOf: (node) => owners[node],
  };
}

/** An event without a time happens at `end`, where it is seen at the place that was marked. */
export function givenEvents(
  domain: ModelDomain,
  layer: Layer,
  start: number,
  end: number,
): WorldEvent[] {
  const { chart, mesh, metresPerKm } = domain, [west, south, east, north] = chart.bounds;
  const widest = Math.round(metresPerKm * Math.sqrt(mesh.space.area) / 4);
  return layer.features.flatMap(({ geometry, properties }, index) => {
    const row = new Attributes(`events, point ${index + 1}`, properties);
    const type = EVENT_TYPES.find((it) => it === (row.text("type").toLowerCase() || "impact"));
    if (!type) {
      throw row.error(`type must be one of ${EVENT_TYPES.join(", ")}; found ${row.text("type")}.`);
    }
    const time = row.number("time", start, 1e6, end);
    const least = Math.ceil(metresPerKm * mesh.spacing);
    const usual = Math.min(widest, Math.max(least, USUAL_DIAMETER[type] * metresPerKm));
    const diameter = row.number("diameter", least, Math.max(least, widest), usual) / metresPerKm;
    return pathsOf(geometry).flat().map(([x, y]) => {
      if (y < south || y > north || (!chart.isGlobe && (x < west || x > east))) {
        throw row.error(`it lies off the map, at ${x}, ${y}. Check its CRS.`);
      }
      return { type, time, diameter, point: chart.toSpace(x, y) };
    });
  });
}

function driveOf({ chart, mesh }: ModelDomain, row: Attributes): Vector {
  if (!chart.isGlobe) {
    const towards = heading(mesh.space, ZERO, row.number("azimuth", -360, 360) * RADIANS);
    return scaled(towards, row.number("speed", 0, MAX_SPEED));
  }
  const pole = direction(
    row.number("pole_lon", -360, 360) * RADIANS,
    row.number("pole_lat", -90, 90) * RADIANS,
  );
  return scaled(pole, row.number("rate", -MAX_RATE, MAX_RATE) * RADIANS);
}

function ownersOf({ mesh, chart }: ModelDomain, features: readonly Feature[]): Uint8Array {
  const width = Math.min(MAX_PLATE_GRID, Math.ceil(4 * Math.sqrt(mesh.size)));
  const grid = chartGrid(chart, width, chart.isGlobe ? width >> 1 : width);
  const cells = new Int32Array(mesh.size).map((_, node) => {
    const [col, row] = worldToCell(grid, ...chart.toMap(mesh.point(node)));
    return Math.min(grid.height - 1, row | 0) * width + Math.min(width - 1, col | 0);
  });
  const owners = new Uint8Array(mesh.size).fill(NO_PLATE), best = new Float32Array(mesh.size);
  features.forEach((feature, plate) => {
    const cover = polygonCoverage({ features: [feature] }, grid);
    cells.forEach((cell, node) => {
      if (cover[cell] > best[node]) best[node] = cover[cell], owners[node] = plate;
    });
  });
  return owners;
}
