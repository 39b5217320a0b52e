// A run through time: its terrain and its ledger at even intervals.
import type { Context } from "../core/context.ts";
import { ParameterError } from "../core/errors.ts";
import { frameSpan } from "../raster/bands.ts";
import type { Band } from "../raster/raster.ts";
import type { AttributeTable } from "../table/table.ts";
import { exportedVolume } from "./ground.ts";
import type { Site } from "./site.ts";
import { countedLedger } from "./ledger.ts";
import { changeOf, type Forcing, handDown, type Target } from "./levels.ts";
import type { Level } from "./pyramid.ts";

export interface Clock {
  readonly duration: number;
  readonly timeStep: number;
  readonly frameInterval: number;
}

interface Moment {
  readonly heights: Float32Array;
  readonly volumes: readonly number[];
}

const MOST_TIMES = 10_000;
const VOLUMES = ["eroded_volume", "deposited_volume", "exported_volume", "added_volume"];
const COLUMNS = ["time", "min_height", "mean_height", "max_height", "relief", ...VOLUMES];

/** Between two steps it interpolates, so that watching a run never changes it. */
export class History {
  readonly frames: Band[] = [];
  readonly #records: Record<string, number>[] = [];
  readonly #site: Site;
  readonly #forcing: Forcing;
  readonly #keepsFrames: boolean;
  /** Each time in years, and in steps. */
  readonly #times: { years: number; steps: number }[];
  #last: Moment;

  constructor(site: Site, forcing: Forcing, clock: Clock, keepsFrames: boolean, context: Context) {
    const { duration, timeStep, frameInterval } = clock;
    const count = Math.ceil(duration / frameInterval * (1 - 1e-12)) + 1;
    if (count > MOST_TIMES) {
      throw new ParameterError(
        `A frame-interval of ${frameInterval} yr makes ${count} frames; the most is ${MOST_TIMES}.`,
      );
    }
    if (keepsFrames) {
      context.requireMemory(4 * count * site.heights.length, `Keeping ${count} frames`);
    }
    this.#times = Array.from({ length: count }, (_, index) => {
      const years = Math.min(duration, index * frameInterval);
      return { years, steps: Number((years / timeStep).toPrecision(12)) };
    });
    this.#site = site, this.#forcing = forcing, this.#keepsFrames = keepsFrames;
    this.#record(0, this.#last = { heights: site.heights, volumes: [0, 0, 0, 0] });
  }

  /** Heights are in metres, and volumes in m³ since the start. */
  get table(): AttributeTable {
    const fields = Object.fromEntries(COLUMNS.map((name) => [name, "real" as const]));
    return { name: "history", fields, records: this.#records };
  }

  afterStep(step: number, level: Level): void {
    const next = (): { years: number; steps: number } => this.#times[this.#records.length];
    if (!(next()?.steps < step + 1)) return;
    const before = this.#last, now = this.#last = this.#momentOf(step, level);
    while (next()?.steps <= step) {
      const back = step - next().steps;
      const blend = (late: number, early: number): number => late + back * (early - late);
      this.#record(next().years, {
        heights: now.heights.map((height, cell) => blend(height, before.heights[cell])),
        volumes: now.volumes.map((volume, index) => blend(volume, before.volumes[index])),
      });
    }
  }

  #momentOf(step: number, { site: own, ground, finest }: Level): Moment {
    const site = this.#site;
    let fine: Target = ground;
    if (!finest) {
      const uplifted = ground.uplifted && new Float64Array(site.heights.length);
      fine = { heights: new Float64Array(site.heights), uplifted, exported: new Float64Array(1) };
      handDown(changeOf(own, ground), site, fine, this.#forcing, step);
    }
    const heights = new Float32Array(fine.heights);
    const carried = finest ? ground.debris.reduce((sum, volume) => sum + volume) : 0;
    const ledger = countedLedger(site, heights, exportedVolume(fine) + carried, fine.uplifted);
    const { erodedVolume, depositedVolume, exportedVolume: exported, addedVolume } = ledger;
    return { heights, volumes: [erodedVolume, depositedVolume, exported, addedVolume] };
  }

  #record(years: number, { heights, volumes }: Moment): void {
    const { width, metrics: { area }, metresPerUnit, outlets: sea } = this.#site;
    let min = Infinity, max = -Infinity, sum = 0, land = 0;
    heights.forEach((height, cell) => {
      if (Number.isNaN(height) || sea?.[cell]) return;
      const weight = area[Math.floor(cell / width)];
      min = Math.min(min, height),
        max = Math.max(max, height),
        sum += height * weight,
        land += weight;
    });
    const metres = [min, sum / land, max, max - min].map((it) => land ? it * metresPerUnit : NaN);
    const figures = [years, ...metres, ...volumes];
    this.#records.push(Object.fromEntries(COLUMNS.map((name, index) => [name, figures[index]])));
    if (!this.#keepsFrames) return;
    const description = `${years.toLocaleString("en")} yr`;
    this.frames.push({ values: heights, description, time: frameSpan(this.frames.length) });
  }
}
