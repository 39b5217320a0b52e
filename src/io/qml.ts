// Styles as QGIS stores them: in a .qml sidecar, a GeoPackage's layer_styles, or a project.
import type { GeometryKind, Layer } from "../vector/layer.ts";
import type { LayerStyle, LegendEntry, RasterStyle } from "../core/style.ts";
import type { Raster } from "../raster/raster.ts";
import { hexForm, hexLabelling, hexSymbol, isHexStyle } from "./qml_hexes.ts";
import { bandSpans, bandTimesXml } from "./qml_times.ts";
import { channels, gradient, symbol } from "./qml_symbols.ts";
import { type Attributes, element, writeXml, type XmlElement } from "./xml.ts";

/** What a style adds to the element of its layer, which is the root of a QML document. */
export interface StyleXml {
  readonly attributes: Attributes;
  readonly children: readonly XmlElement[];
}

/** The oldest release that the format was tried on. Later ones read it without a warning. */
export const QGIS_VERSION = "3.22.0";
export const QGIS_DOCTYPE = "<!DOCTYPE qgis PUBLIC 'http://mrcc.com/qgis.dtd' 'SYSTEM'>\n";

const PLAIN: LayerStyle = { color: "#c9b98f", outline: "#4a4336" };
const GEOMETRY_TYPE = { point: 0, line: 1, polygon: 2 } as const;
// Around a point, curved along a line, over a polygon's middle.
const LABEL_PLACEMENT = { point: 0, line: 3, polygon: 1 } as const;
const SMALLEST_LABELLED_MM = 7;
const START_AND_END_FIELDS = 2, MULTIPLY = 6;

export function rasterQml(raster: Pick<Raster, "style" | "bands">): string {
  const isTimed = raster.bands?.some(({ time }) => time);
  const properties = isTimed || raster.style?.zFactor ? "|CustomProperties" : "";
  return qmlDocument(rasterStyleXml(raster), `Symbology${isTimed ? "|Temporal" : ""}${properties}`);
}

export function layerQml(layer: Pick<Layer, "geometryKind" | "style">): string {
  const form = layer.style?.hexes ? "|Fields|Forms" : "";
  return qmlDocument(layerStyleXml(layer), `Symbology|Labeling|Temporal${form}`);
}

export function rasterStyleXml({ style, bands }: Pick<Raster, "style" | "bands">): StyleXml {
  return { attributes: {}, children: [...rasterPipe(style), ...forPlugin(bands, style?.zFactor)] };
}

/** A second layer on the same heights, to lie over them. The plugin's shading.py makes the like. */
export function shadingXml({ style, bands }: Pick<Raster, "style" | "bands">): StyleXml {
  const light = { band: 1, azimuth: 315, angle: 45, zfactor: style!.zFactor!, opacity: 1 };
  const smooth = { zoomedInResamplingMethod: "cubic", zoomedOutResamplingMethod: "bilinear" };
  const pipe = element("pipe", {}, [
    element("provider", {}, [element("resampling", { enabled: "true", ...smooth })]),
    element("rasterrenderer", { type: "hillshade", alphaBand: -1, ...light }),
    element("brightnesscontrast", { brightness: 75, contrast: -15, gamma: 1 }),
    element("resamplingStage", {}, "provider"),
  ]);
  return {
    attributes: {},
    children: [pipe, element("blendMode", {}, `${MULTIPLY}`), ...forPlugin(bands)],
  };
}

/** The plugin shades heights as they load, and plays bands where QGIS cannot: before 3.38. */
function forPlugin(bands: Raster["bands"] = [], zFactor?: number): XmlElement[] {
  const spans = bandSpans(bands), isTimed = spans.length > 0;
  const options = Object.entries({
    z_factor: zFactor,
    band_times: isTimed && JSON.stringify(spans),
  })
    .filter(([, value]) => value)
    .map(([name, value]) =>
      element("Option", { name: `terrarill/${name}`, type: "QString", value: `${value}` })
    );
  const properties = element("customproperties", {}, [element("Option", { type: "Map" }, options)]);
  return [...isTimed ? [bandTimesXml(spans)] : [], ...options.length > 0 ? [properties] : []];
}

export function layerStyleXml(
  { geometryKind: kind, style = PLAIN }: Pick<Layer, "geometryKind" | "style">,
): StyleXml {
  const children = [featureRenderer(kind, style)];
  const { labelField, hexes } = style;
  if (labelField) {
    children.push(hexes ? hexLabelling(labelField, hexes) : labelling(kind, labelField));
  }
  if (isHexStyle(style)) children.push(...hexForm(style));
  if (style.time) {
    children.push(element("temporal", { enabled: 1, mode: START_AND_END_FIELDS, ...style.time }));
  }
  children.push(element("layerGeometryType", {}, `${GEOMETRY_TYPE[kind]}`));
  // Simplified one by one, neighbouring polygons would no longer meet.
  return {
    attributes: { labelsEnabled: style.labelField ? 1 : 0, simplifyDrawingHints: 0 },
    children,
  };
}

function qmlDocument({ attributes, children }: StyleXml, styleCategories: string): string {
  const root = element("qgis", { version: QGIS_VERSION, styleCategories, ...attributes }, children);
  return QGIS_DOCTYPE + writeXml(root);
}

function rasterPipe(style: RasterStyle | undefined): XmlElement[] {
  if (!style?.entries.length) return [];
  const pipe = style.kind === "classes" ? [palettedRenderer(style.entries)] : [
    pseudocolorRenderer(style.entries),
    element("rasterresampler", {
      maxOversampling: 2,
      zoomedInResampler: "bilinear",
      zoomedOutResampler: "bilinear",
    }),
  ];
  return [element("pipe", {}, pipe)];
}

function palettedRenderer(entries: readonly LegendEntry[]): XmlElement {
  return element("rasterrenderer", { type: "paletted", band: 1, opacity: 1, alphaBand: -1 }, [
    element("colorPalette", {}, entries.map((entry) => colorItem("paletteEntry", entry))),
  ]);
}

function pseudocolorRenderer(entries: readonly LegendEntry[]): XmlElement {
  const [min, max] = [entries[0].value, entries[entries.length - 1].value];
  const shader = element("colorrampshader", {
    colorRampType: "INTERPOLATED",
    classificationMode: 1,
    clip: 0,
    minimumValue: min,
    maximumValue: max,
  }, [
    gradient(entries),
    ...entries.map((entry) => colorItem("item", entry)),
    element("rampLegendSettings", {
      useContinuousLegend: entries.some(({ label }) => label !== undefined) ? 0 : 1,
      minimumLabel: legendNumber(min),
      maximumLabel: legendNumber(max),
      orientation: 2,
      direction: 0,
    }),
  ]);
  return element("rasterrenderer", {
    type: "singlebandpseudocolor",
    band: 1,
    opacity: 1,
    alphaBand: -1,
    classificationMin: min,
    classificationMax: max,
  }, [element("rastershader", {}, [shader])]);
}

function colorItem(name: string, { value, color, label }: LegendEntry): XmlElement {
  return element(name, {
    value,
    color: color.slice(0, 7),
    alpha: channels(color)[3],
    label: label ?? legendNumber(value),
  });
}

function legendNumber(value: number): string {
  return `${Math.abs(value) >= 1000 ? Math.round(value) : Number(value.toPrecision(4))}`;
}

function featureRenderer(kind: GeometryKind, style: LayerStyle): XmlElement {
  const { categories, ramp } = style;
  const renderer = (attributes: Attributes, colors: string[], ...rest: XmlElement[]): XmlElement =>
    element("renderer-v2", { ...attributes, symbollevels: style.arrows ? 1 : 0 }, [
      ...rest,
      element(
        "symbols",
        {},
        colors.map((color, index) =>
          isHexStyle(style) ? hexSymbol(index, style) : symbol(`${index}`, kind, style, color)
        ),
      ),
    ]);

  if (categories) {
    // An empty value catches all others, so that a feature which the user renames stays visible.
    const entries = [...categories.entries, { value: "", color: style.color, label: "Other" }];
    const list = entries.map(({ value, label }, index) =>
      element("category", { value, label: label ?? value, symbol: index, render: "true" })
    );
    return renderer(
      { type: "categorizedSymbol", attr: categories.field },
      entries.map(({ color }) => color),
      element("categories", {}, list),
    );
  }
  if (ramp && ramp.entries.length > 0) {
    return renderer(
      { type: "graduatedSymbol", attr: ramp.field, graduatedMethod: "GraduatedColor" },
      ramp.entries.map(({ color }) => color),
      element("ranges", {}, legendRanges(ramp.entries)),
      gradient(ramp.entries),
    );
  }
  return renderer({ type: "singleSymbol" }, [style.color]);
}

/** A class around each entry. They give the legend; the symbols blend the colours themselves. */
function legendRanges(entries: readonly LegendEntry[]): XmlElement[] {
  const between = (index: number): number => (entries[index].value + entries[index + 1].value) / 2;
  return entries.map(({ value, label }, index) =>
    element("range", {
      lower: index === 0 ? -1e30 : between(index - 1),
      upper: index === entries.length - 1 ? 1e30 : between(index),
      label: label ?? legendNumber(value),
      symbol: index,
      render: "true",
    })
  );
}

function labelling(kind: GeometryKind, fieldName: string): XmlElement {
  const font = { fontSize: 7, fontSizeUnit: "Point", textColor: "30,30,30,255", textOpacity: 1 };
  const halo = { bufferDraw: 1, bufferSize: 0.5, bufferColor: "255,255,255,255" };
  return element("labeling", { type: "simple" }, [element("settings", {}, [
    element("text-style", { fieldName, isExpression: 0, ...font }, [
      element("text-buffer", { ...halo, bufferSizeUnits: "MM", bufferOpacity: 0.7 }),
    ]),
    element("text-format"),
    element("placement", {
      placement: LABEL_PLACEMENT[kind],
      placementFlags: 10,
      quadOffset: 4,
      centroidInside: 1,
      centroidWhole: 1,
      priority: 5,
      dist: kind === "point" ? 1.5 : 0,
      distUnits: "MM",
      maxCurvedCharAngleIn: 25,
      maxCurvedCharAngleOut: -25,
    }),
    element("rendering", {
      drawLabels: 1,
      obstacle: 0,
      minFeatureSize: kind === "point" ? 0 : SMALLEST_LABELLED_MM,
    }),
  ])]);
}
