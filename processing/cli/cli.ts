import { type Context, createContext, type RunOptions } from "../../src/core/context.ts";
import { type ErrorCode, ParameterError } from "../../src/core/errors.ts";
import { VERSION } from "../../src/core/version.ts";
import { CATALOG_IDS, loadSpec, loadSpecs, runCatalogJob } from "../catalog.ts";
import { describe, summaryOf } from "../declaration/description.ts";
import type { Job } from "../run/job/job.ts";
import { requireKnown } from "../declaration/names.ts";
import { parseJob, parseWords, refuseExtra, settingsOf } from "./flags.ts";
import { algorithmHelp, algorithmList, generalHelp } from "./help.ts";
import { explain, jsonReporter, print, type Reporter, textReporter } from "./reporters.ts";
import { readJob } from "./stdin_job.ts";

export const EXIT_CODES: Readonly<Record<ErrorCode | "bug", number>> = {
  "bug": 1,
  "bad-parameter": 2,
  "bad-data": 3,
  "file": 4,
  "too-large": 5,
  "cancelled": 130,
};

/** One invocation: where its messages go, and how it is cancelled. */
class Invocation {
  readonly #abort = new AbortController();
  readonly #makeReporter: () => Reporter;
  #reporter?: Reporter;

  constructor(makeReporter: () => Reporter) {
    this.#makeReporter = makeReporter;
  }

  /** Made on first use, so that commands which only print send no `start` event. */
  get reporter(): Reporter {
    return this.#reporter ??= this.#makeReporter();
  }

  readonly signal: AbortSignal = this.#abort.signal;
  readonly cancel = (): void => this.#abort.abort();

  context({ threads, memory }: RunOptions): Context {
    Deno.addSignalListener("SIGINT", this.cancel);
    Deno.addSignalListener(Deno.build.os === "windows" ? "SIGBREAK" : "SIGTERM", this.cancel);
    if (memory) import("../../src/compute/garbage.ts").then((it) => it.watchGarbage(memory));
    const { progress: onProgress, warning: onWarning } = this.reporter;
    return createContext({ threads, memory, signal: this.signal, onProgress, onWarning });
  }
}

type Command = (words: readonly string[], invocation: Invocation) => Promise<void>;

const COMMANDS: Readonly<Record<string, Command>> = {
  async list(words): Promise<void> {
    const { values, positionals } = parseWords("list", words);
    refuseExtra("list", positionals, 0);
    const specs = await loadSpecs();
    const lines = values.json
      ? specs.map((spec) =>
        JSON.stringify({
          id: spec.id,
          group: spec.group,
          label: spec.label,
          summary: summaryOf(spec),
        })
      )
      : [algorithmList(specs)];
    print(`${lines.join("\n")}\n`);
  },
  async describe(words): Promise<void> {
    const { values, positionals } = parseWords("describe", words);
    refuseExtra("describe", positionals, 1);
    const [id] = positionals;
    const description = id ? describe(await loadSpec(id)) : (await loadSpecs()).map(describe);
    print(`${JSON.stringify(description, null, values.json ? 0 : 2)}\n`);
  },
  async demo(words, invocation): Promise<void> {
    const { values, positionals } = parseWords("demo", words);
    refuseExtra("demo", positionals, 1);
    const settings = settingsOf(values);
    const { runDemo } = await import("../run/recipe/demo.ts");
    const folder = positionals[0] ?? "terrarill-demo";
    invocation.reporter.result(await runDemo(folder, settings, invocation.context(settings)));
  },
  async plan([id = "", ...words]): Promise<void> {
    requireKnown(id, CATALOG_IDS, "algorithm");
    const job = parseJob(await loadSpec(id), words),
      { planOf } = await import("../run/tiles/plan.ts");
    const onWarning = (message: string): void => print(`Warning: ${message}\n`, Deno.stderr);
    print(`${JSON.stringify(await planOf(job, createContext({ ...job, onWarning })))}\n`);
  },
  async task(words, invocation): Promise<void> {
    const { values, positionals } = parseWords("task", words), [path, id] = positionals;
    refuseExtra("task", positionals, 2);
    if (!id) {
      throw new ParameterError("task needs the file of a plan, and the id of one of its tasks.");
    }
    const { readPlan, runPlannedTask } = await import("../run/tiles/plan.ts");
    const plan = await readPlan(path), { threads, memory = plan.memory } = settingsOf(values);
    const result = await runPlannedTask(plan, id, invocation.context({ threads, memory }));
    invocation.reporter.result(
      result,
      id === "write" ? (await loadSpec(plan.job.algorithm)).report : {},
    );
  },
  async job(words, invocation): Promise<void> {
    refuseExtra("job", parseWords("job", words).positionals, 0);
    await perform(await readJob(invocation.cancel), invocation);
  },
  async serve(words, invocation): Promise<void> {
    refuseExtra("serve", parseWords("serve", words).positionals, 0);
    const { serve } = await import("./serve.ts");
    // For the start event, and so that Ctrl-C ends it tidily.
    invocation.context({});
    await serve(invocation.signal);
  },
};

export const COMMAND_NAMES: readonly string[] = [
  ...Object.keys(COMMANDS),
  "run",
  "--help",
  "--version",
];

/** Runs a command line, and returns its exit code. */
export async function main(args: readonly string[]): Promise<number> {
  const [typed = "--help", ...words] = args;
  const command = typed === "run" ? "run-recipe" : typed;
  const isOn = (flag: string): boolean => args.includes(flag) || args.includes(`${flag}=true`);
  const invocation = new Invocation(() =>
    /^(job|serve)$/.test(command) || isOn("--json")
      ? jsonReporter(command)
      : textReporter(isOn("--quiet"))
  );
  try {
    if (command === "--version") print(`${VERSION}\n`);
    else if (command === "help" || isOn("--help") || isOn("-h")) {
      const id = [command, ...words].find((word) => CATALOG_IDS.includes(word));
      print(`${id ? algorithmHelp(await loadSpec(id)) : generalHelp(await loadSpecs())}\n`);
    } else {
      requireKnown(command, [...CATALOG_IDS, ...COMMAND_NAMES], "command");
      if (command in COMMANDS) await COMMANDS[command](words, invocation);
      else await perform(parseJob(await loadSpec(command), words), invocation);
    }
    return 0;
  } catch (error) {
    const [code, message] = explain(error);
    invocation.reporter.error(code, message);
    return EXIT_CODES[code];
  }
}

async function perform(job: Job & RunOptions, invocation: Invocation): Promise<void> {
  const result = await runCatalogJob(job, invocation.context(job));
  invocation.reporter.result(result, (await loadSpec(job.algorithm)).report);
}
