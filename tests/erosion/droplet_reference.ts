// The droplet rules written plainly: one droplet at a time, anywhere on a grid of square cells,
// with `pits stop`. Tests hold the kernel to it, and the benchmark times the kernel against it.
import { BRUSH_SIZES, LIFE, MAX_ROLLS } from "../../src/erosion/droplet/rules.ts";
import { randomAt, randomSequence } from "../../src/core/numeric/random.ts";

function coneOf(radius) {
  const cone = [], reach = Math.ceil(radius) - 1;
  for (let row = -reach; row <= reach; row++) {
    for (let col = -reach; col <= reach; col++) {
      const weight = 1 - Math.hypot(col, row) / radius;
      if (weight > 0) cone.push({ col, row, weight });
    }
  }
  const total = cone.reduce((sum, { weight }) => sum + weight, 0);
  return {
    cols: Int32Array.from(cone, ({ col }) => col),
    rows: Int32Array.from(cone, ({ row }) => row),
    weights: Float64Array.from(cone, ({ weight }) => weight / total),
  };
}

/** Changes `heights` in place. `radius` is in cells, and volumes are in height × cells. */
export function plainDroplets(heights, width, rules) {
  const { inertia, capacity, erosionRate, depositionRate, evaporation, radius, typicalDrop } =
    rules;
  const height = heights.length / width, flow = new Float32Array(heights.length);
  const random = randomSequence(rules.seed, "plain droplets");
  const brushes = BRUSH_SIZES.map((size) => coneOf(size * radius)), widest = brushes.at(-1);

  // No deposit is thicker than this at once, and no load is more than can be let down so.
  const footprint = 1 / Math.max(...widest.weights), layer = 0.3 * typicalDrop * footprint;

  // No cell passes `limit`, which is what rules out holes and spikes.
  function paint({ cols, rows, weights }, col, row, volume, limit, sign) {
    let moved = 0;
    for (let i = 0; i < weights.length; i++) {
      const x = col + cols[i], y = row + rows[i], cell = y * width + x;
      if (x < 0 || x >= width || y < 0 || y >= height) continue;
      const share = Math.min(weights[i] * volume, Math.max(0, (limit - heights[cell]) * sign));
      heights[cell] += share * sign;
      moved += share;
    }
    return moved;
  }

  const inside = (x, y) => x >= 0 && y >= 0 && x < width - 1 && y < height - 1;

  function heightAt(x, y) {
    const cell = Math.floor(y) * width + Math.floor(x),
      u = x - Math.floor(x),
      v = y - Math.floor(y);
    return (heights[cell] * (1 - u) + heights[cell + 1] * u) * (1 - v) +
      (heights[cell + width] * (1 - u) + heights[cell + width + 1] * u) * v;
  }

  function fall(x, y, fallen, leastGully) {
    if (!inside(x, y)) return;
    let east = 0, south = 0, energy = 0, sediment = 0, water = 1;
    let col = Math.round(x), row = Math.round(y);
    for (let step = 0; step < LIFE; step++) {
      const cell = Math.floor(y) * width + Math.floor(x), here = heightAt(x, y);
      const u = x - Math.floor(x), v = y - Math.floor(y);
      flow[cell] += water * (1 - u) * (1 - v);
      flow[cell + 1] += water * u * (1 - v);
      flow[cell + width] += water * (1 - u) * v;
      flow[cell + width + 1] += water * u * v;
      const a = heights[cell], b = heights[cell + 1];
      const c = heights[cell + width], d = heights[cell + width + 1];
      east = east * inertia - ((b - a) * (1 - v) + (d - c) * v) * (1 - inertia) / typicalDrop;
      south = south * inertia - ((c - a) * (1 - u) + (d - b) * u) * (1 - inertia) / typicalDrop;
      // Chance turns it a little, and so does the grain of each patch of ground.
      const grain = randomAt(rules.seed, 2 * col + row >> 4, 2 * row - col >> 4);
      const turn = 0.15 * (2 * random() - 1) + 0.35 * (2 * grain - 1), ahead = east;
      east -= turn * south;
      south += turn * ahead;
      const length = Math.sqrt(east * east + south * south);
      if (length === 0) break;
      x += east /= length;
      y += south /= length;
      if (!inside(x, y)) return;
      const next = heightAt(x, y), drop = here - next;
      // Speed squared: 1 on a long slope of the usual steepness. A rise too great ends the run.
      energy = 0.75 * energy + 0.25 * drop / typicalDrop;
      if (energy <= 0) break;
      // The load is let down over the last third of the run, and not in a heap at its end.
      const fading = Math.min(1, 3 * (LIFE - 1 - step) / LIFE);
      // Droplets that follow others run in their water, and carry more. So grooves grow.
      const catchment = flow[row * width + col] / fallen,
        power = capacity * Math.max(0, drop) * water;
      const spare = fading *
          Math.min(
            MAX_ROLLS * layer,
            power * Math.sqrt(energy) * Math.min(Math.max(catchment, 10), 250) / 10,
          ) -
        sediment;
      if (spare > 0) {
        // Each loosens little, so that a gully is cut all along, and not only at its head.
        const rank = Number(catchment > leastGully) + Number(catchment > 2.5 * leastGully);
        const bite = erosionRate *
          power * (0.35 + 0.18 * rank) / (1 + catchment / 150);
        const size = Math.max(rank, Number(bite > 0.4 * layer) + Number(bite > 0.8 * layer));
        sediment += paint(brushes[size], col, row, Math.min(bite, spare * erosionRate), next, -1);
      } else {
        sediment -= paint(
          widest,
          col,
          row,
          Math.min(layer, -spare * depositionRate),
          here + typicalDrop * Math.sqrt(footprint),
          1,
        );
      }
      water *= 1 - evaporation;
      col = Math.round(x);
      row = Math.round(y);
    }
    const sides = [-width, -1, 1, width].map((step) => heights[row * width + col + step]);
    const brim = sides.reduce((sum, side) => sum + side) / 4;
    if (brim) sediment -= paint(brushes[0], col, row, sediment, brim, 1);
    // A great load is let down in layers, and between them the droplet rolls off its own heap.
    for (let roll = 0; sediment > layer && roll < MAX_ROLLS; roll++) {
      sediment -= paint(widest, col, row, layer, Infinity, 1);
      let lowest = row * width + col;
      for (let y = Math.max(0, row - 1); y <= Math.min(height - 1, row + 1); y++) {
        for (let x = Math.max(0, col - 1); x <= Math.min(width - 1, col + 1); x++) {
          if (heights[y * width + x] < heights[lowest]) lowest = y * width + x;
        }
      }
      col = lowest % width;
      row = (lowest - col) / width;
    }
    paint(widest, col, row, sediment, Infinity, 1);
  }

  const showers = Math.max(8, Math.ceil(16 * rules.droplets));
  for (let shower = 1; shower <= showers; shower++) {
    const leastGully = 12 * (110 / 12) ** (shower / showers);
    for (let left = Math.round(rules.droplets * heights.length / showers); left > 0; left--) {
      fall(
        random() * width - 0.5,
        random() * height - 0.5,
        rules.droplets * shower / showers,
        leastGully,
      );
    }
  }
}

/** The defaults of droplet-erosion. */
export const USUAL_RULES = {
  inertia: 0.05,
  capacity: 4,
  erosionRate: 0.3,
  depositionRate: 0.3,
  evaporation: 0.01,
  radius: 3,
  seed: 1,
};
