"""What becomes of the panel's settings: a full run, a command, or a step of a recipe."""

from __future__ import annotations

import json
import os
import shlex
import subprocess  # nosec B404
import sys
from typing import Any, Callable

from qgis.core import (
    QgsApplication,
    QgsProcessing,
    QgsProcessingAlgRunnerTask,
    QgsProcessingException,
    QgsProcessingFeedback,
    QgsProcessingOutputLayerDefinition,
    QgsProject,
    QgsRasterLayer,
)
from qgis.gui import QgsGui

from ..inputs import has_unit
from ..origin import Origin
from ..outputs import is_raster
from ..parameters import BUILT_IN_SUFFIX, RASTER_SUFFIX
from ..shading import is_shading
from ..spec import Spec, kebab_case, qgis_name
from .drafts import shown_output


class Keeping(QgsProcessingFeedback):  # type: ignore[misc]
    """A run in the background, as the dialog makes it. `done` gets its layers, or the error."""

    def __init__(self, spec: Spec, origin: Origin, done: Callable[[list[Any], str], None]) -> None:
        from processing.tools.dataobjects import createContext

        super().__init__(False)
        self._done, self._error = done, ""
        self._tool = QgsApplication.processingRegistry().algorithmById(f"terrarill:{spec['id']}")
        self._parameters, self._context = _parameters(spec, origin), createContext(self)
        _add_to_history(self._tool, self._parameters, self._context)
        self._task = QgsProcessingAlgRunnerTask(self._tool, self._parameters, self._context, self)
        self._task.executed.connect(self._finish)
        QgsApplication.taskManager().addTask(self._task)

    def reportError(self, text: str, _is_fatal: bool = False) -> None:
        self._error = text

    def _finish(self, has_run: bool, _results: Any) -> None:
        from processing.gui.Postprocessing import handleAlgorithmResults

        if not has_run:
            self._done([], self._error or "Cancelled.")
            return
        before = set(QgsProject.instance().mapLayers())
        handleAlgorithmResults(self._tool, self._context, self, parameters=self._parameters)
        added = [it for key, it in QgsProject.instance().mapLayers().items() if key not in before]
        self._done([layer for layer in added if not is_shading(layer)], "")


def as_command(spec: Spec, origin: Origin) -> str:
    name, file = _saved_as(spec)
    flags = {**_settings(origin), kebab_case(name): file}
    words = ["terrarill", spec["id"], *(f"--{key}={_word(it)}" for key, it in flags.items())]
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)


def as_step(spec: Spec, origin: Origin) -> str:
    name, file = _saved_as(spec)
    step = {"name": spec["id"], "algorithm": spec["id"], "parameters": _settings(origin)}
    return json.dumps({**step, "save": {kebab_case(name): file}}, indent=2, ensure_ascii=False)


def unsaved(origin: Origin) -> list[str]:
    """The inputs that a command would not find, or not as they are now."""
    return [
        layer.name()
        for layer in origin.inputs().values()
        if layer.isModified()
        or not os.path.isfile(layer.source().partition("|layername=")[0])
        or "|subset=" in layer.source()
    ]


def _settings(origin: Origin) -> dict[str, Any]:
    files = {name: layer.source() for name, layer in origin.inputs().items()}
    return {
        kebab_case(name): int(value) if isinstance(value, float) and value.is_integer() else value
        for name, value in {**files, **origin.values}.items()
    }


def _word(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value).replace(" ", "")


def _saved_as(spec: Spec) -> tuple[str, str]:
    name, output = shown_output(spec) or ("", {})
    return name, f"{spec['id']}.{'tif' if is_raster(output) else 'gpkg'}"


def _parameters(spec: Spec, origin: Origin) -> dict[str, Any]:
    parameters: dict[str, Any] = {}
    for name, value in origin.values.items():
        kind = spec["parameters"][name]["kind"]
        if kind in ("number", "integer", "field") and isinstance(value, str):
            _require_number(spec["parameters"][name]["label"], value)
        # Its values are among the others, where the user may have changed them.
        if kind != "preset":
            key = qgis_name(name) + (BUILT_IN_SUFFIX if kind == "table" else "")
            parameters[key] = _extent(value) if kind == "extent" else value
    for name, layer in origin.inputs().items():
        has_twin = (
            isinstance(layer, QgsRasterLayer) and spec["parameters"][name]["kind"] != "raster"
        )
        parameters[qgis_name(name) + (RASTER_SUFFIX if has_twin else "")] = layer.id()
    for name, output in spec["outputs"].items():
        if not output.get("optional"):
            target = QgsProcessingOutputLayerDefinition(
                QgsProcessing.TEMPORARY_OUTPUT, QgsProject.instance()
            )
            target.destinationName = output["label"]
            parameters[qgis_name(name)] = target
    return parameters


def _require_number(label: str, text: str) -> None:
    """Processing would take the default in place of what it cannot read."""
    if not has_unit(text) and not text.strip().isdecimal():
        raise QgsProcessingException(f'“{label}” must be a number; found "{text}".')


def _extent(value: Any) -> str:
    """QGIS lists both x before both y."""
    bounds, bracket, crs = _word(value).strip("[").partition("[")
    if bounds.count(",") != 3:
        raise QgsProcessingException("An extent is four numbers: west, south, east, north.")
    west, south, east, north = (part.strip(" ]") for part in bounds.split(","))
    return f"{west},{east},{south},{north} {bracket}{crs}".strip()


def _add_to_history(tool: Any, parameters: dict[str, Any], context: Any) -> None:
    python = tool.asPythonCommand(parameters, context)
    if hasattr(QgsGui, "historyProviderRegistry"):  # Since QGIS 3.24.
        entry = {
            "python_command": python,
            "parameters": tool.asMap(parameters, context),
            "algorithm_id": tool.id(),
        }
        QgsGui.historyProviderRegistry().addEntry("processing", entry)
    else:
        from processing.core.ProcessingLog import ProcessingLog

        ProcessingLog.addToLog(python)
