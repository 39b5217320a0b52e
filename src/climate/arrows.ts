// The year's mean wind and currents, at points spread evenly over a DEM's cells.
import { cellToWorld } from "../raster/grid.ts";
import { splineRows } from "../raster/rescale.ts";
import { type Feature, feature, type Layer } from "../vector/layer.ts";
import type { Climate } from "./climate.ts";
import { type Vectors, yearlyMean } from "./globe/globe.ts";

const WIND_ARROWS = 600, CURRENT_ARROWS = 2400;
/** Millimetres of the arrow that only a tenth of them are longer than. */
const BRISK_ARROW = 6;

/** A wind's `direction` is where it comes from. */
export function windLayer(climate: Climate): Layer {
  const { year: { months }, country: { heights } } = climate;
  const east = yearlyMean(months.map(({ wind }) => wind.east));
  const north = yearlyMean(months.map(({ wind }) => wind.north));
  const features = arrows(
    climate,
    { east, north },
    WIND_ARROWS,
    -1,
    (cell) => !Number.isNaN(heights[cell]),
  );
  return layerOf("wind", climate, features, "#2b2f33");
}

/** A current's `direction` is where it goes. */
export function currentLayer(climate: Climate): Layer {
  const { year: { current }, country: { water } } = climate;
  const features = arrows(climate, current, CURRENT_ARROWS, 1, (cell) => water[cell] === 1);
  return layerOf("currents", climate, features, "#1f5c99");
}

function arrows(
  { chart, country: { grid } }: Climate,
  vectors: Vectors,
  count: number,
  sense: number,
  isShown: (cell: number) => boolean,
): Feature[] {
  const spacing = Math.max(1, Math.round(Math.sqrt(grid.width * grid.height / count)));
  const t = grid.transform, colLength = Math.hypot(t[1], t[4]), rowLength = Math.hypot(t[2], t[5]);
  const read = chart.readVectors(vectors), features: Feature[] = [];
  const parts = [read.east, read.north, read.across, read.down]
    .map((values) => splineRows(values, chart.grid, grid, chart.wraps));
  for (let row = (grid.height - 1) % spacing >> 1; row < grid.height; row += spacing) {
    const rows = parts.map((rowAt) => rowAt(row));
    for (let col = (grid.width - 1) % spacing >> 1; col < grid.width; col += spacing) {
      if (!isShown(row * grid.width + col)) continue;
      const [east, north, across, down] = rows.map((values) => values[col]);
      features.push(
        feature({ type: "Point", coordinates: cellToWorld(grid, col + 0.5, row + 0.5) }, {
          speed: Number(Math.hypot(east, north).toPrecision(3)),
          direction: azimuthOf(sense * east, sense * north),
          azimuth: azimuthOf(
            across * t[1] / colLength + down * t[2] / rowLength,
            across * t[4] / colLength + down * t[5] / rowLength,
          ),
        }),
      );
    }
  }
  return features;
}

function layerOf(
  name: string,
  { country }: Climate,
  features: Feature[],
  color: string,
): Layer {
  const speeds = Float64Array.from(features, ({ properties }) => Number(properties.speed)).sort();
  const brisk = speeds[Math.floor(0.9 * speeds.length)] || 1;
  const millimetresPerUnit = Number((BRISK_ARROW / brisk).toPrecision(2));
  return {
    name,
    geometryKind: "point",
    crs: country.grid.crs,
    fields: { speed: "real", direction: "real", azimuth: "real" },
    features,
    style: {
      color,
      size: 0.6,
      arrows: { azimuthField: "azimuth", lengthField: "speed", millimetresPerUnit },
    },
  };
}

function azimuthOf(x: number, y: number): number {
  return (Math.round(Math.atan2(x, y) * 1800 / Math.PI) + 3600) % 3600 / 10;
}
