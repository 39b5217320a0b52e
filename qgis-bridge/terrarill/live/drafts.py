"""Turns each change into a rough draft at once, then sharper ones, then drafts of other seeds."""

from __future__ import annotations

import shutil
import tempfile
import time
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from qgis.core import QgsProcessingException, QgsProcessingUtils
from qgis.PyQt.QtCore import QObject, Qt, QTimer, pyqtSignal

from .. import settings, wording
from ..engine import Event
from ..origin import Origin
from ..outputs import is_raster
from ..permissions import input_folders
from ..spec import Spec
from .references import References
from .server import Server

# The most cells along a side, of each draft in turn and of a thumbnail.
SIDES, THUMBNAIL_SIDE = (256, 800, 4096), 128
# A first draft may take this long before a newer change cancels it. Else a drag would show nothing.
PATIENCE_SECONDS = 0.5
# Milliseconds without a change before a draft is sharpened.
QUIET_MS = 150


@dataclass(frozen=True)
class Draft:
    """Whoever gets one removes its folder."""

    origin: Origin
    path: Path
    is_full: bool
    report: dict[str, Any]
    warnings: list[str]


def shown_output(spec: Spec) -> tuple[str, Spec] | None:
    """The first output, if it lies on a map."""
    name, output = next(iter(spec["outputs"].items()), ("", {"kind": ""}))
    return (name, output) if is_raster(output) or output["kind"] == "vector" else None


class Drafts(QObject):  # type: ignore[misc]
    drafted, thumbnail = pyqtSignal(object), pyqtSignal(object)
    progressed, failed = pyqtSignal(float), pyqtSignal(str, str)

    def __init__(self) -> None:
        super().__init__()
        self.scratch = Path(tempfile.mkdtemp(prefix="live-", dir=QgsProcessingUtils.tempFolder()))
        self.server = Server(self.scratch)
        self._references = References(self.scratch)
        self._references.changed.connect(self._restart_soon)
        # A quick copy is ready before `of` has returned.
        self._references.ready.connect(self._resume, Qt.ConnectionType.QueuedConnection)
        self._wanted: tuple[Spec, Origin, list[int]] | None = None
        self._inputs: dict[str, Any] | None = None
        # Each is a side, and another seed if it is a thumbnail.
        self._steps: list[tuple[int, int | None]] = []
        self._first_sent = 0.0
        self._unclaimed: list[Path] = []
        self._may_retry = True
        self.is_resting = False
        self._due, self._quiet = (self._timer(slot) for slot in (self._begin, self._advance))

    def request(self, spec: Spec, origin: Origin, seeds: list[int]) -> None:
        self._wanted, self._may_retry = (spec, origin, seeds), True
        self._restart_soon()

    def is_idle(self) -> bool:
        return not (self._steps or self._due.isActive())

    def pause(self) -> None:
        """Until the next request."""
        self._wanted = None
        self.rest()

    def rest(self) -> None:
        """Until the next request, or an edit of an input."""
        self._steps, self.is_resting = [], True
        self._due.stop()
        self._quiet.stop()
        self.server.cancel()

    def close(self) -> None:
        self.pause()
        self.server.stop()
        self._references.clear()
        shutil.rmtree(self.scratch, ignore_errors=True)

    def _timer(self, slot: Any) -> Any:
        timer = QTimer(self)
        timer.setSingleShot(True)
        timer.timeout.connect(slot)
        return timer

    def _restart_soon(self) -> None:
        self.is_resting = False
        self._quiet.stop()
        left = self._first_sent + PATIENCE_SECONDS - time.monotonic()
        self._due.start(max(0, int(1000 * left)))

    def _begin(self) -> None:
        self.server.cancel()
        if self._wanted is None:
            return
        first, *sharper = ((side, None) for side in SIDES)
        thumbnails = [(THUMBNAIL_SIDE, seed) for seed in self._wanted[2]]
        self._steps, self._inputs = [first, *sharper[:-1], *thumbnails, sharper[-1]], None
        self._resume()

    def _resume(self) -> None:
        """Goes on once the layers are ready."""
        if self._wanted is None or self._inputs is not None or not self._steps:
            return
        try:
            self._inputs = self._references.of(self._wanted[1].inputs())
        except QgsProcessingException as problem:
            self._fail("bad-data", str(problem))
        if self._inputs is not None:
            self._first_sent = time.monotonic()
            self._advance()

    def _advance(self) -> None:
        if self._wanted is None or self._inputs is None or not self._steps:
            return
        (spec, origin, _), (side, seed) = self._wanted, self._steps[0]
        origin = origin if seed is None else origin.with_value("seed", seed)
        name, output = shown_output(spec) or ("", {})
        # A cancelled job may write for a moment more, so its folder goes after the next has ended.
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        self._unclaimed.append(folder)
        path = folder / ("draft.tif" if is_raster(output) else "draft.gpkg")
        job = {
            "algorithm": spec["id"],
            "parameters": {**origin.values, **self._inputs},
            "outputs": {name: str(path)},
            "options": {**settings.job_options(), "compress": "none"},
            "draft": side,
        }
        listener = partial(self._hear, spec, Draft(origin, path, False, {}, []))
        # One job at a time: a second would answer for a step that is not its own.
        self.server.cancel()
        self.server.send(job, input_folders(self._inputs), listener)

    def _hear(self, spec: Spec, draft: Draft, event: Event) -> None:
        kind, is_thumbnail = event["event"], self._steps[0][1] is not None
        if kind == "progress":
            if not is_thumbnail:
                self.progressed.emit(event["fraction"])
            return
        if kind == "warning":
            draft.warnings.append(wording.reword(spec, event["message"]))
            return
        is_first, self._first_sent = self._first_sent > 0, 0
        while self._unclaimed:
            folder = self._unclaimed.pop()
            if kind == "error" or folder != draft.path.parent:
                shutil.rmtree(folder, ignore_errors=True)
        if kind == "result":
            self._deliver(
                Draft(
                    draft.origin, draft.path, "draft" not in event, event["report"], draft.warnings
                ),
                is_first,
            )
        elif event["code"] == "stopped" and self._may_retry:
            self._may_retry = False
            self._due.start(0)
        else:
            self._fail(event["code"], wording.reword(spec, event["message"]))

    def _deliver(self, draft: Draft, is_first: bool) -> None:
        _, seed = self._steps.pop(0)
        if seed is None and draft.is_full:
            self._steps = [step for step in self._steps if step[1] is not None]
        (self.drafted if seed is None else self.thumbnail).emit(draft)
        if self._due.isActive():
            self._due.start(0)
        else:
            self._quiet.start(QUIET_MS if is_first else 0)

    def _fail(self, code: str, message: str) -> None:
        self._steps = []
        self.failed.emit(code, message)
