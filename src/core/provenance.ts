/** How an output was made. It holds no time and no path, so equal runs write equal bytes. */
export interface Provenance {
  /** The algorithm's id. */
  readonly algorithm: string;
  /** The release that ran it. */
  readonly version: string;
  /** The parameters after defaults. Rasters, layers and tables appear by their kind alone. */
  readonly parameters: Readonly<Record<string, unknown>>;
}
