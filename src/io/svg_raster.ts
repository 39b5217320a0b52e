// Turns drawings into pixels with resvg and one bundled font, so every machine gives the same ones.
import { initWasm, Resvg } from "@resvg/resvg-wasm";
// Importing a file of the font's package is what makes Deno fetch it along with the code.
import "@expo-google-fonts/pt-sans/metadata.json" with { type: "json" };
import type { Bitmap, Drawing } from "../raster/picture.ts";

const FONTS = ["400Regular/PTSans_400Regular.ttf", "700Bold/PTSans_700Bold.ttf"];

let loading: Promise<Uint8Array[]> | undefined;

function readPackaged(specifier: string): Promise<Uint8Array> {
  return Deno.readFile(new URL(import.meta.resolve(specifier)));
}

async function load(): Promise<Uint8Array[]> {
  await initWasm(await readPackaged("@resvg/resvg-wasm/index_bg.wasm"));
  return await Promise.all(FONTS.map((file) => readPackaged(`@expo-google-fonts/pt-sans/${file}`)));
}

export async function rasterizeDrawing({ svg, width, provenance }: Drawing): Promise<Bitmap> {
  const fontBuffers = await (loading ??= load());
  const renderer = new Resvg(svg, {
    fitTo: { mode: "width", value: Math.max(1, Math.round(width)) },
    font: { fontBuffers, defaultFontFamily: "PT Sans", sansSerifFamily: "PT Sans" },
  });
  try {
    const image = renderer.render();
    const bitmap = { width: image.width, height: image.height, rgba: straightAlpha(image.pixels) };
    image.free();
    return { kind: "bitmap", ...bitmap, provenance };
  } finally {
    renderer.free();
  }
}

/** resvg's colours are premultiplied by their alpha; a PNG's are not. */
function straightAlpha(rgba: Uint8Array): Uint8Array {
  for (let at = 0; at < rgba.length; at += 4) {
    const alpha = rgba[at + 3];
    if (alpha === 0 || alpha === 255) continue;
    for (let channel = at; channel < at + 3; channel++) {
      rgba[channel] = Math.round(rgba[channel] * 255 / alpha);
    }
  }
  return rgba;
}
