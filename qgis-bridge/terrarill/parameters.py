"""Turns the parameters of a declaration into those of Processing."""

from __future__ import annotations

import math
from typing import Any

from qgis.core import (
    Qgis,
    QgsProcessing,
    QgsProcessingParameterBoolean,
    QgsProcessingParameterCrs,
    QgsProcessingParameterDefinition,
    QgsProcessingParameterDistance,
    QgsProcessingParameterEnum,
    QgsProcessingParameterExtent,
    QgsProcessingParameterFeatureSource,
    QgsProcessingParameterFile,
    QgsProcessingParameterFolderDestination,
    QgsProcessingParameterNumber,
    QgsProcessingParameterPoint,
    QgsProcessingParameterRange,
    QgsProcessingParameterRasterLayer,
    QgsProcessingParameterString,
    QgsUnitTypes,
)

from .call import is_null
from .spec import Spec, qgis_name, with_unit

# A parameter that takes one of two things is two parameters in QGIS; these end the second's name.
RASTER_SUFFIX = "_RASTER"
BUILT_IN_SUFFIX = "_BUILT_IN"

SOURCE_TYPES = {
    "point": QgsProcessing.SourceType.TypeVectorPoint,
    "line": QgsProcessing.SourceType.TypeVectorLine,
    "polygon": QgsProcessing.SourceType.TypeVectorPolygon,
}
_PLAIN_TYPES = {
    "boolean": QgsProcessingParameterBoolean,
    "text": QgsProcessingParameterString,
    "crs": QgsProcessingParameterCrs,
    "extent": QgsProcessingParameterExtent,
    "point": QgsProcessingParameterPoint,
    "raster": QgsProcessingParameterRasterLayer,
}
_NUMBER = QgsProcessingParameterNumber.Type
_LENGTHS = {
    "m": QgsUnitTypes.DistanceUnit.DistanceMeters,
    "mm": QgsUnitTypes.DistanceUnit.DistanceMillimeters,
    "km": QgsUnitTypes.DistanceUnit.DistanceKilometers,
}
_LARGEST_INTEGER = 2**31 - 1
# A spin box without limits ends at 10⁹, which a river basin passes in square metres.
_LARGEST_AREA = 1e15


def definitions(name: str, parameter: Spec) -> list[Any]:
    """The one or two Processing parameters that stand for a declared one."""
    key, kind, label = qgis_name(name), parameter["kind"], with_unit(parameter)
    optional = parameter.get("optional", False)
    advanced = parameter.get("advanced", False)
    help_text = parameter["help"]
    if kind in ("field", "mask"):
        raster = QgsProcessingParameterRasterLayer(
            key + RASTER_SUFFIX, f"{label}, from a raster", optional=True
        )
        if kind == "field":
            first = _number(key, parameter, optional or "default" not in parameter)
            raster_help = f"A value for each cell, in place of the number. {help_text}"
        else:
            polygons = [SOURCE_TYPES["polygon"]]
            first = QgsProcessingParameterFeatureSource(
                key, f"{label}, from polygons", polygons, optional=True
            )
            raster_help = help_text
        return [described(first, help_text, advanced), described(raster, raster_help, True)]
    if kind == "table":
        return [described(item, help_text, advanced) for item in _tables(key, parameter)]
    return [described(_single(key, parameter, optional), help_text, advanced)]


def described(definition: Any, help_text: str, advanced: bool) -> Any:
    definition.setHelp(help_text)
    # Else QGIS 3.22 refuses a model that was saved before the parameter existed; 3.44 does not.
    if Qgis.QGIS_VERSION_INT < 34400 and not is_null(definition.defaultValue()):
        definition.setFlags(definition.flags() | QgsProcessingParameterDefinition.Flag.FlagOptional)
    if advanced:
        definition.setFlags(definition.flags() | QgsProcessingParameterDefinition.Flag.FlagAdvanced)
    return definition


def file_filter(extensions: list[str]) -> str:
    return ";;".join(f"{extension.upper()} files (*.{extension})" for extension in extensions)


def _single(key: str, parameter: Spec, optional: bool) -> Any:
    kind, label, default = parameter["kind"], with_unit(parameter), parameter.get("default")
    if kind in ("number", "integer"):
        return _number(key, parameter, optional)
    if kind == "range":
        ends = default and f"{default[0]},{default[1]}"
        return QgsProcessingParameterRange(key, label, _NUMBER.Integer, ends, optional)
    if kind == "choice":
        return _choice(key, label, parameter["choices"], default, optional)
    if kind == "preset":
        labels = [preset["label"] for preset in parameter["presets"].values()]
        return _choice(key, label, labels, None, True)
    if kind == "vector":
        types = [SOURCE_TYPES[parameter["geometry"]]]
        return QgsProcessingParameterFeatureSource(key, label, types, optional=optional)
    if kind == "file":
        filters = file_filter(parameter["extensions"]) + ";;All files (*)"
        return QgsProcessingParameterFile(key, label, optional=optional, fileFilter=filters)
    if kind == "folder":
        # QGIS has no current folder that a user would know; unset, it makes a temporary one.
        return QgsProcessingParameterFolderDestination(key, label, QgsProcessing.TEMPORARY_OUTPUT)
    return _PLAIN_TYPES[kind](key, label, defaultValue=default, optional=optional)


def _number(key: str, parameter: Spec, optional: bool) -> Any:
    whole = parameter["kind"] == "integer"
    default = parameter.get("default")
    if parameter["unit"] in _LENGTHS and not whole:
        # Its widget offers kilometres, miles and feet, and converts them.
        number = QgsProcessingParameterDistance(key, parameter["label"], default, "", optional)
        number.setDefaultUnit(_LENGTHS[parameter["unit"]])
    else:
        kind = _NUMBER.Integer if whole else _NUMBER.Double
        number = QgsProcessingParameterNumber(key, with_unit(parameter), kind, default, optional)
    least = parameter.get("min", parameter.get("above"))
    if least is not None:
        number.setMinimum(least)
    if "max" in parameter:
        number.setMaximum(min(parameter["max"], _LARGEST_INTEGER) if whole else parameter["max"])
    elif parameter["unit"] in ("m²", "m³"):
        number.setMaximum(_LARGEST_AREA)
    if not whole:
        number.setMetadata({"widget_wrapper": {"decimals": _decimals(parameter)}})
    return number


def _decimals(parameter: Spec) -> int:
    """A spin box rounds what is typed, so it needs room for the smallest likely value."""
    unit = parameter["unit"]
    sizes = [abs(size) for size in (parameter.get("default"), *parameter.get("usual", ())) if size]
    if unit in ("yr", "m²", "m³", "mm/yr"):
        return 1 if unit in ("m²", "m³") else 0
    if not sizes:
        return 9 if "/" in unit else 3
    # Rates span many powers of ten.
    return max(2, (1 if min(sizes) >= 0.01 else 3) - math.floor(math.log10(min(sizes))))


def _choice(key: str, label: str, choices: list[str], default: str | None, optional: bool) -> Any:
    return QgsProcessingParameterEnum(
        key, label, choices, defaultValue=default, optional=optional, usesStaticStrings=True
    )


def _tables(key: str, parameter: Spec) -> list[Any]:
    label, built_in = parameter["label"], parameter.get("builtIn")
    own = QgsProcessingParameterFeatureSource(
        key,
        f"{label}, from a file or layer" if built_in else label,
        [QgsProcessing.SourceType.TypeVector],
        optional=bool(built_in or parameter.get("optional")),
    )
    if not built_in:
        return [own]
    default = parameter.get("default")
    return [_choice(key + BUILT_IN_SUFFIX, label, built_in, default, default is None), own]
