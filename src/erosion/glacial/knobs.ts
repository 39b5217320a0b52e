// Rock is not even, and ice plucks it along its joints. That leaves knobs on a cirque's floor,
// buttresses on a trough's wall and teeth on an arête.
import { hash, randomAt, streamKey } from "../../core/numeric/random.ts";
import { meanCellSize } from "../../raster/metrics.ts";
import { averaged, fillGaps, type Size, splineRows } from "../../raster/rescale.ts";
import type { Site } from "../site.ts";
import type { GlacierPlan } from "./plan.ts";

// All were chosen by eye on Aigüestortes. In cirque widths: the widest body of rock, and the
// DEM's own shapes that count as knobs.
const WIDEST = 1.4, OWN_SHAPES = 0.27;
// The height of the two widest sizes against the rise of a trough's side over a cirque's width, that
// of each next size against the last, and the share of the DEM's own shapes that is kept.
const HEIGHT = 0.22, PERSISTENCE = 0.57, KEPT = 0.6;
// The mean size of a B-spline over even random numbers from −1 to 1.
const MEAN_SIZE = 0.22;

/** Writes how far each cell stands out of a smooth bed. */
export function findKnobs(knobs: Float32Array, site: Site, plan: GlacierPlan): void {
  const { width, height, wraps, heights, seaHeight = -Infinity } = site;
  const { cirqueWidth, steepness } = plan, size = meanCellSize(site.metrics);
  const every = (metres: number): Size => ({
    width: Math.ceil(width * Math.min(1, size / metres)),
    height: Math.ceil(height * Math.min(1, size / metres)),
  });
  for (let cell = 0; cell < knobs.length; cell++) knobs[cell] = Math.max(heights[cell], seaHeight);
  const wide = every(OWN_SHAPES * cirqueWidth);
  const smoothAt = splineRows(fillGaps(averaged(knobs, site, wide), wide), wide, site, wraps);
  for (let row = 0, cell = 0; row < height; row++) {
    const smooth = smoothAt(row);
    for (let col = 0; col < width; col++, cell++) knobs[cell] = KEPT * (knobs[cell] - smooth[col]);
  }
  for (let octave = 0; WIDEST * cirqueWidth / 2 ** octave > size; octave++) {
    const bodies = every(WIDEST * cirqueWidth / 2 ** octave),
      key = hash(streamKey(plan.seed, "joints"), octave);
    const values = new Float32Array(bodies.width * bodies.height);
    for (let body = 0; body < values.length; body++) values[body] = 2 * randomAt(key, body) - 1;
    const rowAt = splineRows(values, bodies, site, wraps);
    const rise = HEIGHT * PERSISTENCE ** Math.max(0, octave - 1) * steepness * cirqueWidth;
    for (let row = 0, cell = 0; row < height; row++) {
      const line = rowAt(row);
      // The crease where the spline changes its sign is a joint.
      for (let col = 0; col < width; col++) {
        knobs[cell++] += rise * (Math.abs(line[col]) - MEAN_SIZE);
      }
    }
  }
}
