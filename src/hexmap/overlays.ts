// The rivers, roads and places of a hex map, from layers in the CRS of its hexes.
import type { Point } from "../core/marks.ts";
import { HEX_AREA } from "../mesh/hex_lattice.ts";
import type { Place, Route } from "../render/hex/model.ts";
import { placeKindOf } from "../render/hex/place_signs.ts";
import { groundPath, linesOf } from "../vector/ground_shapes.ts";
import type { Feature, Layer, Position } from "../vector/layer.ts";
import { pathsOf } from "../vector/shapes.ts";
import type { Layout } from "./layout.ts";
import { fieldOf, textOf } from "./looks.ts";

// Anything else counts as secret, so that a doubt never shows the players too much.
const NOT_SECRET = /^(|0|false|f|no|n|off|public|known|nein|non|-)$/i;
// In hexes, chosen by eye.
const LEAST_DRAINED = 2.5, RUN_ON = 1.3;
const USUAL_WEIGHT = 0.4, STEP = 0.1, MAX_STEPS = 100_000;

export function notesOf(layer: Layer): (feature: Feature) => string {
  const field = fieldOf(layer, "notes", "note", "description");
  return ({ properties }) => field === undefined ? "" : `${properties[field] ?? ""}`.trim();
}

function secrecyOf(layer: Layer): (feature: Feature) => boolean {
  const field = fieldOf(layer, "secret", "hidden"), kind = fieldOf(layer, "kind", "type");
  return (feature) =>
    !NOT_SECRET.test(textOf(feature, field)) || /\bsecret\b/i.test(textOf(feature, kind));
}

export function withoutSecrets(layer: Layer): Layer {
  const isSecret = secrecyOf(layer);
  return { ...layer, features: layer.features.filter((feature) => !isSecret(feature)) };
}

/** Those that lie on a hex. */
export function placesOn({ plane, toSheet, hexAt }: Layout, layer: Layer): Place[] {
  const name = fieldOf(layer, "name", "label", "title"), kind = fieldOf(layer, "kind", "type");
  const isSecret = secrecyOf(layer), notes = notesOf(layer);
  return layer.features.flatMap((feature) =>
    pathsOf(feature.geometry).flat().map(([x, y]) => toSheet(plane.toGround(x, y))).map((at) => ({
      at,
      name: textOf(feature, name),
      kind: placeKindOf(textOf(feature, kind)),
      notes: notes(feature),
      secret: isSecret(feature),
      hex: hexAt(at),
    }))
  ).filter(({ hex }) => hex >= 0);
}

/** Of the output of `rivers`, the reaches that drain enough hexes to matter at their scale. */
export function mainRivers({ hexSize }: Layout, layer: Layer): Layer {
  if (!("next_id" in layer.fields && "area" in layer.fields)) return layer;
  const areaOf = ({ properties }: Feature): number => Number(properties.area ?? Infinity);
  const largest = layer.features.map(areaOf).filter(Number.isFinite).reduce(
    (a, b) => Math.max(a, b),
    0,
  );
  const least = Math.min(LEAST_DRAINED * HEX_AREA * hexSize ** 2, largest / 4);
  return { ...layer, features: layer.features.filter((feature) => areaOf(feature) >= least) };
}

/** The lines that touch the sheet, weighted by their `width`. A mouth has no `next_id`. */
export function routesOn(layout: Layout, layer: Layer, isWater: (hex: number) => boolean): Route[] {
  const { plane, toSheet, width, height } = layout, field = fieldOf(layer, "width");
  const routes = layer.features.flatMap(({ geometry, properties }) =>
    linesOf(geometry).map((path) => {
      const line = groundPath(path, plane, layer.crs).filter(([x]) => !Number.isNaN(x)).map(
        toSheet,
      );
      if (line.length > 1 && properties.next_id === null) {
        line.push(...beyondMouth(layout, line, isWater));
      }
      return { line, weight: Math.max(0, Number(properties[field!])) || 0 };
    })
  ).filter(({ line }) =>
    line.length > 1 && line.some(([x]) => x > 0) && line.some(([x]) => x < width) &&
    line.some(([, y]) => y > 0) && line.some(([, y]) => y < height)
  );
  const widest = routes.reduce((most, { weight }) => Math.max(most, weight), 0);
  return routes.map(({ line, weight }) => ({ line, weight: weight / widest || USUAL_WEIGHT }));
}

/** The hexes' shore and rim are not quite the land's, so a river runs on to meet them. */
function beyondMouth(
  { hexAt, neighboursOf, centres }: Layout,
  line: readonly Position[],
  isWater: (hex: number) => boolean,
): Position[] {
  const end = line[line.length - 1], mouth = hexAt(end);
  if (mouth < 0 || isWater(mouth)) return [];
  const away = ([x, y]: Position): number => Math.hypot(x - end[0], y - end[1]);
  const waters = neighboursOf(mouth).filter((hex) => hex >= 0 && isWater(hex)).map((hex) =>
    centres[hex]
  );
  if (waters.length) return [waters.reduce((a, b) => away(b) < away(a) ? b : a)];
  const from = line.findLast((point) => away(point) > 0.3) ?? line[0];
  const onward = end.map((at, axis) => at + RUN_ON * (at - from[axis]) / away(from)) as Position;
  return away(from) > 0 && hexAt(onward) < 0 ? [onward] : [];
}

/** Points along a line, close enough to meet every hex that it crosses by more than a corner. */
export function* stepsAlong(line: readonly Point[]): Generator<Position> {
  for (let at = 1; at < line.length; at++) {
    const [x0, y0] = line[at - 1], [x1, y1] = line[at];
    const steps = Math.min(MAX_STEPS, Math.ceil(Math.hypot(x1 - x0, y1 - y0) / STEP) || 1);
    for (let step = at > 1 ? 1 : 0; step <= steps; step++) {
      yield [x0 + (x1 - x0) * step / steps, y0 + (y1 - y0) * step / steps];
    }
  }
}

/** The hexes in which a route passes where the number stands. */
export function crossedAtTop({ hexAt, centres }: Layout, routes: readonly Route[]): Set<number> {
  const crossed = new Set<number>();
  for (const { line } of routes) {
    for (const point of stepsAlong(line)) {
      const hex = hexAt(point);
      if (hex >= 0 && point[1] < centres[hex][1] - 0.1) crossed.add(hex);
    }
  }
  return crossed;
}
