import { DataError, ParameterError } from "../../../src/core/errors.ts";
import { POINTS_PER_MM } from "../../../src/core/marks.ts";
import { readLooks } from "../../../src/hexmap/biome_table.ts";
import { biomesIn } from "../../../src/hexmap/looks.ts";
import { type Algorithm, defineAlgorithm } from "../../declaration/algorithm.ts";
import { requireDrawable } from "./picture.ts";
import { PRINT } from "./print_spec.ts";
import { builtInBiomes } from "./tables.ts";

const BYTES_PER_HEX = 5000;

/** @internal */
type Declaration = typeof PRINT;

/** Prints a layer of hexes as it now stands, for paper or for a virtual tabletop. */
export const printHexmap: Algorithm<Declaration> = defineAlgorithm(PRINT, async (args, context) => {
  const { hexes, table, hexPixels } = args, hexCount = hexes.features.length;
  if (!hexCount) throw new DataError("hexes has no polygons.");
  if (hexPixels && args.hexWidth) {
    throw new ParameterError("Give hex-width or hex-pixels, not both.");
  }
  if (context.wants("scene") && !hexPixels) {
    throw new ParameterError(
      "scene needs hex-pixels, the size of a hex in the image, such as 100.",
    );
  }
  requireDrawable(hexCount);
  context.requireMemory(hexCount * BYTES_PER_HEX, `Printing ${hexCount} hexes`);

  const looks = typeof table === "string"
    ? await builtInBiomes([table])
    : table && readLooks(table);
  const biomes = biomesIn(hexes, args.field, looks ?? [], await builtInBiomes());
  // Loaded on demand, since they bring the font engine.
  const { preparePrint } = await import("./printing.ts");
  const { keyFile, roll20Report, sceneFile, textMapperFile } = await import("./companions.ts");
  const print = await preparePrint({ ...args, biomes }, context);
  const roll20 = roll20Report(print, hexPixels);
  return {
    outputs: {
      output: print.draw,
      key: () => keyFile(print, args.audience === "gm" ? hexes : undefined),
      scene: () => sceneFile(print, hexPixels!),
      textMapper: () => textMapperFile(print, context),
    },
    report: {
      hexCount,
      hexSize: Number(print.map.hexSize.toPrecision(7)),
      distanceUnit: print.map.distanceUnit,
      pages: print.paper.count,
      printedWidth: Number((print.paper.hex / POINTS_PER_MM).toFixed(2)),
      roll20,
    },
  };
});
