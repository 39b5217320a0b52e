// Bytes as text, in whatever encoding an editor or a spreadsheet saved them.
import { legacyHookDecode } from "@exodus/bytes/encoding.js";
import { EncodingDetector } from "chardetng-wasm/dist/chardetng_wasm.js";

// The hint of a Western country settles ties between Latin scripts for Windows-1252.
const COUNTRY = "de";
// It weighs about 5 MB a second, so it gets no more than four pieces from the first accent on.
const PIECE_BYTES = 2 ** 16, PIECES = 4;

/** The likeliest encoding, by chardetng, which is Firefox's detector. */
export function encodingOf(bytes: Uint8Array): string {
  const detector = EncodingDetector.new();
  for (let at = 0, weighed = 0; at < bytes.length && weighed < PIECES;) {
    weighed += +detector.feed(bytes.subarray(at, at += PIECE_BYTES), at >= bytes.length);
  }
  const encoding = detector.guess(COUNTRY, true);
  detector.free();
  return encoding;
}

/** The WHATWG's "decode", in which a byte-order mark overrules the encoding and is dropped. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes, encodingOf(bytes).toLowerCase());
}
