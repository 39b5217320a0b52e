import { wholeOf } from "../../../src/raster/grid.ts";
import type { Surface } from "../../../src/raster/raster.ts";
import { refine, WORKING_BYTES_PER_CELL } from "../../../src/terrain/zoom/refine.ts";
import { type Source, SOURCE_BYTES_PER_CELL } from "../../../src/terrain/zoom/source.ts";
import { deliver, type Delivery, FINISH, sumsOf } from "../../declaration/tiles/delivery.ts";
import type { InTiles, Task } from "../../declaration/tiles/method.ts";
import { narrowed } from "../../declaration/tiles/reading.ts";
import type { Resolved } from "../../declaration/values.ts";
import type { refineTerrain } from "./refine_terrain.ts";
import { checkGaps, gapsIn, requireSourceRoom, type Zoom, zoomOf } from "./refine_view.ts";

type Tiles = Required<InTiles<Resolved<typeof refineTerrain.spec>>>;

// What `gridOf` has planned, for the method of the same job.
const zooms = new WeakMap<object, Zoom>();

export const gridOf: Tiles["gridOf"] = async (args, inputs, context) => {
  const { grid, zUnit, readWindow } = inputs.dem!;
  requireSourceRoom(grid, context);
  const dem: Surface = { grid, zUnit, values: narrowed(await readWindow(wholeOf(grid))) };
  const zoom = await zoomOf(dem, args);
  zooms.set(inputs, zoom);
  return zoom.view.grid;
};

export const method: Tiles["method"] = (args, { inputs }) => {
  const zoom = zooms.get(inputs)!, { width, height } = inputs.dem!.grid;
  let source: Source | undefined;
  async function run(task: Task): Promise<Delivery<number>> {
    const { context, window } = task;
    source ??= await zoom.route(context.part(0, 0.1));
    const wantsAreas = task.wants("drainageArea");
    const { heights, areas } = await refine(source, zoom.view, window, wantsAreas, context);
    return deliver(task, { output: () => heights, drainageArea: () => areas! }, gapsIn(heights));
  }
  return {
    bytesPerCell: WORKING_BYTES_PER_CELL,
    heldBytes: width * height * SOURCE_BYTES_PER_CELL,
    // What the levels need around a tile costs about as much as this.
    halo: { cols: 64, rows: 64 },
    joinsRims: false,
    scratchBytesPerCell: () => 0,
    stages: () => [{ name: FINISH, label: "Refining", run }],
    report(task): Zoom["report"] {
      checkGaps(sumsOf<number>(task).reduce((sum, gaps) => sum + gaps), zoom, args, task.context);
      return zoom.report;
    },
  };
};
