import { join } from "node:path";
import { readLayer, writeLayer } from "../../mod.ts";
import { feature } from "../../src/vector/layer.ts";
import { assert } from "../support/assert.ts";
import { inFolder } from "../support/process.ts";

Deno.test("shapes without a CRS get a warning, which says if they look like degrees", () =>
  inFolder(async (folder) => {
    const told = async (name, coordinates, options) => {
      const path = join(folder, name), said = [];
      const features = [feature({ type: "Point", coordinates })];
      await writeLayer(path, { name: "p", geometryKind: "point", crs: null, fields: {}, features });
      await readLayer(path, { ...options, onWarning: (text) => said.push(text) });
      return said.join();
    };
    assert.match(await told("a.gpkg", [1.5, 42.5]), /a\.gpkg has no CRS.*like degrees/);
    assert.match(await told("b.gpkg", [4e5, 4e6]), /b\.gpkg has no CRS.*metres\.$/);
    assert.equal(await told("c.gpkg", [1.5, 42.5], { crs: "EPSG:4326" }), "");
  }));
