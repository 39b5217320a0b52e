// What a run prints: JSON events for programs, or a progress bar and a summary for people.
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

export function jsonReporter(command: string): Reporter {
  const emit = (event: string, fields: object): void =>
    print(`${JSON.stringify({ event, ...fields })}\n`);
  emit("start", { protocol: PROTOCOL, version: VERSION, command });
  return {
    progress: (fraction, stage) =>
      emit("progress", { fraction: Number(fraction.toFixed(4)), stage }),
    warning: (message) => emit("warning", { message }),
    result: (result) => emit("result", result),
    error: (code, message) => emit("error", { code, message }),
  };
}

export function textReporter(quiet: boolean): Reporter {
  const showsBar = !quiet && Deno.stderr.isTerminal();
  let drawnAt = -Infinity;
  const clearBar = (): void => {
    if (showsBar) print("\r\x1b[K", Deno.stderr);
  };
  const complain = (text: string): void => {
    clearBar();
    print(`${text}\n`, Deno.stderr);
  };
  return {
    progress(fraction, stage): void {
      if (!showsBar || performance.now() - drawnAt < REDRAW_MS) return;
      drawnAt = performance.now();
      const bar = "█".repeat(Math.round(fraction * BAR_WIDTH)).padEnd(BAR_WIDTH, "░");
      const percent = String(Math.floor(fraction * 100)).padStart(3);
      print(`\r${bar} ${percent}% ${stage.slice(0, 42)}\x1b[K`, Deno.stderr);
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
