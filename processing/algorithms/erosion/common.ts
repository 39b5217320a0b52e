// What every erosion operator declares and returns.
import { domainOf } from "../../../src/flow/domain.ts";
import { type RunSea, seaOfDomain } from "../../../src/render/run_relief.ts";
import { metresPerHeightUnit, type Surface, withHeights } from "../../../src/raster/raster.ts";
import type { Picture } from "../../../src/raster/picture.ts";

/** @internal */
export const MASK = {
  kind: "mask",
  optional: true,
  label: "Mask",
  help: "Where the operator acts: polygons, or a raster from 0 (protected) to 1 (full effect).",
} as const;

/** @internal */
export const PRECIPITATION = {
  kind: "field",
  unit: "mm/yr",
  min: 0,
  max: 1000000,
  usual: [100, 5000],
  default: 1000,
  label: "Precipitation",
  help: "Wetter land sheds more water and erodes faster. The raster from climate fits here.",
} as const;

/** @internal */
export const EROSION_OUTPUTS = {
  output: {
    kind: "raster",
    style: "elevation",
    edits: "dem",
    label: "Eroded terrain",
    help: "The new heights, on the same grid and in the same unit.",
  },
  change: {
    kind: "raster",
    style: "change",
    optional: true,
    label: "Change",
    help: "Heights after minus heights before.",
  },
  preview: {
    kind: "picture",
    extensions: ["png"],
    optional: true,
    label: "Preview",
    help: "A picture of the terrain before and after, and of the change.",
  },
} as const;

/** @internal */
export const LEDGER = {
  erodedVolume: { label: "Volume eroded", unit: "m³" },
  depositedVolume: { label: "Volume deposited", unit: "m³" },
  exportedVolume: { label: "Volume carried off the map", unit: "m³" },
  addedVolume: { label: "Volume added", unit: "m³" },
} as const;

interface ErosionOutputs {
  output: () => Surface;
  change: () => Surface;
  preview: () => Promise<Picture>;
}

/** `sea` colours the preview: the `sea-level` that went to `domainOf`, or the sea itself. */
export function erosionOutputs(
  dem: Surface,
  eroded: Float32Array,
  sea: number | undefined | RunSea,
): ErosionOutputs {
  const after = withHeights(dem, eroded);
  return {
    output: () => after,
    change: () => ({
      grid: dem.grid,
      zUnit: dem.zUnit,
      values: eroded.map((height, cell) => height - dem.values[cell]),
    }),
    preview: async () => {
      const { erosionPreview } = await import("../../../src/render/erosion_preview.ts");
      const { pngDataUri } = await import("../../../src/io/picture_file.ts");
      const painted = typeof sea === "object"
        ? sea
        : seaOfDomain(domainOf(dem, sea, { warn() {} }), metresPerHeightUnit(dem));
      return erosionPreview(dem, after, pngDataUri, painted);
    },
  };
}
