"""Runs one job in the engine, as a process of its own."""

from __future__ import annotations

import contextlib
import json
import os
import queue
import subprocess  # nosec B404
import threading
import time
from pathlib import Path
from typing import IO, Any, Callable, cast

from qgis.core import QgsProcessingException, QgsProcessingFeedback
from qgis.PyQt.QtCore import QCoreApplication, QEventLoop, QThread

from .deno import NO_WINDOW, find_deno, package_cache
from .paths import ENGINE, IS_BUNDLED
from .permissions import Access
from .spec import PROTOCOL

POLL_SECONDS = 0.05
# How long a cancelled engine may take to tidy up before it is killed.
GRACE_SECONDS = 3
CANCELLED = "Cancelled. No file was changed."

Event = dict[str, Any]


def run_job(
    job: dict[str, Any],
    scratch: Path,
    access: Access,
    feedback: QgsProcessingFeedback,
    reword: Callable[[str], str],
) -> Event:
    """The engine's result."""
    if feedback.isCanceled():
        raise QgsProcessingException(CANCELLED)
    process = _start(scratch, access)
    stdin = cast("IO[bytes]", process.stdin)
    lines: queue.Queue[str | None] = queue.Queue()
    threading.Thread(target=_read_lines, args=(process.stdout, lines), daemon=True).start()
    try:
        # If the engine is gone already, its output says why.
        with contextlib.suppress(OSError):
            stdin.write(json.dumps({"protocol": PROTOCOL, **job}).encode() + b"\n")
            stdin.flush()
        last, stray = _follow(stdin, lines, feedback, reword)
    finally:
        _close(stdin)
        _stop(process)
    if last.get("event") == "result":
        return last
    if feedback.isCanceled():
        raise QgsProcessingException(CANCELLED)
    if last.get("event") == "error":
        raise QgsProcessingException(reword(last["message"]))
    raise QgsProcessingException(why_stopped(process.returncode, stray))


def why_stopped(code: int, stray: list[str]) -> str:
    """`stray` holds the lines that were no events."""
    cause = "\n".join(stray[-30:]) or "The machine may have run out of memory."
    return f"The engine stopped with code {code}. {cause}"


def command(access: Access, verb: str) -> list[str]:
    deno = find_deno()
    own = [ENGINE] if IS_BUNDLED else [ENGINE, package_cache(deno)]
    return [
        deno,
        "run",
        "--quiet",
        *(["--cached-only", "--no-remote"] if IS_BUNDLED else []),
        # Else Deno would obey any deno.json above the working folder.
        *("--config", str(ENGINE / "deno.json")),
        *access.flags(own),
        str(ENGINE / "processing" / "main.ts"),
        verb,
    ]


def environment(scratch: Path) -> dict[str, str]:
    return {
        **os.environ,
        **dict.fromkeys(("TMPDIR", "TMP", "TEMP"), str(scratch)),
        **dict.fromkeys(("NO_COLOR", "DENO_NO_UPDATE_CHECK"), "1"),
    }


def _start(scratch: Path, access: Access) -> subprocess.Popen[bytes]:
    arguments = command(access, "job")
    try:
        # No shell, and the job goes in on standard input, not in the arguments.
        return subprocess.Popen(  # nosec B603
            arguments,
            cwd=access.working_folder() or scratch,
            env=environment(scratch),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            creationflags=NO_WINDOW,
        )
    except OSError as error:
        raise QgsProcessingException(f"Deno at {arguments[0]} does not start: {error}") from error


def _read_lines(stream: IO[bytes], lines: queue.Queue[str | None]) -> None:
    with stream:
        for line in stream:
            lines.put(line.decode("utf-8", errors="replace").rstrip())
    lines.put(None)


def _follow(
    stdin: IO[bytes],
    lines: queue.Queue[str | None],
    feedback: QgsProcessingFeedback,
    reword: Callable[[str], str],
) -> tuple[Event, list[str]]:
    """Passes events on until the engine ends. Returns the last, and the lines that were none."""
    last: Event = {}
    stray: list[str] = []
    stages = {""}
    deadline = float("inf")
    while time.monotonic() < deadline:
        _notice_interrupt()
        if feedback.isCanceled() and not stdin.closed:
            _close(stdin)
            deadline = time.monotonic() + GRACE_SECONDS
        try:
            line = lines.get(timeout=POLL_SECONDS)
        except queue.Empty:
            continue
        if line is None:
            break
        event = parse_event(line)
        if event is None:
            stray.append(line)
        elif event["event"] == "progress":
            feedback.setProgress(100 * event["fraction"])
            # The dialog logs every text, and some stages come round at each step.
            if event["stage"] not in stages:
                stages.add(event["stage"])
                feedback.setProgressText(reword(event["stage"]))
        elif event["event"] == "warning":
            feedback.pushWarning(reword(event["message"]))
        else:
            last = event
    return last, stray


def parse_event(line: str) -> Event | None:
    try:
        event = json.loads(line)
    except ValueError:
        return None
    return event if isinstance(event, dict) and "event" in event else None


def _notice_interrupt() -> None:
    """qgis_process learns of Ctrl-C only through the main thread's event loop."""
    application = QCoreApplication.instance()
    if application and QThread.currentThread() == application.thread():
        application.processEvents(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)


def _close(stdin: IO[bytes]) -> None:
    """The end of its input cancels the engine, so that it also stops when QGIS dies."""
    with contextlib.suppress(OSError):
        stdin.close()


def _stop(process: subprocess.Popen[bytes]) -> None:
    try:
        process.wait(1)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()
