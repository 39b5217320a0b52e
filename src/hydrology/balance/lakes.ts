// The lakes of a water balance.
import type { Context } from "../../core/context.ts";
import type { DemDomain } from "../../flow/domain.ts";
import { codeOffsets } from "../../flow/lattice.ts";
import type { LakeLimits, Lakes } from "../lakes.ts";
import { requireRoomForShapes } from "../shape_budget.ts";
import type { WaterBalance } from "./water_balance.ts";

export function balancedLakes(
  { heights, width, metrics }: DemDomain,
  balance: WaterBalance,
  { minArea, minDepth, metresPerUnit }: LakeLimits,
  context: Context,
): Lakes {
  const kept = balance.waters.map((water) => {
    let area = 0, volume = 0, depth = 0;
    for (const cell of water.cells) {
      const size = metrics.area[Math.floor(cell / width)];
      area += size;
      volume += size * (water.level - heights[cell]) * metresPerUnit;
      depth = Math.max(depth, water.level - heights[cell]);
    }
    return { water, area, volume, depth };
  }).filter(({ area, depth }) => area > 0 && area >= minArea && depth * metresPerUnit >= minDepth)
    .sort((a, b) => b.area - a.area || a.water.pit - b.water.pit);
  requireRoomForShapes("lakes", kept.length, 0, context);
  const indices = new Int32Array(heights.length).fill(-1), offsets = codeOffsets(balance);
  kept.forEach(({ water }, index) => water.cells.forEach((cell) => indices[cell] = index));
  return {
    indices,
    attributes: kept.map(({ water, area, volume, depth }, index) => ({
      id: index + 1,
      level: water.level,
      max_depth: depth,
      area,
      volume,
      inflow: water.evaporation + water.overflow,
      outflow: water.overflow,
      salt: +(water.exit < 0),
    })),
    outlets: kept.map(({ water: { exit } }) =>
      indices[exit] >= 0 ? exit + offsets[balance.codes[exit]] : exit
    ),
  };
}
