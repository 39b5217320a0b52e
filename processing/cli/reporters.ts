// What a run prints: JSON events for programs, or a progress bar and a summary for people.
import { type ErrorCode, TerrarillError } from "../../src/core/errors.ts";
import { VERSION } from "../../src/core/version.ts";
import { PROTOCOL } from "../declaration/description.ts";
import type { JobResult } from "../run/job/job.ts";
import type { ReportValues } from "../declaration/values.ts";
import type { Spec } from "../declaration/spec.ts";

export interface Reporter {
  progress(fraction: number, stage: string): void;
  warning(message: string): void;
  result(result: JobResult, figures?: Spec["report"]): void;
  error(code: string, message: string): void;
}

const BAR_WIDTH = 30;
const REDRAW_MS = 80;
// Between lines in a pipe or a log, where a bar cannot be redrawn.
const LINE_MS = 5000;

export function print(text: string, stream: Pick<Deno.FsFile, "writeSync"> = Deno.stdout): void {
  const bytes = new TextEncoder().encode(text);
  try {
    for (let written = 0; written < bytes.length;) {
      written += stream.writeSync(bytes.subarray(written));
    }
  } catch (error) {
    // Nobody is listening any more; the files still matter.
    if (!(error instanceof Deno.errors.BrokenPipe)) throw error;
  }
}

export function emit(event: string, fields: object): void {
  print(`${JSON.stringify({ event, ...fields })}\n`);
}

export function jsonReporter(command: string): Reporter {
  emit("start", { protocol: PROTOCOL, version: VERSION, command });
  return jsonEvents();
}

/** Each event names the job, if that has an `id`. */
export function jsonEvents(id?: unknown): Reporter {
  return {
    progress: (fraction, stage) =>
      emit("progress", { id, fraction: Number(fraction.toFixed(4)), stage }),
    warning: (message) => emit("warning", { id, message }),
    result: (result) => emit("result", { id, ...result }),
    error: (code, message) => emit("error", { id, code, message }),
  };
}

export function explain(error: unknown): [ErrorCode | "bug", string] {
  if (error instanceof TerrarillError) return [error.code, error.message];
  if (error instanceof RangeError && /allocat|out of memory/i.test(error.message)) {
    return ["too-large", "The machine ran out of memory. Close other programs, or lower --memory."];
  }
  const detail = error instanceof Error ? error.stack ?? error.message : String(error);
  return ["bug", `This is a bug in Terrarill ${VERSION}; please report it.\n${detail}`];
}

export function textReporter(quiet: boolean): Reporter {
  const showsBar = !quiet && Deno.stderr.isTerminal();
  let drawnAt = showsBar ? -Infinity : performance.now();
  const clearBar = (): void => {
    if (showsBar) print("\r\x1b[K", Deno.stderr);
  };
  const complain = (text: string): void => {
    clearBar();
    print(`${text}\n`, Deno.stderr);
  };
  return {
    progress(fraction, stage): void {
      if (quiet || performance.now() - drawnAt < (showsBar ? REDRAW_MS : LINE_MS)) return;
      drawnAt = performance.now();
      const bar = "█".repeat(Math.round(fraction * BAR_WIDTH)).padEnd(BAR_WIDTH, "░");
      const percent = String(Math.floor(fraction * 100)).padStart(3);
      const line = `${percent}% ${stage}`.trimEnd();
      print(showsBar ? `\r${bar} ${line.slice(0, 47)}\x1b[K` : `${line}\n`, Deno.stderr);
    },
    warning: (message) => complain(`Warning: ${message}`),
    error: (_code, message) => complain(`Error: ${message}`),
    result({ outputs, report, seconds }, figures = {}): void {
      clearBar();
      if (quiet) return;
      const lines = Object.entries(figures).filter(([name]) => showFigure(report[name]) !== "").map(
        ([name, { label, unit = "" }]) =>
          `${label}: ${showFigure(report[name])}${/^[°%]?$/.test(unit) ? "" : " "}${unit}`,
      );
      const paths = [...new Set(Object.values(outputs))];
      const total = seconds.read + seconds.compute + seconds.write;
      lines.push(...paths.map((path) => `Wrote ${path}`), `Done in ${total.toFixed(2)} s.`);
      print(`${lines.join("\n")}\n`);
    },
  };
}

function showFigure(value: ReportValues[string]): string {
  if (typeof value === "string") return value;
  if (typeof value === "object") {
    return Object.entries(value).map(([name, count]) => `${name} ${showFigure(count)}`).join(", ");
  }
  const rounded = Number.isInteger(value) ? value : Number(value.toPrecision(6));
  return rounded.toLocaleString("en", { maximumFractionDigits: 20 });
}
