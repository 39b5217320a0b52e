import { escapeXml } from "../core/xml.ts";

export { escapeXml };

/** The font that ships with Terrarill, and what an SVG viewer without it should use. */
export const FONT_FAMILY = "'PT Sans', 'Segoe UI', Helvetica, Arial, sans-serif";

export interface TextStyle {
  size?: number;
  anchor?: "start" | "middle" | "end";
  bold?: boolean;
  color?: string;
}

/** A line of text whose baseline is at `y`. */
export function svgText(text: string, x: number, y: number, style: TextStyle = {}): string {
  const { size = 14, anchor = "start", bold = false, color = "#2b2f33" } = style;
  return `<text x="${x}" y="${y}" font-size="${size}" text-anchor="${anchor}" ` +
    `fill="${escapeXml(color)}"${bold ? ' font-weight="bold"' : ""}>${escapeXml(text)}</text>`;
}

/** A whole document on a plain background. */
export function svgDocument(
  width: number,
  height: number,
  elements: readonly string[],
  background = "#ffffff",
): string {
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" ` +
    `viewBox="0 0 ${width} ${height}" font-family="${FONT_FAMILY}">`,
    `<rect width="${width}" height="${height}" fill="${escapeXml(background)}"/>`,
    ...elements,
    "</svg>\n",
  ].join("\n");
}
