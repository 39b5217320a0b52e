// What each game engine expects.
import type { Window } from "../../raster/grid.ts";
import type { Size } from "../../raster/rescale.ts";

export interface Engine {
  readonly name: string;
  /** The sides that it takes or recommends. */
  readonly sizes?: readonly number[];
  /** Its RAW files, and its tiles, are counted from the south. Its images have north on top. */
  readonly southFirst?: boolean;
  /** It cannot scale its two horizontal axes apart. */
  readonly oneSpacing?: boolean;
  /** Its normal maps are DirectX's, not OpenGL's. */
  readonly greenIsSouth?: boolean;
  /** The axis of its world along which north lies. */
  readonly north?: string;
  tileSuffix(x: number, y: number): string;
}

export const NO_ENGINE: Engine = { name: "", tileSuffix: (x, y) => `_x${x}_y${y}` };

export const ENGINES: Readonly<Record<"unity" | "unreal" | "godot", Engine>> = {
  unity: {
    name: "Unity",
    sizes: [33, 65, 129, 257, 513, 1025, 2049, 4097],
    southFirst: true,
    north: "+Z",
    tileSuffix: (x, z) => `_${x}_${z}`,
  },
  unreal: {
    ...NO_ENGINE,
    name: "Unreal",
    sizes: [127, 253, 505, 1009, 2017, 4033, 8129],
    greenIsSouth: true,
    north: "−Y",
  },
  godot: {
    ...NO_ENGINE,
    name: "Godot",
    sizes: [513, 1025, 2049, 4097],
    oneSpacing: true,
    north: "−Z",
  },
};

/** Each tile's window, by the suffix of its name. A single tile needs no file of its own. */
export function tilesOf(grid: Size, tiles: number, engine: Engine): Map<string, Window> {
  const across = (grid.width - 1) / tiles, down = (grid.height - 1) / tiles;
  return new Map(Array.from({ length: tiles > 1 ? tiles * tiles : 0 }, (_, tile) => {
    const x = tile % tiles, y = Math.floor(tile / tiles);
    const window = { col: x * across, row: y * down, width: across + 1, height: down + 1 };
    return [engine.tileSuffix(x, engine.southFirst ? tiles - 1 - y : y), window];
  }));
}

// At a Z scale of 1, Unreal puts level 32768 at its origin and 128 levels in a centimetre.
const UNREAL_ORIGIN = 32768, UNREAL_LEVELS_PER_CM = 128;

export function unrealScales(
  metres: Readonly<Record<"spacingX" | "spacingY" | "terrainHeight" | "baseHeight", number>>,
): Record<`unreal${"ScaleX" | "ScaleY" | "ScaleZ" | "LocationZ"}`, number> {
  const centimetresPerLevel = 100 * metres.terrainHeight / 65535;
  return {
    unrealScaleX: 100 * metres.spacingX,
    unrealScaleY: 100 * metres.spacingY,
    unrealScaleZ: centimetresPerLevel * UNREAL_LEVELS_PER_CM,
    unrealLocationZ: 100 * metres.baseHeight + centimetresPerLevel * UNREAL_ORIGIN,
  };
}
