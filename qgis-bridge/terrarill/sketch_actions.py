"""What the menu offers for sketches."""

from __future__ import annotations

import tempfile
from pathlib import Path
from typing import Any

from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsProcessingException,
    QgsProcessingUtils,
    QgsProject,
    QgsRectangle,
)
from qgis.PyQt.QtWidgets import QFileDialog

from .paths import ENGINE
from .sketch import ALGORITHM, drawn_layers, new_sketch
from .spec import qgis_name, spec_of

# An empty project gets a sheet in metres, 400 km wide, on the open Atlantic at 38° N.
_BLANK_CRS = "EPSG:32625"
_BLANK_SHEET = (300_000, 4_080_000, 700_000, 4_330_000)


def ask_for_sketch(iface: Any) -> None:
    suggested = str(Path(QgsProject.instance().homePath() or Path.home()) / "sketch.gpkg")
    name, _ = QFileDialog.getSaveFileName(
        iface.mainWindow(),
        "New Sketch",
        suggested,
        "GeoPackage (*.gpkg)",
        options=QFileDialog.Option.DontConfirmOverwrite,
    )
    if not name:
        return
    path = Path(name if name.lower().endswith(".gpkg") else f"{name}.gpkg")
    if _add_sketch(iface, path):
        iface.activeLayer().startEditing()
        iface.actionAddFeature().trigger()


def add_sample_sketch(iface: Any) -> None:
    """A copy to try things on, which goes when QGIS ends."""
    folder = Path(tempfile.mkdtemp(dir=QgsProcessingUtils.tempFolder()))
    _add_sketch(iface, folder / "Sample sketch.gpkg", ENGINE / "data" / "samples" / "sketch")


def open_sketch_dialog() -> None:
    import processing

    layers = drawn_layers(spec_of(ALGORITHM))
    chosen = {qgis_name(name): layer for name, layer in layers.items()}
    processing.createAlgorithmDialog(f"terrarill:{ALGORITHM}", chosen).show()


def _add_sketch(iface: Any, path: Path, start: Path | None = None) -> bool:
    project, canvas = QgsProject.instance(), iface.mapCanvas()
    is_blank, blank = not project.mapLayers(), QgsCoordinateReferenceSystem(_BLANK_CRS)
    try:
        new_sketch(path, blank if is_blank or start else project.crs(), start)
    except QgsProcessingException as problem:
        iface.messageBar().pushCritical("Terrarill", str(problem))
        return False
    iface.setActiveLayer(drawn_layers(spec_of(ALGORITHM))["land"])
    if is_blank:
        project.setCrs(blank)
        canvas.setExtent(QgsRectangle(*_BLANK_SHEET))
    elif start:
        iface.zoomToActiveLayer()
    return True
