// The outputs of either tectonic algorithm.
import type { Grid } from "../../../src/raster/grid.ts";
import { type Surface, valueRange } from "../../../src/raster/raster.ts";
import { rasterStyle } from "../../../src/render/raster_styles.ts";
import { factsOf, growWorld, openWorld } from "../../../src/tectonics/grow.ts";
import { type Frames, plateLayer } from "../../../src/tectonics/layers/areas.ts";
import { boundaryLayer } from "../../../src/tectonics/layers/boundary_lines.ts";
import { cellLayer } from "../../../src/tectonics/layers/cells.ts";
import { earthquakeLayer, volcanoLayer } from "../../../src/tectonics/layers/hazards.ts";
import { rasterOf, type Scene } from "../../../src/tectonics/layers/scene.ts";
import type { ModelDomain, Shape } from "../../../src/tectonics/model_domain.ts";
import { encodeState } from "../../../src/tectonics/state.ts";
import type { Layer } from "../../../src/vector/layer.ts";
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

const KEPT_IN_STATE = [
  "level",
  "plates",
  "landPercent",
  "impacts",
  "hotspots",
  "seed",
  "timeStep",
] as const;

// A draft up to this side moves its plates on a coarser mesh. A larger one only has a smaller raster.
const ROUGH_SIDE = 256, ROUGH_LEVEL = 5;

/** `gridOf` gives the grid of the rasters. */
export async function runTectonics(
  shape: Shape,
  args: Args,
  gridOf: (domain: ModelDomain) => Grid,
  context: Context,
): Promise<Outcome<Tectonic>> {
  const { domain, world } = await openWorld(shape, args, context);
  if (args.resume) warnOfIgnored(args, { ...world.settings, level: domain.shape.level }, context);
  const { draft } = context, isRough = draft.side <= ROUGH_SIDE && domain.shape.level > ROUGH_LEVEL;
  draft.isCoarse ||= isRough;
  const wanted = {
    grid: draft.grid(gridOf(domain)),
    roughLevel: isRough ? ROUGH_LEVEL : undefined,
    cells: context.wants("cells"),
    frames: context.wants("frames"),
  };
  const { scene, dem, frames } = await growWorld(
    domain,
    world,
    { ...args, layerIn },
    wanted,
    context,
  );
  return { outputs: outputsOf(scene, dem, frames, context), report: factsOf(scene, dem) };
}

function warnOfIgnored(
  args: Args,
  saved: Readonly<Record<typeof KEPT_IN_STATE[number], number>>,
  context: Context,
): void {
  for (const name of KEPT_IN_STATE) {
    if (args[name] === saved[name] || args[name] === TECTONIC_PARAMETERS[name].default) continue;
    context.warn(`${kebabCase(name)} stays ${saved[name]}, as in the saved state.`);
  }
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
