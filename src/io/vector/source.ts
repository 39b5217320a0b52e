// What every reader returns, before it is checked and becomes a layer.
import { DataError, ParameterError } from "../../core/errors.ts";
import type { AttributeType, Feature, Geometry, GeometryKind } from "../../vector/layer.ts";

export interface SourceFeature {
  /** None where it is null or empty; several for a collection. */
  readonly geometries: readonly Geometry[];
  readonly properties: Feature["properties"];
}

export interface SourceLayer {
  readonly name: string;
  /** The kind that the file declares. */
  readonly geometryKind?: GeometryKind;
  /** A code or a definition. It is only looked up if the user names no other. */
  readonly crs: string | null;
  readonly fields: Readonly<Record<string, AttributeType>>;
  readonly features: readonly SourceFeature[];
}

/** A layer that a file holds. */
export interface LayerEntry {
  readonly name: string;
  readonly geometryKind?: GeometryKind;
}

export interface LayerWish {
  /** The layer that the user named. */
  readonly layer?: string;
  /** What the reader is after. It settles which of several layers is meant, if only one fits. */
  readonly purpose?: LayerEntry;
}

export function chooseLayer<Entry extends LayerEntry>(
  path: string,
  entries: readonly Entry[],
  { layer, purpose }: LayerWish,
): Entry {
  if (!entries.length) throw new DataError(`${path} holds no vector layer.`);
  const names = entries.map(({ name }) => name).join(", ");
  const named = (name: string): Entry | undefined =>
    entries.find((entry) => entry.name === name) ??
      entries.find((entry) => entry.name.toLowerCase() === name.toLowerCase());
  if (layer !== undefined) {
    const found = named(layer);
    if (found) return found;
    throw new ParameterError(`${path} has no layer called "${layer}". It has: ${names}.`);
  }
  const fitting = entries.filter(({ geometryKind }) =>
    !geometryKind || geometryKind === (purpose?.geometryKind ?? geometryKind)
  );
  const only = [entries, fitting].find(({ length }) => length === 1)?.[0];
  const found = only ?? (purpose && named(purpose.name));
  if (found) return found;
  throw new ParameterError(
    `${path} has several layers: ${names}. Name one, as in "${path}|layername=${entries[0].name}".`,
  );
}

/** The kind of a geometry type, by any of its names: `MULTIPOLYGON`, `LineStringZ`, `Curve`. */
export function kindNamed(type: string): GeometryKind | undefined {
  if (/polygon|surface/i.test(type)) return "polygon";
  if (/line|curve|string/i.test(type)) return "line";
  return /point/i.test(type) ? "point" : undefined;
}

/** QGIS's way to name a layer. */
export function splitAddress(address: string): { path: string; layer?: string } {
  const [, path = address, layer] = /^(.+)\|layername=(.*)$/s.exec(address) ?? [];
  return { path, layer };
}
