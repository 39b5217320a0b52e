// What a virtual tabletop needs in order to lay its grid on the bare image.
import { inLanes } from "../mesh/hex_lattice.ts";
import type { RecoveredLattice } from "../mesh/hex_recovery.ts";
import { unitOf } from "../render/hex/furniture.ts";
import type { HexMap } from "../render/hex/model.ts";
import { bareSize } from "../render/hex/sheet.ts";

// Foundry halves the first hex of each lane that it does not shift. So a map whose first lane
// starts at the edge takes the type that shifts the even lanes, counted from 0.
const FOUNDRY_GRIDS = { pointy: { odd: 2, even: 3 }, flat: { odd: 4, even: 5 } } as const;
// Roll20's hexes are not regular. These are its steps in x and y, in pixels.
const ROLL20 = {
  pointy: { type: "Hex (V)", steps: [75.199, 66.966] },
  flat: { type: "Hex (H)", steps: [69.585, 79.689] },
} as const;
const ROLL20_UNIT = 70;

function distanceOf(map: HexMap): { distance: number; units: string } {
  const { metres, symbol } = unitOf(map);
  return { distance: Number((map.hexSize / metres).toPrecision(3)), units: symbol };
}

/** For "Import Data" on a scene of Foundry VTT 10 or later. */
export function foundryScene(
  map: HexMap,
  { firstShifted }: RecoveredLattice,
  pixels: number,
  image: string | undefined,
): object {
  const [width, height] = bareSize(map, pixels);
  const type = FOUNDRY_GRIDS[map.orientation][firstShifted ? "odd" : "even"];
  return {
    name: map.title ?? "Hex map",
    width,
    height,
    padding: 0,
    background: { src: image ?? null, offsetX: 0, offsetY: 0 },
    grid: { type, size: pixels, color: "#000000", alpha: 0, ...distanceOf(map) },
    tokenVision: false,
  };
}

export function roll20Settings(
  map: HexMap,
  { firstShifted }: RecoveredLattice,
  pixels: number,
): string {
  const { type, steps } = ROLL20[map.orientation], { distance, units } = distanceOf(map);
  const own = inLanes(map.orientation, Math.sqrt(3) / 2 * pixels, pixels);
  const size = bareSize(map, pixels).map((side, axis) => side * steps[axis] / own[axis]);
  const margin = firstShifted ? inLanes(map.orientation, 1, 0) : [0, 0];
  const page = size.map((side, axis) =>
    Math.ceil((side + margin[axis] * steps[axis]) / ROLL20_UNIT)
  );
  const corner = margin.map((lanes, axis) => Math.round(lanes * steps[axis]));
  return `grid ${type}, cell width 1, page ${
    page.join(" × ")
  } units, scale ${distance} ${units}; ` +
    `set the image to ${size.map(Math.round).join(" × ")} px, with its top left at ${
      corner.join(", ")
    }`;
}
