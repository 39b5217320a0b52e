"""Opens heights in QGIS's own 3D view."""

from __future__ import annotations

from importlib.util import find_spec
from typing import Any

from qgis.core import QgsProject, QgsRasterLayer
from qgis.PyQt.QtWidgets import QAction


def view_in_3d(iface: Any) -> None:
    layer, project, bar = iface.activeLayer(), QgsProject.instance(), iface.messageBar()
    action = iface.mainWindow().findChild(QAction, "mActionNew3DMapCanvas")
    if not isinstance(layer, QgsRasterLayer):
        bar.pushInfo("Terrarill", "Choose a layer of heights in the Layers panel first.")
    elif action is None or not action.isVisible() or not _has_3d():
        bar.pushInfo("Terrarill", "This QGIS has no 3D view. Try Shaded relief with a tilt.")
    elif not hasattr(project, "elevationProperties"):  # Before QGIS 3.26.
        action.trigger()
        bar.pushInfo("Terrarill", f"In the view's options, set Terrain to DEM and {layer.name()}.")
    else:
        from qgis.core import QgsRasterDemTerrainProvider

        terrain = QgsRasterDemTerrainProvider()
        terrain.setLayer(layer)
        project.elevationProperties().setTerrainProvider(terrain)
        iface.zoomToActiveLayer()
        action.trigger()


def _has_3d() -> bool:
    return find_spec("qgis._3d") is not None
