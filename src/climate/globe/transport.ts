// The one equation that heat, pressure, currents and vapour all obey on the globe:
//   sink·x + velocity·∇x − ∇·(diffusivity ∇x) = source
import {
  type Cells,
  cellsOf,
  COSINES,
  EDGES,
  type Globe,
  ROWS,
  rowSpacing,
  type Vectors,
} from "./globe.ts";

// Plain sweeps would take decades of model years to carry a change across a continent.
const OVERSHOOT = 1.6;

export class Transport {
  readonly sink: Cells;
  readonly source: Cells;
  // How strongly each cell is drawn to each of its neighbours.
  readonly #west: Cells;
  readonly #east: Cells;
  readonly #north: Cells;
  readonly #south: Cells;
  // Each row's elimination: its inverse pivots, and its response to its last cell.
  readonly #pivot: Cells;
  readonly #response: Cells;
  readonly #overshoot: Cells;
  readonly #line: Float64Array;

  constructor(readonly globe: Globe) {
    const cells = (): Cells => cellsOf(globe);
    [this.sink, this.source, this.#pivot, this.#response] = [cells(), cells(), cells(), cells()];
    this.#overshoot = cells();
    this.#line = new Float64Array(globe.width);
    [this.#west, this.#east, this.#north, this.#south] = [cells(), cells(), cells(), cells()];
  }

  /** Upwind differences, less the mixing that they add of their own. `scale` multiplies the flow. */
  setFlow({ east, north }: Vectors, diffusivity: Cells, scale = 1): void {
    const { width } = this.globe, dy = rowSpacing(this.globe);
    const toWest = this.#west, toEast = this.#east, toNorth = this.#north, toSouth = this.#south;
    for (let row = 0, cell = 0; row < ROWS; row++) {
      const perX = 1 / (dy * COSINES[row]), perY = 1 / dy, last = row === ROWS - 1;
      const edge = perY * EDGES[row + 1];
      const here = edge / COSINES[row], below = last ? 0 : edge / COSINES[row + 1];
      for (let col = 0; col < width; col++, cell++) {
        const right = col < width - 1 ? cell + 1 : cell - col;
        const u = scale * 0.5 * (east[cell] + east[right]);
        const along = mixing(0.5 * (diffusivity[cell] + diffusivity[right]) * perX, u);
        toEast[cell] = (along + 0.5 * (Math.abs(u) - u)) * perX;
        toWest[right] = (along + 0.5 * (Math.abs(u) + u)) * perX;
        if (last) continue;
        const v = scale * 0.5 * (north[cell] + north[cell + width]);
        const across = mixing(0.5 * (diffusivity[cell] + diffusivity[cell + width]) * perY, v);
        toSouth[cell] = (across + 0.5 * (Math.abs(v) + v)) * here;
        toNorth[cell + width] = (across + 0.5 * (Math.abs(v) - v)) * below;
      }
    }
  }

  /** Improves `x` by over-relaxation of whole rows, from the poles to the equator and back. */
  solve(x: Cells, sweeps: number, level = false): Cells {
    for (let row = 0; row < ROWS; row++) this.#factor(row);
    for (let sweep = 0; sweep < sweeps; sweep++) {
      if (level && sweep % 4 === 0) this.#levelRows(x);
      for (let step = 0; step < ROWS / 2; step++) {
        const row = sweep % 2 ? ROWS / 2 - 1 - step : step;
        this.#solveRow(x, row);
        this.#solveRow(x, ROWS - 1 - row);
      }
    }
    return x;
  }

  // Sweeps are slow to move whole latitudes, so each row is first raised by what balances its sum.
  #levelRows(x: Cells): void {
    const west = this.#west, east = this.#east, north = this.#north, south = this.#south;
    const { sink, source } = this, { width } = this.globe;
    const passed = new Float64Array(ROWS + 1), rise = new Float64Array(ROWS + 1);
    for (let row = 0, cell = 0; row < ROWS; row++) {
      const up = row > 0 ? width : 0, down = row < ROWS - 1 ? width : 0;
      let lacking = 0, held = 0, above = 0, below = 0;
      for (let col = 0; col < width; col++, cell++) {
        const here = x[cell], left = x[col > 0 ? cell - 1 : cell + width - 1];
        const right = x[col < width - 1 ? cell + 1 : cell - col];
        lacking += source[cell] - sink[cell] * here + west[cell] * (left - here) +
          east[cell] * (right - here) +
          north[cell] * (x[cell - up] - here) + south[cell] * (x[cell + down] - here);
        held += sink[cell], above += north[cell], below += south[cell];
      }
      const pivot = held + below + above * (1 - passed[row]);
      passed[row + 1] = below / pivot;
      rise[row + 1] = (lacking + above * rise[row]) / pivot;
    }
    for (let row = ROWS - 1, by = 0; row >= 0; row--) {
      by = rise[row + 1] + passed[row + 1] * by;
      for (let cell = row * width; cell < (row + 1) * width; cell++) x[cell] += by;
    }
  }

  // A row is a ring. Thomas's method solves all but its last cell, in terms of that cell.
  #factor(row: number): void {
    const west = this.#west, east = this.#east, north = this.#north, south = this.#south;
    const pivot = this.#pivot, response = this.#response, { sink } = this;
    const first = row * this.globe.width, last = first + this.globe.width - 1;
    let passed = 0, felt = 1;
    for (let cell = first; cell < last; cell++) {
      const inverse = 1 /
        (sink[cell] + west[cell] * (1 - passed) + east[cell] + north[cell] + south[cell]);
      pivot[cell] = inverse;
      passed = east[cell] * inverse;
      // The small term keeps it out of the subnormal numbers, which are slow.
      response[cell] = felt = west[cell] * inverse * felt + 1e-30;
    }
    felt = 1;
    for (let cell = last - 1; cell >= first; cell--) {
      response[cell] = felt = response[cell] + east[cell] * pivot[cell] * felt;
    }
    pivot[last] = 1 / (sink[last] + north[last] + south[last] +
      west[last] * (1 - response[last - 1]) + east[last] * (1 - response[first]));
    // Where the flow outruns the mixing, overshoots would grow (Botta and Veldman 1982).
    for (let cell = first; cell <= last; cell++) {
      const across = north[cell] + south[cell] + sink[cell], along = west[cell] + east[cell];
      const drift = Math.abs(north[cell] - south[cell]) / across +
        Math.abs(west[cell] - east[cell]) / Math.sqrt(across * (across + along));
      this.#overshoot[cell] = Math.max(1, Math.min(OVERSHOOT, 2 / (1 + drift)));
    }
  }

  #solveRow(x: Cells, row: number): void {
    const west = this.#west, east = this.#east, north = this.#north, south = this.#south;
    const pivot = this.#pivot, response = this.#response, { source } = this, { width } = this.globe;
    const first = row * width, last = first + width - 1;
    const up = row > 0 ? width : 0, down = row < ROWS - 1 ? width : 0;
    const line = this.#line, overshoot = this.#overshoot;
    let value = 0;
    for (let cell = first; cell < last; cell++) {
      const given = source[cell] + north[cell] * x[cell - up] + south[cell] * x[cell + down];
      line[cell - first] = value = given * pivot[cell] + west[cell] * pivot[cell] * value;
    }
    for (let cell = last - 2; cell >= first; cell--) {
      line[cell - first] = value = line[cell - first] + east[cell] * pivot[cell] * value;
    }
    const end = pivot[last] * (source[last] + north[last] * x[last - up] +
      south[last] * x[last + down] + west[last] * line[width - 2] + east[last] * line[0]);
    x[last] += overshoot[last] * (end - x[last]);
    for (let cell = first; cell < last; cell++) {
      x[cell] += overshoot[cell] * (line[cell - first] + response[cell] * end - x[cell]);
    }
  }
}

/** The exponential scheme's weight P/(eᴾ − 1), to second order. Both arguments are speeds. */
function mixing(diffusion: number, flow: number): number {
  if (diffusion === 0) return 0;
  const square = diffusion * diffusion;
  return square * diffusion / (square + 0.5 * diffusion * Math.abs(flow) + flow * flow / 6);
}
