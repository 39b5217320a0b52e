"""Styles the layers that Processing loads after a run, and shows the files that are no layers."""

from __future__ import annotations

import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from qgis.core import (
    QgsProcessingContext,
    QgsProcessingLayerPostProcessorInterface,
    QgsProcessingUtils,
    QgsVectorLayer,
)

from .origin import Origin, rename_apart
from .outputs import TABLE_EXTENSIONS, VECTOR_EXTENSIONS
from .shading import add_shading, heights_of
from .styles import apply_style, layer_names

# From the bottom of the map to its top.
_STACK = ("raster", "polygon", "line", "point", "table")
_GEOMETRIES = ("point", "line", "polygon")
_PICTURES = (".png", ".svg", ".pdf")


class _Styler(QgsProcessingLayerPostProcessorInterface):  # type: ignore[misc]
    """Processing loads a layer without the style that lies beside it."""

    def __init__(self, qml: str | None) -> None:
        super().__init__()
        self._qml = qml
        self.origin: Origin | None = None

    def postProcessLayer(self, layer: Any, _context: Any, _feedback: Any) -> None:
        # A file that was in the project before the run comes back as the same layer.
        layer = heights_of(layer)
        if layer.providerType() != "memory":
            layer.reload()
            # For the live panel, which may have it as an input.
            layer.dataChanged.emit()
        if self._qml is None:
            layer.loadDefaultStyle()
        else:
            apply_style(layer, self._qml)
        layer.emitStyleChanged()
        layer.triggerRepaint()
        self._qml = None
        if self.origin is not None:
            self.origin.mark(layer)
        rename_apart(layer)
        add_shading(layer)


# QGIS keeps only the C++ half of a post-processor alive.
_stylers: list[tuple[str, _Styler]] = []


def style_on_load(source: str, kind: str, context: Any, qml: str | None = None) -> None:
    if not context.willLoadLayerOnCompletion(source):
        return
    details = context.layerToLoadOnCompletionDetails(source)
    styler = _Styler(qml)
    _stylers.append((source, styler))
    details.setPostProcessor(styler)
    if hasattr(details, "layerSortKey"):  # Since QGIS 3.32.
        details.layerSortKey = 2 * _STACK.index(kind) + (details.outputName == "OUTPUT")


def mark_on_load(sources: Iterable[str], origin: Origin) -> None:
    """The layers will know the settings that made them."""
    latest = dict(_stylers)
    for source in latest.keys() & sources:
        latest[source].origin = origin


def load_on_completion(
    source: str, title: str, output: str, project: Any, kind: str, context: Any
) -> None:
    hints = QgsProcessingUtils.LayerHint
    hint = hints.Raster if kind == "raster" else hints.Vector
    details = QgsProcessingContext.LayerDetails(title, project, output, hint)
    context.addLayerToLoadOnCompletion(source, details)
    style_on_load(source, kind, context)


def load_files(paths: Iterable[str], context: Any) -> list[str]:
    """Loads the layers among files that no output declared, such as a recipe's."""
    layers = [layer for path in dict.fromkeys(paths) for layer in _layers_in(path)]
    if context.project() is not None:
        for source, title, kind in layers:
            load_on_completion(source, title, "", context.project(), kind, context)
    return [source for source, _title, _kind in layers]


def _layers_in(path: str) -> list[tuple[str, str, str]]:
    """The source, title and kind of each."""
    extension, title = Path(path).suffix[1:].lower(), Path(path).stem
    names = layer_names(path) if extension == "gpkg" else []
    if names:
        sources = {f"{path}|layername={name}": name for name in names}
    elif extension in ("tif", "tiff", "asc", "gpkg"):
        return [(path, title, "raster")]
    else:
        sources = {path: title} if extension in VECTOR_EXTENSIONS + TABLE_EXTENSIONS else {}
    return [(source, name, _geometry_of(source)) for source, name in sources.items()]


def _geometry_of(source: str) -> str:
    layer = QgsVectorLayer(source, "", "ogr", QgsVectorLayer.LayerOptions(False))
    return _GEOMETRIES[min(int(layer.geometryType()), 2)] if layer.isSpatial() else "table"


def pictures_among(paths: Iterable[str]) -> list[str]:
    return [path for path in paths if path.lower().endswith(_PICTURES)]


def show_pictures(paths: Iterable[str], icon: Any) -> None:
    """Lists them in the Results Viewer, where a double click opens one. Main thread only."""
    from processing.core.ProcessingResults import resultsList

    for path in paths:
        resultsList.addResult(icon, Path(path).name, time.localtime(), path)
