"""Steps through a raster's bands with the temporal controller, which QGIS does itself from 3.38."""

from __future__ import annotations

import json
from typing import Any

from qgis.core import Qgis, QgsProject
from qgis.PyQt.QtCore import QDateTime, Qt

# The engine's style has this: the band, begin and end of each frame.
_BAND_TIMES = "terrarill/band_times"


class BandPlayer:
    def __init__(self, canvas: Any) -> None:
        self._canvas = canvas
        canvas.temporalRangeChanged.connect(self._show_frames)

    def stop(self) -> None:
        self._canvas.temporalRangeChanged.disconnect(self._show_frames)

    def _show_frames(self) -> None:
        now = self._canvas.temporalRange().begin()
        if Qgis.QGIS_VERSION_INT >= 33800 or not now.isValid():
            return
        for layer in QgsProject.instance().mapLayers().values():
            spans = json.loads(layer.customProperty(_BAND_TIMES) or "[]")
            begun = [span["band"] for span in spans if _time(span["begin"]) <= now]
            if begun and hasattr(layer.renderer(), "setBand"):
                layer.renderer().setBand(begun[-1])
                layer.triggerRepaint()


def _time(text: str) -> QDateTime:
    return QDateTime.fromString(text, Qt.DateFormat.ISODateWithMs)
