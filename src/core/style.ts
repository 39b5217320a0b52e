/** A colour as `#rrggbb` or `#rrggbbaa`. */
export type Color = string;

/** One value of a legend. */
export interface LegendEntry<Value = number> {
  /** The cell or attribute value. */
  readonly value: Value;
  /** Its colour. */
  readonly color: Color;
  /** Its name in the legend. Default: the value. */
  readonly label?: string;
}

/** How a raster is coloured: blended between rising values, or one colour for each class. */
export interface RasterStyle {
  /** `ramp` blends; `classes` matches exactly. */
  readonly kind: "ramp" | "classes";
  /** The colours, by rising value. */
  readonly entries: readonly LegendEntry[];
  /** Set for heights: that of the hillshade which QGIS lays over the colours. */
  readonly zFactor?: number;
}

/** How a vector layer is drawn. Sizes are millimetres on the page. */
export interface LayerStyle {
  /** The fill of polygons and markers, or the colour of lines, where no category matches. */
  readonly color: Color;
  /** The outline of polygons and markers. Default: none. */
  readonly outline?: Color;
  /** The width of lines and of polygon outlines, or the diameter of markers. */
  readonly size?: number;
  /** Sizes that follow a number field: `values` map to `sizes`, bent by `exponent` (default 1). */
  readonly sizeBy?: {
    readonly field: string;
    readonly values: readonly [number, number];
    readonly sizes: readonly [number, number];
    readonly exponent?: number;
  };
  /** The shape of markers. Default: a circle. */
  readonly marker?: "circle" | "square" | "triangle" | "star";
  /** A colour for each value of a field. */
  readonly categories?: {
    readonly field: string;
    readonly entries: readonly LegendEntry<string | number>[];
  };
  /** Colours that blend along a number field. */
  readonly ramp?: { readonly field: string; readonly entries: readonly LegendEntry[] };
  /** An arrow on each feature, towards an azimuth in degrees, as long as a number field. */
  readonly arrows?: {
    readonly azimuthField: string;
    readonly lengthField: string;
    readonly millimetresPerUnit: number;
  };
  /** The field to print on each feature. */
  readonly labelField?: string;
  /** @internal */
  readonly hexes?: HexStyle;
  /** Date-time fields that make the layer play in QGIS's temporal controller. */
  readonly time?: { readonly startField: string; readonly endField: string };
}

/**
 * Hexes that show a sign, and whose color and sign fields follow edits of their category.
 *
 * @internal
 */
export interface HexStyle {
  /** Metres, flat to flat. */
  readonly size: number;
  /** That of each category. */
  readonly signs: readonly HexSign[];
  /** For names that are no category. */
  readonly spareSigns: readonly HexSign[];
  /** The first pattern that such a name matches gives its sign. */
  readonly signWords: readonly (readonly [pattern: string, sign: string])[];
  /** For names that match none, by their length. */
  readonly plainColors: readonly Color[];
  readonly landformField?: string;
  readonly notesField?: string;
}

/** @internal */
export interface HexSign {
  readonly name: string;
  /** That of the hex under it. */
  readonly color: Color;
  /** A square as wide as a hex. */
  readonly svg: string;
  /** What stands in for it on each landform, if the layer has those. */
  readonly landforms: Readonly<Record<string, string>>;
}
