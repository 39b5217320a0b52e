// The types that callers and implementations see, inferred from a declaration.
import type { Layer, Position } from "../../src/vector/layer.ts";
import type { AttributeTable, Table } from "../../src/table/table.ts";
import type { Crs } from "../../src/raster/crs.ts";
import type { Bounds } from "../../src/raster/grid.ts";
import type { Picture } from "../../src/raster/picture.ts";
import type { Field, Raster, Surface } from "../../src/raster/raster.ts";
import type { Spec } from "./spec.ts";

/** A rectangle on a map. Without a CRS of its own it is in that of the output. */
export interface Extent {
  /** `[xmin, ymin, xmax, ymax]`. */
  readonly bounds: Bounds;
  /** The CRS of the bounds. */
  readonly crs?: Crs;
}

/** The contents of a file output, in the format that an extension such as `"png"` names. */
export interface FileContents {
  /**
   * The bytes, and those of any sidecars by the suffix that replaces the extension (`".pgw"`).
   * `paths` says where the run's outputs go, by name, for a file that refers to another.
   */
  encode(
    extension: string,
    paths?: Readonly<Record<string, string>>,
  ): Promise<{ bytes: Uint8Array; sidecars?: Record<string, Uint8Array> }>;
}

/** @internal */
export interface GivenByKind {
  number: number;
  integer: number;
  boolean: boolean;
  text: string;
  folder: string;
  range: readonly [number, number] | string;
  point: readonly [number, number] | string;
  crs: Crs | string;
  extent: Bounds | Extent | string;
  raster: Raster;
  field: number | Raster;
  mask: Raster | Layer;
  vector: Layer;
  table: Table | AttributeTable | string;
  file: Uint8Array | FileContents;
}

interface ResolvedByKind extends Pick<GivenByKind, "number" | "integer" | "boolean" | "text"> {
  folder: string;
  range: readonly [number, number];
  point: Position;
  crs: Crs;
  extent: Extent;
  raster: Surface;
  field: Field;
  /** Weights from 0 to 1 on the DEM's grid. */
  mask: Float32Array;
  vector: Layer;
  /** A table, or the name of a built-in one. */
  table: Table | string;
  file: Uint8Array;
}

/** @internal */
export type ValueOf<Parameter, ByKind> = Parameter extends { choices: readonly (infer Choice)[] }
  ? Choice
  : Parameter extends { presets: infer Presets } ? keyof Presets
  : Parameter extends { kind: infer Kind extends keyof ByKind } ? ByKind[Kind]
  : never;

/** @internal */
export type NamesWhere<Items, Shape> = {
  [Name in keyof Items]: Items[Name] extends Shape ? Name : never;
}[keyof Items];

/** @internal */
export type Unset<S extends Spec> = NamesWhere<
  S["parameters"],
  { optional: true } | { default: unknown }
>;

/**
 * A length, an area or a yearly depth may also be text with a unit: `"6mi"`.
 *
 * @internal
 */
export type Given<Parameter> =
  | ValueOf<Parameter, GivenByKind>
  | (Parameter extends { unit: `${"m" | "mm" | "km" | "% or m"}${"" | "²" | "³"}${"" | "/yr"}` }
    ? `${number}${string}`
    : never);

/** What a caller passes to an algorithm. */
export type Arguments<S extends Spec> =
  & { [N in Exclude<keyof S["parameters"], Unset<S>>]: Given<S["parameters"][N]> }
  & { [N in Unset<S>]?: Given<S["parameters"][N]> };

/** What an implementation receives: checked, with defaults, and with fields on the DEM's grid. */
export type Resolved<S extends Pick<Spec, "parameters">> = {
  readonly [N in keyof S["parameters"]]:
    | ValueOf<S["parameters"][N], ResolvedByKind>
    | (S["parameters"][N] extends { optional: true } ? undefined : never);
};

/**
 * Every output of an algorithm.
 *
 * @internal
 */
export type Outputs<S extends Spec> = {
  -readonly [N in keyof S["outputs"]]: ValueOf<
    S["outputs"][N],
    { raster: Raster; vector: Layer; table: AttributeTable; picture: Picture; file: FileContents }
  >;
};

/**
 * The figures that an algorithm reports.
 *
 * @internal
 */
export type Report<S extends Spec> = {
  -readonly [N in keyof S["report"]]: S["report"][N] extends { kind: "text" } ? string
    : S["report"][N] extends { kind: "counts" } ? Record<string, number>
    : number;
};

/** What an algorithm returns: its main outputs, the optional ones in `Asked`, and its report. */
export type Result<S extends Spec, Asked extends keyof S["outputs"] = never> =
  & Omit<Outputs<S>, Exclude<NamesWhere<S["outputs"], { optional: true }>, Asked>>
  & { report: Report<S> };

export type OutputValue = Raster | Layer | AttributeTable | Picture | FileContents;
export type ReportValues = Record<string, number | string | Record<string, number>>;
