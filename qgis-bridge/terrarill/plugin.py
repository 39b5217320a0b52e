"""Adds the provider to Processing, and a small menu to the desktop."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import Any, Callable

from qgis.core import QgsApplication, QgsProcessingModelAlgorithm
from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtGui import QIcon

from .band_player import BandPlayer
from .editors import open_to_new_names
from .paths import ENGINE, EXAMPLE_MODEL, ICON
from .provider import Provider
from .shading import add_shading
from .sketch_actions import add_sample_sketch, ask_for_sketch, open_sketch_dialog
from .view_3d import view_in_3d


class Plugin:
    def __init__(self, iface: Any) -> None:
        self._iface = iface
        self._provider: Provider | None = None
        self._menu: Any = None
        self._designer: Any = None
        self._panel: Any = None
        self._player: Any = None

    def initProcessing(self) -> None:
        if self._provider is None:
            self._provider = Provider()
            QgsApplication.processingRegistry().addProvider(self._provider)

    def initGui(self) -> None:
        self.initProcessing()
        QgsApplication.instance().focusChanged.connect(open_to_new_names)
        self._menu = self._iface.pluginMenu().addMenu(QIcon(str(ICON)), "Terrarill")
        _add_action(self._menu, "Live Panel", self._show_panel)
        _add_action(self._menu, "New Sketch…", partial(ask_for_sketch, self._iface))
        _add_action(self._menu, "Terrain from the Sketch…", open_sketch_dialog)
        _add_action(self._menu, "Add Sample Sketch", partial(add_sample_sketch, self._iface))
        samples = self._menu.addMenu("Add Sample Terrain")
        for path in sorted((ENGINE / "data" / "samples").glob("*.tif")):
            title = path.stem.replace("_", " ").title().replace(" De ", " de ")
            _add_action(samples, title, partial(self._add_raster, path, title))
        _add_action(self._menu, "View in 3D", partial(view_in_3d, self._iface))
        _add_action(self._menu, "Open the Example Model…", self._open_model)
        _add_action(self._menu, "Settings…", self._open_settings)
        self._player = BandPlayer(self._iface.mapCanvas())

    def unload(self) -> None:
        if self._panel is not None:
            self._panel.shut_down()
            self._iface.removeDockWidget(self._panel)
            self._panel.deleteLater()
        if self._menu is not None:
            self._player.stop()
            QgsApplication.instance().focusChanged.disconnect(open_to_new_names)
            self._iface.pluginMenu().removeAction(self._menu.menuAction())
            self._menu.deleteLater()
        if self._provider is not None:
            QgsApplication.processingRegistry().removeProvider("terrarill")
        self._provider = self._menu = self._panel = None

    def _add_raster(self, path: Path, title: str) -> None:
        add_shading(self._iface.addRasterLayer(str(path), title))

    def _show_panel(self) -> None:
        from .live.panel import Panel

        if self._panel is None:
            self._panel = Panel(self._iface)
            self._iface.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, self._panel)
        self._panel.setUserVisible(True)

    def _open_model(self) -> None:
        from processing.modeler.ModelerDialog import ModelerDialog

        model = QgsProcessingModelAlgorithm()
        model.fromFile(str(EXAMPLE_MODEL))
        # Save then asks for a name, and the example stays as it is.
        model.setSourceFilePath("")
        self._designer = ModelerDialog.create(model)
        self._designer.show()

    def _open_settings(self) -> None:
        self._iface.showOptionsDialog(currentPage="processingOptions")


def _add_action(menu: Any, title: str, action: Callable[[], None]) -> None:
    menu.addAction(title).triggered.connect(lambda: action())
