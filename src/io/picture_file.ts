import { Buffer } from "node:buffer";
import { extname } from "node:path";
import { type Context, createContext, type RunOptions } from "../core/context.ts";
import { ParameterError } from "../core/errors.ts";
import type { Bitmap, Picture } from "../raster/picture.ts";
import type { Provenance } from "../core/provenance.ts";
import { touching } from "./file_errors.ts";
import { reserveFile } from "./namesakes.ts";
import { encodePng } from "./png.ts";
import { type Staging, withStaging, type WriteOptions } from "./staging.ts";
import { element, writeXml } from "./xml.ts";

const BYTES_PER_DRAWN_PIXEL = 16;

/**
 * Saves a picture in the format of the path's extension. Any picture can be a `.png`, a drawing
 * an `.svg`, a printed hex map a `.pdf`, and a bitmap that is a map a `.tif`.
 */
export async function writePicture(
  path: string,
  picture: Picture,
  options: WriteOptions & RunOptions = {},
): Promise<void> {
  await withStaging(
    options,
    (staging) => stagePicture(staging, path, picture, {}, createContext(options)),
  );
}

export async function stagePicture(
  staging: Staging,
  path: string,
  picture: Picture,
  options: { readonly compress?: "none" | "deflate" | "zstd" },
  context: Context,
): Promise<void> {
  const extension = extname(path).toLowerCase().replace(/^\.tiff$/, ".tif");
  const formats = picture.kind === "drawing" ? [".png", ".svg"] : [".png", ".tif"];
  if (picture.kind === "drawing" && picture.paper) formats.push(".pdf");
  if (!formats.includes(extension)) {
    throw new ParameterError(
      `This picture can be saved as ${formats.join(" or ")}; found ${path}.`,
    );
  }
  const save = (bytes: Uint8Array): Promise<void> =>
    touching("write", path, () => Deno.writeFile(reserveFile(staging, path), bytes));

  if (picture.kind === "bitmap") {
    if (!picture.grid && extension === ".png") return await save(pngOf(picture));
    // One that is no map lies on its own pixels.
    const {
      width,
      height,
      grid = { width, height, transform: [0, 1, 0, height, 0, -1] as const, crs: null },
    } = picture;
    const { stageBitmap } = await import("./raster_file.ts");
    await stageBitmap(staging, path, { ...picture, grid }, options, context);
  } else if (extension === ".pdf") {
    const { pages, problems } = picture.paper!.print();
    problems.forEach(context.warn);
    await save(await (await import("./pdf.ts")).pdfOf(pages, picture.provenance, context));
  } else if (extension === ".svg") {
    picture.problems?.forEach(context.warn);
    await save(new TextEncoder().encode(withMetadata(picture.svg, picture.provenance)));
  } else {
    const { width, height } = picture;
    const what = `A picture of ${width} × ${height} pixels`;
    context.requireMemory(width * height * BYTES_PER_DRAWN_PIXEL, what);
    const { rasterizeDrawing } = await import("./svg_raster.ts");
    picture.problems?.forEach(context.warn);
    await save(pngOf(await rasterizeDrawing(picture, context.warn)));
  }
}

/** A bitmap as an address that an SVG image can hold. */
export function pngDataUri(bitmap: Bitmap): string {
  return `data:image/png;base64,${Buffer.from(pngOf(bitmap)).toString("base64")}`;
}

function pngOf({ width, height, rgba, provenance }: Bitmap): Uint8Array {
  const text = provenance && { terrarill: JSON.stringify(provenance) };
  return encodePng({ width, height, channels: 4, bits: 8, data: rgba, text });
}

function withMetadata(svg: string, provenance?: Provenance): string {
  if (!provenance) return svg;
  const metadata = writeXml(element("metadata", { id: "terrarill" }, JSON.stringify(provenance)));
  return svg.replace(/<\/svg>\s*$/, () => `${metadata}</svg>\n`);
}
