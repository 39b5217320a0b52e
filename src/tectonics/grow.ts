// One run of the model: from new plates or a saved state to the shaped land.
import type { Context } from "../core/context.ts";
import { ParameterError } from "../core/errors.ts";
import type { Crs } from "../raster/crs.ts";
import { describeSize, type Grid } from "../raster/grid.ts";
import { type Surface, valueRange } from "../raster/raster.ts";
import type { Layer } from "../vector/layer.ts";
import { coarsenedWorld } from "./coarsen.ts";
import { applyEvent } from "./events/events.ts";
import { createPlates } from "./genesis.ts";
import { Frames } from "./layers/areas.ts";
import { MAX_CELL_LEVEL } from "./layers/cells.ts";
import type { Scene } from "./layers/scene.ts";
import { givenEvents, givenLayout } from "./layers/user_layers.ts";
import { type ModelDomain, modelDomainOf, type Shape } from "./model_domain.ts";
import { randomLayout } from "./plates/layout.ts";
import { simulate } from "./simulate.ts";
import { decodeState } from "./state.ts";
import { elevationOf } from "./surface/elevation.ts";
import { snapshotOf } from "./surface/snapshot.ts";
import { surfaceOf } from "./surface/surface.ts";
import { type Settings, World } from "./world.ts";

/** What a world starts from. */
export interface Origin extends Omit<Settings, "givenPlates"> {
  readonly resume?: Uint8Array;
  readonly plateLayer?: Layer;
}

/** Times are in Myr. */
export interface Growth extends Origin {
  readonly duration: number;
  readonly frameInterval?: number;
  readonly events?: Layer;
  /** Reprojects the user's layers. */
  readonly layerIn: (layer: Layer, crs: Crs | null) => Promise<Layer>;
}

interface Wanted {
  readonly grid: Grid;
  readonly cells: boolean;
  readonly frames: boolean;
  /** For a draft: once formed, the plates move on a mesh of this lower level. */
  readonly roughLevel?: number;
}

/** The figures that a run reports. Heights are in metres, and areas in m². */
export type WorldFacts = Record<
  | "time"
  | "cellCount"
  | "plateCount"
  | "landShare"
  | "highest"
  | "lowest"
  | "crustMade"
  | "crustDestroyed"
  | "impactCount",
  number
>;

const USUAL_FRAMES = 15, MAX_FRAMES = 500;
// The last date that QGIS can play is 8,000 years after the first frame's.
const LAST_FRAME_TIME = 7500;
const BYTES_PER_GRID_CELL = 18, BYTES_PER_LAND_CELL = 50;

export async function openWorld(
  shape: Shape,
  origin: Origin,
  context: Context,
): Promise<{ domain: ModelDomain; world: World }> {
  const { seed, timeStep, landPercent, impacts, hotspots, plateLayer, resume } = origin;
  if (resume && plateLayer) throw new ParameterError("Give resume or plate-layer, not both.");
  if (resume) return await decodeState(resume, shape.kind, context);
  const plates = plateLayer?.features.length ?? origin.plates, givenPlates = !!plateLayer;
  const domain = modelDomainOf(shape, plates, context);
  const settings = { seed, plates, givenPlates, timeStep, landPercent, impacts, hotspots };
  return { domain, world: new World(domain.mesh, settings) };
}

export async function growWorld(
  domain: ModelDomain,
  world: World,
  args: Growth,
  wanted: Wanted,
  context: Context,
): Promise<{ scene: Scene; dem: Surface; frames?: Frames }> {
  const { grid } = wanted, start = world.history.time, end = start + args.duration;
  const perCell = BYTES_PER_GRID_CELL + BYTES_PER_LAND_CELL * world.settings.landPercent / 100;
  context.requireMemory(
    domain.bytes + grid.width * grid.height * perCell,
    describeSize(grid),
  );
  if (wanted.cells && domain.shape.level > MAX_CELL_LEVEL) {
    throw new ParameterError(`cells needs a level of at most ${MAX_CELL_LEVEL}.`);
  }
  const level = wanted.roughLevel, exact = domain;
  if (level) domain = modelDomainOf({ ...domain.shape, level }, world.settings.plates, context);
  const frames = wanted.frames ? framesOf(domain, args, end) : undefined;
  const events = args.events
    ? givenEvents(domain, await onChart(args.events, domain, args), start, end)
    : [];
  if (events.some(({ time }) => time > end)) {
    context.warn(`Some events fall after ${end} Myr. They are kept in state for a later run.`);
  }
  if (!args.resume) {
    const layout = args.plateLayer
      ? givenLayout(exact, await onChart(args.plateLayer, domain, args), args.seed)
      : randomLayout(world);
    await createPlates(world, layout, context.part(0, 0.1, "Forming plates"));
  }
  if (level) world = coarsenedWorld(world, domain.mesh);
  world.history.events.push(...events);
  for (const event of events) if (event.time === start) applyEvent(world, event);

  const idle = context.part(0, 0, "Moving plates"),
    record = frames && (() => frames.record(world, idle));
  await record?.();
  await simulate(world, end, context.part(0.1, 0.6, "Moving plates"), record);
  await frames?.record(world, idle, true);
  const shaping = context.part(0.6, 1, "Shaping the land");
  const snapshot = await snapshotOf(world, shaping.part(0, 0.1));
  const heights = await surfaceOf(world, snapshot, shaping.part(0.1, 0.4));
  const dem = await elevationOf(domain, heights, grid, world.settings, shaping.part(0.4, 1));
  const surface = heights.map((height) => height * domain.heightScale);
  const scene: Scene = { ...domain, ...snapshot, world, surface };
  return { scene, dem, frames };
}

function framesOf(
  domain: ModelDomain,
  { duration, frameInterval, timeStep }: Growth,
  end: number,
): Frames {
  const interval = frameInterval ?? (duration / USUAL_FRAMES || 1);
  if (duration / interval > MAX_FRAMES || end + interval > LAST_FRAME_TIME) {
    throw new ParameterError(
      `frames holds at most ${MAX_FRAMES} frames, within the first ${LAST_FRAME_TIME} Myr. ` +
        "Change frame-interval or duration.",
    );
  }
  const count = Math.ceil(duration / Math.max(interval, timeStep)) + 1;
  return new Frames(domain, interval, count);
}

/** Longitudes and latitudes drawn on the Earth mean the same on any planet. */
async function onChart(layer: Layer, { chart }: ModelDomain, { layerIn }: Growth): Promise<Layer> {
  if (!chart.isGlobe) return await layerIn(layer, chart.crs);
  const geometry = layer.crs?.geometry;
  if (!geometry || (geometry.kind === "geographic" && geometry.degreesPerUnit === 1)) return layer;
  return await layerIn(layer, chart.crs);
}

export function factsOf(scene: Scene, dem: Surface): WorldFacts {
  const { world: { history, plates }, mesh, surface, metresPerKm } = scene;
  const land = mesh.areas.reduce((sum, area, node) => surface[node] > 0 ? sum + area : sum, 0);
  const { min, max } = valueRange(dem.values);
  return {
    time: history.time,
    cellCount: mesh.size,
    plateCount: plates.length,
    landShare: 100 * land / mesh.space.area,
    highest: max,
    lowest: min,
    crustMade: history.made * metresPerKm ** 2,
    crustDestroyed: history.destroyed * metresPerKm ** 2,
    impactCount: history.impacts,
  };
}
