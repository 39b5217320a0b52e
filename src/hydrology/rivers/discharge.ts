export const SECONDS_PER_YEAR = 365.25 * 86400;

/** Metres, for a discharge in m³/s (Moody and Troutman 2002). */
export function channelWidth(discharge: number): number {
  return 7.2 * Math.sqrt(discharge);
}
