// The QGIS project of a recipe's saved files.
import { dirname, extname, relative } from "node:path";
import { touching } from "../../../src/io/file_errors.ts";
import { type ProjectLayer, qgisProject } from "../../../src/io/qgis_project.ts";
import type { Staging } from "../../../src/io/staging.ts";
import { rectangle } from "../../../src/vector/ground_shapes.ts";
import { feature } from "../../../src/vector/layer.ts";
import { boundsOf, pathsOf } from "../../../src/vector/shapes.ts";
import type { Product } from "../job/outputs.ts";

export interface Saved {
  readonly title: string;
  readonly products: readonly Product[];
}

/** With several recipes, each becomes a group. */
export async function stageProject(
  staging: Staging,
  path: string,
  title: string,
  recipes: readonly Saved[],
): Promise<void> {
  const layers = recipes.flatMap((recipe) =>
    layersOf(recipe.products, dirname(path), recipes.length > 1 ? recipe.title : undefined)
  );
  const text = qgisProject(title, layers);
  await touching("write", path, () => Deno.writeTextFile(staging.pathFor(path), text));
}

/**
 * Later steps lie on top. Of a step's rasters, only its main output is switched on. Its lakes cover
 * its rivers, which cross them as spokes.
 */
function layersOf(products: readonly Product[], folder: string, group?: string): ProjectLayer[] {
  const steps = Map.groupBy(products, ({ name }) => name.split(".")[0]);
  return [...steps].reverse().flatMap(([step, saved]) =>
    saved.toSorted((a, b) => isLakes(b) - isLakes(a)).map((
      { name, spec, path, layerName, value },
    ) => ({
      path: relative(folder, path),
      layerName: extname(path).toLowerCase() === ".gpkg" ? layerName : undefined,
      title: name === `${step}.output` ? step : name.replace(".", ": "),
      value: value as ProjectLayer["value"],
      group,
      visible: spec.kind === "vector" || name === `${step}.output`,
    }))
  );
}

function isLakes({ value }: Product): number {
  return Number("features" in value && value.name === "lakes");
}

/** What a project needs of a product: its place and style, or nothing if it is no map layer. */
export function withoutData(product: Product): Product[] {
  const { value } = product, values = new Float32Array();
  if ("features" in value) {
    const corners = rectangle(boundsOf(value.features.flatMap((it) => pathsOf(it.geometry))));
    const features = [feature({ type: "MultiPoint", coordinates: corners })];
    return [{ ...product, value: { ...value, features: value.features.length ? features : [] } }];
  }
  if (!("grid" in value && value.grid)) return [];
  if ("rgba" in value) return [{ ...product, value: { ...value, rgba: new Uint8Array() } }];
  const bands = value.bands?.map((band) => ({ ...band, values }));
  return [{ ...product, value: { ...value, values, bands } }];
}
