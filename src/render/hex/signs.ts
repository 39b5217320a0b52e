// The signs of terrain. A hex is 100 units from flat to flat; a sign keeps within ±31 and ±23.
import type { Color } from "../../core/style.ts";

/** `line` is only stroked, `shade` only filled, and the others both. */
export type Role = "line" | "shade" | "stone" | "leaf" | "snow" | "fire" | "water";
export type Part = readonly [role: Role, path: string];

export interface Sign {
  /** For a biome that has none of its own. */
  readonly color: Color;
  /** Later parts cover earlier ones. */
  readonly parts: readonly Part[];
  readonly water?: true;
}

type Figure = (x: number, y: number) => Part[];

const line = (path: string): Part[] => [["line", path]];
const dots = (...at: number[]): Part[] => [[
  "line",
  at.map((value, index) => index % 2 ? ` ${value}h.6` : `M${value}`).join(""),
]];
const conifer: Figure = (x, y) => [
  ["line", `M${x} ${y}v5`],
  ["leaf", `M${x - 10} ${y}l6-10h-3.5l7.5-15l7.5 15h-3.5l6 10z`],
];
const broadleaf: Figure = (x, y) => [
  ["line", `M${x} ${y - 2}v7`],
  ["leaf", `M${x - 5} ${y - 2}a6 6 0 0 1-2.5-11a7.6 7.6 0 1 1 15 0a6 6 0 0 1-2.5 11z`],
];
const palm: Figure = (x, y) => [
  ["line", `M${x - 2} ${y + 5}q4-10 2-21`],
  [
    "leaf",
    `M${x} ${
      y - 16
    }q-13-5-15 9q6-8 15-9q-2-12-14-8q8 2 14 8q2-12 14-8q-8 2-14 8q13-5 15 9q-6-8-15-9z`,
  ],
];
const bareTree: Figure = (x, y) => line(`M${x} ${y + 5}v-27m0 18l-8-6v-6m8 7l8-6v-6m-8 4l-4-5`);
const bush: Figure = (
  x,
  y,
) => [["leaf", `M${x - 8} ${y}a4 4 0 0 1 3-6a5 5 0 0 1 10 0a4 4 0 0 1 3 6z`]];
const tuft: Figure = (x, y) => line(`M${x} ${y}v-10m-3 10q-1-4-4-7m10 7q1-4 4-7`);
const reeds: Figure = (x, y) =>
  line(`M${x - 12} ${y}h24m-12-3v-11m-4 11l-2-8m10 8l2-8m-14 8l-3-4m19 4l3-4`);
const wave: Figure = (x, y) => line(`M${x - 15} ${y}q5 6 10 0q5 6 10 0q5 6 10 0`);
const hill: Figure = (x, y) => [
  ["shade", `M${x} ${y - 15}q10 0 19 15h-13q1-10-6-15z`],
  ["line", `M${x - 19} ${y}q9-15 19-15q10 0 19 15`],
];
const dune: Figure = (x, y) => [
  ["shade", `M${x + 3} ${y - 12}q4 9 15 12h-18q5-5 3-12z`],
  ["line", `M${x - 19} ${y}q13-2 22-12q4 9 15 12`],
];
const rock: Figure = (x, y) => [
  ["stone", `M${x - 10} ${y}l2-9l8-5l7 4l3 10z`],
  ["shade", `M${x} ${y - 14}l7 4l3 10h-8z`],
  ["line", `M${x - 10} ${y}l2-9l8-5l7 4l3 10z`],
];
const flower: Figure = (x, y) => [
  ["line", `M${x} ${y}v-9m0 8l-5-4m5 4l5-4`],
  ["snow", `M${x} ${y - 9}a3.6 3.6 0 1 1 .1 0z`],
];
const flake: Figure = (x, y) => line(`M${x} ${y - 7}v14m-6-10.500l12 7m0-7l-12 7`);
const toadstool: Figure = (x, y) => [
  ["snow", `M${x - 3} ${y - 12}l-1 13h8l-1-13z`],
  ["leaf", `M${x - 13} ${y - 11}q2-14 13-14q11 0 13 14z`],
];
const stalk: Figure = (x, y) => line(`M${x} ${y}v-32m-2.5 10h5m-5 11h5m-2.5-15q3-5 8-6`);
const frond: Figure = (x, y) => line(`M${x} ${y}q-6-6 0-12q6-6 0-12`);
const grave: Figure = (x, y) => [["stone", `M${x - 7} ${y}v-13a7 7 0 0 1 14 0v13z`]];
const house: Figure = (x, y) => [["stone", `M${x - 9} ${y}v-12l9-9l9 9v12z`]];

function peak(x: number, y: number, size: number, snowy = false): Part[] {
  const path = (...at: number[]): string =>
    `M${at.map((value, index) => +((index % 2 ? y : x) + value * size).toFixed(1)).join(" ")}`;
  const outline = path(-1, 0, -0.45, -0.85, 0, -1.65, 0.5, -0.8, 1, 0);
  const cap = path(0, -1.65, 0.44, -0.9, 0.15, -1.02, -0.08, -0.75, -0.22, -0.98, -0.45, -0.85);
  return [
    ["stone", outline],
    ["shade", path(0, -1.65, 0.5, -0.8, 1, 0, 0.25, 0, -0.05, -0.55, 0.12, -0.95)],
    ...snowy ? [["snow", `${cap}z`] as const] : [],
    ["line", outline],
  ];
}

const sign = (color: Color, ...figures: Part[][]): Sign => ({ color, parts: figures.flat() });
const water = (color: Color, ...figures: Part[][]): Sign => ({
  ...sign(color, ...figures),
  water: true,
});

/** In the order of a legend. */
export const SIGNS: Readonly<Record<string, Sign>> = {
  "deep-sea": water("#3a6fa8", wave(-6, -11), wave(6, 0), wave(-6, 11)),
  "sea": water("#4f90c6", wave(-6, -6), wave(6, 7)),
  "shallows": water("#83b9dc", wave(0, -5), dots(-14, 10, -5, 13, 5, 10, 14, 13)),
  "reef": water(
    "#74cad6",
    wave(0, -15),
    line("M-11 17v-17m0 11l-7-4v-5m7 6l6-4v-4M12 17v-13m0 9l7-4v-4m-7 6l-5-3"),
  ),
  "kelp": water("#4f8fa0", frond(-13, 15), frond(0, 11), frond(13, 15)),
  "ice-floes": water("#bfd8e8", [
    ["snow", "M-24 0l7-9l14 2l2 9l-13 4zM5-5l8-7l10 5l-4 9zM-3 13l8-6l13 3l-5 8z"],
  ]),
  "lake": water("#6fa9d6", line("M-17-6h21M-5 3h23M-14 12h16")),
  "beach": sign("#eedfa8", wave(0, 9), dots(-17, 0, -9, -7, -3, 1, 3, -9, 9, -1, 17, -6)),
  "marsh": sign("#7fa183", reeds(-12, 0), reeds(12, 15), line("M-21 10h13M8-6h12")),
  "swamp": sign("#6f8a63", broadleaf(-13, 1), line("M-26 9h25M-20 16h11"), reeds(14, 16)),
  "mangroves": sign(
    "#55805f",
    line("M0-2v16m0-10q-10 0-11 10m11-10q10 0 11 10M-25 12h8M17 12h8M-15 20h30"),
    [["leaf", "M-13-3a6 6 0 0 1 1-12a13 10 0 0 1 24 0a6 6 0 0 1 1 12z"]],
  ),
  "farmland": sign(
    "#d9d585",
    line("M-24-11h20M-24-4h20M-24 3h20M5-13v18M12-13v18M19-13v18M-13 12h30M-13 19h30"),
  ),
  "flowers": sign("#a9cc96", flower(-16, 8), flower(16, 8), flower(0, 17)),
  "grass": sign("#b5cf7f", tuft(-14, 3), tuft(14, 3), tuft(0, 17)),
  "steppe": sign("#cfd08f", tuft(-10, 5), line("M4-1h14M-18 15h12"), dots(10, 13, 17, 11)),
  "heath": sign("#b3a58f", tuft(-13, 3), bush(11, 14), dots(9, -5, 16, -3, -14, 14)),
  "tundra": sign(
    "#c5cdb8",
    line("M-21-2h13m-9-3l-1-4m6 4l1-4M6 12h15m-10-3l-1-4m6 4l1-4M5-5h9M-16 13h9"),
  ),
  "savanna": sign(
    "#cdc271",
    line("M-3 17v-11l-7-8m7 8l8-8"),
    [["leaf", "M-24-3q5-10 21-10q16 0 21 10z"]],
    tuft(18, 18),
  ),
  "scrub": sign("#c2b47f", bush(-13, 2), bush(11, 15), dots(11, -5, 17, -2, -13, 14)),
  "woodland": sign("#92bd72", broadleaf(-9, 9), tuft(15, 16)),
  "forest": sign("#64a05a", broadleaf(0, 1), broadleaf(-16, 15), broadleaf(16, 15)),
  "mixed-forest": sign("#528c58", conifer(0, 3), broadleaf(-17, 15), conifer(16, 16)),
  "conifers": sign("#5d8f78", conifer(0, 3), conifer(-16, 16), conifer(16, 16)),
  "jungle": sign("#38924b", palm(-14, 15), palm(14, 5), bush(11, 20)),
  "bamboo": sign("#8fb83f", stalk(-15, 17), stalk(-1, 13), stalk(13, 19)),
  "dead-forest": sign("#8f8a78", bareTree(-13, 12), bareTree(13, 8)),
  "mushrooms": sign("#b78fb8", toadstool(-11, 8), toadstool(12, 18)),
  "oasis": sign("#9cc487", [["water", "M-6 14a15 5.5 0 1 1 0 .1z"]], palm(-10, 8)),
  "desert": sign(
    "#e8cc86",
    line("M-6 16v-29m0 20q-9 1-9-7v-5m9 7q9 1 9-7v-3M-15 16h18"),
    dots(13, 13, 20, 9, 21, 16),
  ),
  "dunes": sign("#f0dda0", dune(-9, 0), dune(9, 16)),
  "salt-flats": sign(
    "#efe8d6",
    line("M-24-3l9 4l11-6l11 5l12-6M-15 1l1 10l-7 4m7-4l12 4l10-5l-1-10m1 10l13 4M-4-5v-7"),
  ),
  "wasteland": sign("#b3a48c", line("M-24 13l9-4l7 6l9-5l6 7M-15 9l1-7M1 10l3-6"), bareTree(16, 6)),
  "rocks": sign("#a9a9a2", rock(-11, 3), rock(10, 16), dots(13, -5, -13, 14)),
  "canyon": sign(
    "#bf6a42",
    [["stone", "M-28-9h18l3 11l4 2l2 13h-27zM28-9h-17l-2 9l-4 4l-2 13h25z"]],
    line("M-23-1h9M15-1h8M-21 8h11M11 8h10"),
  ),
  "mesa": sign("#d08a54", [
    ["stone", "M-29 16l8-9l2-16h19l2 14l5 4l4-3l1-8h8l1 10l8 8z"],
    ["shade", "M-7-9h7l2 14l7 11h-12z"],
    ["line", "M-29 16l8-9l2-16h19l2 14l5 4l4-3l1-8h8l1 10l8 8z"],
  ]),
  "hills": sign("#a9b881", hill(-10, 1), hill(10, 18)),
  "forest-hills": sign("#7da262", hill(-11, 19), broadleaf(-10, -3), broadleaf(18, 10)),
  "conifer-hills": sign("#6c917a", hill(-11, 19), conifer(-10, -1), conifer(18, 12)),
  "mountains": sign("#a59d96", peak(15, 15, 15), peak(-8, 18, 23)),
  "snowy-mountains": sign("#d0d4de", peak(15, 15, 15, true), peak(-8, 18, 23, true)),
  "volcano": sign("#7d6660", [
    ["stone", "M-26 19l19-26h14l19 26z"],
    ["fire", "M-7-7h14l4 9l-6-2l-4 9l-5-9l-6 2z"],
    ["line", "M0-12v-9m-5 10l-5-7m15 7l5-7"],
  ]),
  "lava": sign("#6b5550", [[
    "fire",
    "M-25 5q8-12 18-5q8 4 13-5q10-8 19 3q-9-3-13 5q-7 13-21 4q-7-6-16-2z",
  ]]),
  "crater": sign("#a8a090", [
    ["stone", "M-28 14l10-14h36l10 14q-28 10-56 0z"],
    ["shade", "M-18 0a18 6 0 1 1 0 .1z"],
    ["line", "M-18 0a18 6 0 1 1 0 .1z"],
  ]),
  "crystals": sign("#c9e6ee", [[
    "snow",
    "M-13 17l-9-14l1-9l8 5l6 18zM7 17l6-20l8-5l1 9l-9 16zM-5 17l-2-26l7-11l7 11l-2 26z",
  ]]),
  "snow": sign("#f1f4f3", flake(-12, -3), flake(12, 10)),
  "ice": sign("#d9e7f0", [
    ["snow", "M-26 14l4-17l13-6l17 2l14 5l4 16z"],
    ["line", "M-12-2l-1 9M0-1l1 11M13 1l1 7"],
  ]),
  "ruins": sign(
    "#b8ad9a",
    [["stone", "M-20 16v-27h9v27zM-4 16v-15l8-5v20zM12 16v-22l8 4v18z"]],
    line("M-25 16h50"),
  ),
  "graves": sign("#9a9a90", grave(-13, 8), grave(12, 17)),
  "town": sign("#c9a98c", house(0, 3), house(-15, 17), house(15, 17)),
  "none": sign("#d8cfb8"),
};

/**
 * The first pattern that a biome's name matches, in lower case, gives its sign. QGIS reads the
 * patterns too.
 */
export const SIGN_WORDS: readonly (readonly [pattern: string, sign: string])[] = [
  ["pack ice|sea ice|floe|frozen (ocean|sea|river|lake)", "ice-floes"],
  ["volcan", "volcano"],
  ["lava|magma|\\bash(es|lands?)?\\b", "lava"],
  ["crystal|spike", "crystals"],
  ["(snow|frozen|\\bicy?e?\\b|jagged).*(peak|mountain)|\\balps", "snowy-mountains"],
  ["(?<!\\bs)peak|mountain|\\bmount\\b|sierra|massif", "mountains"],
  ["canyon|gorge|chasm|ravine|\\brift|cliff|eroded", "canyon"],
  ["badland|mesa|plateau|butte", "mesa"],
  ["crater", "crater"],
  ["mangrove", "mangroves"],
  ["swamp|bayou|morass|quagmire|everglade", "swamp"],
  ["marsh|\\bbog|\\bfens?\\b|wetland|\\bmire|muskeg", "marsh"],
  ["reef|coral|atoll", "reef"],
  ["kelp|seaweed", "kelp"],
  ["shoal|shallow|lagoon", "shallows"],
  ["deep.*(ocean|sea|water)|trench|abyss", "deep-sea"],
  ["\\b(lakes?|lochs?|ponds?|river)\\b", "lake"],
  ["ocean|\\b(seas?|waters?|bay|gulf)\\b", "sea"],
  ["mushroom|fung", "mushrooms"],
  ["(dead|burnt|haunted|blighted|petrified) (forest|wood)", "dead-forest"],
  ["(conifer|pine|taiga|boreal).*hill", "conifer-hills"],
  ["(forest|wood|jungle).*hill", "forest-hills"],
  ["(?<!\\bc)hill|slope|highland|upland|\\b(downs|fells|ridges?)\\b", "hills"],
  ["bamboo", "bamboo"],
  ["oasis", "oasis"],
  ["mixed (forest|wood)|temperate rain ?forest", "mixed-forest"],
  ["jungle|rain ?forest|cloud forest|^tropical.*forest", "jungle"],
  ["taiga|boreal|conifer|\\bpine|spruce|\\bfirs?\\b|evergreen|^grove$", "conifers"],
  ["woodland|(dry|light|open|sparse) (forest|wood)|orchard|glade|copse", "woodland"],
  ["forest|wood|grove|garden|weald|thicket", "forest"],
  ["crag|scree|rock|ston[ey]|boulder|gravel", "rocks"],
  ["beach|shore|coast", "beach"],
  ["salt", "salt-flats"],
  ["dune|\\bsand|\\berg\\b", "dunes"],
  ["(frozen|frost|\\bic[ey]|snow).*(waste|barren|desert)", "snow"],
  ["waste|barren|blight|cold desert|polar desert", "wasteland"],
  ["desert|cactus", "desert"],
  ["glacia|glacier|\\bice", "ice"],
  ["snow|arctic", "snow"],
  ["savanna", "savanna"],
  ["scrub|shrub|chaparral|brush|thorn|\\bbush", "scrub"],
  ["tundra", "tundra"],
  ["heath|moor", "heath"],
  ["steppe", "steppe"],
  ["meadow|flower", "flowers"],
  ["farm|field|crop|vineyard", "farmland"],
  ["plain|grass|prairie|pasture|lowland|valley|\\b(vale|dale)s?\\b", "grass"],
  ["ruin", "ruins"],
  ["grave|barrow|necropolis|cemetery|tombs?\\b", "graves"],
  ["town|city|urban|village", "town"],
];

/** For names that match no pattern, by their length: earth tones, chosen by eye. */
export const PLAIN_COLORS: readonly Color[] = [
  "#d8cfb8",
  "#b9c49a",
  "#cdb592",
  "#a9b8a4",
  "#d6c88f",
  "#b8aa98",
  "#c3cdb0",
];

const PATTERNS = SIGN_WORDS.map(([pattern, name]) => [new RegExp(pattern), name] as const);

export function signFor(biome: string): string {
  const name = biome.toLowerCase().replace(/[\s_-]+/g, " ");
  return PATTERNS.find(([pattern]) => pattern.test(name))?.[1] ?? "none";
}

/** The sign that a user's text names, however it is spaced or capitalised. */
export function signNamed(text: string): string | undefined {
  const name = text.trim().toLowerCase().replace(/[\s_]+/g, "-");
  return [name, `${name}s`, name.replace(/s$/, "")].find((it) => Object.hasOwn(SIGNS, it));
}

/** The sign of a biome on a hex that has a landform of its own. Hills keep their trees. */
export function signOn(landform: string | undefined, sign: string): string {
  if (!landform || SIGNS[sign].water) return sign;
  if (landform === "mountains" && ["snow", "ice", "tundra"].includes(sign)) {
    return "snowy-mountains";
  }
  if (landform === "hills" && ["forest", "mixed-forest", "jungle"].includes(sign)) {
    return "forest-hills";
  }
  return landform === "hills" && sign === "conifers" ? "conifer-hills" : landform;
}
