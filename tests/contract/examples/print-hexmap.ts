import { dieDropHexmap } from "../../../mod.ts";

export default async () => ({
  hexes: (await dieDropHexmap({ rows: 6, cols: 7 })).output,
  hexPixels: 40,
});
