import type { Context } from "../../../src/core/context.ts";
import { ParameterError } from "../../../src/core/errors.ts";
import { contourLines } from "../../../src/vector/contour.ts";
import { feature, type Layer } from "../../../src/vector/layer.ts";
import { cellMetrics } from "../../../src/raster/metrics.ts";
import {
  metresPerHeightUnit,
  type Surface,
  valueRange,
  withHeights,
} from "../../../src/raster/raster.ts";
import {
  type Flooded,
  floodedCells,
  landPercentOf,
  levelForLand,
  measureFlood,
  waterDepth,
  waterSurface,
} from "../../../src/flow/sea/flood.ts";
import { floodStyle } from "../../../src/render/flood_style.ts";
import { type Algorithm, defineAlgorithm } from "../../declaration/algorithm.ts";
import type { Report } from "../../declaration/values.ts";
import { DEM, PRESET, SEA_LEVEL } from "../common.ts";

const spec = {
  id: "sea-level",
  group: "water",
  label: "Sea level",
  help: "Floods a terrain up to a height, or until a share of it is left as land.\n\n" +
    "Cells at or below the level are under water, and take the height of its surface.",
  tiling: "staged",
  bytesPerCell: 14,
  parameters: {
    dem: DEM,
    preset: {
      ...PRESET,
      presets: {
        "drowned-valleys": { label: "Drowned valleys", values: { landPercent: 75 } },
        "half-sea": { label: "Half sea", values: { landPercent: 50 } },
        "archipelago": { label: "Archipelago", values: { landPercent: 15 } },
      },
    },
    seaLevel: { ...SEA_LEVEL, help: "The height of the water. With no land-percent either: 0." },
    landPercent: {
      kind: "number",
      unit: "%",
      min: 0,
      max: 100,
      optional: true,
      rival: "seaLevel",
      label: "Land",
      help: "In place of a sea level: the water rises until this share of the true area is dry.",
    },
    flood: {
      kind: "choice",
      choices: ["all", "connected"],
      default: "all",
      label: "Flood",
      help: "Every low cell, land-locked basins included (all), or only those that the sea " +
        "reaches from an edge (connected). On a whole planet the sea is the largest body.",
    },
  },
  outputs: {
    output: {
      kind: "raster",
      style: "elevation",
      edits: "dem",
      label: "Flooded terrain",
      help: "The heights of the land and of the water's surface.",
    },
    depth: {
      kind: "raster",
      style: "depth",
      optional: true,
      label: "Depth",
      help: "The depth of the water, in the DEM's unit; 0 on land.",
    },
    coastline: {
      kind: "vector",
      geometry: "line",
      optional: true,
      label: "Coastline",
      help: "The shore, interpolated between cells, with the attribute level in metres.",
    },
  },
  report: {
    seaLevel: { label: "Sea level", unit: "m", recorded: { unless: ["landPercent"] } },
    landPercent: { label: "Land", unit: "%", recorded: false },
    seaArea: { label: "Area under water", unit: "m²" },
    waterVolume: { label: "Volume of the water", unit: "m³" },
  },
} as const;

/** @internal */
type Declaration = typeof spec;

/** Floods a terrain up to a height, or until a share of it is left as land. */
export const seaLevel: Algorithm<Declaration> = defineAlgorithm(
  spec,
  async (args, context) => {
    const { dem, seaLevel, landPercent, flood } = context.draft.coarsen(args);
    if (seaLevel !== undefined && landPercent !== undefined) {
      throw new ParameterError("Give sea-level or land-percent, not both.");
    }
    const { grid, values, zUnit } = dem;
    const metrics = cellMetrics(grid), metresPerUnit = metresPerHeightUnit(dem);
    const level = landPercent === undefined
      ? Math.fround((seaLevel ?? 0) / metresPerUnit)
      : await levelForLand(dem, metrics, landPercent, flood, context.part(0, 0.8));
    await context.progress(0.8);
    const wet = floodedCells(dem, metrics, level, flood);
    await context.progress(0.9);
    const report = floodReport(
      measureFlood(values, wet, metrics, level),
      seaLevel ?? level * metresPerUnit,
      metresPerUnit,
    );
    warnOfFlood(report, valueRange(values).min * metresPerUnit, landPercent, context);
    return {
      outputs: {
        output(): Surface {
          const surface = waterSurface(values, wet, level);
          const style = floodStyle(valueRange(surface), level, metresPerUnit);
          return { ...withHeights(dem, surface), style };
        },
        depth: () => ({ grid, zUnit, values: waterDepth(values, wet, level) }),
        coastline: () => coastline(dem, wet, level, report.seaLevel),
      },
      report,
    };
  },
  () => import("./sea_level_tiles.ts"),
);

export function floodReport(
  flooded: Flooded,
  seaLevel: number,
  metresPerUnit: number,
): Report<typeof spec> {
  const { seaArea, volume } = flooded;
  const landPercent = landPercentOf(flooded);
  return { seaLevel, landPercent, seaArea, waterVolume: volume * metresPerUnit };
}

/** `lowest` is the DEM's lowest height, in metres. */
export function warnOfFlood(
  { seaLevel, seaArea, landPercent }: Report<typeof spec>,
  lowest: number,
  askedPercent: number | undefined,
  context: Context,
): void {
  if (askedPercent !== undefined && askedPercent - landPercent > 1) {
    context.warn(
      `${landPercent.toFixed(1)}% is left as land, not ${askedPercent}%: a wide flat or a whole ` +
        "basin floods at that level.",
    );
  }
  if (seaArea > 0) return;
  const why = lowest > seaLevel
    ? `the lowest cell is at ${
      Number(lowest.toFixed(2))
    } m. Try a higher sea-level, or land-percent`
    : "the cells that low are land-locked. Try a higher sea-level, or flood all";
  context.warn(`Nothing is flooded at ${seaLevel} m: ${why}.`);
}

function coastline(
  { grid, values }: Surface,
  wet: Uint8Array,
  level: number,
  metres: number,
): Layer {
  // A dry basin touches no sea cell, so any height above the level hides it.
  const above = level + Math.max(1, Math.abs(level));
  const shore = values.map((height, cell) => !wet[cell] && height <= level ? above : height);
  return {
    name: "coastline",
    geometryKind: "line",
    crs: grid.crs,
    fields: { level: "real" },
    features: contourLines({ grid, values: shore }, level)
      .map((coordinates) => feature({ type: "LineString", coordinates }, { level: metres })),
    style: { color: "#1f5c8b", size: 0.3 },
  };
}
