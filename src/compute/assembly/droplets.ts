// One droplet's run over a square window of heights. The plain version, with the reasons for each
// rule, is tests/erosion/droplet_reference.ts. Pointers address float32 arrays of one stride.

const SEA: f32 = -1;
const WALL: f32 = -2;
const GRAVITY: f32 = 0.25;
// Land is cut no nearer to the sea level than this share of the usual drop.
const FREEBOARD: f32 = 0.01;
const FRICTION: f32 = 0.75;
// In usual drops over one cell, the thickest deposit of one step; thicker ones turn into speckle.
// A droplet carries no more than it can let down in its rolls.
const LAYER: f32 = 0.3;
// As in src/erosion/droplet/rules.ts.
const MAX_ROLLS = 24;
// The rest were chosen by eye on noise, on a range front and on 30 m mountains.
// In cells of catchment. Between these the capacity grows in proportion, from that of a lone
// droplet, which is what makes gullies.
const LONE: f32 = 10, DEEPEST: f32 = 250;
// Rills, gullies and valleys have ever wider brushes, and the widest also fills. A valley has so
// many times the catchment of the least gully.
const VALLEY: f32 = 2.5, WIDEST = 2;
// The most that one step loosens, against a lone droplet's capacity: in a rill, and more for each
// wider brush. It has halved where the catchment is `ARMOURED`, or valleys would become slots.
const BITE: f32 = 0.35, WIDER_BITE: f32 = 0.18, ARMOURED: f32 = 150;
// In layers, the greatest bite of the narrowest brush.
const RILL_BITE: f32 = 0.4;
// The tangents of the widest turn by chance, and by the grain of a patch of ground, which all
// droplets share. Without them, gullies on a plane would never meet.
const WANDER: f32 = 0.15, GRAIN: f32 = 0.35, PATCH_BITS = 3;

let heights: usize, mask: usize, rates: usize, flow: usize;
// What the last droplet leaves to the streams, if there are any: water, load, column and row.
let ending: usize, streams: bool;
// For each row: columns in a step, rows in a step, cell sizes in a step, and the cell's area.
let rows: usize;
// For each brush, narrowest first: the columns and rows that it reaches to each side, and where
// its weights are. Its rows are whole vectors.
let brushes: usize;
let stride: i32, life: i32, firstCol: i32, firstRow: i32, grainKey: i32;
let inertia: f32, capacity: f32, deposition: f32, evaporation: f32;
let typicalDrop: f32, seaLevel: f32, perFlow: f32, gully: f32, footprint: f32;

export function setArrays(
  heightsAt: usize,
  maskAt: usize,
  ratesAt: usize,
  flowAt: usize,
  endingAt: usize,
  rowsAt: usize,
  brushesAt: usize,
  rowLength: i32,
): void {
  heights = heightsAt;
  mask = maskAt;
  rates = ratesAt;
  flow = flowAt;
  ending = endingAt;
  rows = rowsAt;
  brushes = brushesAt;
  stride = rowLength;
}

export function setRules(
  steps: i32,
  keptDirection: f32,
  load: f32,
  settling: f32,
  drying: f32,
  drop: f32,
  level: f32,
  overflows: bool,
): void {
  life = steps;
  inertia = keptDirection;
  capacity = load;
  deposition = settling;
  evaporation = drying;
  typicalDrop = drop;
  seaLevel = level;
  streams = overflows;
}

/**
 * `flowScale` takes `flow` to cells of catchment, of which a gully has `leastGully` or more. The
 * widest brush holds as much as so many `cells` would at the depth of its middle.
 */
export function setShower(flowScale: f32, leastGully: f32, cells: f32): void {
  perFlow = flowScale, gully = leastGully, footprint = cells;
}

/** Where the window lies on the grid. */
export function setPlace(col: i32, row: i32, key: i32): void {
  firstCol = col, firstRow = row, grainKey = key;
}

/** Random bits for each patch. Patches are slanted, so that their sides follow no row or column. */
function grainAt(col: i32, row: i32): i32 {
  const x = firstCol + col, y = firstRow + row;
  const bits = (grainKey + (2 * x + y >> PATCH_BITS + 1)) * 0x9e3779b1 ^
    (2 * y - x >> PATCH_BITS + 1) * 0x85ebca6b;
  return (bits ^ bits >>> 15) * 0xc2b2ae35;
}

/**
 * Moves heights under the brush toward `limit` (`sign` −1 lowers), and returns the volume moved.
 */
function paint(size: i32, col: i32, row: i32, volume: f32, limit: f32, sign: f32): f32 {
  const brush = brushes + 12 * <usize> size, brushCols = load<i32>(brush);
  const brushRows = load<i32>(brush, 4), brushVectors = (2 * brushCols + 4) >> 2;
  const signs = f32x4.splat(sign), limits = f32x4.splat(limit), zero = f32x4.splat(0);
  const depth = f32x4.splat(volume / load<f32>(rows + (<usize> row << 4), 12));
  let total = zero, weights = load<usize>(brush, 8);
  for (let r = row - brushRows; r <= row + brushRows; r++) {
    let at = <usize> (r * stride + col - brushCols) << 2, moved = zero;
    for (let vector = 0; vector < brushVectors; vector++, at += 16, weights += 16) {
      const before = v128.load(heights + at);
      // pmax keeps its first operand against NaN, so nodata has no room.
      const room = f32x4.pmax(zero, f32x4.mul(f32x4.sub(limits, before), signs));
      const share = f32x4.pmin(room, f32x4.mul(v128.load(weights), depth));
      const after = f32x4.add(before, f32x4.mul(f32x4.mul(share, v128.load(mask + at)), signs));
      v128.store(heights + at, after);
      moved = f32x4.add(moved, f32x4.pmax(zero, f32x4.mul(f32x4.sub(after, before), signs)));
    }
    total = f32x4.add(total, f32x4.mul(moved, v128.load32_splat(rows + (<usize> r << 4), 12)));
  }
  return f32x4.extract_lane(total, 0) + f32x4.extract_lane(total, 1) +
    (f32x4.extract_lane(total, 2) + f32x4.extract_lane(total, 3));
}

// Unlike `min` and `max`, these take one instruction.
function least(a: f32, b: f32): f32 {
  return f32x4.extract_lane(f32x4.pmin(f32x4.splat(a), f32x4.splat(b)), 0);
}

function most(a: f32, b: f32): f32 {
  return f32x4.extract_lane(f32x4.pmax(f32x4.splat(a), f32x4.splat(b)), 0);
}

/** The integer nearest to a small number, read from the bits of a sum that has no fraction. */
function rounded(value: f32): i32 {
  return reinterpret<i32>(value + 12582912) - 0x4b400000;
}

function cellAt(col: i32, row: i32): usize {
  return <usize> (row * stride + col) << 2;
}

/** A cell, the next, and the two below them. */
function loadSquare(at: usize, down: usize): v128 {
  return v128.load64_lane(at + down, v128.load64_zero(at), 1);
}

/** A great load is let down in layers, and between them the droplet rolls off its own heap. */
function settle(col: i32, row: i32, sediment: f32, layer: f32): f32 {
  if (sediment <= 0) return sediment;
  // First the pit that stopped it, which a wide brush would only lift onto a mound.
  const at = heights + cellAt(col, row), down = cellAt(0, 1);
  const brim =
    (load<f32>(at - 4) + load<f32>(at, 4) + load<f32>(at - down) + load<f32>(at + down)) / 4;
  sediment -= paint(0, col, row, sediment, brim, 1);
  for (let roll = 0; sediment > layer && roll < MAX_ROLLS; roll++) {
    sediment -= paint(WIDEST, col, row, layer, <f32> Infinity, 1);
    const centre = heights + cellAt(col, row);
    let lowest = load<f32>(centre), way = 4;
    for (let at = 0; at < 9; at++) {
      const there = load<f32>(centre + cellAt(at % 3 - 1, at / 3 - 1));
      if (there < lowest) lowest = there, way = at;
    }
    col += way % 3 - 1;
    row += way / 3 - 1;
  }
  return sediment > 0 ? sediment - paint(WIDEST, col, row, sediment, <f32> Infinity, 1) : sediment;
}

/**
 * Runs a droplet of `water` m² of rain from a place, in cells; `bits` are random.
 * Returns the volume that it carries off the land.
 */
export function fall(x: f32, y: f32, water: f32, bits: i32): f32 {
  let east: f32 = 0, south: f32 = 0, energy: f32 = 0, sediment: f32 = 0;
  let col = rounded(x), row = rounded(y), step = 0, u = x - floor(x), v = y - floor(y);
  let corner = cellAt(rounded(floor(x)), rounded(floor(y)));
  const down = <usize> stride << 2, perDrop: f32 = 1 / typicalDrop;
  const layer = LAYER * typicalDrop * load<f32>(rows + (<usize> row << 4), 12) * footprint;
  store<i64>(ending, 0);
  for (; step < life; step++) {
    let at = heights + corner;
    const a = load<f32>(at), ab = load<f32>(at, 4) - a;
    const c = load<f32>(at + down), cd = load<f32>(at + down, 4) - c;
    const upper = a + u * ab, rise = c + u * cd - upper, here = upper + v * rise;
    if (here != here) return sediment;
    const shares = f32x4.mul(f32x4(1 - u, u, 1 - u, u), f32x4(1 - v, 1 - v, v, v));
    const passed = f32x4.add(
      loadSquare(flow + corner, down),
      f32x4.mul(shares, f32x4.splat(water)),
    );
    v128.store64_lane(flow + corner, passed, 0);
    v128.store64_lane(flow + corner + down, passed, 1);

    const metrics = rows + (<usize> row << 4);
    const perCol = load<f32>(metrics), perRow = load<f32>(metrics, 4);
    const stepSize = load<f32>(metrics, 8), perSize: f32 = 1 / stepSize;
    const pull: f32 = (1 - inertia) * perDrop * perSize;
    const towardEast = east * inertia - (ab + v * (cd - ab)) * (perCol * pull);
    const towardSouth = south * inertia - rise * (perRow * pull);
    bits = bits * 1664525 + 1013904223;
    const turn = (<f32> bits * WANDER + <f32> inline.always(grainAt(col, row)) * GRAIN) *
      (1.0 / 2147483648);
    east = towardEast - turn * towardSouth;
    south = towardSouth + turn * towardEast;
    const length = sqrt(east * east + south * south);
    if (!(length > 1e-12)) break;
    east /= length;
    south /= length;
    x += east * perCol;
    y += south * perRow;
    u = x - floor(x), v = y - floor(y);
    corner = cellAt(rounded(floor(x)), rounded(floor(y)));
    at = heights + corner;
    const above = load<f32>(at) + u * (load<f32>(at, 4) - load<f32>(at));
    const below = load<f32>(at + down) + u * (load<f32>(at + down, 4) - load<f32>(at + down));
    const next = above + v * (below - above);
    if (next != next) {
      if (load<f32>(rates + corner) == WALL || load<f32>(rates + corner + down, 4) == WALL) break;
      return sediment;
    }
    const drop = (here - next) * perSize;
    energy = energy * FRICTION + drop * (GRAVITY * perDrop);
    if (energy <= 0) break;

    const cell = cellAt(col, row), rate = load<f32>(rates + cell);
    const catchment = load<f32>(flow + cell) * perFlow;
    const fading: f32 = streams ? 1 : <f32> min(3 * (life - 1 - step), life) / <f32> life;
    const power: f32 = rate == SEA ? 0 : most(drop, 0) * (capacity * water);
    const carries = power * (fading * least(most(catchment, LONE), DEEPEST) * (1 / LONE)) *
      sqrt(energy);
    const spare = least(carries, <f32> MAX_ROLLS * layer * fading) - sediment;
    if (spare > 0) {
      const rank = i32(catchment > gully) + i32(catchment > VALLEY * gully);
      const share = (BITE + WIDER_BITE * <f32> rank) * ARMOURED / (ARMOURED + catchment);
      const bite = power * share * rate;
      // A narrow brush would leave holes and pinnacles where bites are great.
      const size = max(rank, i32(bite > RILL_BITE * layer) + i32(bite > 2 * RILL_BITE * layer));
      const bed = here > seaLevel ? most(next, seaLevel + FREEBOARD * typicalDrop) : next;
      sediment += inline.always(paint(size, col, row, least(bite, spare * rate), bed, -1));
    } else if (spare < 0) {
      // Nothing settles high on the banks. A lower ceiling would make terraces.
      const ceiling = rate == SEA ? seaLevel : here + typicalDrop * sqrt(footprint);
      sediment -= paint(WIDEST, col, row, least(-spare * deposition, layer), ceiling, 1);
    }
    water *= 1 - evaporation * stepSize;
    col = rounded(x), row = rounded(y);
  }
  const afloat = load<f32>(rates + cellAt(col, row)) == SEA;
  const washed: f32 = streams && step == life && !afloat ? sediment : 0;
  v128.store(ending, f32x4(water, washed, <f32> col, <f32> row));
  if (afloat) return sediment - paint(WIDEST, col, row, sediment, seaLevel, 1);
  return settle(col, row, sediment - washed, layer);
}
