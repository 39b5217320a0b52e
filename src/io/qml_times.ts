// What makes QGIS's temporal controller step through the bands of a raster.
import type { Band } from "../raster/raster.ts";
import { element, type XmlElement } from "./xml.ts";

const FIXED_RANGE_PER_BAND = 3;
// QGIS before 3.38 has no such mode. There, the plugin's band_player.py reads this property.
const PROPERTY = "terrarill/band_times";

export function bandTimesXml(bands: readonly Band[]): XmlElement[] {
  const spans = bands.flatMap(({ time }, index) =>
    time ? [{ band: index + 1, begin: inUtc(time.start), end: inUtc(time.end) }] : []
  );
  if (spans.length === 0) return [];
  const ranges = spans.map((span) =>
    element("range", { ...span, includeBeginning: 1, includeEnd: 0 })
  );
  return [
    element("temporal", { enabled: 1, mode: FIXED_RANGE_PER_BAND }, [
      element("ranges", {}, ranges),
    ]),
    element("customproperties", {}, [
      element("Option", { type: "Map" }, [
        element("Option", { name: PROPERTY, type: "QString", value: JSON.stringify(spans) }),
      ]),
    ]),
  ];
}

function inUtc(date: string): string {
  return new Date(date).toISOString();
}
