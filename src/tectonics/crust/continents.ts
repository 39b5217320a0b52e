// The crust that a world starts with, from its mosaic of terranes.
import type { Context } from "../../core/context.ts";
import { hash, randomSequence } from "../../core/numeric/random.ts";
import { blurred } from "../../mesh/blur.ts";
import { borderNodes, foreignNeighbour } from "../../mesh/regions.ts";
import { separation } from "../../mesh/space.ts";
import { smooth, weightedQuantile } from "../../mesh/values.ts";
import { type PlateLayout, scatter } from "../plates/layout.ts";
import { ancestor, Mosaic, type Terrane, trait } from "../plates/terranes.ts";
import type { World } from "../world.ts";
import { bump, ramp } from "./crust.ts";

/** A value for each node. */
export interface StartingCrust {
  /** Indexes into the layout's plates. */
  readonly owners: Uint8Array;
  readonly thickness: Float32Array;
  readonly weakness: Float32Array;
  readonly buoyancy: Float32Array;
  readonly relief: Float32Array;
}

// The numbers of a terrane.
const LIGHTNESS = 0, FRAILTY = 1, SWELL = 2;
// The smallest terranes that shape a continent.
const BLOCK_RANK = 3;

// The rest were chosen by eye, beside ETOPO5. Lists go by rank, and lengths are km.
const CRATONS = 7;
const LIGHTNESSES = [0.45, 0.35, 0.22, 0.12],
  FRAILTIES = [0, 0.4, 0.4, 0.3, 0.26],
  FINE_FRAILTY = 0.2;
// In metres: the greatest swell or basin, and the highest worn range along a suture.
const SWELLS = [300, 380, 380, 260];
const SUTURES = [{ height: 7000, width: 330 }, { height: 1300, width: 240 }];
// How far the crust evens out the edges of terranes: at coasts, and between swells.
const COAST_BLUR = 100, SWELL_BLUR = 260;
// A wider blur, and its weight, which gathers the light terranes into great masses.
const MASS_BLUR = 800, MASS = 2;
// The heart of a continent floats higher than its rim: by metres, over km.
const KEEL = 1300, KEEL_BLUR = 500;

export async function startingCrust(
  world: World,
  layout: PlateLayout,
  context: Context,
): Promise<StartingCrust> {
  const { mesh } = world, mosaic = new Mosaic(mesh, world.settings.seed);
  const lightnessOf = lightnessIn(world, layout), owners = new Uint8Array(mesh.size);
  const [lightness, swells, weakness] = [0, 1, 2].map(() => new Float32Array(mesh.size));
  const ids = SUTURES.map(() => new Int32Array(mesh.size));
  // Nodes with near numbers mostly share a terrane, and so these values.
  let last: Terrane | undefined, block: Terrane | undefined;
  function survey(node: number): void {
    const terrane = mosaic.at(mesh.point(node)), own = ancestor(terrane, BLOCK_RANK);
    weakness[node] = terrane === last
      ? weakness[node - 1]
      : Math.max(0.02, Math.min(1, 0.5 + sumOf(terrane, FRAILTY, FRAILTIES)));
    lightness[node] = own === block ? lightness[node - 1] : lightnessOf(own);
    swells[node] = own === block ? swells[node - 1] : 2 * sumOf(own, SWELL, SWELLS);
    owners[node] = layout.ownerOf(node, terrane);
    for (let rank = 0; rank < ids.length; rank++) ids[rank][node] = ancestor(own, rank).id;
    last = terrane, block = own;
  }
  for (let node = 0; node < mesh.size; node++) {
    survey(node);
    if (node % 16384 === 0) await context.progress(0.6 * node / mesh.size);
  }
  smooth(mesh, weakness, Math.min(2, (35 / mesh.spacing) ** 2));
  const sharp = blurred(mesh, lightness, COAST_BLUR), broad = blurred(mesh, lightness, MASS_BLUR);
  // A user's light plate is continent right up to its edge.
  const mass = world.settings.givenPlates ? 0 : MASS;
  for (let node = 0; node < mesh.size; node++) lightness[node] = sharp[node] + mass * broad[node];
  const thickness = thicknessOf(world, lightness, weakness);
  await context.progress(0.8);
  const relief = new Float32Array(mesh.size);
  ids.forEach((labels, rank) => weld(world, rank, labels, weakness, relief));
  const buoyancy = blurred(mesh, swells, SWELL_BLUR), heart = blurred(mesh, thickness, KEEL_BLUR);
  for (let node = 0; node < mesh.size; node++) {
    buoyancy[node] += KEEL * thickness[node] * (heart[node] - 0.8);
  }
  return { owners, thickness, weakness, relief, buoyancy };
}

/** One trait of a terrane and of those that it is part of, each from -½ to ½ times its weight. */
function sumOf(terrane: Terrane, which: number, weights: readonly number[]): number {
  let sum = 0;
  for (let part: Terrane | undefined = terrane; part; part = part.parent) {
    sum += (part.rank < weights.length ? weights[part.rank] : FINE_FRAILTY) *
      (trait(part, which) - 0.5);
  }
  return sum;
}

/** Continents are the lightest terranes: those of light plates, and those around old cratons. */
function lightnessIn(world: World, layout: PlateLayout): (block: Terrane) => number {
  const { space } = world.mesh, random = randomSequence(world.settings.seed, "cratons");
  const cratons = scatter(world, CRATONS, random)
    .map((centre) => ({ centre, radius: Math.sqrt(space.area) * (0.17 + 0.17 * random()) }));
  const densities = layout.plates.map(({ density }) => density);
  const densest = Math.max(...densities), range = densest - Math.min(...densities) || 1;
  const known = new Map<number, number>();
  return (block) => {
    const { id, centre } = block;
    if (known.has(id)) return known.get(id)!;
    let sum = layout.densityWeight * (densest - densities[layout.plateAt(centre)]) / range +
      sumOf(block, LIGHTNESS, LIGHTNESSES);
    for (const craton of cratons) {
      sum += 0.7 * bump(separation(space, centre, craton.centre), 0, craton.radius);
    }
    known.set(id, sum);
    return sum;
  };
}

/** Continents thin out towards their edges, over a wider belt where they are weak. */
function thicknessOf(world: World, lightness: Float32Array, weakness: Float32Array): Float32Array {
  const { mesh, spread } = world, land = world.settings.landPercent / 100;
  // More than the land: shelves drown, and collisions use some up.
  const share = Math.min(1, land + 0.44 * land * (1 - land) + 0.015);
  const limit = weightedQuantile(lightness, mesh.areas, 1 - share);
  const continental = new Uint8Array(mesh.size);
  for (let node = 0; node < mesh.size; node++) continental[node] = Number(lightness[node] >= limit);
  const thickness = new Float32Array(continental);
  const shore = borderNodes(mesh, continental)
    .map((node) => ({ node, point: mesh.point(node), reach: 600 }));
  const nodes = spread.from(shore, continental);
  for (let at = 0; at < nodes.length; at++) {
    const node = nodes[at], distance = spread.distance[node] + mesh.spacing / 2;
    thickness[node] = continental[node]
      ? Math.min(1, 0.55 + 0.45 * distance / (100 + 400 * weakness[node] ** 2))
      : 0.5 * Math.max(0, 1 - distance / 650) ** 3;
  }
  return thickness;
}

/** Some terranes of one rank meet in worn ranges. */
function weld(
  { mesh, spread }: World,
  rank: number,
  ids: Int32Array,
  weakness: Float32Array,
  relief: Float32Array,
): void {
  const { height, width } = SUTURES[rank];
  const borders = borderNodes(mesh, ids).map((node) => {
    const pair = ids[node] ^ ids[foreignNeighbour(mesh, ids, node)];
    const share = ramp(hash(pair, rank) / 2 ** 32, 0.6, 1);
    return { node, point: mesh.point(node), reach: width, share };
  }).filter(({ share }) => share > 0);
  const nodes = spread.from(borders, new Uint8Array(mesh.size));
  for (let at = 0; at < nodes.length; at++) {
    const node = nodes[at], crest = bump(spread.distance[node], 0, width) ** 2;
    relief[node] += height * borders[spread.source[node]].share * crest * 2 * weakness[node] ** 2;
  }
}
