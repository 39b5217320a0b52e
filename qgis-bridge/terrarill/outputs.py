"""Turns the outputs and the report of a declaration into those of Processing."""

from __future__ import annotations

import json
from typing import Any

from qgis.core import (
    QgsProcessing,
    QgsProcessingOutputNumber,
    QgsProcessingOutputString,
    QgsProcessingParameterFeatureSink,
    QgsProcessingParameterFileDestination,
    QgsProcessingParameterRasterDestination,
)

from .parameters import SOURCE_TYPES, described, file_filter
from .spec import Spec, qgis_name, with_unit

# With the names of GDAL's drivers.
RASTER_FORMATS = {"tif": "GTiff", "tiff": "GTiff", "asc": "AAIGrid", "gpkg": "GPKG", "png": "PNG"}
RASTER_EXTENSIONS = tuple(RASTER_FORMATS)
# The engine writes these; QGIS converts to any other.
VECTOR_EXTENSIONS = ("gpkg", "geojson", "shp", "fgb")
TABLE_EXTENSIONS = ("gpkg", "csv")


def is_raster(output: Spec) -> bool:
    """A picture that can be a GeoTIFF has a place on the map."""
    return output["kind"] == "raster" or (
        output["kind"] == "picture" and "tif" in output["extensions"]
    )


def layer_kind(output: Spec) -> str | None:
    """Point, line, polygon or table, for an output that goes to a feature sink."""
    return "table" if output["kind"] == "table" else output.get("geometry")


def destination(name: str, output: Spec) -> Any:
    key, label, optional = qgis_name(name), output["label"], output.get("optional", False)
    wanted = {"optional": optional, "createByDefault": not optional}
    kind = layer_kind(output)
    if kind:
        geometry = SOURCE_TYPES.get(kind, QgsProcessing.SourceType.TypeVector)
        definition = QgsProcessingParameterFeatureSink(key, label, geometry, **wanted)
    elif is_raster(output):
        definition = QgsProcessingParameterRasterDestination(key, label, **wanted)
    else:
        filters = file_filter(output["extensions"])
        definition = QgsProcessingParameterFileDestination(key, label, filters, **wanted)
    return described(definition, output["help"], output.get("advanced", False))


def figure_name(name: str, spec: Spec) -> str:
    """The count of lakes cannot be called LAKES where their layer is."""
    return qgis_name(name) + ("_FIGURE" if name in spec["outputs"] else "")


def figure_definition(name: str, spec: Spec) -> Any:
    figure = spec["report"][name]
    kind = QgsProcessingOutputString if "kind" in figure else QgsProcessingOutputNumber
    return kind(figure_name(name, spec), with_unit(figure))


def report_figures(spec: Spec, report: dict[str, Any], feedback: Any) -> dict[str, Any]:
    """Logs the figures, and returns them as results. Numbers by name become JSON text."""
    results = {}
    for name, figure in spec["report"].items():
        value = report[name]
        unit = figure.get("unit", "")
        gap = "" if unit in ("", "°", "%") else " "
        feedback.pushInfo(f"{figure['label']}: {_shown(value)}{gap}{unit}")
        is_counts = isinstance(value, dict)
        text = json.dumps(value, ensure_ascii=False)
        results[figure_name(name, spec)] = text if is_counts else value
    return results


def _shown(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{name} {_shown(count)}" for name, count in value.items())
    if isinstance(value, str):
        return value
    return f"{value:,.0f}" if abs(value) >= 1e5 else f"{value:,.6g}"
