import { type Feature, feature, type Layer } from "../vector/layer.ts";
import { cellToWorld } from "../raster/grid.ts";
import type { Surface } from "../raster/raster.ts";
import type { Climate } from "./climate.ts";

const ARROWS = 600;

/** The year's mean wind, at points spread evenly over the DEM's cells. */
export function windLayer({ grid, values }: Surface, { geography, seasons }: Climate): Layer {
  const spacing = Math.max(1, Math.round(Math.sqrt(values.length / ARROWS)));
  const coarse = geography.grid, t = grid.transform, features: Feature[] = [];
  const colLength = Math.hypot(t[1], t[4]), rowLength = Math.hypot(t[2], t[5]);
  for (let row = (grid.height - 1) % spacing >> 1; row < grid.height; row += spacing) {
    for (let col = (grid.width - 1) % spacing >> 1; col < grid.width; col += spacing) {
      if (Number.isNaN(values[row * grid.width + col])) continue;
      const cell = Math.floor((row + 0.5) * coarse.height / grid.height) * coarse.width +
        Math.floor((col + 0.5) * coarse.width / grid.width);
      const [east, north] = (["east", "north"] as const).map((part) =>
        seasons.reduce((sum, season) => sum + season.share * season[part][cell], 0)
      );
      const [across, down] = geography.toGrid(cell, east, north);
      features.push(
        feature({ type: "Point", coordinates: cellToWorld(grid, col + 0.5, row + 0.5) }, {
          speed: Number(Math.hypot(east, north).toFixed(2)),
          direction: azimuthOf(-east, -north),
          azimuth: azimuthOf(
            across * t[1] / colLength + down * t[2] / rowLength,
            across * t[4] / colLength + down * t[5] / rowLength,
          ),
        }),
      );
    }
  }
  return {
    name: "wind",
    geometryKind: "point",
    crs: grid.crs,
    fields: { speed: "real", direction: "real", azimuth: "real" },
    features,
    style: {
      color: "#2b2f33",
      size: 0.6,
      arrows: { azimuthField: "azimuth", lengthField: "speed", millimetresPerUnit: 0.8 },
    },
  };
}

function azimuthOf(x: number, y: number): number {
  return (Math.round(Math.atan2(x, y) * 1800 / Math.PI) + 3600) % 3600 / 10;
}
