// The stored form of a recipe: its types, and its text and shape checked.
import { type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { DataError, ParameterError, TerrarillError } from "../../../src/core/errors.ts";
import { requireKnown } from "../../declaration/names.ts";
import { isRecord } from "../../declaration/parameters.ts";

/** A chain of algorithms; see docs/recipes.md. */
export interface Recipe {
  /** The version of this format. */
  readonly version: 1;
  /** Its name in the QGIS project. */
  readonly title?: string;
  /** What it makes, for its readers. */
  readonly description?: string;
  /** The file that `@dem` stands for, unless the run names another. */
  readonly dem?: string | Readonly<Record<string, unknown>>;
  /** The seed of every step that does not set its own, unless the run gives another. */
  readonly seed?: number;
  /** A `.qgs` file to write, which opens everything saved. */
  readonly project?: string;
  /** The steps, in the order in which they run. */
  readonly steps: readonly RecipeStep[];
}

/** One run of an algorithm. */
export interface RecipeStep {
  /** What later steps call it. */
  readonly name: string;
  /** The algorithm's id. */
  readonly algorithm: string;
  /** Values, files, and references to earlier steps: `@dem`, `@step`, `@step.output`. */
  readonly parameters?: Readonly<Record<string, unknown>>;
  /** The file, inside the output folder, of each output to keep. */
  readonly save?: Readonly<Record<string, string>>;
}

export const RECIPE_VERSION = 1;
export const STEP_NAME = /^[\p{L}\p{N}][\p{L}\p{N}_-]*$/u;

const RECIPE_KEYS = [
  "$schema",
  "version",
  "title",
  "description",
  "dem",
  "seed",
  "project",
  "steps",
];
const STEP_KEYS = ["name", "algorithm", "parameters", "save"];
const SYNTAX_ERRORS: Readonly<Record<string, string>> = {
  InvalidSymbol: 'this is not JSON; names and text need straight double quotes (")',
  InvalidEscapeCharacter: "a backslash must be doubled, or written as /",
  InvalidUnicode: "a backslash must be doubled, or written as /",
  UnexpectedEndOfString: "a quotation mark is never closed",
  UnexpectedEndOfComment: "a comment is never closed",
  PropertyNameExpected: "expected a name in double quotes",
  ValueExpected: "expected a value",
  ColonExpected: "expected a colon",
  CommaExpected: "expected a comma",
  CloseBraceExpected: "expected }",
  CloseBracketExpected: "expected ]",
  EndOfFileExpected: "expected the end of the file",
};

/** JSON with comments and trailing commas. `name` is the file's, for messages. */
export function parseJson(text: string, name: string): unknown {
  const errors: ParseError[] = [];
  const fail = (offset: number, problem: string): never => {
    const lines = text.slice(0, offset).split(/\r\n?|\n/);
    const place = `line ${lines.length}, column ${lines.at(-1)!.length + 1}`;
    throw new DataError(`${name}, ${place}: ${problem}.`);
  };
  const valueOf = ({ type, value, children = [] }: Node): unknown => {
    if (type !== "object") return type === "array" ? children.map(valueOf) : value;
    const entries = new Map<string, unknown>();
    for (const [key, item] of children.map((property) => property.children!)) {
      if (entries.has(key.value)) fail(key.offset, `"${key.value}" is given twice`);
      entries.set(key.value, valueOf(item));
    }
    return Object.fromEntries(entries);
  };
  if (!text.trim()) throw new DataError(`${name} is empty.`);
  const tree = parseTree(text, errors, { allowTrailingComma: true });
  for (const { offset, error } of errors) {
    fail(offset, SYNTAX_ERRORS[printParseErrorCode(error)] ?? "this is not valid JSON");
  }
  return valueOf(tree!);
}

export function requireRecipe(value: unknown): Recipe {
  if (!isRecord(value)) throw new DataError('Expected a recipe: { "version": 1, "steps": […] }.');
  const { version, steps } = value;
  if (version !== RECIPE_VERSION) {
    throw new DataError(
      typeof version === "number" && version > RECIPE_VERSION
        ? `It is a recipe of version ${version}; this Terrarill reads up to ${RECIPE_VERSION}. Update it.`
        : `A recipe needs "version": ${RECIPE_VERSION}; found ${
          JSON.stringify(version) ?? "none"
        }.`,
    );
  }
  for (const key of Object.keys(value)) requireKnown(key, RECIPE_KEYS, "part of a recipe");
  for (const key of ["title", "description", "project"]) {
    expect(typeof (value[key] ?? "") === "string", key, "text");
  }
  expect(Array.isArray(steps) && steps.length > 0, "steps", "a list of one step or more");
  for (const [index, step] of (steps as unknown[]).entries()) {
    const name = isRecord(step) && typeof step.name === "string" ? `"${step.name}"` : index + 1;
    try {
      requireStep(step);
    } catch (error) {
      throw located(error, `Step ${name}`);
    }
  }
  return value as unknown as Recipe;
}

/** A user's error with its place put before its message. Its class stays. */
export function located(error: unknown, place: string): unknown {
  if (error instanceof TerrarillError && error.code !== "cancelled") {
    error.message = `${place}: ${error.message}`;
  }
  return error;
}

/** Runs `action`, and names `place` in any error that it throws. */
export async function within<T>(place: string, action: () => T | Promise<T>): Promise<T> {
  try {
    return await action();
  } catch (error) {
    throw located(error, place);
  }
}

function requireStep(step: unknown): void {
  if (!isRecord(step)) return expect(false, "a step", 'an object with "name" and "algorithm"');
  for (const key of Object.keys(step)) {
    if (STEP_KEYS.includes(key)) continue;
    throw new ParameterError(
      `A step has ${STEP_KEYS.join(", ")}; found "${key}". The algorithm's own go in "parameters".`,
    );
  }
  const { name, algorithm, parameters, save } = step;
  expect(typeof name === "string" && STEP_NAME.test(name), "name", "letters, digits, - and _");
  expect(typeof algorithm === "string", "algorithm", 'an id such as "thermal-erosion"');
  expect(isRecord(parameters ?? {}), "parameters", "an object");
  expect(isRecord(save ?? {}), "save", 'an object such as { "output": "eroded.tif" }');
}

function expect(holds: boolean, what: string, expected: string): void {
  if (!holds) throw new ParameterError(`${what} must be ${expected}.`);
}
