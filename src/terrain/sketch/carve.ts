// Carves a plan, coarse to fine. A pass: route, grade the drawn waters, climb, slide, spread.
import { shareable } from "../../compute/memory.ts";
import type { Workspace } from "../../compute/workspace.ts";
import type { Context } from "../../core/context.ts";
import { streamKey } from "../../core/numeric/random.ts";
import { scaled, USUAL_PRECIPITATION } from "../../erosion/fields.ts";
import { floodplains } from "../../erosion/fluvial/floodplains.ts";
import { routing, type RoutingProcess } from "../../erosion/fluvial/routing.ts";
import { type BareGround, bareGroundOf, type Process } from "../../erosion/ground.ts";
import { landslides } from "../../erosion/hillslope/landslides.ts";
import type { Land, Level, Pyramid } from "../../erosion/pyramid.ts";
import { dryDomainOf } from "../../flow/domain.ts";
import { meanCellSize } from "../../raster/metrics.ts";
import type { Canvas } from "./canvas.ts";
import { Channels } from "./channels.ts";
import { type Coast, coastOn } from "./coast.ts";
import { wornAt } from "./design.ts";
import { edgeHeights, edges } from "./edges.ts";
import { guideFactors, zoneFactors } from "./heights.ts";
import type { SketchPlan, SketchSettings } from "./plan.ts";
import { type Profiles, profiles, reachAt, type Relief } from "./profile.ts";

export type BareLand = Land<BareGround>;

/** What the latest level is made of. */
export interface Carving {
  readonly canvas: Canvas;
  readonly coast: Coast;
  readonly channels: Channels;
  readonly held: Uint8Array;
  readonly relief: Relief;
  readonly talus: Float32Array;
  rivers?: RoutingProcess;
  profiles?: Profiles;
}

// The levels have these sides whatever the cell size, so that a draft has the same main valleys.
const FIRST_SIDE = 64, PASSES = [14, 8, 6, 4], FINE_PASSES = 3;
// The e-folds by which land of maturity 1 nears its ceiling, from a large river to a ridge.
const CLIMB = 4;
// Between levels a range is corrected in steps this large, so that a far edit seldom stirs it.
const COARSE_STEP = 0.08;
// The rest were chosen by eye. In cells: how far cliffs retreat and floodplains spread in a pass,
// the catchments that do the most to their banks, and a body of stronger or weaker rock.
const RETREAT = 2.8, SPREAD = 0.4, UNDERCUT_CELLS = 600, FLOODPLAIN_CELLS = 100, ROCK_BODY = 9;
const ROCK_CONTRAST = 0.35, STEEPEST = 1;
// The talus against the slope at the foot of a hillside, and the bumps against its fall in a cell.
const TALUS = 0.7, BUMPS = 0.5;

export class SketchPyramid implements Pyramid<BareLand> {
  readonly sizes: readonly Canvas[];
  readonly schedule: readonly number[];
  carving?: Carving;
  readonly #plan: SketchPlan;
  readonly #settings: SketchSettings;
  readonly #context: Context;
  /** On the design's grid. Each level corrects it for the next. */
  readonly #ceiling: Float32Array;
  readonly #maturity: Float32Array;

  constructor(finest: Canvas, plan: SketchPlan, settings: SketchSettings, context: Context) {
    const sizes = [], side = Math.max(finest.width, finest.height), { design } = plan;
    for (let own = FIRST_SIDE; own * Math.SQRT2 < side; own *= 2) sizes.push(finest.resized(own));
    this.sizes = [...sizes, finest];
    this.schedule = this.sizes.map((_, index) => PASSES[index] ?? FINE_PASSES);
    this.#plan = plan, this.#settings = settings, this.#context = context;
    const youth = Math.min(1, 2 * settings.age);
    this.#maturity = design.maturity.map((it) =>
      it * (0.15 + 0.85 * youth * youth) * (1 - 0.4 * wornAt(settings.age))
    );
    this.#ceiling = design.top.map((top, cell) =>
      design.floor[cell] +
      (top - design.floor[cell]) / (1 - Math.exp(-CLIMB / this.#maturity[cell]))
    );
  }

  enter(index: number, workspace: Workspace, last?: BareLand): BareLand {
    const { design, land, leeway, roughness, courses, lakes } = this.#plan,
      canvas = this.sizes[index];
    const before = this.carving?.canvas;
    if (last) this.#correct(last.ground.heights, before!);
    const heights = last
      ? canvas.taken(new Float32Array(last.ground.heights), before!)
      : canvas.taken(design.top, design.canvas);
    const coast = coastOn(canvas, design, land, leeway, roughness), cells = heights.length;
    // A planet's only sea may be too small for a coarse grid.
    if (canvas.metrics.wraps && !coast.sea.includes(1)) coast.sea[0] = 1;
    const channels = new Channels(canvas, coast.sea, design.canvas, courses, lakes);
    const held = workspace.take("held", Uint8Array, cells);
    held.set(coast.sea);
    for (const cell of channels.cells) held[cell] = 1;
    const { relief, talus } = this.#reliefOn(canvas, heights, workspace);
    coast.sea.forEach((isSea, cell) => isSea && (heights[cell] = 0));
    this.carving = { canvas, coast, channels, held, relief, talus };
    const { grid, metrics } = canvas;
    const site = { ...dryDomainOf({ grid, values: heights }, metrics), grid, metresPerUnit: 1 };
    return { site, ground: bareGroundOf(site, workspace) };
  }

  processesOn({ ground, workspace }: Level<BareLand>): Process[] {
    const carving = this.carving!,
      { canvas, channels, held, relief, talus } = carving,
      context = this.#context;
    const rain = scaled(this.#settings.precipitationOn(canvas.grid), 1 / USUAL_PRECIPITATION);
    const rivers = carving.rivers = routing(
      ground,
      {
        runoff: typeof rain === "number" ? rain : shareable(rain),
        rho8Key: streamKey(this.#settings.seed, "sketch"),
        outlets: held,
        steady: true,
      },
      workspace,
      context,
    );
    const { graph } = rivers.network, { areas } = graph, cell = meanCellSize(canvas.metrics) ** 2;
    const worn = wornAt(this.#settings.age),
      atEdge = edgeHeights(canvas, this.#plan.design, relief);
    return [
      rivers,
      edges(ground, graph, held, atEdge),
      channels.process(ground, areas, relief, atEdge),
      carving.profiles = profiles({ ground, graph, relief, held }, context),
      landslides(ground, {
        talus,
        retreat: RETREAT,
        weakness: 1,
        undercut: { areas, fullArea: UNDERCUT_CELLS * cell / (1 + 5 * worn) },
        rim: held,
      }, context),
      floodplains(ground, {
        spread: SPREAD * (1 + worn),
        fullArea: FLOODPLAIN_CELLS * cell / (1 + 3 * worn),
        areas,
        rim: held,
      }, context),
    ];
  }

  #correct(heights: Float64Array, canvas: Canvas): void {
    const { design, means } = this.#plan, zones = zoneFactors(design, heights, canvas, COARSE_STEP);
    const guided = means && guideFactors(design, means, heights, canvas);
    this.#ceiling.forEach((own, cell) =>
      this.#ceiling[cell] = own * zones[cell] * (guided ? guided[cell] : 1)
    );
  }

  /** Also roughens the `heights`, so that new streams find ways of their own. */
  #reliefOn(
    canvas: Canvas,
    heights: Float32Array,
    workspace: Workspace,
  ): Pick<Carving, "relief" | "talus"> {
    const { design } = this.#plan, cells = heights.length, size = meanCellSize(canvas.metrics);
    const [ceiling, reach, perArea, talus] = [
      this.#ceiling,
      this.#maturity,
      design.grain,
      undefined,
    ].map((field, index) => {
      const own = workspace.take(`relief ${index}`, Float32Array, cells);
      if (field) own.set(canvas.taken(field, design.canvas));
      return own;
    });
    const worn = wornAt(this.#settings.age),
      steepest = STEEPEST * (1 - 0.55 * worn);
    const least = 0.02 * design.scale.rangeHeight, gentlest = least / design.scale.side;
    const relief = { ceiling, reach, perArea, least, gentlest, steepest };
    const rock = canvas.noise(`rock ${canvas.width}`, ROCK_BODY * canvas.cell, 2, 0.6);
    for (let cell = 0; cell < cells; cell++) {
      const grain = perArea[cell],
        strength = Math.exp(ROCK_CONTRAST * rock[cell]);
      // A young surface stays smooth between its gorges.
      const bump = Math.min(1, reach[cell] ** 2 / 2) * rock[cell];
      reach[cell] *= grain / strength;
      perArea[cell] = 1 / (grain * grain);
      const slope = TALUS * ceiling[cell] / reachAt(relief, cell, size * size);
      talus[cell] = slope / Math.hypot(1, slope / (0.8 * steepest * Math.sqrt(strength)));
      heights[cell] += BUMPS * size * talus[cell] * bump;
    }
    return { relief, talus };
  }
}
