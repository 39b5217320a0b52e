// Turns drawings into pixels with resvg. The bundled font gives every machine the same ones; the
// system's fonts serve only for letters that it lacks.
import { initWasm, Resvg } from "@resvg/resvg-wasm";
import type { Bitmap, Drawing } from "../raster/picture.ts";
import { bundledFonts, readPackaged } from "./packaged.ts";

// Beyond what the bundled font surely has.
const UNUSUAL = /[^\0-\u00ff–−…]/gu;

let loading: Promise<Uint8Array[]> | undefined;

async function load(): Promise<Uint8Array[]> {
  await initWasm(await readPackaged("@resvg/resvg-wasm/index_bg.wasm"));
  return await bundledFonts();
}

export async function rasterizeDrawing(
  { svg, width, provenance }: Drawing,
  warn: (message: string) => void = console.warn,
): Promise<Bitmap> {
  const own = await (loading ??= load()), unusual = svg.match(UNUSUAL)?.join("");
  const { svg: set, fonts: fontBuffers } = unusual
    ? await (await import("./svg_fonts.ts")).withFonts(svg, unusual, warn)
    : { svg, fonts: own };
  const renderer = new Resvg(set, {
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
