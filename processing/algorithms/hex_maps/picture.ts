import type { Context } from "../../../src/core/context.ts";
import { ParameterError } from "../../../src/core/errors.ts";
import type { Picture } from "../../../src/raster/picture.ts";
import type { PrintJob } from "./printing.ts";

/** @internal */
export const MAP = {
  kind: "picture",
  extensions: ["svg", "png", "pdf"],
  optional: true,
  label: "Map",
  help:
    "A page to print, with numbers, signs, a legend and a scale. print-hexmap has more choices.",
} as const;

const MAX_HEXES = 100_000;

export function requireDrawable(hexes: number): void {
  if (hexes <= MAX_HEXES) return;
  throw new ParameterError(
    `A printed map has at most ${MAX_HEXES.toLocaleString("en")} hexes; this one has ` +
      `${hexes.toLocaleString("en")}. Select a part of the layer, and give that to print-hexmap.`,
  );
}

export async function drawHexMap(job: PrintJob, context: Context): Promise<Picture> {
  return await (await (await import("./printing.ts")).preparePrint(job, context)).draw();
}
