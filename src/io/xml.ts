import parse from "ltx/src/parse.js";
import { escapeXml } from "../core/xml.ts";

export type Attributes = Readonly<Record<string, string | number | undefined>>;

/** An element. Text children and attribute values are escaped when it is written. */
export interface XmlElement {
  readonly name: string;
  readonly attributes: Attributes;
  readonly children: readonly XmlElement[] | string;
}

export function element(
  name: string,
  attributes: Attributes = {},
  children: XmlElement["children"] = [],
): XmlElement {
  return { name, attributes, children };
}

export function writeXml({ name, attributes, children }: XmlElement, indent = ""): string {
  const opening = Object.entries(attributes).reduce(
    (text, [key, value]) =>
      value === undefined ? text : `${text} ${key}="${escapeXml(`${value}`)}"`,
    `${indent}<${name}`,
  );
  if (children.length === 0) return `${opening}/>\n`;
  if (typeof children === "string") return `${opening}>${escapeXml(children)}</${name}>\n`;
  const inner = children.map((child) => writeXml(child, `${indent} `)).join("");
  return `${opening}>\n${inner}${indent}</${name}>\n`;
}

/** An element that holds a value, or none if there is no value. */
export function optional(name: string, value: unknown, attributes: Attributes = {}): XmlElement[] {
  return value === undefined ? [] : [element(name, attributes, String(value))];
}

/** Undefined for text that is not XML. Attributes are named in lower case: GDAL takes either. */
export function parseXml(text: string): XmlElement | undefined {
  type Node = { name: string; attrs: Attributes; getChildElements(): Node[]; getText(): string };
  const converted = (node: Node): XmlElement => {
    const children = node.getChildElements().map(converted);
    const attributes = Object.entries(node.attrs).map(([key, value]) => [key.toLowerCase(), value]);
    return element(
      node.name,
      Object.fromEntries(attributes),
      children.length ? children : node.getText(),
    );
  };
  try {
    return converted(parse(text) as unknown as Node);
  } catch {
    return undefined;
  }
}

/** The elements at the end of a path of names, in any case. "*" is any name. */
export function elementsOf(parent: XmlElement | undefined, ...path: string[]): XmlElement[] {
  return path.reduce(
    (found, step) =>
      found.flatMap(({ children }) => typeof children === "string" ? [] : children)
        .filter(({ name }) => step === "*" || name.toLowerCase() === step.toLowerCase()),
    parent ? [parent] : [],
  );
}

/** The text of the first element at a path, unless it is empty. */
export function textOf(parent: XmlElement | undefined, ...path: string[]): string | undefined {
  const text = elementsOf(parent, ...path)[0]?.children;
  return typeof text === "string" && text.trim() || undefined;
}
