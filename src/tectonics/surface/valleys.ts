// Rivers cut the last few million years' valleys into the land, by the implicit stream-power scheme
// of Braun and Willett (2013). The crust rebounds as it is unloaded, which lifts the peaks.
import type { Context } from "../../core/context.ts";
import type { Mesh } from "../../mesh/mesh.ts";
import { smooth } from "../../mesh/values.ts";
import { MinHeap } from "../../core/numeric/heap.ts";
import { randomAt, streamKey } from "../../core/numeric/random.ts";
import type { World } from "../world.ts";

const PASSES = 4;
const ERODIBILITY = 0.11;
const REBOUND = 0.85;
// Rivers cut down to the sea of an ice age, and its return drowns their mouths.
const LOW_SEA = -130;
// Shallower water that is cut off from the ocean is a basin, and sediment fills this share of it.
const OCEAN = -1800, SILTED = 0.85;

export async function carveValleys(
  { mesh, settings }: World,
  heights: Float32Array,
  weakness: Float32Array,
  context: Context,
): Promise<void> {
  const key = streamKey(settings.seed, "rivers");
  const receivers = new Int32Array(mesh.size), drained = new Float32Array(mesh.size);
  let level = LOW_SEA;
  for (const node of route(mesh, heights, receivers, key, OCEAN)) {
    level = Math.max(level, heights[node]);
    if (level > LOW_SEA) heights[node] += SILTED * (level - heights[node]);
  }
  const before = heights.slice();
  for (let pass = 0; pass < PASSES; pass++) {
    await context.progress(pass / PASSES);
    const order = route(mesh, heights, receivers, key, LOW_SEA);
    for (const node of order) drained[node] = mesh.areas[node];
    for (let index = order.length - 1; index >= 0; index--) {
      drained[receivers[order[index]]] += drained[order[index]];
    }
    for (const node of order) {
      const below = Math.max(LOW_SEA, heights[receivers[node]]);
      if (below >= heights[node]) continue;
      const power = ERODIBILITY * (0.5 + weakness[node]) * Math.sqrt(drained[node]) / mesh.spacing;
      heights[node] = (heights[node] + power * below) / (1 + power);
    }
  }
  const unloading = before.map((height, node) => height - heights[node]);
  smooth(mesh, unloading, 5);
  for (let node = 0; node < mesh.size; node++) {
    heights[node] += REBOUND * Math.min(unloading[node], Math.max(0, 0.6 * heights[node]));
  }
}

/** Floods the land from the sea. Returns its nodes, each after the one that it drains to. */
function route(
  mesh: Mesh,
  heights: Float32Array,
  receivers: Int32Array,
  key: number,
  sea: number,
): number[] {
  const { size, first, links } = mesh, WAITING = 1, DRAINED = 2;
  const heap = new MinHeap(), order: number[] = [], state = new Uint8Array(size);
  for (let node = 0; node < size; node++) if (heights[node] <= sea) state[node] = DRAINED;
  const offerAround = (node: number): void => {
    for (let link = first[node]; link < first[node + 1]; link++) {
      if (state[links[link]]) continue;
      state[links[link]] = WAITING;
      heap.push(links[link], heights[links[link]]);
    }
  };
  for (let node = 0; node < size; node++) if (state[node] === DRAINED) offerAround(node);
  while (heap.size > 0) {
    const node = heap.pop();
    let best = -Infinity;
    for (let link = first[node]; link < first[node + 1]; link++) {
      if (state[links[link]] !== DRAINED) continue;
      // By chance among the ways down, or rivers would run straight along the lattice.
      const pull = (heights[node] - heights[links[link]]) * (0.1 + randomAt(key, link));
      if (pull > best) best = pull, receivers[node] = links[link];
    }
    state[node] = DRAINED;
    order.push(node);
    offerAround(node);
  }
  return order;
}
