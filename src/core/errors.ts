/** What went wrong, as it appears in the `error` event. */
export type ErrorCode = "bad-parameter" | "bad-data" | "file" | "too-large" | "cancelled";

/** A failure that the user can mend. Any other error is a bug. */
export abstract class TerrarillError extends Error {
  /** The kind of failure. */
  abstract readonly code: ErrorCode;
  /** The class name. */
  override name: string = this.constructor.name;
}

/** A parameter is missing, unknown or out of range. */
export class ParameterError extends TerrarillError {
  /** The kind of failure. */
  readonly code = "bad-parameter";
}

/** An input is damaged, or is not what the algorithm needs. */
export class DataError extends TerrarillError {
  /** The kind of failure. */
  readonly code = "bad-data";
}

/** A file cannot be opened or written. */
export class FileError extends TerrarillError {
  /** The kind of failure. */
  readonly code = "file";
}

/** The job needs more memory or scratch space than there is. */
export class ResourceError extends TerrarillError {
  /** The kind of failure. */
  readonly code = "too-large";
}

/** The run's signal was aborted. */
export class CancelledError extends TerrarillError {
  /** The kind of failure. */
  readonly code = "cancelled";
  /** Makes the error. */
  constructor(message = "Cancelled.") {
    super(message);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
