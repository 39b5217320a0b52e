// Block weathering, row by row. In an event a column's top block may break down, and may drop. Most
// attempts would bring none, so each column instead draws the waiting time to its next.
import {
  cellOf,
  degrade,
  heights,
  move,
  slotOf,
  thicknessIn,
  topMaterial,
  width,
} from "./blocks/columns";
import {
  colBeside,
  dropFar,
  dropNear,
  FAR,
  heightBeside,
  holds,
  NEAR,
  protrusion,
  rankNear,
  rowBeside,
  sideFalls,
} from "./blocks/walker";

export { degrade, move, setColumns } from "./blocks/columns";
export { setWalker } from "./blocks/walker";

// As in src/erosion/blocks/waters.ts.
const LAKE = 3, SEA = 4, PLUNGE = 5, STREAM = 6;
// The constants below were chosen by eye, starting from the Sedimentology plug-in's.
// What multiplies a material's chances: always, and in full rain.
const CALM: f32 = 0.02, STORM: f32 = 0.23;
// Full cover stops this share of moves and of the rain, and holds slopes this much steeper.
const ROOTS: f32 = 0.86, CANOPY: f32 = 0.5, ROOTED_REPOSE: f32 = 0.6;
// In wave depths, where the sea becomes deep.
const DEEP: f32 = 2;
// A plunge hole gets as deep as this share of the fall into it.
const PLUNGE_DEPTH: f32 = 0.25;
// In blocks. A column that was worn further below its neighbours is hidden from all but a fall.
const HIDING: f32 = 0.5;
// Of a note on a loose block: the ranks of its near ways, its random bits and its repose.
const NOTE_BYTES = 48;

// The tables are those of src/erosion/blocks/tables.ts. `waters` and `plants` hold bytes.
let materials: usize, classes: usize, waters: usize, plants: usize, due: usize;
// A field is one number where its `spread` is 0, and a raster where it is -1.
let rain: usize, activity: usize, mask: usize;
let rainSpread: usize, activitySpread: usize, maskSpread: usize;
let seaHeight: f32, waveDepth: f32, slopeScale: f32, datum: f32;

export function setArrays(
  materialsAt: usize,
  classesAt: usize,
  watersAt: usize,
  plantsAt: usize,
  dueAt: usize,
  rainAt: usize,
  activityAt: usize,
  maskAt: usize,
): void {
  materials = materialsAt, classes = classesAt, waters = watersAt, plants = plantsAt, due = dueAt;
  rain = rainAt, activity = activityAt, mask = maskAt;
}

export function setRasters(ofRain: bool, ofActivity: bool, ofMask: bool): void {
  rainSpread = -i32(ofRain), activitySpread = -i32(ofActivity), maskSpread = -i32(ofMask);
}

export function setRules(sea: f32, waves: f32, scale: f32, lowest: f32): void {
  seaHeight = sea, waveDepth = waves, slopeScale = scale, datum = lowest;
}

/** The finalizer of MurmurHash3, as in src/core/numeric/random.ts. */
function hash(key: i32, cell: usize): i32 {
  let x = key ^ <i32> (cell >> 2) * 0x9e3779b1;
  x = (x ^ x >>> 16) * 0x85ebca6b;
  x = (x ^ x >>> 13) * 0xc2b2ae35;
  return x ^ x >>> 16;
}

/** A linear congruential step, for the few draws that follow from one hash. */
function next(bits: i32): i32 {
  return bits * 1664525 + 1013904223;
}

function fraction(bits: i32): f32 {
  return <f32> (bits >>> 8) * <f32> (1.0 / 16777216);
}

/** 2⁻ˣ for x ≥ 0, within 0.4%. */
function halved(x: f32): f32 {
  const whole = floor(x), part = x - whole;
  if (whole > 100) return 0;
  return reinterpret<f32>(127 - <i32> whole << 23) * (1 - part * (0.6717 - 0.1717 * part));
}

function coverOn(cell: usize): f32 {
  return <f32> load<u8>(plants + (cell >> 2)) * <f32> (1.0 / 255);
}

function forceOn(cell: usize): f32 {
  const water = <usize> load<u8>(waters + (cell >> 2)),
    exposed: f32 = 1 - CANOPY * inline.always(coverOn(cell));
  return CALM + STORM * load<f32>(rain + (cell & rainSpread)) * exposed +
    load<f32>(classes + (water << 4));
}

/** Events in a step. A force above 1 adds to their chances instead. */
function rateOf(cell: usize, force: f32): f32 {
  const busy = load<f32>(activity + (cell & activitySpread)) *
    load<f32>(mask + (cell & maskSpread));
  return busy * f32x4.extract_lane(f32x4.pmin(f32x4.splat(force), f32x4.splat(1)), 0);
}

/**
 * Draws the first waiting times of a row. Later ones are from half to one and a half times their
 * mean, which is steadier than picking columns blindly; the first is what is left of such a wait.
 */
export function schedule(row: i32, key: i32): void {
  for (let col = 0; col < width; col++) {
    const cell = cellOf(col, row), draw = fraction(inline.always(hash(key, cell)));
    const wait: f32 = draw < 0.5 ? draw : 1.5 - sqrt<f32>(2 - 2 * draw);
    const rate = inline.always(rateOf(cell, inline.always(forceOn(cell))));
    const idle = rate == 0 || isNaN(load<f32>(heights + slotOf(col, row)));
    store<f32>(due + cell, idle ? <f32> Infinity : wait / rate);
  }
}

/** The way by which a waterfall throws out the blocks that it loosens, and those that fall in. */
function splash(col: i32, row: i32, bits: i32): i32 {
  const slot = slotOf(col, row), here = load<f32>(heights + slot);
  let fall: f32 = 0;
  for (let way = 0; way < NEAR; way++) {
    if (heightBeside(slot, way) - here > fall) fall = heightBeside(slot, way) - here;
  }
  const way = (bits >>> 16) * FAR >>> 16;
  const clears = heightBeside(slot, way) - here < PLUNGE_DEPTH * fall;
  return clears && here - 2 * thicknessIn(row) > datum && holds(col, row, way) ? way : -1;
}

/**
 * Lets a column's top block break down, and draws the time of its next event. Writes at `note` how
 * the block may drop, and returns a bit for each ring that it may reach. It has few branches, so
 * that the processor can overlap the events of a row.
 */
function loosen(col: i32, row: i32, key: i32, note: usize): i32 {
  const cell = cellOf(col, row), slot = slotOf(col, row);
  const water = <i32> load<u8>(waters + (cell >> 2)), wetness = classes + (<usize> water << 4);
  const force = inline.always(forceOn(cell));
  const strength = f32x4.extract_lane(f32x4.pmax(f32x4.splat(force), f32x4.splat(1)), 0);
  let bits = inline.always(hash(key, cell));
  store<f32>(
    due + cell,
    load<f32>(due + cell) + (0.5 + fraction(bits)) / inline.always(rateOf(cell, force)),
  );

  let setting = load<f32>(wetness, 8), calm: f32 = 1;
  if (water == SEA) {
    const depth = (seaHeight - load<f32>(heights + slotOf(col, row))) / waveDepth;
    if (depth > 1) calm = halved(depth - 1);
    if (depth > DEEP) setting += 1;
  }
  let material = materials + (<usize> inline.always(topMaterial(cell)) << 5);
  bits = next(bits);
  if (
    i32(setting >= load<f32>(material, 20)) & i32(fraction(bits) < strength * load<f32>(material))
  ) {
    const becomes = <i32> load<f32>(material, 16);
    degrade(cell, becomes);
    material = materials + (<usize> becomes << 5);
  }
  const cover = inline.always(coverOn(cell));
  bits = next(bits);
  const stirs = fraction(bits) < strength * load<f32>(material, 4) * calm * (1 - ROOTS * cover);
  // On the deep floor hardly a block stirs, so this branch is easy to predict.
  if (calm < 0.25 && !stirs) return 0;
  const falls = inline.always(sideFalls(slot)), plunges = i32(water == PLUNGE);
  const exposed = i32(inline.always(protrusion(slot, row, falls, -1)) <= HIDING) | plunges;
  const wet = i32(water >= LAKE),
    far = wet & i32(water < STREAM) | i32(load<f32>(material, 20) > 1);
  const repose = load<f32>(material + (<usize> wet << 2), 8) * load<f32>(wetness, 4) *
    (1 + ROOTED_REPOSE * cover) * slopeScale;
  bits = next(bits);
  const steep = inline.always(rankNear(slot, row, falls, repose, bits >>> 16, note));
  store<i32>(note, bits, 32);
  store<f32>(note, repose, 36);
  return -(i32(stirs) & exposed) & (i32(steep) | far << 1);
}

/** Moves a block along a way; without one, it is in a plunge pool. Returns the blocks moved. */
function drop(col: i32, row: i32, way: i32, bits: i32): i32 {
  const cell = cellOf(col, row);
  let toCol = col, toRow = row;
  if (way >= 0) toCol = inline.always(colBeside(col, way)), toRow = rowBeside(row, way);
  if (load<u8>(waters + (cellOf(toCol, toRow) >> 2)) == PLUNGE) {
    way = splash(toCol, toRow, bits = next(bits));
    if (way < 0) return 0;
    toCol = colBeside(toCol, way), toRow = rowBeside(toRow, way);
  }
  const target = cellOf(toCol, toRow);
  if (target == cell || fraction(next(bits)) >= load<f32>(mask + (target & maskSpread))) return 0;
  inline.always(move(col, row, toCol, toRow));
  store<u8>(plants + (cell >> 2), 0);
  store<u8>(plants + (target >> 2), 0);
  return 1;
}

/**
 * Lets the events of a row happen that are due before `until`, with room for 64 `notes`. Returns
 * the blocks moved.
 */
export function sweep(row: i32, key: i32, until: f32, eastward: bool, notes: usize): i32 {
  const spans = (width + 63) >> 6, limit = f32x4.splat(until);
  let moved = 0;
  for (let span = 0; span < spans; span++) {
    const first = (eastward ? span : spans - 1 - span) << 6, count = min(64, width - first);
    let ready: u64 = 0;
    for (let at = 0; at < count; at += 4) {
      const times = v128.load(due + cellOf(first + at, row));
      ready |= <u64> i32x4.bitmask(f32x4.lt(times, limit)) << at;
    }
    ready &= <u64> -1 >> 64 - count;
    // A second round serves the few columns that are due twice. No wait is short enough for three.
    for (let round = 0; ready != 0 && round < 2; round++) {
      let near: u64 = 0, far: u64 = 0, again: u64 = 0;
      for (; ready != 0; ready &= ready - 1) {
        const at = ctz(ready), col = first + <i32> at;
        const reach = <u64> inline.always(
          loosen(col, row, key ^ -round, notes + NOTE_BYTES * <usize> at),
        );
        near |= (reach & 1) << at, far |= reach >> 1 << at;
        again |= <u64> (load<f32>(due + cellOf(col, row)) < until) << at;
      }
      for (let ring = 0; ring < 2; ring++) {
        for (let loose = ring ? far : near; loose != 0;) {
          const at = eastward ? ctz(loose) : 63 - clz(loose), col = first + <i32> at;
          const note = notes + NOTE_BYTES * <usize> at, bits = load<i32>(note, 32);
          const way = ring
            ? inline.always(dropFar(col, row, load<f32>(note, 36), bits >>> 16))
            : inline.always(dropNear(col, row, bits >>> 16, note));
          loose ^= <u64> 1 << at;
          if (way < 0 && (ring == 0 || load<u8>(waters + row * width + col) != PLUNGE)) continue;
          far &= ~(<u64> 1 << at);
          moved += inline.always(drop(col, row, way, bits));
        }
      }
      ready = again;
    }
  }
  return moved;
}
