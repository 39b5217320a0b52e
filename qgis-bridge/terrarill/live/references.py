"""Hands layers to the warm engine, copying each when it changes, off the main thread."""

from __future__ import annotations

import shutil
import tempfile
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

from qgis.core import (
    QgsApplication,
    QgsFeatureRequest,
    QgsProcessingContext,
    QgsProcessingFeedback,
    QgsRasterLayer,
)
from qgis.PyQt.QtCore import QObject, pyqtSignal

from ..call import Call
from ..raster_input import raster_reference
from ..vector_input import vector_reference, without_fid

_CHANGES = ("dataChanged", "dataSourceChanged", "crsChanged", "willBeDeleted")
_EDITS = ("layerModified", "afterRollBack", "subsetStringChanged")


class References(QObject):  # type: ignore[misc]
    # A layer was edited; a copy is finished.
    changed, ready = pyqtSignal(), pyqtSignal()

    def __init__(self, scratch: Path) -> None:
        super().__init__()
        self._scratch = scratch
        self._worker = ThreadPoolExecutor(1)
        self._copies: dict[str, _Copy] = {}

    def of(self, layers: dict[str, Any]) -> dict[str, Any] | None:
        """The engine's references to the layers, or None until `ready`. Forgets all others."""
        for key in self._copies.keys() - {layer.id() for layer in layers.values()}:
            self._forget(key)
        for layer in layers.values():
            if layer.id() not in self._copies:
                self._copies[layer.id()] = self._copy(layer)
        futures = {name: self._copies[layer.id()].future for name, layer in layers.items()}
        if all(future.done() for future in futures.values()):
            return {name: future.result() for name, future in futures.items()}
        return None

    def clear(self) -> None:
        self.of({})

    def _copy(self, layer: Any) -> _Copy:
        is_raster = isinstance(layer, QgsRasterLayer)
        # The user may go on editing the layer itself.
        own = layer.clone() if is_raster else _in_memory(layer)
        call = Call(
            QgsApplication.processingRegistry().algorithmById("terrarill:rivers"),
            {"DEM": own},
            QgsProcessingContext(),
            QgsProcessingFeedback(),
            Path(tempfile.mkdtemp(dir=self._scratch)),
        )
        work = partial(raster_reference, reading={}) if is_raster else vector_reference
        copy = _Copy(call, self._worker.submit(work, "DEM", call))
        copy.future.add_done_callback(lambda _: self.ready.emit())
        for name in _CHANGES + (() if is_raster else _EDITS):
            signal = getattr(layer, name)
            copy.connections.append(signal.connect(partial(self._notice, layer.id())))
        return copy

    def _notice(self, key: str) -> None:
        self._forget(key)
        self.changed.emit()

    def _forget(self, key: str) -> None:
        copy = self._copies.pop(key)
        for connection in copy.connections:
            QObject.disconnect(connection)
        copy.call.feedback.cancel()
        copy.future.add_done_callback(lambda _: shutil.rmtree(copy.call.scratch, True))


def _in_memory(layer: Any) -> Any:
    """Without the row number: an unsaved feature has "Autogenerate" there, and would be dropped."""
    _, kept = without_fid(layer.fields())
    return layer.materialize(QgsFeatureRequest().setSubsetOfAttributes(kept))


class _Copy:
    def __init__(self, call: Call, future: Future[dict[str, Any]]) -> None:
        self.call, self.future = call, future
        self.connections: list[Any] = []
