// Checks a recipe's files and its need of memory, so that a fault stops the run at its start.
import type { Context } from "../../../src/core/context.ts";
import { ResourceError } from "../../../src/core/errors.ts";
import type { Grid } from "../../../src/raster/grid.ts";
import { kebabCase } from "../../declaration/names.ts";
import { checkArguments, isRaster } from "../../declaration/parameters.ts";
import type { ParameterSpec } from "../../declaration/spec.ts";
import { type FileReference, fileReference, holdsRaster } from "../job/inputs.ts";
import { requireRoom } from "../job/job.ts";
import { RUN_RECIPE } from "./declaration.ts";
import { within } from "./format.ts";
import type { PlannedStep } from "./plan.ts";
import { DEM_REFERENCE, keyOf } from "./references.ts";
import { loadInput, SAMPLE } from "./source.ts";
import type { Item } from "./store.ts";

/** The key in the store of each parameter that is a file or a reference. */
export function keysOf({ name, files, references }: PlannedStep): Map<string, string> {
  return new Map([
    ...[...files.keys()].map((parameter) => [parameter, `${name} ${parameter}`] as const),
    ...[...references].map(([parameter, reference]) => [parameter, keyOf(reference)] as const),
  ]);
}

/** The DEM and the steps' files, by key. Of a raster only the header is read until its step. */
export async function openInputs(
  steps: readonly PlannedStep[],
  dem: unknown,
  context: Context,
): Promise<Map<string, Item>> {
  const items = new Map<string, Item>(), parameter = RUN_RECIPE.parameters.dem;
  for (const step of steps) {
    for (const [name, file] of step.files) {
      const open = (): Promise<Item> => itemOf(step.runnable.spec.parameters[name], file, context);
      const place = `${step.place}, parameter ${kebabCase(name)}`;
      items.set(keysOf(step).get(name)!, await within(place, open));
    }
  }
  const file = fileReference(parameter, dem);
  if (!file) checkArguments({ id: "a recipe", parameters: { dem: parameter } }, { dem });
  const item = file ? await within("dem", () => itemOf(parameter, file, context)) : heldItem(dem);
  items.set(keyOf(DEM_REFERENCE), item);
  await requireStepsFit(steps, items, context);
  return items;
}

export function heldItem(value: unknown): Item {
  return { value, grid: isRaster(value) ? value.grid : undefined };
}

async function itemOf(
  parameter: ParameterSpec,
  file: FileReference,
  context: Context,
): Promise<Item> {
  if (file.path.startsWith(SAMPLE)) return heldItem(await loadInput(parameter, file, context));
  if (!await holdsRaster(parameter, file)) {
    return { file, value: await loadInput(parameter, file, context) };
  }
  const { openRaster } = await import("../../../src/io/raster_file.ts");
  // Its warnings come when it is read.
  const { grid, close } = await openRaster(file.path, file, { ...context, warn(): void {} });
  close();
  return { file, grid };
}

/** Follows the DEM's grid through the steps that edit it, to any that has no way to fit. */
async function requireStepsFit(
  steps: readonly PlannedStep[],
  items: ReadonlyMap<string, Item>,
  context: Context,
): Promise<void> {
  const grids = new Map<string | undefined, Grid | undefined>();
  for (const [key, { grid }] of items) grids.set(key, grid);
  for (const step of steps) {
    const { spec, loadTiles } = step.runnable,
      keys = keysOf(step),
      grid = grids.get(keys.get("dem"));
    for (const [item, output] of Object.entries(spec.outputs)) {
      const original = "edits" in output ? keys.get(output.edits!) : undefined;
      grids.set(keyOf({ step: step.name, item }), grids.get(original));
    }
    if (!grid || loadTiles) continue;
    await within(step.place, () => {
      try {
        requireRoom(spec, grid, 2, context);
      } catch (error) {
        throw new ResourceError(`${(error as Error).message} ${spec.id} cannot work in tiles.`);
      }
    });
  }
}
