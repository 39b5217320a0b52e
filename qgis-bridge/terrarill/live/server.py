"""The warm engine, `terrarill serve`, which is started when a job needs it."""

from __future__ import annotations

import itertools
import json
from pathlib import Path
from typing import Any, Callable

from qgis.core import QgsProcessingException
from qgis.PyQt.QtCore import QObject, QProcess, QProcessEnvironment

from ..engine import Event, command, environment, parse_event, why_stopped
from ..permissions import Access
from ..spec import PROTOCOL

Listener = Callable[[Event], None]


class Server(QObject):  # type: ignore[misc]
    def __init__(self, scratch: Path) -> None:
        super().__init__()
        self.process: Any = None
        self._scratch = scratch
        self._readable: frozenset[Path] = frozenset()
        self._listeners: dict[int, Listener] = {}
        self._ids = itertools.count(1)
        self._stray: list[str] = []

    def send(self, job: dict[str, Any], readable: frozenset[Path], listener: Listener) -> None:
        """The listener gets the job's events, and last a result or an error, unless cancelled."""
        outside = {folder for folder in readable if self._scratch not in folder.parents}
        if not outside <= self._readable:
            # Deno's permissions are fixed when it starts.
            self.stop()
            self._readable = frozenset(outside)
        try:
            self.start()
        except QgsProcessingException as problem:
            listener({"event": "error", "code": "no-deno", "message": str(problem)})
            return
        key = next(self._ids)
        self._listeners[key] = listener
        self._write({"protocol": PROTOCOL, "id": key, **job})

    def cancel(self) -> None:
        if self._listeners:
            self._write({"cancel": list(self._listeners)})
            self._listeners.clear()

    def start(self) -> None:
        if self.process is not None:
            return
        access = Access(self._readable, frozenset([self._scratch]))
        program, *arguments = command(access, "serve")
        variables = QProcessEnvironment()
        for name, value in environment(self._scratch).items():
            variables.insert(name, value)
        process = self.process = QProcess(self)
        process.setProcessEnvironment(variables)
        process.setWorkingDirectory(str(self._scratch))
        process.setProcessChannelMode(QProcess.ProcessChannelMode.MergedChannels)
        process.readyRead.connect(self._read)
        process.finished.connect(self._notice_end)
        process.errorOccurred.connect(self._notice_end)
        self._stray = []
        process.start(program, arguments)

    def stop(self) -> None:
        """It writes only in the scratch folder, so it need not tidy up."""
        process, self.process = self.process, None
        self._listeners.clear()
        if process is not None:
            process.blockSignals(True)
            process.kill()
            process.waitForFinished(1000)
            process.deleteLater()

    def _write(self, request: dict[str, Any]) -> None:
        if self.process is not None:
            self.process.write(json.dumps(request).encode() + b"\n")

    def _read(self) -> None:
        while self.process is not None and self.process.canReadLine():
            line = bytes(self.process.readLine()).decode("utf-8", errors="replace").rstrip()
            event = parse_event(line)
            if event is None:
                self._stray.append(line)
            elif event.get("id") in self._listeners:
                is_last = event["event"] in ("result", "error")
                (self._listeners.pop if is_last else self._listeners.__getitem__)(event["id"])(
                    event
                )

    def _notice_end(self) -> None:
        message = why_stopped(self.process.exitCode(), self._stray or [self.process.errorString()])
        listeners = list(self._listeners.values())
        self.stop()
        for listener in listeners:
            listener({"event": "error", "code": "stopped", "message": message})
