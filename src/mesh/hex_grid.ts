// The hexes of a map: which slots of a lattice are used, and where their corners lie.
import type { Context } from "../core/context.ts";
import type { AttributeType, Feature, Position } from "../vector/layer.ts";
import type { Crs } from "../raster/crs.ts";
import type { GroundPlane } from "../raster/ground_plane.ts";
import {
  centreSteps,
  cornerSteps,
  type HexLattice,
  inLanes,
  stepsToGround,
} from "./hex_lattice.ts";
import { type CellMesh, EAST, NORTH, POINT, X, Y } from "./cell_mesh.ts";

export interface HexGrid {
  readonly crs: Crs | null;
  readonly plane: GroundPlane;
  readonly lattice: HexLattice;
  /** The slot of each hex, rising. */
  readonly slots: Int32Array;
  /** Six points for each hex, anticlockwise. Neighbours share them, and so agree to the bit. */
  readonly corners: Int32Array;
  /** As in a `CellMesh`. */
  readonly points: Float64Array;
}

export const HEX_FIELDS: Readonly<Record<string, AttributeType>> = {
  label: "text",
  row: "integer",
  col: "integer",
  q: "integer",
  r: "integer",
};

const PROGRESS_STEP = 16384;

/** `used` holds 1 for each slot that is wanted. */
export function buildHexGrid(
  { crs, plane, lattice }: Pick<HexGrid, "crs" | "plane" | "lattice">,
  used: Uint8Array,
): HexGrid {
  const slots = new Int32Array(used.reduce((sum, one) => sum + one, 0));
  for (let slot = 0, hex = 0; slot < used.length; slot++) if (used[slot]) slots[hex++] = slot;

  const [lanes, length] = inLanes(lattice.orientation, lattice.cols, lattice.rows);
  const stride = 2 * length + 2, steps = cornerSteps(lattice.orientation);
  const numbers = new Int32Array((lanes + 1) * stride);
  const corners = new Int32Array(6 * slots.length);
  const points = new Float64Array(POINT * Math.min(corners.length, numbers.length));
  let count = 0;
  for (let hex = 0; hex < slots.length; hex++) {
    const centre = centreSteps(lattice, slots[hex]);
    for (let corner = 0; corner < 6; corner++) {
      const across = centre[0] + steps[corner][0], along = centre[1] + steps[corner][1];
      const key = Math.floor(across / 3) * stride + along;
      if (!numbers[key]) {
        const ground = stepsToGround(lattice, across, along), at = POINT * count;
        const map = plane.toMap(ground[0], ground[1]);
        points[at + X] = map[0], points[at + Y] = map[1];
        points[at + EAST] = ground[0], points[at + NORTH] = ground[1];
        numbers[key] = ++count;
      }
      corners[6 * hex + corner] = numbers[key] - 1;
    }
  }
  return { crs, plane, lattice, slots, corners, points: points.subarray(0, POINT * count) };
}

/** Each hex as six triangles, which all start at its centre. */
export function hexMesh({ slots, corners, points: cornerPoints }: HexGrid): CellMesh {
  const points = new Float64Array(cornerPoints.length + POINT * slots.length);
  points.set(cornerPoints);
  const triangles = new Int32Array(3 * corners.length);
  const firstTriangle = new Int32Array(slots.length + 1);
  for (let hex = 0; hex < slots.length; hex++) {
    const centre = cornerPoints.length / POINT + hex;
    for (let side = 0; side < 6; side++) {
      const corner = corners[6 * hex + side], at = 3 * (6 * hex + side);
      triangles[at] = centre, triangles[at + 1] = corner;
      triangles[at + 2] = corners[6 * hex + (side + 1) % 6];
      for (let axis = 0; axis < POINT; axis++) {
        points[POINT * centre + axis] += points[POINT * corner + axis] / 6;
      }
    }
    firstTriangle[hex + 1] = 6 * (hex + 1);
  }
  return { points, triangles, firstTriangle };
}

/** The closed ring of a hex: on the map from axis `X`, on the ground from `EAST`. */
export function hexRing({ corners, points }: HexGrid, hex: number, axis: number = X): Position[] {
  const ring = new Array<Position>(7);
  for (let corner = 0; corner < 7; corner++) {
    const at = POINT * corners[6 * hex + corner % 6] + axis;
    ring[corner] = [points[at], points[at + 1]];
  }
  return ring;
}

/** The column and then the row, from 1, with the same number of digits: "0101". */
export function hexLabel({ lattice: { rows, cols }, slots }: HexGrid, hex: number): string {
  const digits = Math.max(2, `${Math.max(rows, cols)}`.length), slot = slots[hex];
  return `${slot % cols + 1}`.padStart(digits, "0") +
    `${Math.floor(slot / cols) + 1}`.padStart(digits, "0");
}

/** The hexes with `HEX_FIELDS`, and whatever `describe` adds. */
export async function hexFeatures(
  grid: HexGrid,
  context: Context,
  describe?: (properties: Feature["properties"], hex: number) => void,
): Promise<Feature[]> {
  const { slots, lattice: { cols, orientation } } = grid, flat = orientation === "flat";
  const features: Feature[] = [];
  for (let hex = 0; hex < slots.length; hex++) {
    if (hex % PROGRESS_STEP === 0) await context.progress(hex / slots.length);
    const col = slots[hex] % cols, row = (slots[hex] - col) / cols;
    const properties = {
      label: hexLabel(grid, hex),
      row: row + 1,
      col: col + 1,
      q: flat ? col : col - (row >> 1),
      r: flat ? row - (col >> 1) : row,
    };
    describe?.(properties, hex);
    const coordinates = [hexRing(grid, hex)];
    features.push({ type: "Feature", geometry: { type: "Polygon", coordinates }, properties });
  }
  return features;
}
