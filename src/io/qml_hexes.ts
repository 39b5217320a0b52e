// The style of a hex map in QGIS: signs, numbers, and a form whose choice of biome sets the rest.
import type { HexStyle, LayerStyle } from "../core/style.ts";
import { option, type Options, quoted, rgba, symbolLayer, symbolOf } from "./qml_symbols.ts";
import { element, type XmlElement } from "./xml.ts";

export type HexLayerStyle = LayerStyle & Required<Pick<LayerStyle, "hexes" | "categories">>;

// Millimetres from flat to flat on the screen.
const LEAST_SIGNED = 3, LEAST_NUMBERED = 10, LEGEND_SIGN = 6.5;
const EARTH_RADIUS = 6378137;

export function isHexStyle(style: LayerStyle): style is HexLayerStyle {
  return !!style.hexes && !!style.categories;
}

/** The fill and the sign of a category, or of all other names where `index` is past the last. */
export function hexSymbol(index: number, style: HexLayerStyle): XmlElement {
  const { hexes, categories: { entries } } = style, own = hexes.signs[index];
  const width = widthOf(hexes),
    defined: Record<string, string> = {
      enabled: `coalesce(${width} >= ${LEAST_SIGNED}, true)`,
      size: width,
      // Lower where there is a number.
      offset: `array(0, if(${width} >= ${LEAST_NUMBERED}, 0.09 * ${width}, 0))`,
    };
  if (!own || hexes.landformField) {
    const pictures = (own ? [own] : hexes.spareSigns).flatMap(({ name, svg, landforms }) =>
      Object.entries({ "": svg, ...landforms }).map((
        [form, it],
      ) => [`${name} ${form}`, embedded(it)])
    );
    const form = hexes.landformField ? `coalesce(${quoted(hexes.landformField)}, '')` : "''";
    defined.name = `map_get(${mapOf(pictures)}, ${
      own ? text(own.name) : signFormula(style)
    } || ' ' || ${form})`;
  }
  const svg = own?.svg ?? hexes.spareSigns.at(-1)!.svg;
  const marker = symbolLayer("SvgMarker", { name: embedded(svg), size: LEGEND_SIGN }, defined);
  const fill = symbolLayer("SimpleFill", {
    color: rgba(entries[index]?.color ?? style.color),
    outline_color: rgba(style.outline ?? style.color),
    outline_width: style.size ?? 0.2,
    joinstyle: "round",
  }, {
    outlineWidth: `min(${style.size ?? 0.2}, ${width} / 40)`,
    ...own ? {} : { fillColor: colorFormula(style) },
  });
  const sign = symbolLayer(
    "CentroidFill",
    { point_on_all_parts: 0 },
    {},
    symbolOf(`@${index}@1`, "point", [marker]),
  );
  return symbolOf(`${index}`, "polygon", [fill, sign]);
}

/** At the top of each hex, and only while hexes are large enough to hold them. */
export function hexLabelling(fieldName: string, hexes: HexStyle): XmlElement {
  const top = "make_point(x(centroid($geometry)), " +
    "0.36 * y(centroid($geometry)) + 0.64 * y_max($geometry))";
  const [Size, Show] = [
    `clamp(7, 0.5 * ${widthOf(hexes)}, 14)`,
    `${widthOf(hexes)} >= ${LEAST_NUMBERED}`,
  ]
    .map((expression) => ({ active: "true", type: 3, expression }));
  const halo = { bufferDraw: 1, bufferSize: 0.45, bufferSizeUnits: "MM", bufferOpacity: 0.8 };
  return element("labeling", { type: "simple" }, [element("settings", {}, [
    element("text-style", {
      fieldName,
      isExpression: 0,
      fontSize: 7,
      fontWeight: 50,
      fontSizeUnit: "Point",
      textColor: "20,20,20,255",
      textOpacity: 1,
    }, [element("text-buffer", { ...halo, bufferColor: "255,255,255,255" })]),
    element("text-format"),
    element("placement", {
      placement: 1,
      quadOffset: 4,
      priority: 2,
      geometryGeneratorEnabled: 1,
      geometryGeneratorType: "PointGeometry",
      geometryGenerator: top,
    }),
    element("rendering", {
      drawLabels: 1,
      obstacle: 0,
      scaleVisibility: 1,
      scaleMin: 0,
      scaleMax: Math.round(1000 * hexes.size / LEAST_NUMBERED),
    }),
    element("dd_properties", {}, [
      option({ name: "", type: "collection", properties: { Size, Show } }),
    ]),
  ])]);
}

/** The drop-down of biomes. With the plugin's editors.py, it also takes a new name. */
export function hexForm(style: HexLayerStyle): XmlElement[] {
  const { hexes: { landformField, notesField }, categories: { field, entries } } = style;
  const widget = (name: string, type: string, options: Options): XmlElement =>
    element("field", { name }, [
      element("editWidget", { type }, [element("config", {}, [option(options)])]),
    ]);
  const listOf = (names: readonly string[]): Options[] => names.map((name) => ({ [name]: name }));
  const names = entries.map(({ value }) => `${value}`).sort((a, b) => a.localeCompare(b, "en"));
  // QGIS's own stand-in for NULL.
  const none = { "(none)": "{2839923C-8B7D-419E-B84B-CA2FE9B80EC7}" };
  const follow = (field: string, expression: string): XmlElement =>
    element("default", { field, expression, applyOnUpdate: 1 });
  return [
    element("fieldConfiguration", {}, [
      widget(field, "ValueMap", { map: listOf(names), terrarillTakesNew: "true" }),
      ...landformField
        ? [
          widget(landformField, "ValueMap", {
            map: [none, ...listOf(Object.keys(style.hexes.spareSigns[0].landforms))],
          }),
        ]
        : [],
      ...notesField ? [widget(notesField, "TextEdit", { IsMultiline: "true" })] : [],
    ]),
    element("defaults", {}, [
      follow("color", colorFormula(style)),
      follow("sign", signFormula(style)),
    ]),
    element("editable", {}, [element("field", { name: "sign", editable: 0 })]),
  ];
}

/**
 * Millimetres on the screen. In degrees, hexes are flattened and QGIS's scale falls evenly towards
 * the pole; in Mercator, they are enlarged.
 */
function widthOf({ size }: HexStyle): string {
  const y = "y(@map_extent_center)", north = `${y} / ${EARTH_RADIUS}`;
  return `(${Number((1000 * size).toPrecision(6))} / @map_scale * CASE ` +
    `WHEN @map_crs_acronym = 'longlat' THEN max(0.1, 1 - abs(${y}) / 90) ` +
    `WHEN @map_crs_acronym = 'merc' THEN (exp(${north}) + exp(-${north})) / 2 ELSE 1 END)`;
}

function embedded(svg: string): string {
  return `base64:${btoa(svg)}`;
}

function text(value: string): string {
  return `'${value.replaceAll("\\", "\\\\").replaceAll("'", "''")}'`;
}

function mapOf(pairs: readonly (readonly string[])[]): string {
  return `map(${pairs.flat().map(text).join(", ")})`;
}

/** What two spellings of a name share, as an expression. */
function keyFormula({ categories: { field } }: HexLayerStyle): string {
  return `trim(regexp_replace(lower(coalesce(${quoted(field)}, '')), '[\\\\s_-]+', ' '))`;
}

function byCategory(style: HexLayerStyle, valueOf: (index: number) => string): string {
  const pairs = style.categories.entries.map(({ value }, index) => [
    `${value}`.toLowerCase().replace(/[\s_-]+/g, " ").trim(),
    valueOf(index),
  ]);
  return `map_get(${mapOf(pairs)}, ${keyFormula(style)})`;
}

function byWords(style: HexLayerStyle, valueOf: (sign: string) => string): string {
  const cases = style.hexes.signWords
    .map(([pattern, sign]) =>
      `WHEN regexp_match(@name, ${text(pattern)}) THEN ${text(valueOf(sign))}`
    );
  return `with_variable('name', ${keyFormula(style)}, CASE ${cases.join(" ")} END)`;
}

function signFormula(style: HexLayerStyle): string {
  const own = byCategory(style, (index) => style.hexes.signs[index].name);
  return `coalesce(${own}, ${byWords(style, (sign) => sign)}, 'none')`;
}

/** A new name keeps a colour that the user typed, and else gets the one that fits it. */
function colorFormula(style: HexLayerStyle): string {
  const { hexes: { spareSigns, plainColors }, categories: { field, entries } } = style;
  const arrayOf = (colors: Iterable<string>): string =>
    `array(${[...colors].map(text).join(", ")})`;
  const ours = new Set([
    ...[...entries, ...spareSigns].map(({ color }) => color),
    ...plainColors,
    "",
  ]);
  return `coalesce(${byCategory(style, (index) => entries[index].color)}, ` +
    `if(array_contains(${arrayOf(ours)}, coalesce("color", '')), NULL, "color"), ` +
    `${byWords(style, (sign) => spareSigns.find(({ name }) => name === sign)!.color)}, ` +
    `array_get(${arrayOf(plainColors)}, coalesce(length(${
      quoted(field)
    }), 0) % ${plainColors.length}))`;
}
