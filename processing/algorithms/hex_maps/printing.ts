// From layers to a printed map, for print-hexmap and for the `map` of the algorithms that roll.
import type { Context } from "../../../src/core/context.ts";
import { DataError } from "../../../src/core/errors.ts";
import { POINTS_PER_MM } from "../../../src/core/marks.ts";
import {
  type Layout,
  layoutOf,
  northOf,
  sidesBetween,
  stretchOf,
} from "../../../src/hexmap/layout.ts";
import { fieldOf, textOf } from "../../../src/hexmap/looks.ts";
import {
  crossedAtTop,
  mainRivers,
  placesOn,
  routesOn,
  withoutSecrets,
} from "../../../src/hexmap/overlays.ts";
import { typecaseFor } from "../../../src/io/fonts.ts";
import { pngDataUri } from "../../../src/io/picture_file.ts";
import { createCubicSampler } from "../../../src/raster/cubic.ts";
import { cellMetrics, meanCellSize } from "../../../src/raster/metrics.ts";
import type { Drawing } from "../../../src/raster/picture.ts";
import { metresPerHeightUnit, type Surface } from "../../../src/raster/raster.ts";
import { averaged, rescaledGrid } from "../../../src/raster/rescale.ts";
import { likelyUnit } from "../../../src/render/hex/furniture.ts";
import { opaque } from "../../../src/render/hex/inks.ts";
import type { Biome, DistanceUnit, HexMap } from "../../../src/render/hex/model.ts";
import { type Paper, PaperMap } from "../../../src/render/hex/pages.ts";
import { reliefOverlay } from "../../../src/render/hex/relief.ts";
import { bareSheet, hexSheet } from "../../../src/render/hex/sheet.ts";
import { signNamed, SIGNS } from "../../../src/render/hex/signs.ts";
import type { Layer } from "../../../src/vector/layer.ts";
import { layerIn, transformBetween } from "../reproject.ts";

export interface PrintJob {
  readonly hexes: Layer;
  /** That of each hex. */
  readonly biomes: readonly Biome[];
  readonly dem?: Surface;
  readonly rivers?: Layer;
  readonly roads?: Layer;
  readonly places?: Layer;
  readonly title?: string;
  readonly distanceUnit?: DistanceUnit;
  readonly audience?: "gm" | "players";
  readonly paper?: Paper;
  /** Millimetres. */
  readonly hexWidth?: number;
  readonly hexPixels?: number;
}

export interface Print {
  readonly layout: Layout;
  readonly map: HexMap;
  readonly paper: Pick<PaperMap, "hex" | "count">;
  draw(): Promise<Drawing>;
}

const MOST_STRETCH = 1.1;
// The relief has so many pixels across a hex, up to so many in all.
const RELIEF_PER_HEX = 56, RELIEF_PIXELS = 1_600_000;

export async function preparePrint(job: PrintJob, context: Context): Promise<Print> {
  const { hexes, biomes, hexWidth, hexPixels, paper = "a4" } = job, layout = layoutOf(hexes);
  await context.progress(0.3);
  if (stretchOf(layout) > MOST_STRETCH) {
    context.warn(
      `On the ground, the hexes are ${stretchOf(layout).toFixed(1)} times as long one way as the ` +
        "other. They print regular, so the scale is only a mean. hex-grid makes true ones.",
    );
  }
  const isWater = (hex: number): boolean => SIGNS[biomes[hex].sign].water ?? false;
  const forPlayers = job.audience === "players";
  async function overlay<T>(
    name: "rivers" | "roads" | "places",
    on: (layer: Layer) => T[],
  ): Promise<T[]> {
    if (!job[name]) return [];
    const layer = await layerIn(forPlayers ? withoutSecrets(job[name]) : job[name], hexes.crs);
    const found = on(layer);
    if (layer.features.length && !found.length) {
      context.warn(`Nothing of ${name} lies on the map. Check its CRS.`);
    }
    return found;
  }
  if (job.places?.features.length && !fieldOf(job.places, "name", "label", "title")) {
    context.warn("places has no attribute called name, so its points have no names.");
  }
  const labels = labelsOf(hexes, layout), landform = fieldOf(hexes, "landform");
  const printed = new Map(
    [...new Set(biomes)].map((it) => [it, { ...it, color: opaque(it.color) }]),
  );
  const rivers = await overlay(
    "rivers",
    (layer) => routesOn(layout, mainRivers(layout, layer), isWater),
  );
  const roads = await overlay("roads", (layer) => routesOn(layout, layer, () => false));
  await context.progress(0.6);
  const crossed = crossedAtTop(layout, [...rivers, ...roads]);
  const map: HexMap = {
    ...layout,
    title: job.title?.replace(/[\s\p{Cc}]+/gu, " ").trim() || undefined,
    distanceUnit: job.distanceUnit ?? likelyUnit(layout.hexSize),
    north: northOf(layout),
    numbered: !forPlayers,
    hexes: hexes.features.map((feature, hex) => ({
      rings: layout.rings[hex],
      centre: layout.centres[hex],
      biome: printed.get(biomes[hex])!,
      landform: landform && !isWater(hex) ? signNamed(textOf(feature, landform)) : undefined,
      label: labels[hex],
      crossed: crossed.has(hex),
    })),
    coast: sidesBetween(layout, (hex, other) => isWater(hex) !== isWater(other)),
    rivers,
    roads,
    places: await overlay("places", (layer) => placesOn(layout, layer)),
  };
  const names = [...printed.keys(), ...map.places].map(({ name }) => name);
  const { measure } = await typecaseFor([map.title, ...names, ...labels].join(""), context.warn);
  await context.progress(0.9);
  const asked = hexWidth && hexWidth * POINTS_PER_MM;
  return {
    layout,
    map,
    paper: new PaperMap(map, paper, asked, measure),
    async draw(): Promise<Drawing> {
      const shaded = { ...map, relief: job.dem && await reliefOf(job.dem, hexes, layout, context) };
      if (hexPixels) return bareSheet(shaded, hexPixels, measure);
      return {
        ...hexSheet(shaded, asked, measure),
        paper: new PaperMap(shaded, paper, asked, measure),
      };
    },
  };
}

/** The layer's own, or else the column and then the row. */
function labelsOf(hexes: Layer, { lattice }: Layout): string[] {
  const field = fieldOf(hexes, "label");
  if (field) return hexes.features.map((feature) => textOf(feature, field));
  const cells = hexes.features.map((_, hex) => (lattice?.cellOf(hex) ?? [hex]).map((it) => it + 1));
  const digits = cells.flat().reduce((most, it) => Math.max(most, `${it}`.length), 2);
  return cells.map((cell) => cell.map((it) => `${it}`.padStart(digits, "0")).join(""));
}

async function reliefOf(
  dem: Surface,
  { crs }: Layer,
  layout: Layout,
  context: Context,
): Promise<string> {
  const { plane, toGround, hexSize } = layout, toRaster = await transformBetween(crs, dem.grid.crs);
  const cell = meanCellSize(cellMetrics(dem.grid));
  const perHex = Math.min(
    RELIEF_PER_HEX,
    Math.max(12, 4 * hexSize / cell),
    Math.sqrt(RELIEF_PIXELS / (layout.width * layout.height)),
  );
  const [width, height] = [layout.width, layout.height].map((side) => Math.ceil(side * perHex));
  const step = hexSize / perHex, shrink = Math.max(1, step / cell), unit = metresPerHeightUnit(dem);
  const size = {
    width: Math.ceil(dem.grid.width / shrink),
    height: Math.ceil(dem.grid.height / shrink),
  };
  const grid = rescaledGrid(dem.grid, size);
  const sample = createCubicSampler({ grid, values: averaged(dem.values, dem.grid, grid) });
  const values = new Float32Array(width * height).fill(NaN);
  for (let row = 0; row < height; row++) {
    await context.progress(row / height);
    for (let col = 0; col < width; col++) {
      const ground = toGround([
        (col + 0.5) / width * layout.width,
        (row + 0.5) / height * layout.height,
      ]);
      if (ground) values[row * width + col] = unit * sample(...toRaster(...plane.toMap(...ground)));
    }
  }
  if (values.every(Number.isNaN)) {
    throw new DataError("dem does not overlap the hexes. Check its extent and its CRS.");
  }
  // The sea floor beside a coast is no relief of the land.
  const hasSea = values.some((it) => it > 0) && values.some((it) => it < 0);
  const heights = hasSea ? values.map((it) => it < 0 ? 0.1 * it : it) : values;
  const transform = [0, step, 0, 0, 0, -step] as const;
  return pngDataUri(
    reliefOverlay({ grid: { width, height, transform, crs: null }, values: heights }, perHex / 3),
  );
}
