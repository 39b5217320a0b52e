"""Opens heights in QGIS's own 3D view."""

from __future__ import annotations

from importlib import import_module
from importlib.util import find_spec
from typing import Any

from qgis.core import QgsProject, QgsRasterLayer
from qgis.PyQt.QtWidgets import QAction

# Degrees. A new view looks straight down.
_TILT = -55


def view_in_3d(iface: Any) -> None:
    layer, project, bar = iface.activeLayer(), QgsProject.instance(), iface.messageBar()
    action = iface.mainWindow().findChild(QAction, "mActionNew3DMapCanvas")
    if not isinstance(layer, QgsRasterLayer):
        bar.pushInfo("Terrarill", "Choose a layer of heights in the Layers panel first.")
    elif action is None or not action.isVisible() or not _has_3d():
        bar.pushInfo("Terrarill", "This QGIS has no 3D view. Try Shaded relief with a tilt.")
    elif not hasattr(project, "elevationProperties"):  # Before QGIS 3.26.
        action.trigger()
        advice = f"In the view's options, set Terrain to DEM and {layer.name()}."
        bar.pushMessage("Terrarill", advice, duration=0)
    else:
        from qgis.core import QgsRasterDemTerrainProvider

        terrain = QgsRasterDemTerrainProvider()
        terrain.setLayer(layer)
        project.elevationProperties().setTerrainProvider(terrain)
        iface.zoomToActiveLayer()
        action.trigger()
        if hasattr(iface, "mapCanvases3D"):  # Since QGIS 3.36.
            import_module("qgis._3d")
            for view in iface.mapCanvases3D()[-1:]:
                view.cameraController().tiltUpAroundViewCenter(_TILT)


def _has_3d() -> bool:
    return find_spec("qgis._3d") is not None
