// A QGIS project file (.qgs) that opens written outputs with their styles.
import { rectangle } from "../vector/ground_shapes.ts";
import type { Layer } from "../vector/layer.ts";
import { boundsOf, pathsOf } from "../vector/shapes.ts";
import { type Crs, sameCrs } from "../raster/crs.ts";
import { type Bounds, gridBounds } from "../raster/grid.ts";
import type { Bitmap } from "../raster/picture.ts";
import type { Raster } from "../raster/raster.ts";
import { layerStyleXml, QGIS_DOCTYPE, QGIS_VERSION, rasterStyleXml, shadingXml } from "./qml.ts";
import { element, writeXml, type XmlElement } from "./xml.ts";

export interface ProjectLayer {
  /** From the folder of the project file. */
  readonly path: string;
  /** The layer of a GeoPackage. */
  readonly layerName?: string;
  readonly title: string;
  /** What was written there. A bitmap needs its grid. */
  readonly value: Raster | Layer | Bitmap;
  readonly group?: string;
  readonly visible: boolean;
}

interface Entry extends ProjectLayer {
  readonly id: string;
  readonly isShading?: boolean;
}

const TOP_DOWN = ["point", "line", "polygon", "raster"];
const MARGIN = 0.03;

/**
 * Groups keep their order. In each, points lie over lines, polygons and rasters, and of two layers
 * of one kind the earlier lies on top.
 *
 * The map opens on the first visible layer, in its CRS. Every layer keeps its own CRS, and each
 * group gets a spatial bookmark. QGIS reprojects between the CRSs of one planet only (a sphere of
 * the Earth's size counts as the Earth), so give any other planet a project of its own.
 */
export function qgisProject(title: string, layers: readonly ProjectLayer[]): string {
  const entries = layers.flatMap((layer, index): Entry[] => {
    const { value, title } = layer, entry = { ...layer, id: `terrarill_layer_${index}` };
    if (!("values" in value && value.style?.zFactor)) return [entry];
    const shading = { id: `terrarill_shading_${index}`, title: `${title} (shading)` };
    return [{ ...layer, ...shading, isShading: true }, entry];
  });
  const first = entries.find(({ visible }) => visible) ?? entries.at(0);
  const crs = first ? crsOf(first) : null;
  const groups = [...Map.groupBy(entries, ({ group }) => group ?? "")];
  const view = extentOf(entries.filter(({ group }) => group === first?.group), crs);
  return QGIS_DOCTYPE + writeXml(element("qgis", { projectname: title, version: QGIS_VERSION }, [
    element("title", {}, title),
    element("projectCrs", {}, [crsXml(crs)]),
    element("layer-tree-group", {}, groups.flatMap(([name, members]) => treeXml(name, members))),
    ...view ? [canvasXml(view, crs)] : [],
    element("projectlayers", {}, entries.map(layerXml)),
    element("properties", {}, [
      property("Paths", "Absolute", "bool", "false"),
      // Without it, QGIS ignores the project's CRS.
      property("SpatialRefSys", "ProjectionsEnabled", "int", "1"),
      property("Measure", "Ellipsoid", "QString", ellipsoidName(crs)),
    ]),
    element("Bookmarks", {}, groups.flatMap(([name, members]) => bookmarkXml(name, members))),
  ]));
}

function treeXml(group: string, members: Entry[]): XmlElement[] {
  const checked = (on: boolean): string => on ? "Qt::Checked" : "Qt::Unchecked";
  const nodes = members
    .toSorted((a, b) => TOP_DOWN.indexOf(kindOf(a)) - TOP_DOWN.indexOf(kindOf(b)))
    .map(({ id, title, visible }) =>
      element("layer-tree-layer", { id, name: title, checked: checked(visible), expanded: 0 })
    );
  if (!group) return nodes;
  return [element("layer-tree-group", { name: group, checked: checked(true), expanded: 1 }, nodes)];
}

function layerXml(entry: Entry): XmlElement {
  const { id, title, path, layerName, value } = entry;
  const isVector = "features" in value;
  const style = isVector
    ? layerStyleXml(value)
    : "values" in value
    ? (entry.isShading ? shadingXml : rasterStyleXml)(value)
    : undefined;
  // QGIS takes a path for relative only if it starts with a dot.
  const source = `./${path.replaceAll("\\", "/")}`.replace(/^\.\/(?=\.\.?\/)/, "");
  return element("maplayer", { type: isVector ? "vector" : "raster", ...style?.attributes }, [
    element("id", {}, id),
    element("datasource", {}, isVector && layerName ? `${source}|layername=${layerName}` : source),
    element("layername", {}, title),
    element("srs", {}, [crsXml(crsOf(entry))]),
    element("provider", { encoding: "UTF-8" }, isVector ? "ogr" : "gdal"),
    ...style?.children ?? [],
    ..."rgba" in value ? [colourPipe()] : [],
  ]);
}

function colourPipe(): XmlElement {
  const bands = { redBand: 1, greenBand: 2, blueBand: 3, alphaBand: 4 };
  return element("pipe", {}, [
    element("rasterrenderer", { type: "multibandcolor", opacity: 1, ...bands }),
    element("rasterresampler", { zoomedInResampler: "bilinear", zoomedOutResampler: "bilinear" }),
  ]);
}

function canvasXml([west, south, east, north]: Bounds, crs: Crs | null): XmlElement {
  const margin = MARGIN * Math.max(east - west, north - south);
  const edges = {
    xmin: west - margin,
    ymin: south - margin,
    xmax: east + margin,
    ymax: north + margin,
  };
  return element("mapcanvas", { name: "theMapCanvas" }, [
    element("extent", {}, Object.entries(edges).map(([name, at]) => element(name, {}, `${at}`))),
    element("rotation", {}, "0"),
    element("destinationsrs", {}, [crsXml(crs)]),
  ]);
}

function bookmarkXml(name: string, members: Entry[]): XmlElement[] {
  const crs = crsOf(members[0]), bounds = extentOf(members, crs);
  if (!name || !bounds) return [];
  const [west, south, east, north] = bounds;
  const ring = [[west, south], [east, south], [east, north], [west, north], [west, south]];
  const extent = `POLYGON((${ring.map((corner) => corner.join(" ")).join(", ")}))`;
  return [element("Bookmark", { id: members[0].id, name, extent }, [crsXml(crs)])];
}

function crsXml(crs: Crs | null): XmlElement {
  return element("spatialrefsys", {}, [
    ...crs?.wkt ? [element("wkt", {}, crs.wkt)] : [],
    // QGIS looks a code up only beside a row number of its own database, which it then ignores.
    ...crs?.epsg ? [element("srsid", {}, "1"), element("authid", {}, `EPSG:${crs.epsg}`)] : [],
  ]);
}

function property(scope: string, key: string, type: string, value: string): XmlElement {
  return element(scope, {}, [element(key, { type }, value)]);
}

/** What the measuring tools and the scale bar work on. */
function ellipsoidName(crs: Crs | null): string {
  if (!crs || !("ellipsoid" in crs.geometry)) return "NONE";
  const { radius, flattening } = crs.geometry.ellipsoid;
  return `PARAMETER:${radius}:${radius * (1 - flattening)}`;
}

function kindOf({ value }: Entry): string {
  return "features" in value ? value.geometryKind : "raster";
}

function crsOf({ value }: Entry): Crs | null {
  return "features" in value ? value.crs : value.grid?.crs ?? null;
}

/** Around those of the layers that are in `crs`. */
function extentOf(entries: Entry[], crs: Crs | null): Bounds | undefined {
  const paths = entries.filter((entry) => sameCrs(crsOf(entry), crs)).flatMap(({ value }) => {
    if ("features" in value) return value.features.flatMap(({ geometry }) => pathsOf(geometry));
    return value.grid ? [rectangle(gridBounds(value.grid))] : [];
  });
  const [west, south, east, north] = boundsOf(paths);
  return east > west || north > south ? [west, south, east, north] : undefined;
}
