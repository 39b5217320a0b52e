// The way in for programs such as the QGIS plugin: each job as a line of JSON on standard input.
import type { RunOptions } from "../../src/core/context.ts";
import { messageOf, ParameterError } from "../../src/core/errors.ts";
import { PROTOCOL } from "../declaration/description.ts";
import type { Job } from "../run/job/job.ts";
import { requireKnown } from "../declaration/names.ts";
import { isRecord } from "../declaration/parameters.ts";
import { GENERAL_FLAGS, settingsOf } from "./flags.ts";

const LEAST_DRAFT = 32;

/** The lines of standard input, until it ends: the caller cancelled, or died. */
export async function* inputLines(): AsyncGenerator<string> {
  // Not node:readline, which also splits at U+2028, and JSON may hold that.
  let rest = "";
  for await (const text of Deno.stdin.readable.pipeThrough(new TextDecoderStream())) {
    const lines = (rest + text).split("\n");
    rest = lines.pop()!;
    yield* lines;
  }
  if (rest) yield rest;
}

/** Reads one job. `onEnd` is called when standard input ends. */
export async function readJob(onEnd: () => void): Promise<Job & RunOptions> {
  const lines = inputLines(), { value = "" } = await lines.next();
  Array.fromAsync(lines).then(onEnd, onEnd);
  return jobOf(requestOf(value));
}

export function requestOf(line: string): Record<string, unknown> {
  try {
    const request: unknown = JSON.parse(line);
    return isRecord(request) ? request : {};
  } catch (error) {
    throw new ParameterError(`The job must be one line of JSON: ${messageOf(error)}.`);
  }
}

export function jobOf(request: Record<string, unknown>): Job & RunOptions {
  const { protocol, algorithm, parameters = {}, outputs = {}, options = {}, draft } = request;
  if (protocol !== PROTOCOL) {
    throw new ParameterError(`This engine speaks protocol ${PROTOCOL}; the job has ${protocol}.`);
  }
  if (
    typeof algorithm !== "string" || !isRecord(parameters) || !isRecord(outputs) ||
    !isRecord(options)
  ) {
    throw new ParameterError(
      "A job needs an algorithm's id, and its parameters, outputs and options as objects.",
    );
  }
  for (const name of Object.keys(options)) requireKnown(name, Object.keys(GENERAL_FLAGS), "option");
  if (draft !== undefined && !(typeof draft === "number" && draft >= LEAST_DRAFT)) {
    throw new ParameterError(
      `draft must be a number of cells from ${LEAST_DRAFT}; found ${draft}.`,
    );
  }
  const paths = outputs as Job["outputs"];
  return { algorithm, parameters, outputs: paths, draft, ...settingsOf(options) };
}
