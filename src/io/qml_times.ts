// What makes QGIS's temporal controller step through the bands of a raster.
import type { Band } from "../raster/raster.ts";
import { element, type XmlElement } from "./xml.ts";

const FIXED_RANGE_PER_BAND = 3;

export type BandSpan = Record<"begin" | "end", string> & { band: number };

export function bandSpans(bands: readonly Band[]): BandSpan[] {
  return bands.flatMap(({ time }, index) =>
    time ? [{ band: index + 1, begin: inUtc(time.start), end: inUtc(time.end) }] : []
  );
}

export function bandTimesXml(spans: readonly BandSpan[]): XmlElement {
  const ranges = spans.map((span) =>
    element("range", { ...span, includeBeginning: 1, includeEnd: 0 })
  );
  return element("temporal", { enabled: 1, mode: FIXED_RANGE_PER_BAND }, [
    element("ranges", {}, ranges),
  ]);
}

function inUtc(date: string): string {
  return new Date(date).toISOString();
}
