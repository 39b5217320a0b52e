import type { RasterStyle } from "../core/style.ts";
import { rasterStyle } from "./raster_styles.ts";

const WATER = "#8fbfdc";

/** Height tints, with water for exactly `level`: dry basins may lie below it. */
export function floodStyle(
  { min, max }: { min: number; max: number },
  level: number,
  metresPerUnit: number,
): RasterStyle {
  const top = Math.max(max - level, Math.abs(level) / 1000, 1e-3);
  const [lowest, ...land] = rasterStyle("elevation", { min: 0, max: top }, metresPerUnit).entries;
  const shore = top / 1e5;
  const at = (height: number, color: string, label = ""): RasterStyle["entries"][number] => ({
    value: level + height,
    color,
    label: label || (level + height).toLocaleString("en", { maximumSignificantDigits: 5 }),
  });
  return {
    kind: "ramp",
    entries: [
      ...min < level ? [at(-shore, lowest.color, "Dry basin")] : [],
      at(0, WATER, "Water"),
      at(shore, lowest.color, "Shore"),
      ...land.map(({ value, color }) => at(value, color)),
    ],
  };
}
