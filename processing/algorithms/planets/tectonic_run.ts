// One run of either tectonic algorithm.
import { ParameterError } from "../../../src/core/errors.ts";
import type { Layer } from "../../../src/vector/layer.ts";
import { describeSize, type Grid } from "../../../src/raster/grid.ts";
import { type Surface, valueRange } from "../../../src/raster/raster.ts";
import { rasterStyle } from "../../../src/render/raster_styles.ts";
import { applyEvent } from "../../../src/tectonics/events/events.ts";
import { createPlates } from "../../../src/tectonics/genesis.ts";
import { Frames, plateLayer } from "../../../src/tectonics/layers/areas.ts";
import { boundaryLayer } from "../../../src/tectonics/layers/boundary_lines.ts";
import { cellLayer, MAX_CELL_LEVEL } from "../../../src/tectonics/layers/cells.ts";
import { earthquakeLayer, volcanoLayer } from "../../../src/tectonics/layers/hazards.ts";
import { rasterOf, type Scene } from "../../../src/tectonics/layers/scene.ts";
import { randomLayout } from "../../../src/tectonics/plates/layout.ts";
import { simulate } from "../../../src/tectonics/simulate.ts";
import { snapshotOf } from "../../../src/tectonics/surface/snapshot.ts";
import {
  type ModelDomain,
  modelDomainOf,
  type Shape,
} from "../../../src/tectonics/model_domain.ts";
import { decodeState, encodeState } from "../../../src/tectonics/state.ts";
import { surfaceOf } from "../../../src/tectonics/surface/surface.ts";
import { givenEvents, givenLayout } from "../../../src/tectonics/layers/user_layers.ts";
import { World } from "../../../src/tectonics/world.ts";
import type { AlgorithmContext, Outcome } from "../../declaration/algorithm.ts";
import { kebabCase } from "../../declaration/names.ts";
import type { Spec } from "../../declaration/spec.ts";
import type { Resolved } from "../../declaration/values.ts";
import { layerIn } from "../reproject.ts";
import {
  type TECTONIC_OUTPUTS,
  TECTONIC_PARAMETERS,
  type TECTONIC_REPORT,
} from "./tectonic_spec.ts";

interface Tectonic extends Spec {
  readonly parameters: typeof TECTONIC_PARAMETERS;
  readonly outputs: typeof TECTONIC_OUTPUTS;
  readonly report: typeof TECTONIC_REPORT;
}
type Args = Resolved<Tectonic> & { readonly plateLayer: Layer | undefined };
type Context = AlgorithmContext<Tectonic>;

const USUAL_FRAMES = 15, MAX_FRAMES = 500;
// The last date that QGIS can play is 8,000 years after the first frame's.
const LAST_FRAME_TIME = 7500;
const BYTES_PER_GRID_CELL = 16;

/** `gridOf` gives the grid of the rasters. */
export async function runTectonics(
  shape: Shape,
  args: Args,
  gridOf: (domain: ModelDomain) => Grid,
  context: Context,
): Promise<Outcome<Tectonic>> {
  const { domain, world } = args.resume
    ? await resumed(args.resume, shape, args, context)
    : blankWorld(shape, args, context);
  const grid = gridOf(domain), start = world.history.time, end = start + args.duration;
  context.requireMemory(
    domain.bytes + grid.width * grid.height * BYTES_PER_GRID_CELL,
    describeSize(grid),
  );
  if (context.wants("cells") && domain.shape.level > MAX_CELL_LEVEL) {
    throw new ParameterError(`cells needs a level of at most ${MAX_CELL_LEVEL}.`);
  }
  const frames = context.wants("frames") ? framesOf(domain, args, end) : undefined;
  const events = args.events
    ? givenEvents(domain, await onStage(args.events, domain), start, end)
    : [];
  if (events.some(({ time }) => time > end)) {
    context.warn(`Some events fall after ${end} Myr. They are kept in state for a later run.`);
  }
  if (!args.resume) {
    const layout = args.plateLayer
      ? givenLayout(domain, await onStage(args.plateLayer, domain), args.seed)
      : randomLayout(world);
    await createPlates(world, layout, context.part(0, 0.1, "Forming plates"));
  }
  world.history.events.push(...events);
  for (const event of events) if (event.time === start) applyEvent(world, event);

  const idle = context.part(0, 0, "Moving plates"),
    record = frames && (() => frames.record(world, idle));
  await record?.();
  await simulate(world, end, context.part(0.1, 0.8, "Moving plates"), record);
  await frames?.record(world, idle, true);
  const snapshot = await snapshotOf(world, context.part(0.8, 0.85, "Shaping the land"));
  const surface = (await surfaceOf(world, snapshot, context.part(0.85, 0.9, "Shaping the land")))
    .map((height) => height * domain.heightScale);
  const scene: Scene = { ...domain, ...snapshot, world, surface };
  const dem = await rasterOf(domain, surface, grid, context.part(0.9, 1, "Shaping the land"));
  return { outputs: outputsOf(scene, dem, frames, context), report: reportOf(scene, dem) };
}

function blankWorld(
  shape: Shape,
  args: Args,
  context: Context,
): { domain: ModelDomain; world: World } {
  const { seed, timeStep, landPercent, impacts, hotspots, plateLayer } = args;
  const plates = plateLayer?.features.length ?? args.plates, givenPlates = !!plateLayer;
  const domain = modelDomainOf(shape, plates, context);
  const settings = { seed, plates, givenPlates, timeStep, landPercent, impacts, hotspots };
  return { domain, world: new World(domain.mesh, settings) };
}

async function resumed(
  bytes: Uint8Array,
  { kind }: Shape,
  args: Args,
  context: Context,
): Promise<{ domain: ModelDomain; world: World }> {
  if (args.plateLayer) throw new ParameterError("Give resume or plate-layer, not both.");
  const { domain, world } = await decodeState(bytes, kind, context);
  const saved = { ...world.settings, level: domain.shape.level };
  const kept = [
    "level",
    "plates",
    "landPercent",
    "impacts",
    "hotspots",
    "seed",
    "timeStep",
  ] as const;
  for (const name of kept) {
    if (args[name] === saved[name] || args[name] === TECTONIC_PARAMETERS[name].default) continue;
    context.warn(`${kebabCase(name)} stays ${saved[name]}, as in the saved state.`);
  }
  return { domain, world };
}

function framesOf(
  domain: ModelDomain,
  { duration, frameInterval, timeStep }: Args,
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
async function onStage(layer: Layer, { chart }: ModelDomain): Promise<Layer> {
  if (!chart.isGlobe) return await layerIn(layer, chart.crs);
  const geometry = layer.crs?.geometry;
  if (!geometry || (geometry.kind === "geographic" && geometry.degreesPerUnit === 1)) return layer;
  return await layerIn(layer, chart.crs);
}

function outputsOf(
  scene: Scene,
  dem: Surface,
  frames: Frames | undefined,
  context: Context,
): Outcome<Tectonic>["outputs"] {
  const after = context.part(1, 1);
  return {
    output: () => ({ ...dem, zUnit: "m" }),
    platePolygons: () => plateLayer(scene, after),
    boundaries: () => boundaryLayer(scene),
    volcanoes: () => volcanoLayer(scene),
    earthquakes: () => earthquakeLayer(scene),
    async crustAge(): Promise<Surface> {
      const { grid, values } = await rasterOf(scene, scene.ages, dem.grid, after);
      return { grid, values: values.map((age) => Math.max(0, age)) };
    },
    cells: () =>
      cellLayer(scene, rasterStyle("elevation", valueRange(scene.surface), 1).entries, after),
    frames: () => frames!.layer(),
    state: () => ({ encode: async () => ({ bytes: await encodeState(scene, scene.world) }) }),
    async map() {
      const { planetMap } = await import("../../../src/render/planet_map.ts");
      const { pngDataUri } = await import("../../../src/io/picture_file.ts");
      return planetMap(dem, boundaryLayer(scene), scene.chart.isGlobe, pngDataUri);
    },
  };
}

function reportOf(scene: Scene, dem: Surface): Outcome<Tectonic>["report"] {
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
