"""Turns what the user gave Processing into the parameters of a job."""

from __future__ import annotations

import math
import os
import re
from typing import Any

from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsPointXY,
    QgsProcessingException,
    QgsProcessingUtils,
    QgsRasterLayer,
    QgsRectangle,
    QgsReferencedPointXY,
    QgsReferencedRectangle,
)

from .call import Call, crs_text
from .parameters import BUILT_IN_SUFFIX, RASTER_SUFFIX
from .raster_input import raster_reference
from .read_options import first_raster, read_options
from .spec import Spec, qgis_name
from .vector_input import table_value, vector_reference

_BARE_NUMBERS = re.compile(r"[-+\d\s.,eE()]+")
_QUANTITY = re.compile(r"\s*[-+]?[\d.]+(?:[eE][-+]?\d+)?\s*(?![eE][-+\d])[A-Za-z][^.]*")


def has_unit(value: Any) -> bool:
    """HEX_SIZE=6mi, which QGIS cannot read and the engine can."""
    return isinstance(value, str) and bool(_QUANTITY.fullmatch(value))


def job_parameters(spec: Spec, call: Call) -> dict[str, Any]:
    declared = spec["parameters"]
    reading = {
        option["option"]: _value(qgis_name(name), option, call, {})
        for name, option in read_options(spec).items()
        if call.has(qgis_name(name))
    }
    values = {}
    # A dialog or a model passes every default, which would undo the preset.
    has_every_default = all(
        call.has(qgis_name(name))
        for name, parameter in spec["parameters"].items()
        if "default" in parameter and parameter["kind"] != "table"
    )
    for name, parameter in declared.items():
        options = reading if name == first_raster(spec) else {}
        value = _value(qgis_name(name), parameter, call, options)
        is_chosen = call.has(qgis_name(name)) and not has_every_default
        is_default = value == parameter.get("default") and not is_chosen
        if value is not None and not (call.has("PRESET") and is_default):
            values[name] = value
    for name, parameter in declared.items():
        if parameter["kind"] == "point" and call.has(qgis_name(name)):
            values[name] = _point(qgis_name(name), spec, values, call)
    return values


def with_alternatives(spec: Spec, parameters: dict[str, Any], context: Any) -> dict[str, Any]:
    """Lets a script write TALUS_ANGLE=angles.tif, MASK=mask.tif or TABLE=earth, as in a shell."""
    moved = dict(parameters)
    for name, parameter in spec["parameters"].items():
        key, kind = qgis_name(name), parameter["kind"]
        value = moved.get(key)
        if kind in ("field", "mask") and _is_raster(value, context):
            moved[key + RASTER_SUFFIX] = moved.pop(key)
        elif kind == "table" and isinstance(value, str) and value in parameter.get("builtIn", []):
            moved[key + BUILT_IN_SUFFIX] = moved.pop(key)
        elif kind == "preset" and isinstance(value, str) and value in parameter["presets"]:
            moved[key] = parameter["presets"][value]["label"]
        elif kind == "range" and isinstance(value, str):
            moved[key] = re.sub(r"(?<=\d)\s*[-–]\s*", ",", value, count=1)
    return moved


def _is_raster(value: Any, context: Any) -> bool:
    if isinstance(value, str) and value and not _BARE_NUMBERS.fullmatch(value):
        value = QgsProcessingUtils.mapLayerFromString(value, context)
    return isinstance(value, QgsRasterLayer)


def _value(key: str, parameter: Spec, call: Call, reading: dict[str, Any]) -> Any:
    """None leaves the parameter to the engine, which knows its default."""
    kind = parameter["kind"]
    if kind in ("field", "mask") and call.has(key + RASTER_SUFFIX):
        if kind == "mask" and call.has(key):
            raise QgsProcessingException(
                f"{parameter['label']} takes polygons or a raster, but both were given."
            )
        return raster_reference(key + RASTER_SUFFIX, call, {})
    if kind == "table" and not call.has(key) and call.has(key + BUILT_IN_SUFFIX):
        return call.read("EnumString", key + BUILT_IN_SUFFIX)
    if kind == "folder":
        return os.path.abspath(call.read("FileOutput", key))
    if kind == "point" or not call.has(key):
        return None
    if kind in ("number", "integer", "field"):
        if has_unit(call.parameters[key]):
            return call.parameters[key]
        # Not as an integer: past 2³¹ − 1, QGIS makes that 0 without a word.
        return _finite(call.read("Double", key))
    if kind == "range":
        ends = [_finite(end) for end in call.read("Range", key)]
        return None if ends == [None, None] else ends
    if kind == "boolean":
        return call.read("Boolean", key)
    if kind in ("choice", "preset", "text"):
        return call.read("String", key)
    if kind == "crs":
        return crs_text(call.read("Crs", key))
    if kind == "extent":
        return _extent(key, call)
    if kind == "raster":
        return raster_reference(key, call, reading)
    if kind in ("vector", "mask"):
        return vector_reference(key, call)
    if kind == "table":
        return table_value(key, call)
    # A name without a dot or a slash may be that of a file which ships with the engine.
    path = call.read("File", key)
    is_name = re.fullmatch(r"[\w-]+", path) and not os.path.isfile(path)
    return path if is_name else os.path.abspath(path)


def _finite(number: float) -> float | None:
    return number if math.isfinite(number) else None


def _is_bare(value: Any) -> bool:
    """Whether coordinates came without a CRS. QGIS would take the project's for them."""
    if isinstance(value, (QgsReferencedRectangle, QgsReferencedPointXY)):
        return not value.crs().isValid()
    return isinstance(value, (QgsRectangle, QgsPointXY)) or (
        isinstance(value, str) and bool(_BARE_NUMBERS.fullmatch(value))
    )


def _extent(key: str, call: Call) -> dict[str, Any]:
    box = call.read("Extent", key)
    bounds = [box.xMinimum(), box.yMinimum(), box.xMaximum(), box.yMaximum()]
    crs = None if _is_bare(call.parameters[key]) else crs_text(call.read("ExtentCrs", key))
    return {"bounds": [_finite(bound) for bound in bounds], **({"crs": crs} if crs else {})}


def _point(key: str, spec: Spec, values: dict[str, Any], call: Call) -> list[float]:
    """The engine takes a point in the CRS of the output; with no other, the point's is that."""
    target = QgsCoordinateReferenceSystem()
    if not _is_bare(call.parameters[key]):
        target = _output_crs(spec, call)
        own = crs_text(call.read("PointCrs", key))
        if not target.isValid() and own and "crs" in spec["parameters"]:
            values["crs"] = own
    point = call.read("Point", key, target)
    return [point.x(), point.y()]


def _output_crs(spec: Spec, call: Call) -> QgsCoordinateReferenceSystem:
    for kind in ("crs", "raster", "vector", "extent"):
        for name, parameter in spec["parameters"].items():
            key = qgis_name(name)
            if parameter["kind"] != kind or not call.has(key):
                continue
            if kind == "raster":
                return call.read("RasterLayer", key).crs()
            if kind == "vector":
                return call.read("Source", key).sourceCrs()
            return call.read("Crs" if kind == "crs" else "ExtentCrs", key)
    return QgsCoordinateReferenceSystem()
