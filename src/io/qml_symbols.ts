// The symbols and colour ramps of QGIS's style format.
import type { GeometryKind } from "../vector/layer.ts";
import type { Color, LayerStyle, LegendEntry } from "../core/style.ts";
import { element, type XmlElement } from "./xml.ts";

export interface Options {
  readonly [name: string]: string | number | Options | readonly Options[];
}

const SYMBOL_TYPE = { point: "marker", line: "line", polygon: "fill" } as const;
const DEFAULT_SIZE = { point: 2.4, line: 0.4, polygon: 0.2 } as const;
const ARROW_COLOR = "#1c1c1c";

/** A symbol of one colour, with the sizes, blend and arrows that the style ties to fields. */
export function symbol(
  name: string,
  kind: GeometryKind,
  style: LayerStyle,
  color: Color,
): XmlElement {
  const layers = [baseLayer(kind, style, color)];
  if (style.arrows) layers.push(...arrowLayers(name, kind, style.arrows));
  return symbolOf(name, kind, layers);
}

/** A gradient through the entries, stretched from the first value to the last. */
export function gradient(entries: readonly LegendEntry[]): XmlElement {
  const stops = entries.slice(1, -1)
    .map(({ value, color }) => `${shareOfRange(entries, value)};${rgba(color)}`);
  return element("colorramp", { type: "gradient", name: "[source]" }, [option({
    color1: rgba(entries[0].color),
    color2: rgba(entries[entries.length - 1].color),
    discrete: 0,
    rampType: "gradient",
    ...(stops.length > 0 && { stops: stops.join(":") }),
  })]);
}

/** Red, green, blue and alpha, from 0 to 255. */
export function channels(color: Color): number[] {
  return [1, 3, 5, 7].map((start) => parseInt(color.slice(start, start + 2) || "ff", 16));
}

export function rgba(color: Color): string {
  return channels(color).join(",");
}

function baseLayer(kind: GeometryKind, style: LayerStyle, color: Color): XmlElement {
  const size = style.size ?? DEFAULT_SIZE[kind];
  const defined: Record<string, string> = {};
  if (style.sizeBy) defined[kind === "point" ? "size" : "outlineWidth"] = sizeFormula(style.sizeBy);
  if (style.ramp && !style.categories && style.ramp.entries.length > 1) {
    defined[kind === "line" ? "outlineColor" : "fillColor"] = blendFormula(style.ramp);
  }
  if (kind === "line") {
    const line = { line_color: rgba(color), line_width: size };
    return symbolLayer("SimpleLine", { ...line, capstyle: "round", joinstyle: "round" }, defined);
  }
  const paint = {
    color: rgba(color),
    outline_color: rgba(style.outline ?? color),
    outline_style: style.outline ? "solid" : "no",
    joinstyle: "round",
  };
  if (kind === "polygon") {
    return symbolLayer("SimpleFill", { ...paint, outline_width: size }, defined);
  }
  const shape = { name: style.marker ?? "circle", size, scale_method: "diameter" };
  return symbolLayer("SimpleMarker", { ...paint, ...shape, outline_width: 0.2 }, defined);
}

function arrowLayers(
  name: string,
  kind: GeometryKind,
  { azimuthField, lengthField, millimetresPerUnit }: NonNullable<LayerStyle["arrows"]>,
): XmlElement[] {
  const length = `coalesce(${quoted(lengthField)} * ${millimetresPerUnit}, 0)`;
  const ink = { color: rgba(ARROW_COLOR), outline_color: rgba(ARROW_COLOR), size: 3 };
  const paint = { ...ink, outline_width: 0.35, scale_method: "diameter" };
  // The shaft stands on the feature and points up; the head points right, with its tip at its offset.
  const arrow = [
    symbolLayer("SimpleMarker", { ...paint, name: "line", vertical_anchor_point: 2 }, {
      size: length,
      angle: quoted(azimuthField),
    }),
    symbolLayer("SimpleMarker", { ...paint, name: "filled_arrowhead" }, {
      size: `min(3, ${length})`,
      angle: `${quoted(azimuthField)} - 90`,
      offset: `array(${length}, 0)`,
    }),
  ];
  if (kind === "point") return arrow;
  const marker = symbolOf(`@${name}@1`, "point", arrow);
  const carrier = kind === "line"
    ? symbolLayer("MarkerLine", { placement: "centralpoint", rotate: 0 }, {}, marker)
    : symbolLayer("CentroidFill", { point_on_surface: 1, point_on_all_parts: 0 }, {}, marker);
  // A second pass, so that no later feature paints over an arrow.
  return [{ ...carrier, attributes: { ...carrier.attributes, pass: 1 } }];
}

function sizeFormula(sizeBy: NonNullable<LayerStyle["sizeBy"]>): string {
  const { field, values: [low, high], sizes: [small, large], exponent = 1 } = sizeBy;
  if (!(high > low)) return `${large}`;
  // Not scale_exp, whose meaning differs between versions of QGIS.
  const share = `coalesce(scale_linear(${quoted(field)}, ${low}, ${high}, 0, 1), 0)`;
  return `${small} + ${large - small} * ${share} ^ ${exponent}`;
}

function blendFormula({ field, entries }: NonNullable<LayerStyle["ramp"]>): string {
  const [low, high] = [entries[0].value, entries[entries.length - 1].value];
  if (!(high > low)) return "NULL";
  // QGIS sorts the keys as text, so all have the same number of digits.
  const stops = entries
    .map(({ value, color }) => `'${shareOfRange(entries, value).toFixed(9)}', '${rgba(color)}'`);
  const share = `scale_linear(${quoted(field)}, ${low}, ${high}, 0, 1)`;
  return `ramp_color(create_ramp(map(${stops.join(", ")})), ${share})`;
}

function shareOfRange(entries: readonly LegendEntry[], value: number): number {
  const low = entries[0].value;
  return (value - low) / (entries[entries.length - 1].value - low) || 0;
}

export function quoted(field: string): string {
  return `"${field.replaceAll('"', '""')}"`;
}

export function symbolOf(name: string, kind: GeometryKind, layers: XmlElement[]): XmlElement {
  // Clipped to the view, a polygon would carry its arrow along as the user pans.
  const clip = layers.length > 1 ? 0 : 1;
  const attributes = { name, type: SYMBOL_TYPE[kind], alpha: 1, clip_to_extent: clip };
  return element("symbol", attributes, layers);
}

/** `defined` holds an expression for each property that varies by feature. */
export function symbolLayer(
  type: string,
  options: Options,
  defined: Readonly<Record<string, string>>,
  ...inner: XmlElement[]
): XmlElement {
  const properties = Object.fromEntries(
    Object.entries(defined)
      .map(([name, expression]) => [name, { active: "true", type: 3, expression }]),
  );
  return element("layer", { class: type, enabled: 1, pass: 0, locked: 0 }, [
    option(options),
    element("data_defined_properties", {}, [option({ name: "", type: "collection", properties })]),
    ...inner,
  ]);
}

export function option(value: Options[string], name?: string): XmlElement {
  if (typeof value !== "object") return element("Option", { name, type: "QString", value });
  if (Array.isArray(value)) {
    return element("Option", { name, type: "List" }, value.map((item) => option(item)));
  }
  const children = Object.entries(value).map(([key, child]) => option(child, key));
  return element("Option", { name, type: "Map" }, children);
}
