// The files that go with a printed map.
import { basename } from "node:path";
import type { Context } from "../../../src/core/context.ts";
import { DataError } from "../../../src/core/errors.ts";
import { keyOf, markdownKey } from "../../../src/hexmap/key.ts";
import { notesOf } from "../../../src/hexmap/overlays.ts";
import { foundryScene, roll20Settings } from "../../../src/hexmap/tabletops.ts";
import { textMapper } from "../../../src/hexmap/text_mapper.ts";
import type { RecoveredLattice } from "../../../src/mesh/hex_recovery.ts";
import type { Layer } from "../../../src/vector/layer.ts";
import type { FileContents } from "../../declaration/values.ts";
import type { Print } from "./printing.ts";

function textFile(
  text: (...args: Parameters<FileContents["encode"]>) => string | Promise<string>,
): FileContents {
  return { encode: async (...args) => ({ bytes: new TextEncoder().encode(await text(...args)) }) };
}

function latticeFor(what: string, { layout: { lattice } }: Print): RecoveredLattice {
  if (lattice) return lattice;
  throw new DataError(`${what} needs hexes of one size on one grid, which those of hexes are not.`);
}

/** `noted` is the layer whose notes to include. */
export function keyFile({ map, layout }: Print, noted: Layer | undefined): FileContents {
  const key = keyOf(map, layout, noted?.features.map(notesOf(noted)));
  return textFile(async (extension) =>
    extension === "md"
      ? markdownKey(key, map)
      : (await import("../../../src/io/csv.ts")).csvText(key)
  );
}

export function sceneFile(print: Print, pixels: number): FileContents {
  return textFile((_, paths) => {
    const image = paths?.output && basename(paths.output);
    const scene = foundryScene(print.map, latticeFor("scene", print), pixels, image);
    return `${JSON.stringify(scene, null, 2)}\n`;
  });
}

export function roll20Report(print: Print, pixels: number | undefined): string {
  if (!pixels) return "give hex-pixels for its settings";
  return roll20Settings(print.map, latticeFor("hex-pixels", print), pixels);
}

export function textMapperFile(print: Print, context: Context): FileContents {
  const text = textMapper(print.map, latticeFor("text-mapper", print));
  if (print.map.orientation === "pointy") {
    context.warn("Text Mapper's hexes are flat-topped, so in its file north is to the left.");
  }
  return textFile(() => text);
}
