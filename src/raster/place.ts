import type { Grid } from "./grid.ts";
import { latitudeOf, metresPerUnitAt } from "./metrics.ts";

/**
 * From map coordinates to a point in space, in metres times `scale`, for sampling noise. Longitude
 * and latitude go onto a sphere, so the noise has no seam and is not pinched at a pole.
 */
export function placeOn(
  { crs }: Grid,
  scale: number,
): (x: number, y: number, to: Float64Array) => void {
  if (!crs || crs.geometry.kind === "projected") {
    const units = metresPerUnitAt(crs, 0)[0] * scale;
    return (x, y, to) => {
      to[0] = x * units;
      to[1] = y * units;
    };
  }
  const { geometry } = crs, { radius } = geometry.ellipsoid;
  const radiansPerX = metresPerUnitAt(crs, "equatorY" in geometry ? geometry.equatorY : 0)[0] /
    radius;
  let lastY = NaN, ring = 0, z = 0;
  return (x, y, to) => {
    if (y !== lastY) {
      const latitude = latitudeOf(crs, lastY = y)! * Math.PI / 180;
      ring = radius * scale * Math.cos(latitude);
      z = radius * scale * Math.sin(latitude);
    }
    to[0] = ring * Math.cos(x * radiansPerX);
    to[1] = ring * Math.sin(x * radiansPerX);
    to[2] = z;
  };
}
