// Ranges bend the westerlies into standing waves: a ridge over the range, and a trough in its lee.
// The model is Charney and Eliassen's (1949), for one belt in each hemisphere.
import { AIR_HEIGHT, DAY, SPIN } from "../physics.ts";
import { type Cells, cellsOf, type Globe, LATITUDES, ROWS, rowSpacing } from "./globe.ts";

/** Their values: the westerlies' m/s, and the seconds in which a wave fades. */
const SPEED = 17, FADING = 5 * DAY;
/** Radians: the latitude of their middle, and their breadth. */
const MIDDLE = Math.PI / 4, BREADTH = 0.6;
const HARMONICS = 8;

/** Metres that the air over each cell has been carried toward its pole. */
export function meandersOf(globe: Globe): Cells {
  const { width, height, radius } = globe, shift = cellsOf(globe);
  const turning = 2 * SPIN * Math.sin(MIDDLE), beta = 2 * SPIN * Math.cos(MIDDLE) / radius;
  const length = width * rowSpacing(globe) * Math.cos(MIDDLE);
  for (const side of [1, -1]) {
    const weights = LATITUDES.map((latitude) =>
      Math.exp(-((3 * (side * latitude - MIDDLE) / BREADTH) ** 2))
    );
    const total = weights.reduce((sum, weight) => sum + weight);
    const ranges = new Float64Array(width), wave = new Float64Array(width);
    height.forEach((metres, cell) =>
      ranges[cell % width] += metres * weights[Math.floor(cell / width)] / total
    );
    for (let harmonic = 1; harmonic <= HARMONICS; harmonic++) {
      const along = 2 * Math.PI * harmonic / length, step = 2 * Math.PI * harmonic / width;
      const square = along ** 2 + (Math.PI / (BREADTH * radius)) ** 2;
      const detuning = square - beta / SPEED, damping = square / (along * SPEED * FADING);
      const gain = 2 / width * turning / (AIR_HEIGHT * SPEED * Math.hypot(detuning, damping));
      const lead = Math.atan2(damping, detuning);
      const cosine = ranges.reduce((sum, metres, col) => sum + metres * Math.cos(step * col), 0);
      const sine = ranges.reduce((sum, metres, col) => sum + metres * Math.sin(step * col), 0);
      for (let col = 0; col < width; col++) {
        const phase = step * col + lead;
        wave[col] += gain * (cosine * Math.cos(phase) + sine * Math.sin(phase));
      }
    }
    for (let row = 0; row < ROWS; row++) {
      const reach = Math.sqrt(weights[row]);
      for (let col = 0; col < width; col++) shift[row * width + col] += reach * wave[col];
    }
  }
  // The waves are linear, but no air comes from beyond the belt.
  return shift.map((metres) => Math.max(-BREADTH * radius, Math.min(BREADTH * radius, metres)));
}
