// The faces that real heights, temperatures and rain give a hex.
import type { Faces } from "./bands.ts";

export const LANDFORMS = ["lowland", "upland", "hills", "mountains"] as const;

// The span of heights in a hex of 10 km that makes hills, and mountains. It grows with the size of
// the hex, and high ground needs less. All chosen by eye, on the samples and on Iceland, the
// Pyrenees and the Riviera.
const HILLS = { span: 240, growth: 0.52 },
  MOUNTAINS = { span: 740, growth: 0.38 },
  USUAL_SIZE = 10_000;
const HEIGHT_THAT_DOUBLES = 6000, AROUND = 0.3, LOWLAND = 150;
// The mm a year at which each next face of moisture starts, at 0 °C and at 25 °C, since warm land
// needs more. They follow the desert, steppe, forest and rainforest of the Whittaker table.
const COLD_LIMITS = [200, 320, 450, 1100], WARM_LIMITS = [300, 650, 1050, 1800], WARM = 25;

/** The index in `LANDFORMS` of each hex. Heights are above the sea; all are metres. */
export function landformsOf(
  heights: Float64Array,
  reliefs: Float64Array,
  isLand: (hex: number) => boolean,
  neighbours: Int32Array,
  hexSize: number,
): Uint8Array {
  const [hills, mountains] = [HILLS, MOUNTAINS].map(({ span, growth }) =>
    span * (hexSize / USUAL_SIZE) ** growth
  );
  return Uint8Array.from(heights, (height, hex) => {
    let sum = reliefs[hex], count = 1;
    for (const other of neighbours.subarray(6 * hex, 6 * hex + 6)) {
      if (other >= 0 && isLand(other)) sum += reliefs[other], count++;
    }
    const relief = (1 - AROUND) * reliefs[hex] + AROUND * sum / count;
    const raised = relief * (1 + Math.max(0, height) / HEIGHT_THAT_DOUBLES);
    return raised >= mountains ? 3 : raised >= hills ? 2 : height >= LOWLAND ? 1 : 0;
  });
}

/** The landforms spread over a table's faces of land. */
export function landformFace(landform: number, [low, high]: Faces): number {
  return Math.round(low + (high - low) * landform / (LANDFORMS.length - 1));
}

/** From 1, desert, to 5, rainforest. */
export function moistureFace(rain: number, celsius: number): number {
  const warmth = Math.max(0, Math.min(1, celsius / WARM));
  return 1 +
    COLD_LIMITS.filter((cold, at) => rain >= cold + warmth * (WARM_LIMITS[at] - cold)).length;
}
