// Sun, cast shadows and light from the sky on a north-up grid of square cells.

/** Heights are in cell widths, and NaN on nodata. */
export interface Relief {
  readonly width: number;
  readonly height: number;
  readonly z: Float32Array;
}

const DEGREE = Math.PI / 180;
// All chosen by eye on the samples and on generated islands. Angles are in degrees.
const SUN_ELEVATION = 27, SKY_ELEVATION = 14, SKY_DIRECTIONS = 6;
// How deep under a shadow's edge, as a share of the map's side, half of the light is lost.
const PENUMBRA = 0.0004, SKY_DEPTH = 0.008;

/**
 * How far each cell lies below the shadows that a light casts from a bearing and an elevation.
 * One sweep away from the light carries the shadows' upper edge along.
 */
export function shadowDepths(
  { width, height, z }: Relief,
  bearing: number,
  elevation: number,
): Float32Array {
  const east = Math.sin(bearing * DEGREE), south = -Math.cos(bearing * DEGREE);
  const [along, aside, lines, length, lineStep, cellStep] = Math.abs(south) >= Math.abs(east)
    ? [south, east, height, width, width, 1]
    : [east, south, width, height, 1, width];
  const drop = Math.tan(elevation * DEGREE) / Math.abs(along);
  const side = Math.sign(aside), share = Math.abs(aside / along);
  const depths = new Float32Array(z.length);
  let last = new Float32Array(length).fill(NaN), edge = new Float32Array(length);
  for (let done = 0; done < lines; done++, [last, edge] = [edge, last]) {
    const start = (along > 0 ? lines - 1 - done : done) * lineStep;
    for (let at = 0; at < length; at++) {
      const cell = start + at * cellStep, beside = Math.max(0, Math.min(length - 1, at + side));
      const cast = last[at] + share * (last[beside] - last[at]) - drop;
      edge[at] = cast > z[cell] ? cast : z[cell];
      depths[cell] = edge[at] - z[cell];
    }
  }
  return depths;
}

/** The sun's light on each cell, 1 on open level ground. */
export function sunlight(relief: Relief, bearing: number): Float32Array {
  const { width, height, z } = relief, light = shadowDepths(relief, bearing, SUN_ELEVATION);
  const reach = 1 / Math.tan(SUN_ELEVATION * DEGREE), soft = PENUMBRA * Math.max(width, height);
  const east = reach * Math.sin(bearing * DEGREE), south = -reach * Math.cos(bearing * DEGREE);
  for (let row = 0, cell = 0; row < height; row++) {
    const up = row > 0 ? width : 0, down = row + 1 < height ? width : 0;
    for (let col = 0; col < width; col++, cell++) {
      const left = +(col > 0), right = +(col + 1 < width);
      const dx = (z[cell + right] - z[cell - left]) / (left + right) || 0;
      const dy = (z[cell + down] - z[cell - up]) * width / (up + down) || 0;
      const facing = (1 - dx * east - dy * south) / Math.sqrt(1 + dx * dx + dy * dy);
      light[cell] = Math.max(0, facing) / (1 + (light[cell] / soft) ** 2);
    }
  }
  return light;
}

/** The share of the sky's light that reaches each cell. */
export function skylight(relief: Relief): Float32Array {
  const light = new Float32Array(relief.z.length);
  const soft = SKY_DEPTH * Math.max(relief.width, relief.height);
  for (let turn = 0; turn < SKY_DIRECTIONS; turn++) {
    const depths = shadowDepths(relief, 15 + 360 * turn / SKY_DIRECTIONS, SKY_ELEVATION);
    for (let cell = 0; cell < light.length; cell++) {
      light[cell] += 1 / (1 + depths[cell] / soft) / SKY_DIRECTIONS;
    }
  }
  return light;
}
