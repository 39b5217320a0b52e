// Drawings for the tests of sketch-terrain. Coordinates are flat lists, in km unless `unit` says so.
import { locate } from "../../src/raster/grid.ts";

export const UTM = { epsg: 32631, geometry: { kind: "projected", metresPerUnit: 1 } };

export function layerOf(geometryKind, shapes, { unit = 1000, crs = UTM } = {}) {
  const features = shapes.map(([numbers, properties = {}]) => {
    const points = pairs(numbers).map(([x, y]) => [x * unit, y * unit]);
    const geometry = {
      point: { type: "Point", coordinates: points[0] },
      line: { type: "LineString", coordinates: points },
      polygon: { type: "Polygon", coordinates: [[...points, points[0]]] },
    }[geometryKind];
    return { type: "Feature", geometry, properties };
  });
  return { name: geometryKind, geometryKind, crs, fields: {}, features };
}

export function pairs(numbers) {
  return numbers.flatMap((x, at) => at % 2 ? [] : [[x, numbers[at + 1]]]);
}

/** Points along a line, 100 to each side, in km. */
export function along(numbers) {
  return pairs(numbers).flatMap(([x, y], at, all) => {
    const [toX, toY] = all[at + 1] ?? [];
    return Array.from(
      { length: all[at + 1] ? 100 : 0 },
      (_, n) => [x + (toX - x) * n / 100, y + (toY - y) * n / 100],
    );
  });
}

/** The values within `reach` cells of a point in km, each way. */
export function valuesNear({ grid, values }, [x, y], reach = 0) {
  const [col, row] = locate(grid, x * 1000, y * 1000).map(Math.floor), near = [];
  for (let down = -reach; down <= reach; down++) {
    const start = (row + down) * grid.width + col - reach;
    near.push(...values.subarray(start, start + 2 * reach + 1));
  }
  return near;
}

// deno-fmt-ignore
export const COAST = [4, 20, 6, 34, 16, 41, 30, 38, 38, 44, 52, 40, 58, 27, 53, 12, 40, 5, 27, 10, 13, 7];
export const WEST_RANGE = [12, 30, 20, 33, 29, 31], EAST_RANGE = [46, 35, 48, 25, 46, 14];
// The first is drawn upstream and crosses the east range; the third stops short of the second.
export const RIVERS = [[56, 22, 48, 23, 42, 25, 38, 24], [22, 28, 24, 20, 27, 15, 26, 10.5], [
  33,
  19,
  30,
  16,
  27.6,
  15.2,
]];
export const LAKE = [22, 19, 22.5, 22, 25.5, 22.5, 26, 19.5];

export const ISLAND = {
  land: layerOf("polygon", [[COAST]]),
  ranges: layerOf("line", [[WEST_RANGE, { height: 1800, width: 11000 }], [EAST_RANGE, {
    height: 1200,
    width: 9000,
  }]]),
  peaks: layerOf("point", [[[37, 34], { height: 1500 }]]),
  rivers: layerOf("line", RIVERS.map((line) => [line])),
  lakes: layerOf("polygon", [[LAKE]]),
};
