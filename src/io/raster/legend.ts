import type { RasterStyle } from "../../core/style.ts";
import { readBytes } from "../file_errors.ts";
import { findBeside } from "./sidecars.ts";

/** The classes of a raster, if the QGIS style beside it names any. */
export async function readLegend(path: string): Promise<RasterStyle | undefined> {
  const found = findBeside(path, [".qml"]);
  const qml = found && new TextDecoder().decode(await readBytes(found));
  if (!qml || !qml.includes("<paletteEntry")) return undefined;
  const { elementsOf, parseXml } = await import("../xml.ts");
  const root = parseXml(qml.replace(/^\s*<!DOCTYPE[^>]*>/, ""));
  const entries = elementsOf(root, "pipe", "rasterrenderer", "colorPalette", "paletteEntry")
    .map(({ attributes: { value, color, label } }) => (
      { value: Number(value), color: `${color}`, label: `${label || value}` }
    )).filter(({ color }) => /^#[\da-f]{6}$/i.test(color));
  return entries.length ? { kind: "classes", entries } : undefined;
}
