// The way in for programs such as the QGIS plugin: one job as a line of JSON on standard input.
import type { RunOptions } from "../../src/core/context.ts";
import { messageOf, ParameterError } from "../../src/core/errors.ts";
import { PROTOCOL } from "../declaration/description.ts";
import type { Job } from "../run/job/job.ts";
import { requireKnown } from "../declaration/names.ts";
import { isRecord } from "../declaration/parameters.ts";
import { GENERAL_FLAGS, settingsOf } from "./flags.ts";

/** Reads the job. `onEnd` is called when standard input ends: the caller cancelled, or died. */
export async function readJob(onEnd: () => void): Promise<Job & RunOptions> {
  const reader = Deno.stdin.readable.pipeThrough(new TextDecoderStream()).getReader();
  let text = "";
  while (!text.includes("\n")) {
    const { done, value } = await reader.read();
    if (done) break;
    text += value;
  }
  const drain = async (): Promise<void> => {
    while (!(await reader.read()).done);
  };
  drain().then(onEnd, onEnd);
  return parse(text.split("\n")[0]);
}

function parse(line: string): Job & RunOptions {
  let job: unknown;
  try {
    job = JSON.parse(line);
  } catch (error) {
    throw new ParameterError(`The job must be one line of JSON: ${messageOf(error)}.`);
  }
  const { protocol, algorithm, parameters = {}, outputs = {}, options = {} } = isRecord(job)
    ? job
    : {} as Record<string, unknown>;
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
  return { algorithm, parameters, outputs: outputs as Job["outputs"], ...settingsOf(options) };
}
