import { join } from "node:path";
import { fieldPath } from "../support/needs.ts";
import { outputOf } from "../support/process.ts";
import { benchDem, PEERS, row, secondsText, timeOurs, timeRelease, WORK } from "./harness.ts";

const RASTERS = [
  "temperature",
  "precipitation",
  "koppen",
  "monthly-temperature",
  "monthly-precipitation",
  "sea-temperature",
  "evaporation",
  "humidity",
];
const GOALS = {
  groups: { atLeast: 0.77 },
  classes: { atLeast: 0.53 },
  monthlyError: { atMost: 2.8 },
  annualError: { atMost: 2.1 },
  rainCorrelation: { atLeast: 0.82 },
};
// The same land as processing/tools/climate_fit/misfit.ts fits on.
const SCORE = `
import json, sys
sys.path.insert(0, sys.argv[1])
from score_climate import LAT, LON, np, score
fitted = (LAT > -56) & (LON > np.where(LAT > 62, -11, -30))
fitted &= ~((LON > 110) & (LAT < -10)) & ~((LON > 130) & (LAT < 0))
parts = {"All land": True, "Eurasia and Africa": fitted, "Other continents": ~fitted}
parts["Those without Antarctica"] = ~fitted & (LAT > -60)
print(json.dumps({name: score(*sys.argv[2:], where) for name, where in parts.items()}))
`;

const path = (name) => join(WORK, `climate-${name}.tif`);
const flags = (names) => names.flatMap((name) => [`--${name}`, path(name)]);

export default async function () {
  await Deno.mkdir(WORK, { recursive: true });
  const earth = ["climate", fieldPath("earth", "elevation.tif")],
    yearly = flags(RASTERS.slice(0, 2));
  const arrows = join(WORK, "climate.gpkg"), map = join(WORK, "climate.png");
  const old = await timeRelease([...earth, ...yearly]);
  const all = await timeOurs([
    ...earth,
    ...flags(RASTERS),
    "--wind",
    arrows,
    "--currents",
    arrows,
    "--map",
    map,
  ]);
  const made = ["koppen", "monthly-temperature", "monthly-precipitation"].map(path);
  const scores = JSON.parse(
    await outputOf("/usr/bin/python3", ["-B", "-c", SCORE, PEERS, ...made]),
  );
  const small = await timeOurs(["climate", await benchDem(1024), ...yearly]);
  const large = await timeOurs(["climate", await benchDem(4096), ...yearly]);
  return [
    row("The Earth with all outputs, against the release's year", all.seconds / old.seconds, "×", {
      atMost: 4,
    }, secondsText(all.seconds, old.seconds)),
    row("Time per cell at 4096² against 1024²", large.seconds / small.seconds / 16, "×", {
      atMost: 1,
    }, secondsText(large.seconds, small.seconds)),
    ...Object.entries(scores).flatMap(([part, score]) =>
      Object.keys(GOALS).map((name) =>
        row(`${part}: ${name}`, score[name], "", part === "All land" ? GOALS[name] : {})
      )
    ),
  ];
}
