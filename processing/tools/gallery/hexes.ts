import * as terrarill from "../../../mod.ts";
import { SIGNS } from "../../../src/render/hex/signs.ts";
import { type Feature, feature, type Layer, type Position } from "../../../src/vector/layer.ts";
import { sample, save } from "./common.ts";

// Invented for the picture: the label of a hex, a name and a kind.
const PLACES = [
  ["0705", "Highmarch", "capital"],
  ["1003", "Saltwick", "town"],
  ["1407", "Ravenford", "city"],
  ["0309", "Oxley", "village"],
  ["1110", "Greywatch Keep", "castle"],
  ["1703", "The Drowned Abbey", "ruin"],
  ["1811", "Wyrm's Throat", "dungeon"],
  ["0402", "Tower of Ash", "tower"],
];
const ROADS = [
  "0309 0409 0509 0508 0606 0706 0705",
  "0705 0804 0905 1004 1003",
  "0905 1005 1106 1206 1307 1407",
  "1407 1308 1309 1209 1110",
];

async function page(): Promise<terrarill.Picture> {
  const area = { cols: 20, rows: 12, hexSize: "6mi" } as const;
  const { output: hexes } = await terrarill.dieDropHexmap({
    ...area,
    table: "earth",
    seed: 5,
    dice: 22,
  });
  const at = (label: string): Position => {
    const { geometry } = hexes.features.find(({ properties }) => properties.label === label)!;
    const [ring] = geometry.coordinates as Position[][];
    return [(ring[0][0] + ring[3][0]) / 2, (ring[0][1] + ring[3][1]) / 2];
  };
  const layer = (geometryKind: "point" | "line", features: Feature[]): Layer => (
    { name: "", geometryKind, crs: hexes.crs, fields: { name: "text", kind: "text" }, features }
  );
  const places = PLACES.map(([label, name, kind]) =>
    feature({ type: "Point", coordinates: at(label) }, { name, kind })
  );
  const roads = ROADS.map((road) =>
    feature({ type: "LineString", coordinates: road.split(" ").map(at) })
  );
  const overlays = { places: layer("point", places), roads: layer("line", roads) };
  return (await terrarill.printHexmap({ hexes, ...overlays, title: "The Western Marches" })).output;
}

async function signs(): Promise<terrarill.Picture> {
  const { output: grid } = await terrarill.hexGrid({ cols: 10, rows: 5 }),
    names = Object.keys(SIGNS);
  const features = grid.features
    .map((hex, at) => ({ ...hex, properties: { label: "", biome: names[at] } }));
  const hexes: Layer = { ...grid, fields: { label: "text", biome: "text" }, features };
  const rows = [["biome", "sign"], ...names.map((name) => [name, name])];
  return (await terrarill.printHexmap({ hexes, table: { name: "signs", rows } })).output;
}

export default async function (folder: string): Promise<void> {
  const outputs = ["map"] as const, dem = await sample("western_north_america");
  await save(
    folder,
    "hexmap",
    (await terrarill.dieDropHexmap({ cols: 24, rows: 14, seed: 12 }, { outputs })).map,
  );
  await save(folder, "hexmap-page", await page());
  await save(folder, "hex-signs", await signs(), 1000);
  const { temperature, precipitation } = await terrarill.climate({ dem, windDirection: 285 });
  const { output: rivers } = await terrarill.rivers({ dem, seaLevel: 0, precipitation });
  const land = { dem, temperature, precipitation, rivers };
  const real = await terrarill.dieDropHexmap({ ...land, table: "earth", hexSize: "50mi" }, {
    outputs,
  });
  await save(folder, "hexmap-real", real.map, 1400);
}
