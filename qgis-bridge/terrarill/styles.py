"""Carries the engine's styles over to layers that it did not write itself."""

from __future__ import annotations

import os
from typing import Any

from osgeo import ogr
from qgis.core import QgsMapLayer, QgsMapLayerStyle, QgsProcessingUtils, QgsVectorLayer
from qgis.PyQt.QtXml import QDomDocument

_STYLES_TABLE = "layer_styles"


def layer_names(geopackage: str) -> list[str]:
    try:
        package = ogr.Open(geopackage)
    except RuntimeError:  # It holds only rasters.
        return []
    return [layer.GetName() for layer in package or () if layer.GetName() != _STYLES_TABLE]


def stored_style(geopackage: str) -> str | None:
    """The QML of a GeoPackage's only layer."""
    package = ogr.Open(geopackage)
    row = next(iter(package.GetLayerByName(_STYLES_TABLE) or ()), None)
    return None if row is None else str(row["styleQML"])


def apply_style(layer: QgsMapLayer, qml: str) -> None:
    document = QDomDocument()
    document.setContent(qml)
    layer.importNamedStyle(document)


def copy_style(source: QgsMapLayer, target: QgsMapLayer) -> None:
    style = QgsMapLayerStyle()
    style.readFromLayer(source)
    style.writeToLayer(target)


def keep_style(source: str, qml: str | None, context: Any) -> None:
    """Styles a memory layer, or saves the style where QGIS looks when a file is opened."""
    if qml is None:
        return
    path = source.split("|")[0]
    if not os.path.isfile(path):
        layer = QgsProcessingUtils.mapLayerFromString(source, context, False)
        if layer is not None and layer.providerType() == "memory":
            apply_style(layer, qml)
            layer.dataProvider().createSpatialIndex()
        return
    layer = QgsVectorLayer(source, "", "ogr", QgsVectorLayer.LayerOptions(False))
    apply_style(layer, qml)
    if path.lower().endswith(".gpkg"):
        _forget_styles(path, source.partition("|layername=")[2])
        layer.saveStyleToDatabase("terrarill", "", True, "")
    else:
        layer.saveNamedStyle(f"{os.path.splitext(path)[0]}.qml")


def _forget_styles(geopackage: str, layer_name: str) -> None:
    """Drops our earlier style, which QGIS would open a dialog about. The user's own stay."""
    package = ogr.Open(geopackage, 1)
    table = package and package.GetLayerByName(_STYLES_TABLE)
    for row in list(table or ()):
        if row["f_table_name"] == layer_name and row["styleName"] == "terrarill":
            table.DeleteFeature(row.GetFID())
