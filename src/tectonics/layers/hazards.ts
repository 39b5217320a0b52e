// Volcanoes and earthquakes, drawn from how the plates move today.
import { type Feature, feature, type Layer } from "../../vector/layer.ts";
import { place } from "../../mesh/pose.ts";
import { plus, type Vector } from "../../mesh/vector.ts";
import { randomAt, streamKey } from "../../core/numeric/random.ts";
import { type BoundaryKind, TYPE_OF_KIND } from "../plates/boundaries.ts";
import { ARC_DISTANCE } from "../crust/orogeny.ts";
import { BOUNDARY_COLORS } from "./boundary_lines.ts";
import { layerOf, rounded, type Scene } from "./scene.ts";

// Kilometres between the volcanoes of an arc that closes at 40 mm/yr, and between those of a rift.
const ARC_SPACING = 220, RIFT_SPACING = 700;
// Myr after which a vent is extinct.
const ACTIVE_AGE = 5;
const LEAST_MAGNITUDE = 6;
// Earthquakes for each km of one side of a boundary, and each mm/yr of its speed.
const QUAKE_RATE = 1.2e-4;
/** How much more often each kind breaks, its greatest magnitude, and its deepest focus in km. */
const FAULTS: Readonly<Record<BoundaryKind, readonly [number, number, number]>> = {
  subduction: [5, 9.5, 650],
  collision: [3, 8.6, 60],
  fault: [2, 8.3, 20],
  rift: [1, 7.4, 25],
  ridge: [0.4, 6.8, 10],
};

export function volcanoLayer(scene: Scene): Layer {
  const { world, mesh, chart, sides, surface, owners } = scene, { time, vents } = world.history;
  const key = streamKey(world.settings.seed, "volcanoes"), features: Feature[] = [];
  const add = (point: Vector, type: string, age: number): void => {
    const node = mesh.nodeAt(point);
    features.push(feature({ type: "Point", coordinates: chart.toMap(point) }, {
      type,
      plate: world.plates[owners[node]].id,
      age: rounded(age, 1),
      active: age < ACTIVE_AGE,
      elevation: rounded(surface[node]),
    }));
  };
  for (const { node, point, normal, plate, kind, closing, onTop } of sides) {
    const chance = randomAt(key, node) / mesh.spacing;
    if (kind === "rift" && chance < 0.5 / RIFT_SPACING) add(point, "rift", 0);
    if (kind !== "subduction" || !onTop || chance > closing / world.pace / 40 / ARC_SPACING) {
      continue;
    }
    const inland = ARC_DISTANCE * (0.85 + 0.3 * randomAt(key, node, 1));
    const vent = mesh.space.settle(plus(point, normal, -inland));
    if (world.plates[owners[mesh.nodeAt(vent)]] === plate) add(vent, "arc", 0);
  }
  for (const vent of vents) {
    const plate = world.plates.find(({ id }) => id === vent.plate)!;
    add(mesh.space.settle(place(plate.pose, vent.point)), vent.type, time - vent.time);
  }
  const entries = Object.entries({
    arc: "#e03a24",
    rift: "#f5b21e",
    hotspot: "#d654b0",
    volcano: "#ff7f2a",
    plateau: "#5a3d36",
  }).map(([value, color]) => ({ value, color }));
  return layerOf(scene, "volcanoes", "point", {
    fields: { type: "text", plate: "integer", age: "real", active: "boolean", elevation: "real" },
    features,
    style: {
      color: "#808080",
      outline: "#2b2f33",
      marker: "triangle",
      size: 2.4,
      categories: { field: "type", entries },
    },
  });
}

export function earthquakeLayer(scene: Scene): Layer {
  const { world, mesh, chart, sides } = scene, features: Feature[] = [];
  const key = streamKey(world.settings.seed, "earthquakes");
  for (const { node, point, normal, kind, speed, onTop } of sides) {
    const [rate, greatest, deepest] = FAULTS[kind];
    if (kind === "subduction" && !onTop) continue;
    const count = QUAKE_RATE * rate * mesh.spacing * speed / world.pace + randomAt(key, node);
    for (let quake = 1; quake <= count; quake++) {
      const [size, deep, aside] = [0, 1, 2].map((at) => randomAt(key, node, 3 * quake + at));
      // Gutenberg and Richter's law with b = 1, cut off at the greatest.
      const magnitude = LEAST_MAGNITUDE -
        Math.log10(1 - size * (1 - 10 ** (LEAST_MAGNITUDE - greatest)));
      const depth = 3 + deepest * deep ** (kind === "subduction" ? 5 : 1);
      // A slab dips at about 45°, so deep earthquakes lie far behind the trench.
      const inland = kind === "subduction" ? 40 + depth : kind === "collision" ? 300 : 30;
      const at = mesh.space.settle(plus(point, normal, -inland * (0.6 + 0.6 * aside)));
      features.push(feature({ type: "Point", coordinates: chart.toMap(at) }, {
        magnitude: rounded(magnitude, 1),
        depth: rounded(depth) * 1000,
        type: TYPE_OF_KIND[kind],
        kind,
      }));
    }
  }
  const entries = BOUNDARY_COLORS.map(({ value, color }) => ({ value, color: `${color}b3` }));
  return layerOf(scene, "earthquakes", "point", {
    fields: { magnitude: "real", depth: "real", type: "text", kind: "text" },
    features,
    style: {
      color: "#808080",
      size: 1.5,
      sizeBy: { field: "magnitude", values: [LEAST_MAGNITUDE, 9.5], sizes: [0.8, 6] },
      categories: { field: "type", entries },
    },
  });
}
