"""Hands the tasks of a Terrarill plan to a Dask cluster.

Every worker must have the command, and see the plan, its inputs and its scratch folder under the
same paths.
"""

from __future__ import annotations

import argparse
import json
import shlex
import shutil
import subprocess
import sys
import uuid
from pathlib import Path

PLAN_VERSION = 1
RETRIES = 2


def words_of(command: str) -> list[str]:
    """As the worker's own system reads them."""
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    if sys.platform == "win32":
        lexer.escape, lexer.quotes = "", '"'
    program, *arguments = lexer
    # Windows itself would look for an .exe, and npm and Deno install a .cmd.
    return [shutil.which(program) or program, *arguments]


def run_task(command: str, plan: str, task: str, *_needs: str) -> str:
    done = subprocess.run(
        [*words_of(command), "task", plan, task],
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        check=False,
    )
    if done.returncode != 0:
        raise RuntimeError(f"Task {task} failed ({done.returncode}): {done.stderr.strip()}")
    return done.stderr + done.stdout


def main() -> int:
    from distributed import Client, Future

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plan", type=Path, help="the file that `terrarill plan` printed")
    parser.add_argument("scheduler", help="its address, or its --scheduler-file")
    parser.add_argument("--command", default="terrarill", help="how a worker runs Terrarill")
    args = parser.parse_args()
    try:
        plan = json.loads(args.plan.read_bytes())
    except (OSError, ValueError) as error:
        parser.error(f"cannot read {args.plan}: {error}")
    if plan.get("version") != PLAN_VERSION or "tasks" not in plan:
        parser.error(f"{args.plan} is not a plan of version {PLAN_VERSION}")

    where = "scheduler_file" if Path(args.scheduler).is_file() else "address"
    command, path, run = args.command, str(args.plan.resolve()), uuid.uuid4().hex
    with Client(**{where: args.scheduler}) as client:
        futures: dict[str, Future] = {}
        for task in plan["tasks"]:
            name, needs = task["id"], [futures[other] for other in task["needs"]]
            key = f"{name}-{run}"
            futures[name] = client.submit(
                run_task, command, path, name, *needs, key=key, retries=RETRIES
            )
        # Dask runs a task again if its result is wanted and was lost with a worker.
        write, clean = futures["write"], futures["clean"]
        futures.clear()
        try:
            print(write.result(), end="")
            del write
            clean.result()
        except RuntimeError as error:
            print(f"Error: {error}", file=sys.stderr)
            return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
