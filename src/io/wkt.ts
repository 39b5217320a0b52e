// Reads what Terrarill needs to know of a CRS from its well-known text.
import { DataError } from "../core/errors.ts";
import type { CrsGeometry, Ellipsoid } from "../raster/crs.ts";

/** `KEYWORD[values…, children…]`. */
export interface WktNode {
  readonly keyword: string;
  readonly values: string[];
  readonly children: WktNode[];
  /** Its own part of the source. */
  text: string;
}

const TOKEN = /\s*(?:(\w+)\s*[[(]|([\])])|"((?:[^"]|"")*)"|([^\s,[\]()"]+)|,)/gy;
// A bound, compound CRS in WKT 2 nests about eight deep.
const DEEPEST = 32;
const RADIANS = Math.PI / 180;

/** Undefined unless the text is one whole node. */
export function parseWkt(text: string): WktNode | undefined {
  const open: { node: WktNode; start: number }[] = [];
  for (const match of text.matchAll(TOKEN)) {
    const [token, keyword, closing, quoted, bare] = match;
    const parent = open.at(-1), end = match.index + token.length;
    if (open.length > DEEPEST) return undefined;
    if (keyword) {
      const node = { keyword: keyword.toUpperCase(), values: [], children: [], text: "" };
      parent?.node.children.push(node);
      open.push({ node, start: match.index });
    } else if (!parent) {
      return undefined;
    } else if (closing) {
      parent.node.text = text.slice(parent.start, end).trim();
      open.pop();
      if (!open.length) return text.slice(end).trim() ? undefined : parent.node;
    } else if (quoted !== undefined || bare) {
      parent.node.values.push(bare ?? quoted.replaceAll('""', '"'));
    }
  }
}

/** The first node, this one or below, whose keyword matches. */
export function findNode(node: WktNode, keyword: RegExp): WktNode | undefined {
  if (keyword.test(node.keyword)) return node;
  for (const child of node.children) {
    const found = findNode(child, keyword);
    if (found) return found;
  }
}

/** The CRS without its vertical part. */
export function horizontalPart(root: WktNode): WktNode {
  const part = findNode(root, /^(PROJCS|PROJCRS|GEOGCS|GEOGCRS|GEODCRS|LOCAL_CS|ENGCRS)$/);
  if (part && !(part.keyword === "GEODCRS" && /CS\[Cartesian/i.test(part.text))) return part;
  throw new DataError(`"${root.values[0]}" is not a CRS for maps: it has no x and y on a surface.`);
}

export function epsgCodeOf(node: WktNode): number | undefined {
  const id = node.children.find(({ keyword, values }) =>
    /^(AUTHORITY|ID)$/.test(keyword) && values[0]?.toUpperCase() === "EPSG"
  );
  return Number(id?.values[1]) || undefined;
}

export function ellipsoidOf(node: WktNode): Ellipsoid | undefined {
  const figure = findNode(node, /^(SPHEROID|ELLIPSOID)$/);
  if (!figure) return undefined;
  const inverse = Number(figure.values[2]);
  return {
    radius: Number(figure.values[1]) * unitOf(figure),
    flattening: inverse ? 1 / inverse : 0,
  };
}

/** Metres, or radians, in the unit of a node's coordinates. */
export function unitOf(node: WktNode): number {
  const axis = node.children.find(({ keyword }) => keyword === "AXIS");
  const unit = [...node.children, ...axis?.children ?? []].find((c) => c.keyword.endsWith("UNIT"));
  return unit ? Number(unit.values[1]) : 1;
}

export function degreesPerUnitOf(geographic: WktNode): number {
  const degrees = unitOf(geographic) / RADIANS;
  return Math.abs(degrees - 1) < 1e-8 ? 1 : Number(degrees.toPrecision(13));
}

/** The name of a WKT 1 projection, in lower case; "" if there is none. */
export function projectionOf(node: WktNode): string {
  return findNode(node, /^PROJECTION$/)?.values[0]?.toLowerCase() ?? "";
}

export function geometryOf(root: WktNode): CrsGeometry {
  const geometry = uncheckedGeometry(horizontalPart(root));
  const { kind: _, ellipsoid, ...rest } = { ellipsoid: undefined, ...geometry };
  const { equatorY = 0, flattening = 0, ...sizes } = { ...ellipsoid, ...rest } as Record<
    string,
    number
  >;
  const arePositive = Object.values(sizes).every((size) => size > 0 && size < Infinity);
  if (arePositive && Number.isFinite(equatorY) && Math.abs(flattening) < 1) return geometry;
  throw new DataError(`The CRS "${root.values[0]}" has a size or a scale that cannot be.`);
}

function uncheckedGeometry(crs: WktNode): CrsGeometry {
  const ellipsoid = ellipsoidOf(crs), unit = unitOf(crs);
  const geographic = crs.keyword.startsWith("GEO");
  if (!(unit > 0) || (ellipsoid ? !(ellipsoid.radius > 0) : geographic)) {
    throw new DataError(`The CRS "${crs.values[0]}" lacks a usable unit or ellipsoid.`);
  }
  if (ellipsoid && geographic) {
    return { kind: "geographic", ellipsoid, degreesPerUnit: degreesPerUnitOf(crs) };
  }
  const metresPerUnit = Math.abs(unit - 1200 / 3937) < 1e-12 ? 1200 / 3937 : unit;
  const projection = projectionOf(crs);
  if (!ellipsoid || !/^(mercator(_\w+)?|equirectangular)$/.test(projection)) {
    return { kind: "projected", metresPerUnit };
  }

  const parameter = (name: string, fallback = 0): number =>
    Number(
      crs.children.find((child) => child.values[0]?.toLowerCase() === name)?.values[1] ?? fallback,
    );
  const { radius, flattening } = ellipsoid;
  const parallel = parameter("standard_parallel_1") * RADIANS;
  const equatorY = parameter("false_northing");
  const shared = { ellipsoid, metresPerUnit, equatorY };
  if (projection === "equirectangular") {
    const origin = parameter("latitude_of_origin") * RADIANS * radius / metresPerUnit;
    return { ...shared, kind: projection, scale: Math.cos(parallel), equatorY: equatorY - origin };
  }
  // WKT 1 tells Web Mercator from the real one only by an extension.
  if (/\+nadgrids=@null|\+proj=webmerc|Auxiliary_Sphere/.test(crs.text)) {
    return { ...shared, kind: "web-mercator", scale: 1 };
  }
  const squash = 1 - flattening * (2 - flattening) * Math.sin(parallel) ** 2;
  const scale = parameter("scale_factor", 1) * Math.cos(parallel) / Math.sqrt(squash);
  return { ...shared, kind: "mercator", scale };
}
