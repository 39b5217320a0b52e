"""The settings that make a layer, as the live panel holds them and as a layer remembers them."""

from __future__ import annotations

import json
import re
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from osgeo import gdal
from qgis.core import (
    QgsMapLayer,
    QgsProcessingFeatureSourceDefinition,
    QgsProcessingUtils,
    QgsProject,
)

from .call import Call
from .parameters import RASTER_SUFFIX
from .spec import Spec, kebab_case, qgis_name

_PROPERTY = "terrarill/origin"
# What an output records in place of a file.
_WAS_DATA = re.compile(r"\(\w+\)")
_NAMED_CHANGES = 2


@dataclass(frozen=True)
class Origin:
    algorithm: str
    # By the engine's names, as it takes them. What is missing is automatic, or has its default.
    values: dict[str, Any] = field(default_factory=dict)
    # The ids of the layers that are inputs.
    layers: dict[str, str] = field(default_factory=dict)

    def with_value(self, name: str, value: Any) -> Origin:
        """None unsets it, and a layer makes it an input."""
        values = {key: item for key, item in self.values.items() if key != name}
        layers = {key: item for key, item in self.layers.items() if key != name}
        if isinstance(value, QgsMapLayer):
            layers[name] = value.id()
        elif value is not None:
            values[name] = value
        return replace(self, values=values, layers=layers)

    def inputs(self) -> dict[str, Any]:
        """Those of its layers that are still in the project."""
        found = {name: QgsProject.instance().mapLayer(key) for name, key in self.layers.items()}
        return {name: layer for name, layer in found.items() if layer is not None}

    def mark(self, layer: Any) -> None:
        layer.setCustomProperty(_PROPERTY, json.dumps(asdict(self)))

    @staticmethod
    def of_call(spec: Spec, values: dict[str, Any], call: Call) -> Origin:
        origin = Origin(spec["id"])
        for name, value in values.items():
            if isinstance(value, dict) and "bounds" in value:
                value = extent_text(value["bounds"], value.get("crs"))
            elif isinstance(value, dict):
                value = _given_layer(qgis_name(name), call)
            origin = origin.with_value(name, value)
        return origin

    @staticmethod
    def of_layer(layer: Any) -> Origin | None:
        """From the project, or else from what the engine recorded in the layer's file."""
        text = layer.customProperty(_PROPERTY)
        if text:
            return Origin(**json.loads(text))
        items = _metadata(layer)
        if "TERRARILL_ALGORITHM" not in items:
            return None
        recorded = json.loads(items["TERRARILL_PARAMETERS"]).items()
        values = {
            name: value
            for name, value in recorded
            if not isinstance(value, dict) and not _WAS_DATA.fullmatch(str(value))
        }
        return Origin(items["TERRARILL_ALGORITHM"], values)


def extent_text(bounds: list[float], crs: str | None) -> str:
    return ",".join(map(str, bounds)) + (f" [{crs}]" if crs else "")


def rename_apart(layer: Any) -> None:
    """A rerun gets a number, and what differs from the run before: Terrain 2 (seed 5)."""
    pattern = re.compile(re.escape(layer.name()) + r"(?: (\d+))?(?: \((?!shading).*\))?")
    earlier = {
        int(match[1] or 1): other
        for other in QgsProject.instance().mapLayers().values()
        if other.source() != layer.source() and (match := pattern.fullmatch(other.name()))
    }
    if not earlier:
        return
    last = max(earlier)
    now, before = Origin.of_layer(layer), Origin.of_layer(earlier[last])
    changes = []
    if now and before and now.algorithm == before.algorithm:
        changes = [
            f"{kebab_case(name).replace('-', ' ')} {value:g}"
            if isinstance(value, float)
            else f"{kebab_case(name).replace('-', ' ')} {value}"
            for name, value in now.values.items()
            if before.values.get(name) != value and len(str(value)) < 20
        ]
    note = f" ({', '.join(changes[:_NAMED_CHANGES])})" if changes else ""
    layer.setName(f"{layer.name()} {last + 1}{note}")


def _given_layer(key: str, call: Call) -> Any:
    value = call.parameters[key + RASTER_SUFFIX if call.has(key + RASTER_SUFFIX) else key]
    if isinstance(value, QgsProcessingFeatureSourceDefinition):
        value = value.source.staticValue()
    if isinstance(value, str):
        return QgsProcessingUtils.mapLayerFromString(value, call.context, False)
    return value if isinstance(value, QgsMapLayer) else None


def _metadata(layer: Any) -> dict[str, str]:
    path, _, name = layer.source().partition("|layername=")
    if not path.lower().endswith((".tif", ".tiff", ".gpkg")):
        return {}
    try:
        dataset = gdal.OpenEx(path)
    except RuntimeError:  # Only if some other plugin turned GDAL's exceptions on.
        return {}
    holder = dataset and (dataset.GetLayerByName(name.partition("|")[0]) if name else dataset)
    return dict(holder.GetMetadata()) if holder else {}
