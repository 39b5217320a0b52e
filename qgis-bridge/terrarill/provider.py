"""The Terrarill section of the Processing toolbox."""

from __future__ import annotations

from qgis.core import QgsProcessingProvider
from qgis.PyQt.QtGui import QIcon

from . import settings
from .algorithm import Algorithm
from .outputs import RASTER_EXTENSIONS, RASTER_FORMATS, VECTOR_EXTENSIONS
from .paths import ICON
from .spec import load_specs


class Provider(QgsProcessingProvider):  # type: ignore[misc]
    def id(self) -> str:
        return "terrarill"

    def name(self) -> str:
        return "Terrarill"

    def icon(self) -> QIcon:
        return QIcon(str(ICON))

    def svgIconPath(self) -> str:
        return str(ICON)

    def load(self) -> bool:
        settings.register(self.icon())
        self.refreshAlgorithms()
        return True

    def unload(self) -> None:
        settings.unregister()

    def loadAlgorithms(self) -> None:
        for spec in load_specs():
            self.addAlgorithm(Algorithm(spec))

    def supportedOutputRasterLayerExtensions(self) -> list[str]:
        return list(RASTER_EXTENSIONS)

    def supportedOutputRasterLayerFormatAndExtensions(self) -> list[tuple[str, str]]:
        """QGIS 4 asks for this in place of the extensions alone."""
        return [(driver, extension) for extension, driver in RASTER_FORMATS.items()]

    def supportedOutputVectorLayerExtensions(self) -> list[str]:
        others = super().supportedOutputVectorLayerExtensions()
        return list(dict.fromkeys([*VECTOR_EXTENSIONS, *others]))
