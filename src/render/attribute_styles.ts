// Fixed scales where the quantity allows, so that two maps can be compared.
import type { RasterStyle } from "../core/style.ts";

function ramp(...stops: [value: number, color: string, label?: string][]): RasterStyle {
  return { kind: "ramp", entries: stops.map(([value, color, label]) => ({ value, color, label })) };
}

const SLOPE_STYLE = ramp(
  [0, "#f7f6ee", "0°"],
  [5, "#f3e7b3", "5°"],
  [15, "#efbd6b", "15°"],
  [30, "#d4693a", "30°"],
  [45, "#8e2444", "45°"],
  [60, "#35123f", "60°"],
);

/** The colours of flow directions. */
const ASPECT_STYLE = ramp(
  [-1, "#d5d8dc", "Level"],
  [0, "#bcd996", "North"],
  [45, "#78bd9c", "North-east"],
  [90, "#4f97a3", "East"],
  [135, "#4a68a0", "South-east"],
  [180, "#8770ad", "South"],
  [225, "#cc8aa6", "South-west"],
  [270, "#f4b896", "West"],
  [315, "#f6e6a8", "North-west"],
  [360, "#bcd996", "North again"],
);

const WETNESS_STYLE = ramp(
  [3, "#a8702d", "3, dry"],
  [5, "#dfc38a", "5"],
  [7, "#f3f0e2", "7"],
  [10, "#8ccbc0", "10"],
  [14, "#2c80b0", "14"],
  [20, "#0b2560", "20, wet"],
);

const ABOVE_RIVER_STYLE = ramp(
  [0, "#17509b", "0 m"],
  [2, "#4a9bcb", "2 m"],
  [5, "#a5d6d2", "5 m"],
  [15, "#eef1d8", "15 m"],
  [50, "#e3cd98", "50 m"],
  [150, "#b98d5a", "150 m"],
  [500, "#68452a", "500 m"],
);

export const ATTRIBUTE_STYLES = {
  "slope": SLOPE_STYLE,
  "aspect": ASPECT_STYLE,
  "wetness": WETNESS_STYLE,
  "above-river": ABOVE_RIVER_STYLE,
} as const;
