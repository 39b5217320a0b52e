// The sea in which water ends, in tiles, by the rules of `domainOf`.
import { coversPlanet } from "../../../src/raster/metrics.ts";
import type { Opened, Stage, Task } from "../../declaration/tiles/method.ts";
import { surveyOf } from "../../declaration/tiles/reading.ts";
import { seaStages } from "../sea_stages.ts";

export interface TiledSea {
  /** Whether `seaIn` may be called after `stages`. */
  readonly hasSea: boolean;
  readonly stages: readonly Stage[];
  warnIfDry(task: Task): void;
}

export function tiledSea(
  seaLevel: number | undefined,
  { grid, metrics, metresPerUnit }: Opened,
): TiledSea {
  const planet = coversPlanet(grid, metrics), hasSea = planet || seaLevel !== undefined;
  const level = (seaLevel ?? 0) / metresPerUnit;
  const noSea = `There is no sea at a sea-level of ${seaLevel ?? 0} m`;
  const isDryPlanet = (task: Task): boolean => {
    const { holes, range } = surveyOf(task);
    return planet && !holes && range.min > Math.fround(level);
  };
  return {
    hasSea,
    stages: hasSea ? seaStages((task) => isDryPlanet(task) ? surveyOf(task).range.min : level) : [],
    warnIfDry(task): void {
      const { warn } = task.context;
      if (isDryPlanet(task)) warn(`${noSea}, so all the planet's water runs to its lowest point.`);
      else if (seaLevel !== undefined && !task.notes("sea").includes(true)) {
        warn(`${noSea}; water leaves only at edges and nodata.`);
      }
    },
  };
}
