import { escapeXML } from "ltx/src/escape.js";

// XML 1.0 cannot hold these at all, not even as references.
const UNWRITABLE = /[^\t\n\r\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

/** Text that is safe in an element or an attribute, where a bare line break would become a space. */
export function escapeXml(text: string): string {
  return escapeXML(text.replace(UNWRITABLE, "\ufffd"))
    .replace(/[\t\n\r]/g, (space: string) => `&#${space.charCodeAt(0)};`);
}
