// How a method's last stage hands over its tile of each output.
import { scanCells } from "../../../src/compute/cells.ts";
import { keepUnchanged } from "../finish.ts";
import type { Range, Task } from "./method.ts";
import { surveyOf } from "./reading.ts";

/** What the tasks of a method's last stage, which is called `FINISH`, return. */
export interface Delivery<Sums = unknown> {
  readonly ranges: Readonly<Record<string, Range>>;
  readonly sums: Sums;
}

export const FINISH = "finish";
type Product = () => Float32Array | Float64Array;

/** Stores a tile of each raster that is wanted. `original` is the DEM of which `output` is an edit. */
export function deliver<Sums>(
  task: Task,
  products: Readonly<Record<string, Product>>,
  sums: Sums,
  original?: Float32Array | Float64Array,
): Delivery<Sums> {
  const ranges: Record<string, Range> = {};
  for (const name of Object.keys(products).filter(task.wants)) {
    let values = products[name]();
    if (name === "output" && original && surveyOf(task).wide) {
      values = Float64Array.from(keepUnchanged(values, original));
    }
    task.scratch.put(name, task.tile, values);
    const { min, max } = scanCells(values);
    ranges[name] = { min, max };
  }
  return { ranges, sums };
}

export function sumsOf<Sums>(task: Task): Sums[] {
  return task.notes<Delivery<Sums>>(FINISH).map(({ sums }) => sums);
}
