"""One Processing algorithm, built from a declaration and run by the engine."""

from __future__ import annotations

import difflib
import shutil
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

from qgis import utils
from qgis.core import (
    QgsProcessingAlgorithm,
    QgsProcessingException,
    QgsProcessingOutputMultipleLayers,
    QgsProcessingParameterNumber,
    QgsProcessingUtils,
)
from qgis.PyQt.QtGui import QIcon

from . import settings, wording
from .call import Call
from .delivery import deliver, plan_deliveries
from .dialogs import algorithm_dialog, ask_for_deno, deno_problem
from .engine import run_job
from .inputs import has_unit, job_parameters, with_alternatives
from .loading import load_files, mark_on_load, pictures_among, show_pictures
from .origin import Origin
from .outputs import destination, figure_definition, is_raster, report_figures
from .parameters import definitions
from .paths import ICON
from .permissions import Access, input_folders
from .read_options import read_options
from .spec import Spec, qgis_name
from .vector_input import text_table_path

# The output that lists the layers which an algorithm wrote into its folder.
LAYERS = "LAYERS"


class Algorithm(QgsProcessingAlgorithm):  # type: ignore[misc]
    def __init__(self, spec: Spec) -> None:
        super().__init__()
        self._spec = spec
        self._pictures: list[str] = []

    def createInstance(self) -> Algorithm:
        return Algorithm(self._spec)

    def name(self) -> str:
        return str(self._spec["id"])

    def displayName(self) -> str:
        return str(self._spec["label"])

    def groupId(self) -> str:
        return str(self._spec["group"])

    def group(self) -> str:
        return str(self._spec["groupLabel"])

    def tags(self) -> list[str]:
        outputs = [output["label"].lower() for output in self._spec["outputs"].values()]
        return ["terrarill", "terrain", *self.name().split("-"), *outputs]

    def icon(self) -> QIcon:
        return QIcon(str(ICON))

    def svgIconPath(self) -> str:
        return str(ICON)

    def shortDescription(self) -> str:
        return wording.summary(self._spec)

    def shortHelpString(self) -> str:
        return wording.help_html(self._spec)

    def initAlgorithm(self, _configuration: Any = None) -> None:
        spec = self._spec
        for name, parameter in {**spec["parameters"], **read_options(spec)}.items():
            for definition in definitions(name, parameter):
                self.addParameter(definition)
        for name, output in spec["outputs"].items():
            self.addParameter(destination(name, output))
        for name in spec["report"]:
            self.addOutput(figure_definition(name, spec))
        if self._names_of("folder"):
            self.addOutput(QgsProcessingOutputMultipleLayers(LAYERS, "Layers"))

    def canExecute(self) -> tuple[bool, str]:
        # The desktop would show a bare error in place of our dialog, which offers help.
        problem = "" if utils.iface else deno_problem()
        return not problem, problem

    def createCustomParametersWidget(self, parent: Any = None) -> Any:
        ask_for_deno(parent)
        return algorithm_dialog(self, parent)

    def checkParameterValues(self, parameters: dict[str, Any], context: Any) -> tuple[bool, str]:
        problem = self._misspelling(parameters)
        if problem:
            return False, problem
        checked = with_alternatives(self._spec, parameters, context)
        for key in map(qgis_name, self._names_of("table")):
            # The engine reads text files that QGIS cannot.
            if text_table_path(checked.get(key)):
                del checked[key]
        for key, value in checked.items():
            definition = self.parameterDefinition(key)
            if isinstance(definition, QgsProcessingParameterNumber) and has_unit(value):
                checked[key] = definition.maximum()  # The engine checks the real one.
        is_valid, message = super().checkParameterValues(checked, context)
        return is_valid, message

    def processAlgorithm(
        self, parameters: dict[str, Any], context: Any, feedback: Any
    ) -> dict[str, Any]:
        problem = self._misspelling(parameters)
        if problem:
            raise QgsProcessingException(problem)
        scratch = Path(tempfile.mkdtemp(prefix="terrarill-", dir=QgsProcessingUtils.tempFolder()))
        try:
            given = with_alternatives(self._spec, parameters, context)
            return self._run(Call(self, given, context, feedback, scratch))
        finally:
            shutil.rmtree(scratch, ignore_errors=True)

    def postProcessAlgorithm(self, _context: Any, _feedback: Any) -> dict[str, Any]:
        show_pictures(self._pictures, self.icon())
        return {}  # Which leaves the results as they are.

    def _run(self, call: Call) -> dict[str, Any]:
        spec = self._spec
        values = job_parameters(spec, call)
        deliveries = plan_deliveries(spec, call)
        folders = {qgis_name(name): values[name] for name in self._names_of("folder")}
        job = {
            "algorithm": spec["id"],
            "parameters": values,
            "outputs": {delivery.name: delivery.path for delivery in deliveries},
            # QGIS asks before it replaces a file.
            "options": {**settings.job_options(), "overwrite": True},
        }
        writable = [*map(Path, folders.values()), *(Path(item.path).parent for item in deliveries)]
        writable += [Path(item.path).resolve().parent for item in deliveries]  # Behind links.
        readable = input_folders(values) | self._file_folders(values)
        # A recipe names files of its own, anywhere.
        access = Access(readable, frozenset([call.scratch, *writable]), bool(folders))
        result = run_job(job, call.scratch, access, call.feedback, partial(wording.reword, spec))

        results: dict[str, Any] = {**folders, **deliver(deliveries, call)}
        mark_on_load(results.values(), Origin.of_call(spec, values, call))
        files = [item.path for item in deliveries if not is_raster(item.output)]
        if folders:
            files = list(result["outputs"].values())
            results[LAYERS] = load_files(files, call.context)
        self._pictures = pictures_among(files)
        return {**results, **report_figures(spec, result["report"], call.feedback)}

    def _file_folders(self, values: dict[str, Any]) -> set[Path]:
        return {Path(values[name]).parent for name in self._names_of("file") if name in values}

    def _names_of(self, kind: str) -> list[str]:
        return [name for name, item in self._spec["parameters"].items() if item["kind"] == kind]

    def _misspelling(self, parameters: dict[str, Any]) -> str | None:
        """QGIS itself would ignore the name, and run with the default."""
        known = [definition.name() for definition in self.parameterDefinitions()]
        for key in parameters.keys() - known:
            nearest = difflib.get_close_matches(key.upper().replace("-", "_"), known, 1, 0)
            return f"{self.displayName()} has no parameter {key}. Did you mean {nearest[0]}?"
        return None
