// The plain data that declares an algorithm. Its JSON is what the QGIS plugin reads.
import type { GeometryKind } from "../../src/vector/layer.ts";
import type { RasterStyleName } from "../../src/render/raster_styles.ts";

/** A section of the toolbox. */
export type Group = "erosion" | "water" | "hex-maps" | "planets" | "terrain";

/** What every parameter and output declares. */
export interface Described {
  /** Its name in a dialog. */
  readonly label: string;
  /** Whole sentences that say what it does. */
  readonly help: string;
  /** A parameter that may be left unset, or an output made only when asked for. */
  readonly optional?: boolean;
  /** Shown in the dialog's advanced section. */
  readonly advanced?: boolean;
  /** A parameter that says the same in another way. Where that is given, no preset sets this. */
  readonly rival?: string;
}

/** What every number declares. */
export interface Measured {
  /**
   * The unit as printed: "m", "m²", "°", "%", "m/yr"; "" for a pure number. Where it is made of a
   * length, users may give the value in another: 6mi, 2km², 1mm/yr.
   */
  readonly unit: string;
  /** The choice, and its value, under which a number of two meanings is in metres. */
  readonly metresIf?: readonly [parameter: string, choice: string];
  /** The least value allowed. */
  readonly min?: number;
  /** A limit that values must exceed. */
  readonly above?: number;
  /** The greatest value allowed. */
  readonly max?: number;
  /** The ends of its slider, where neither its limits nor its default suggest good ones. */
  readonly usual?: readonly [number, number];
}

/** Values that make a named result, on land of any size. */
export interface Preset {
  /** The result: "Young canyons". */
  readonly label: string;
  /** By camelCase name. They stand in for the defaults. */
  readonly values: Readonly<Record<string, number | string | boolean>>;
}

/** One parameter. Without `default` or `optional` it is required. */
export type ParameterSpec =
  & Described
  & (
    | ({ readonly kind: "number" | "integer"; readonly default?: number } & Measured)
    | ({ readonly kind: "field"; readonly default?: number } & Measured)
    | ({ readonly kind: "range"; readonly default?: readonly [number, number] } & Measured)
    | { readonly kind: "boolean"; readonly default: boolean }
    | { readonly kind: "choice"; readonly choices: readonly string[]; readonly default?: string }
    | {
      readonly kind: "preset";
      /** By their labels in kebab-case. The parameter is called `preset`. */
      readonly presets: Readonly<Record<string, Preset>>;
    }
    | { readonly kind: "text"; readonly default?: string }
    | { readonly kind: "crs" | "extent" | "point" | "mask" | "folder" }
    | {
      readonly kind: "raster";
      /** Resample it onto the grid of `dem`. */
      readonly align?: "bilinear" | "nearest";
      /** Though it is `dem`, it may hold something other than heights. */
      readonly anyContent?: true;
      /** All its bands are read, and not only the first. */
      readonly bands?: true;
    }
    | {
      readonly kind: "vector";
      readonly geometry: GeometryKind;
      /** The attributes that it reads, for a layer to draw on: a length, or one of some names. */
      readonly attributes?: Readonly<Record<string, "length" | readonly string[]>>;
    }
    | {
      readonly kind: "table";
      /** Names of tables that ship with Terrarill, accepted in place of a file. */
      readonly builtIn?: readonly string[];
      readonly default?: string;
    }
    | { readonly kind: "file"; readonly extensions: readonly string[] }
  );

/** One output. */
export type OutputSpec =
  & Described
  & (
    | {
      readonly kind: "raster";
      /** Its colours, unless the algorithm gives it a style of its own. */
      readonly style?: RasterStyleName;
      /** The raster parameter that it is an edit of: unchanged cells keep their exact value. */
      readonly edits?: string;
      /** It has several bands, which only a GeoTIFF can hold. */
      readonly bands?: true;
    }
    | { readonly kind: "table" }
    | {
      readonly kind: "vector";
      readonly geometry: GeometryKind;
      /** The name of the layer of `output`. Other layers are called after their outputs. */
      readonly layer?: string;
    }
    | {
      readonly kind: "picture" | "file";
      /** The formats, without dots, the default first. */
      readonly extensions: readonly string[];
    }
  );

/** One figure of the report: a number, unless `kind` says text or numbers by name. */
export interface ReportSpec {
  /** What it is, as a short phrase. */
  readonly label: string;
  /** The unit as printed. */
  readonly unit?: string;
  /** Default: a number. */
  readonly kind?: "text" | "counts";
  /**
   * A figure with the name of an unset parameter is recorded in outputs as its value. This stops
   * that, always or when one of some parameters is given, where passing it back would change the run.
   */
  readonly recorded?: false | { readonly unless: readonly string[] };
}

/**
 * The whole declaration of an algorithm.
 *
 * @internal
 */
export interface Spec {
  /** The command's name. */
  readonly id: string;
  /** Its section of the toolbox. */
  readonly group: Group;
  /** Its name in the toolbox. */
  readonly label: string;
  /** Plain text. The first sentence stands alone in lists; blank lines part paragraphs. */
  readonly help: string;
  /** `local` and `staged` algorithms run in tiles when the DEM does not fit in memory. */
  readonly tiling: "local" | "staged" | "global";
  /** Peak memory for each cell of the first raster, that raster included. */
  readonly bytesPerCell?: number;
  /** The parameters, by camelCase name. The first input may be positional on the command line. */
  readonly parameters: Readonly<Record<string, ParameterSpec>>;
  /** The outputs, by camelCase name. */
  readonly outputs: Readonly<Record<string, OutputSpec>>;
  /** The figures that a run reports, by camelCase name. */
  readonly report: Readonly<Record<string, ReportSpec>>;
}
