"""Decides where the engine writes each output, and brings it to where the user asked for it."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass
from pathlib import Path

from osgeo import gdal
from qgis.core import (
    QgsFeatureSink,
    QgsProcessing,
    QgsProcessingException,
    QgsProcessingOutputLayerDefinition,
    QgsProperty,
    QgsVectorLayer,
)

from .call import Call
from .loading import load_on_completion, style_on_load
from .outputs import TABLE_EXTENSIONS, VECTOR_EXTENSIONS, is_raster, layer_kind
from .spec import Spec, kebab_case, qgis_name
from .styles import keep_style, layer_names, stored_style
from .vector_input import with_attributes, without_fid

# memory:, ogr:, postgres: and so on, but not C:.
_PROVIDER_PREFIX = re.compile(r"\w\w+:")


@dataclass(frozen=True)
class Delivery:
    name: str
    output: Spec
    # What the engine writes.
    path: str
    # The file that the user named; None for a memory layer, a database or a format of QGIS's.
    target: str | None


def plan_deliveries(spec: Spec, call: Call) -> list[Delivery]:
    deliveries = []
    for name, output in spec["outputs"].items():
        key = qgis_name(name)
        if not _destination(key, call):
            continue
        if layer_kind(output):
            extensions = TABLE_EXTENSIONS if output["kind"] == "table" else VECTOR_EXTENSIONS
            target = _engine_file(key, extensions, call)
            # QGIS may have a GeoPackage open, and only its own SQLite can share that safely.
            is_direct = target and not (_is_geopackage(target) and os.path.exists(target))
            stop = str(call.scratch / f"output-{kebab_case(name)}.gpkg")
            path = target if target and is_direct else stop
        else:
            kind = "OutputLayer" if is_raster(output) else "FileOutput"
            path = target = os.path.abspath(call.read(kind, key))
        deliveries.append(Delivery(name, output, path, target))
    return deliveries


def deliver(deliveries: list[Delivery], call: Call) -> dict[str, str]:
    """The results by output: a path, or what Processing calls the layer."""
    results = {}
    for delivery in deliveries:
        key = qgis_name(delivery.name)
        if layer_kind(delivery.output):
            results[key] = _deliver_layer(delivery, _layer_name(delivery, deliveries), call)
        else:
            results[key] = delivery.path
            style_on_load(delivery.path, "raster", call.context)
    return results


def _destination(key: str, call: Call) -> str:
    value = call.parameters.get(key)
    if isinstance(value, QgsProcessingOutputLayerDefinition):
        value = value.sink
    if isinstance(value, QgsProperty):
        return str(value.valueAsString(call.context.expressionContext(), "")[0])
    return str(value) if call.has(key) else ""


def _appends(key: str, call: Call) -> bool:
    value = call.parameters[key]
    return isinstance(value, QgsProcessingOutputLayerDefinition) and bool(value.useRemapping())


def _engine_file(key: str, extensions: tuple[str, ...], call: Call) -> str | None:
    text = _destination(key, call)
    if text == QgsProcessing.TEMPORARY_OUTPUT or _PROVIDER_PREFIX.match(text) or "|" in text:
        return None
    path = text if Path(text).suffix else f"{text}.gpkg"
    is_known = Path(path).suffix[1:].lower() in extensions
    return os.path.abspath(path) if is_known and not _appends(key, call) else None


def _is_geopackage(path: str) -> bool:
    return path.lower().endswith(".gpkg")


def _layer_name(delivery: Delivery, deliveries: list[Delivery]) -> str | None:
    """The layer of `output` is named for what it holds, and any other after its output."""
    if not _is_geopackage(delivery.path):
        return None
    if delivery.name != "output":
        return kebab_case(delivery.name)
    others = {kebab_case(other.name) for other in deliveries if other.path == delivery.path}
    return next(name for name in layer_names(delivery.path) if name not in others - {"output"})


def _deliver_layer(delivery: Delivery, layer_name: str | None, call: Call) -> str:
    key, geometry = qgis_name(delivery.name), str(layer_kind(delivery.output))
    if delivery.target is None:
        source, qml = _copy_to_sink(key, delivery.path, call), stored_style(delivery.path)
        if not _appends(key, call):
            keep_style(source, qml, call.context)
            style_on_load(source, geometry, call.context, qml)
        return source
    source = delivery.target + (f"|layername={layer_name}" if layer_name else "")
    if delivery.target != delivery.path:
        _copy_to_geopackage(delivery.path, delivery.target, str(layer_name))
        keep_style(source, stored_style(delivery.path), call.context)
    value = call.parameters[key]
    if isinstance(value, QgsProcessingOutputLayerDefinition) and value.destinationProject:
        title = value.destinationName or delivery.output["label"]
        load_on_completion(source, title, key, value.destinationProject, geometry, call.context)
    return source


def _copy_to_sink(key: str, path: str, call: Call) -> str:
    layer = QgsVectorLayer(path, key, "ogr", QgsVectorLayer.LayerOptions(False))
    fields, kept = without_fid(layer.fields())
    sink, identifier = call.read("Sink", key, fields, layer.wkbType(), layer.crs())
    if sink is None:
        raise QgsProcessingException(call.algorithm.invalidSinkError(call.parameters, key))
    for feature in layer.getFeatures():
        call.stop_if_cancelled()
        copy = with_attributes(feature, fields, kept)
        if not sink.addFeature(copy, QgsFeatureSink.Flag.FastInsert):
            raise QgsProcessingException(f"Cannot write {call.label(key)}: {sink.lastError()}")
    sink.flushBuffer()
    return str(identifier)


def _copy_to_geopackage(path: str, target: str, layer_name: str) -> None:
    """In one transaction, which replaces that layer and leaves the others."""
    options = ["-update", "-overwrite", "-ds_transaction", layer_name]
    try:
        # Left to itself, GDAL would make a new file in place of one that it cannot open.
        package = gdal.OpenEx(target, gdal.OF_VECTOR | gdal.OF_UPDATE, ["GPKG"])
        done = package and gdal.VectorTranslate(package, path, options=options)
    except RuntimeError:
        done = False
    if not done:
        cause = gdal.GetLastErrorMsg() or "it is read-only, or not a GeoPackage"
        raise QgsProcessingException(f"Cannot add {layer_name} to {target}: {cause}")
