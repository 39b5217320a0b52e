// The slope at which a hillside stands, in the DEM's unit for each metre.
import { randomAt } from "../../core/numeric/random.ts";
import { forGradients } from "../../raster/gradients.ts";
import type { Field } from "../../raster/raster.ts";
import { averaged, type Size, splined, splineRows } from "../../raster/rescale.ts";
import type { Site } from "../site.ts";

// In cells: the surroundings that set a talus slope, and a body of stronger or weaker rock.
const SURROUNDINGS = 8, ROCK_BODY = 3;
// The natural logarithm of the strongest body against the usual one. Even rock makes ruled slopes.
const CONTRAST = 1;
const RADIANS = Math.PI / 180;

export function talusOfAngles(degrees: Field, metresPerUnit: number): Field {
  const slopeOf = (angle: number): number =>
    Math.fround(Math.tan(Math.fround(angle) * RADIANS) / metresPerUnit);
  return typeof degrees === "number" ? slopeOf(degrees) : degrees.map(slopeOf);
}

/** `gain` times the slope around each cell, or times `usual`: rugged land may stay rugged. */
export function talusOfSite(site: Site, usual: number, gain: number, key: number): Float32Array {
  const { width, height, heights, metrics, outlets, wraps } = site;
  const slopes = new Float32Array(heights.length).fill(NaN);
  forGradients(heights, metrics, outlets, (slope, cell) => slopes[cell] = slope);
  const every = (cells: number): Size => ({
    width: Math.ceil(width / cells),
    height: Math.ceil(height / cells),
  });
  const wide = every(SURROUNDINGS), bodies = every(ROCK_BODY);
  const around = averaged(slopes, site, wide).map((slope) =>
    gain * (slope > usual ? slope : usual)
  );
  const talus = splined(around, wide, site, wraps), mean = Math.sinh(CONTRAST) / CONTRAST;
  const strengths = new Float32Array(bodies.width * bodies.height).map((_, body) =>
    Math.exp(CONTRAST * (2 * randomAt(key, body % bodies.width, body / bodies.width | 0) - 1)) /
    mean
  );
  const rows = splineRows(strengths, bodies, site, wraps);
  for (let row = 0, cell = 0; row < height; row++) {
    const strength = rows(row);
    for (let col = 0; col < width; col++) talus[cell++] *= strength[col];
  }
  return talus;
}
