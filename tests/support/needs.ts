// Tests that need something from outside the project skip without it and say why, unless
// TERRARILL_REQUIRE_ALL is set, as it is in CI.
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../../", import.meta.url));
const FIELD_DATA = Deno.env.get("TERRARILL_FIELD_DATA");

export function fieldPath(...parts) {
  return join(FIELD_DATA ?? "", ...parts);
}

export function onPath(program) {
  return (Deno.env.get("PATH") ?? "").split(Deno.build.os === "windows" ? ";" : ":").some((dir) => {
    try {
      return Deno.statSync(join(dir, program)).isFile;
    } catch {
      return false;
    }
  });
}

// Windows wants a privilege for symbolic links, and Wine makes none.
export const CAN_LINK = Deno.build.os !== "windows";

// Each is false when the need is met, else what is missing.
export const NEEDS_FIELD_DATA = !FIELD_DATA && "the field data, named by TERRARILL_FIELD_DATA";
export const NEEDS_GDAL = !onPath("gdalinfo") && "GDAL's programs on the PATH";

export function testNeeding(needs, name, fn) {
  const missing = [needs].flat().filter(Boolean).join(" and ");
  if (!missing) return Deno.test(name, fn);
  Deno.test({
    name: `${name} (needs ${missing})`,
    ignore: !Deno.env.get("TERRARILL_REQUIRE_ALL"),
    fn() {
      throw new Error(`Missing: ${missing}`);
    },
  });
}
