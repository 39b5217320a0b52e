// Small maps to print.
import { dieDropHexmap } from "../../mod.ts";
import { feature } from "../../src/vector/layer.ts";

export const hexesOf = async (args = {}) =>
  (await dieDropHexmap({ cols: 9, rows: 7, table: "earth", hexSize: "6mi", ...args })).output;

export function centreOf({ geometry: { coordinates: [ring] } }) {
  return [0, 1].map((axis) => (ring[0][axis] + ring[3][axis]) / 2);
}

/** A copy in which `change` has rewritten each hex's attributes. */
export function edited(layer, change) {
  const features = layer.features
    .map((it, at) => ({ ...it, properties: { ...it.properties, ...change(it.properties, at) } }));
  return { ...layer, features };
}

/** Each place is the index of its hex, and its attributes. */
export function placesIn(hexes, ...places) {
  const features = places.map(([hex, properties]) =>
    feature({ type: "Point", coordinates: centreOf(hexes.features[hex]) }, properties)
  );
  const fields = { name: "text", kind: "text", notes: "text", secret: "text" };
  return { name: "places", geometryKind: "point", crs: hexes.crs, fields, features };
}

export async function textOf(contents, extension) {
  return new TextDecoder().decode((await contents.encode(extension)).bytes);
}
