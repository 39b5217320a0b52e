// Dice as points that a user can move, and back.
import { DataError } from "../core/errors.ts";
import { type Feature, feature, type Layer } from "../vector/layer.ts";
import type { HexGrid } from "../mesh/hex_grid.ts";
import type { Faces } from "./bands.ts";
import type { Die } from "./dice.ts";

export const DIE_KINDS = ["elevation", "temperature"] as const;
export type DieKind = typeof DIE_KINDS[number];
export type Dice = Readonly<Record<DieKind, readonly Die[]>>;

export function diceLayer(dice: Dice, { crs, plane }: HexGrid): Layer {
  return {
    name: "dice-points",
    geometryKind: "point",
    crs,
    fields: { kind: "text", face: "integer" },
    features: DIE_KINDS.flatMap((kind) =>
      dice[kind].map(({ place, face }) =>
        feature({ type: "Point", coordinates: plane.toMap(...place) }, { kind, face })
      )
    ),
    style: {
      color: "#808080",
      outline: "#2b2f33",
      size: 4.5,
      marker: "square",
      labelField: "face",
      categories: {
        field: "kind",
        entries: [
          { value: "elevation", color: "#f3e6c4" },
          { value: "temperature", color: "#f2998a" },
        ],
      },
    },
  };
}

/** Each point has `kind` and `face`, or else a face under `elevation`, `temperature` or both. */
export function readDice(
  layer: Layer,
  { plane }: HexGrid,
  faces: Readonly<Record<DieKind, Faces>>,
): Dice {
  const dice: Record<DieKind, Die[]> = { elevation: [], temperature: [] };
  layer.features.forEach(({ geometry, properties }, index) => {
    const refuse = (problem: string): never => {
      throw new DataError(`dice-layer, point ${index + 1}: ${problem}`);
    };
    const rolled = facesOf(properties);
    if (!rolled.length) {
      refuse(
        "it needs kind (elevation or temperature) and face, or a face in a field named " +
          `elevation or temperature; found ${JSON.stringify(properties)}.`,
      );
    }
    const positions = geometry.type === "MultiPoint" ? geometry.coordinates : [];
    if (geometry.type === "Point") positions.push(geometry.coordinates);
    for (const [kind, text] of rolled) {
      const face = Number(text), [low, high] = faces[kind];
      if (!Number.isInteger(face) || face < low || face > high) {
        refuse(`its ${kind} must be a whole number from ${low} to ${high}; found ${text}.`);
      }
      for (const place of positions.map(([x, y]) => plane.toGround(x, y))) {
        if (place.some(Number.isNaN)) refuse("it lies on the far side of the planet.");
        dice[kind].push({ place, face });
      }
    }
  });
  if (!layer.features.length) throw new DataError("dice-layer has no points.");
  return dice;
}

function facesOf(properties: Feature["properties"]): [DieKind, string][] {
  const textOf = (pattern: RegExp): string =>
    String(Object.entries(properties).find(([name]) => pattern.test(name))?.[1] ?? "").trim();
  const named = textOf(/^(kind|type|die)$/i).toLowerCase(), face = textOf(/^(face|value|roll)$/i);
  const kind = DIE_KINDS.find((it) => named && it.startsWith(named));
  if (kind && face) return [[kind, face]];
  const both: [DieKind, string][] = [
    ["elevation", textOf(/^elev(ation)?$/i)],
    ["temperature", textOf(/^temp(eratur|erature)?$/i)],
  ];
  return both.filter(([, text]) => text);
}
