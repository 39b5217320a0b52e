"""The layers of a sketch: makes them ready to draw on, and finds them in a project."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from qgis.core import (
    QgsCategorizedSymbolRenderer,
    QgsCoordinateReferenceSystem,
    QgsCoordinateTransform,
    QgsDefaultValue,
    QgsEditFormConfig,
    QgsEditorWidgetSetup,
    QgsFillSymbol,
    QgsLineSymbol,
    QgsMarkerSymbol,
    QgsProcessingException,
    QgsProject,
    QgsRendererCategory,
    QgsSingleSymbolRenderer,
    QgsVectorFileWriter,
    QgsVectorLayer,
    QgsVectorLayerUtils,
)

from .spec import Spec, spec_of

ALGORITHM = "sketch-terrain"

# Saved with the style, so that a layer is known again under any name.
_PARAMETER = "terrarill/parameter"
_GEOMETRIES = {"point": "Point", "line": "LineString", "polygon": "Polygon"}
# From the bottom of the map to its top. Fills let the terrain beneath show through.
_COLORS = {
    "land": "196,178,120",
    "areas": "150,150,150",
    "lakes": "40,110,200",
    "rivers": "40,110,200",
    "ranges": "130,70,40",
    "peaks": "130,70,40",
}
_KIND_COLORS = {
    "plain": "110,175,80",
    "hills": "175,165,60",
    "plateau": "215,140,60",
    "mountains": "130,90,70",
    "volcano": "200,60,50",
    "glaciated": "150,200,225",
    "canyons": "180,85,45",
    "dunes": "240,205,120",
}


def new_sketch(path: Path, crs: QgsCoordinateReferenceSystem, start: Path | None = None) -> None:
    """Writes a GeoPackage and adds its layers. `start` is a folder of GeoJSON to begin with."""
    if path.exists():
        raise QgsProcessingException(f"{path.name} exists. Give the new sketch a new name.")
    project = QgsProject.instance()
    parameters = spec_of(ALGORITHM)["parameters"]
    layers = [_write(path, name, parameters[name], crs, start) for name in _COLORS]
    group = project.layerTreeRoot().insertGroup(0, path.stem)
    for layer in layers:
        group.insertLayer(0, project.addMapLayer(layer, False))


def drawn_layers(spec: Spec) -> dict[str, QgsVectorLayer]:
    """The topmost layer of the project that was made for each vector parameter."""
    found: dict[str, QgsVectorLayer] = {}
    for layer in QgsProject.instance().layerTreeRoot().layerOrder():
        name = layer.customProperty(_PARAMETER)
        if spec["parameters"].get(name, {}).get("kind") == "vector":
            found.setdefault(name, layer)
    return found


def _write(path: Path, name: str, parameter: Spec, crs: Any, start: Path | None) -> QgsVectorLayer:
    attributes = parameter.get("attributes", {})
    fields = "".join(
        f"&field={key}:{'double' if kind == 'length' else 'string'}"
        for key, kind in attributes.items()
    )
    source = f"{_GEOMETRIES[parameter['geometry']]}?field=name:string{fields}"
    draft = QgsVectorLayer(source, name, "memory")
    draft.setCrs(crs)
    if start is not None:
        _copy_shapes(QgsVectorLayer(str(start / f"{name}.geojson")), draft)
    options = QgsVectorFileWriter.SaveVectorOptions()
    options.driverName, options.layerName = "GPKG", name
    if path.exists():
        actions = QgsVectorFileWriter.ActionOnExistingFile
        options.actionOnExistingFile = actions.CreateOrOverwriteLayer
    context = QgsProject.instance().transformContext()
    code, problem, *_ = QgsVectorFileWriter.writeAsVectorFormatV3(
        draft, str(path), context, options
    )
    if code:
        raise QgsProcessingException(f"Cannot write {path}: {problem}")
    layer = QgsVectorLayer(f"{path}|layername={name}", parameter["label"], "ogr")
    layer.setCustomProperty(_PARAMETER, name)
    layer.setRenderer(_renderer(name, parameter))
    _set_form(layer, attributes)
    layer.saveStyleToDatabase("terrarill", "", True, "")
    return layer


def _copy_shapes(source: QgsVectorLayer, target: QgsVectorLayer) -> None:
    transform = QgsCoordinateTransform(source.crs(), target.crs(), QgsProject.instance())
    features = QgsVectorLayerUtils.makeFeaturesCompatible(list(source.getFeatures()), target)
    for feature in features:
        geometry = feature.geometry()
        geometry.transform(transform)
        feature.setGeometry(geometry)
    target.dataProvider().addFeatures(features)


def _renderer(name: str, parameter: Spec) -> Any:
    symbol = _symbol(parameter["geometry"], _COLORS[name])
    kinds = parameter.get("attributes", {}).get("kind")
    if kinds is None:
        return QgsSingleSymbolRenderer(symbol)
    categories = [
        QgsRendererCategory(kind, _symbol("polygon", _KIND_COLORS[kind]), kind) for kind in kinds
    ]
    return QgsCategorizedSymbolRenderer("kind", [*categories, QgsRendererCategory("", symbol, "")])


def _symbol(geometry: str, color: str) -> Any:
    if geometry == "point":
        return QgsMarkerSymbol.createSimple({"name": "triangle", "color": color, "size": "3.5"})
    if geometry == "line":
        rounded = {"capstyle": "round", "joinstyle": "round"}
        return QgsLineSymbol.createSimple({"color": color, "width": "0.7", **rounded})
    outline = {"outline_color": color, "outline_width": "0.5"}
    return QgsFillSymbol.createSimple({"color": f"{color},60", **outline})


def _set_form(layer: QgsVectorLayer, attributes: Spec) -> None:
    layer.setEditorWidgetSetup(0, QgsEditorWidgetSetup("Hidden", {}))
    for key, kind in attributes.items():
        index = layer.fields().indexOf(key)
        if kind == "length":
            layer.setFieldAlias(index, f"{key} (m; empty: automatic)")
            continue
        choices = {"map": [{name: name} for name in kind]}
        layer.setEditorWidgetSetup(index, QgsEditorWidgetSetup("ValueMap", choices))
        layer.setDefaultValueDefinition(index, QgsDefaultValue("'hills'"))
    if not attributes:
        # There is nothing to ask, so one stroke can follow another.
        form = layer.editFormConfig()
        form.setSuppress(QgsEditFormConfig.FeatureFormSuppress.SuppressOn)
        layer.setEditFormConfig(form)
