// The names and values of attributes, as files hold them.
import type { AttributeType, AttributeValue } from "../../vector/layer.ts";

/** A missing value and NaN are null, and anything in a text field is text. */
export function storedValue(
  value: AttributeValue | undefined,
  type: AttributeType,
): AttributeValue {
  if (value === undefined || value === null || Number.isNaN(value)) return null;
  return type === "text" ? String(value) : value;
}

/** `wish`, numbered if that is taken in any case, and cut to `maxBytes` of UTF-8. */
export function unusedName(wish: string, taken: readonly string[], maxBytes = Infinity): string {
  const used = new Set(taken.map((name) => name.toLowerCase()));
  for (let number = 0;; number++) {
    const suffix = number ? `_${number}` : "";
    const name = cut(wish, maxBytes - suffix.length) + suffix;
    if (!used.has(name.toLowerCase())) return name;
  }
}

/** As many whole characters as fit in `maxBytes` of UTF-8. */
export function cut(text: string, maxBytes: number): string {
  if (3 * text.length <= maxBytes) return text;
  return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(maxBytes)).read);
}
