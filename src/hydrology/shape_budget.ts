import { type Context, formatBytes } from "../core/context.ts";
import { ResourceError } from "../core/errors.ts";

const FEATURE_BYTES = 600, VERTEX_BYTES = 80;
// Features live on the JavaScript heap, whose end is a crash however much memory is free.
const HEAP_BYTES = 1.5 * 2 ** 30;

/** Refuses more shapes than fit. `what` is their name in the plural. */
export function requireRoomForShapes(
  what: string,
  features: number,
  vertices: number,
  { memory }: Context,
): void {
  const bytes = features * FEATURE_BYTES + vertices * VERTEX_BYTES;
  const limit = Math.min(memory, HEAP_BYTES);
  if (bytes <= limit) return;
  throw new ResourceError(
    `The ${features.toLocaleString("en")} ${what} need about ${formatBytes(bytes)} as shapes, ` +
      `but the limit is ${formatBytes(limit)}. Raise min-area to get fewer.`,
  );
}
