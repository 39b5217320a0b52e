// The points that a user gives as outlets, and what they carry.
import { DataError, ParameterError } from "../../core/errors.ts";
import { type Grid, gridBounds, locate } from "../../raster/grid.ts";
import { type Feature, feature, type Layer, type Position } from "../../vector/layer.ts";

export interface Gauge {
  /** Its place among the points, from 1. */
  readonly id: number;
  /** The words that name it in a message. */
  readonly name: string;
  /** Where it lies, in cells. */
  readonly col: number;
  readonly row: number;
  /** Its catchment in m², if that is known. */
  readonly area?: number;
  readonly properties: Feature["properties"];
}

export interface Gauges {
  readonly points: readonly Gauge[];
  readonly fields: Layer["fields"];
  /** Why each of the other points was left out. */
  readonly complaints: readonly string[];
}

/** `reproject` brings a layer to the grid's CRS, and may drop the points that have no place there. */
export async function readGauges(
  layer: Layer,
  areaField: string | undefined,
  grid: Grid,
  reproject: (layer: Layer, crs: Grid["crs"]) => Promise<Layer>,
): Promise<Gauges> {
  const given = layer.features.flatMap(({ geometry: { type, coordinates }, properties }) => {
    const places = type === "Point" ? [coordinates] : type === "MultiPoint" ? coordinates : [];
    return places.map((place) => ({ place: place as Position, properties }));
  });
  if (given.length === 0) throw new DataError("outlets holds no point.");
  const field = areaField ? fieldNamed(areaField, layer) : undefined;
  const features = given.map(({ place }, at) =>
    feature({ type: "Point", coordinates: place }, { at })
  );
  const moved = (await reproject({ ...layer, features }, grid.crs)).features;
  const places = new Map(
    moved.map((it) => [it.properties.at, it.geometry.coordinates as Position]),
  );
  const short = (value: number): number => Number(value.toPrecision(9));
  const [west, south, east, north] = gridBounds(grid).map(short);
  const points: Gauge[] = [], complaints: string[] = [];
  given.forEach(({ place, properties }, at) => {
    const [x, y] = places.get(at) ?? place, name = `Outlet ${at + 1} at ${short(x)}, ${short(y)}`;
    const [col, row] = places.has(at) ? locate(grid, x, y) : [NaN, NaN];
    if (col >= 0 && col <= grid.width && row >= 0 && row <= grid.height) {
      const area = field === undefined ? undefined : knownArea(properties[field], name);
      return void points.push({ id: at + 1, name, col, row, area, properties });
    }
    complaints.push(
      `${name} is outside the DEM, which spans x ${west} to ${east} and y ${south} to ${north}. ` +
        "Check the point and its CRS.",
    );
  });
  if (points.length === 0) throw new DataError(complaints[0]);
  return { points, fields: layer.fields, complaints };
}

function fieldNamed(name: string, { fields }: Layer): string {
  const names = Object.keys(fields);
  const found = Object.hasOwn(fields, name)
    ? name
    : names.find((it) => it.toLowerCase() === name.toLowerCase());
  if (found !== undefined) return found;
  throw new ParameterError(
    `area-field must be a field of outlets, which has ${
      names.join(", ") || "none"
    }; found "${name}".`,
  );
}

/** Lists of gauges mark an unknown area with nothing, 0 or a number below it. */
function knownArea(value: Feature["properties"][string], name: string): number | undefined {
  const area = Number(value ?? 0);
  if (typeof value === "string" && Number.isNaN(area)) {
    throw new DataError(`${name} has "${value}" in area-field; expected a number of m².`);
  }
  return area > 0 && area < Infinity ? area : undefined;
}

/**
 * Adds each gauge's attributes to the feature that has its id. A name that the layer uses itself,
 * in any case of letters, gets the prefix `gauge_`.
 */
export function withGaugeAttributes(layer: Layer, gauges: Gauges | undefined): Layer {
  if (!gauges) return layer;
  const own = new Set(["fid", "geom", ...Object.keys(layer.fields)]);
  const theirs = new Set(Object.keys(gauges.fields).map((name) => name.toLowerCase()));
  const names = Object.keys(gauges.fields).map((name) => {
    let free = name;
    const isTaken = (it: string): boolean => own.has(it) || (free !== name && theirs.has(it));
    while (isTaken(free.toLowerCase())) free = `gauge_${free}`;
    own.add(free.toLowerCase());
    return [free, name];
  });
  const renamed = <T>(record: Readonly<Record<string, T>>): Record<string, T> =>
    Object.fromEntries(names.map(([free, name]) => [free, record[name] ?? null as T]));
  const byId = new Map<unknown, Gauge>(gauges.points.map((gauge) => [gauge.id, gauge]));
  return {
    ...layer,
    fields: { ...layer.fields, ...renamed(gauges.fields) },
    features: layer.features.map(({ geometry, properties }) =>
      feature(geometry, { ...properties, ...renamed(byId.get(properties.id)!.properties) })
    ),
  };
}
