import type { Mesh } from "../mesh/mesh.ts";
import { heading } from "../mesh/space.ts";
import { Spread } from "../mesh/spread.ts";
import { plus, type Vector } from "../mesh/vector.ts";
import { overrides, type Plate } from "./plates/plate.ts";

/** What stays the same for the life of a world. */
export interface Settings {
  readonly seed: number;
  readonly plates: number;
  /** The plates are the user's: they keep their poles, and none is split. */
  readonly givenPlates: boolean;
  readonly timeStep: number;
  readonly landPercent: number;
  /** In each 100 Myr. */
  readonly impacts: number;
  /** Active at any time. */
  readonly hotspots: number;
}

export const EVENT_TYPES = ["impact", "volcano", "plateau", "hotspot"] as const;

export interface WorldEvent {
  readonly type: (typeof EVENT_TYPES)[number];
  readonly time: number;
  readonly point: Vector;
  readonly diameter: number;
}

/** A volcano that rides on a plate. */
export interface Vent {
  readonly plate: number;
  /** On the plate's own mesh. */
  readonly point: Vector;
  readonly time: number;
  readonly type: "volcano" | "plateau" | "hotspot";
}

/** All that has happened, apart from the plates themselves. */
export interface History {
  time: number;
  /** Areas of crust. */
  made: number;
  destroyed: number;
  impacts: number;
  nextPlateId: number;
  /** The user's events, past and to come. */
  events: WorldEvent[];
  vents: Vent[];
}

export interface Parcel {
  readonly plate: Plate;
  readonly node: number;
}

export const MAX_PLATES = 250;

export class World {
  plates: Plate[] = [];
  history: History = {
    time: 0,
    made: 0,
    destroyed: 0,
    impacts: 0,
    nextPlateId: 1,
    events: [],
    vents: [],
  };
  /** Off, each step examines every parcel. The result is the same. */
  selective = true;
  /** How many parcels the steps of this run have examined for overlaps. */
  examined = 0;
  readonly spread: Spread;
  /** One number for each node, left all zero by whoever uses it. */
  readonly scratch: Int32Array;

  constructor(readonly mesh: Mesh, readonly settings: Settings) {
    this.spread = new Spread(mesh);
    this.scratch = new Int32Array(mesh.size);
  }

  /** Speeds against those of the Earth: small plates move slowly, or they would not last. */
  get pace(): number {
    return Math.min(1, Math.sqrt(this.mesh.space.area / this.settings.plates) / 5600);
  }

  /** A parcel that covers a point, on any plate but `except`. */
  parcelAt(point: Vector, except?: Plate): Parcel | undefined {
    for (const plate of this.plates) {
      const node = plate === except ? -1 : plate.parcelAt(point);
      if (node >= 0) return { plate, node };
    }
  }

  /** The parcel on top at a point, or beside it if the point lies in a crack between plates. */
  surfaceNear(point: Vector): Parcel | undefined {
    const { space, spacing } = this.mesh;
    // Six directions, on each of four rings.
    for (let tries = 0; tries <= 24; tries++) {
      const away = heading(space, point, tries * Math.PI / 3);
      const spot = tries === 0
        ? point
        : space.settle(plus(point, away, Math.ceil(tries / 6) * spacing));
      let top: Parcel | undefined;
      for (const plate of this.plates) {
        const node = plate.parcelAt(spot);
        if (node >= 0 && (!top || overrides(plate, node, top.plate, top.node))) {
          top = { plate, node };
        }
      }
      if (top) return top;
    }
  }

  updateRims(): void {
    for (const plate of this.plates) plate.updateRim(this.selective);
  }
}
