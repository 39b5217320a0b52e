"""The dock. It holds the settings and their history, and has no code for any one algorithm."""

from __future__ import annotations

import time
from dataclasses import replace
from functools import partial
from typing import Any, Callable

from qgis.core import QgsProcessingException, QgsProject, QgsRasterLayer, QgsUnitTypes
from qgis.gui import QgsDockWidget
from qgis.PyQt.QtCore import Qt, QTimer
from qgis.PyQt.QtWidgets import (
    QApplication,
    QComboBox,
    QHBoxLayout,
    QLabel,
    QMenu,
    QProgressBar,
    QPushButton,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from ..call import crs_text
from ..dialogs import ask_for_deno
from ..origin import Origin, extent_text
from ..shading import is_shading
from ..sketch import ALGORITHM as SKETCH
from ..sketch import drawn_layers
from ..spec import Spec, load_specs
from .controls import Surroundings
from .drafts import Draft, Drafts, shown_output
from .form import Form, spelt_out, with_preset, without_rivals
from .handing_on import Keeping, as_command, as_step, unsaved
from .seeds import Seeds
from .view import View, is_draft

# Changes to one parameter that follow so closely are one step to undo.
_ONE_GESTURE_SECONDS = 0.7
_MOST_UNDOS = 100


class Panel(QgsDockWidget):  # type: ignore[misc]
    def __init__(self, iface: Any) -> None:
        super().__init__("Terrarill", iface.mainWindow())
        self.setObjectName("TerrarillLive")
        self._iface = iface
        self._specs = {spec["id"]: spec for spec in load_specs() if shown_output(spec)}
        self.origin = Origin("")
        self._history: list[Origin] = []
        self._last_change = ("", 0.0)
        self._shown: Origin | None = None
        self._around, self._measured = Surroundings({}), ""
        self.drafts: Drafts | None = None
        self.keeping: Keeping | None = None
        self.view = View(iface.mapCanvas())
        self._lay_out()
        self._connections = [
            iface.currentLayerChanged.connect(self._recall),
            QgsProject.instance().cleared.connect(self.close),
            QgsProject.instance().layersRemoved.connect(self._refresh_form),
        ]
        self.opened.connect(self._wake)
        self.closed.connect(self._sleep)

    def shut_down(self) -> None:
        self._sleep()
        self.view.close()
        for connection in self._connections:
            self.disconnect(connection)

    def choose(self, algorithm: str) -> None:
        """With the layers that the user most likely means."""
        spec, origin = self._specs[algorithm], Origin(algorithm)
        inputs = drawn_layers(spec)
        if "dem" in spec["parameters"]:
            inputs["dem"] = self._likely_dem()
        for name, layer in inputs.items():
            origin = origin.with_value(name, layer)
        self._adopt(origin)

    def change(self, name: str, value: Any) -> None:
        (last, at), now = self._last_change, time.monotonic()
        origin = without_rivals(self._spec(), self.origin, name, value).with_value(name, value)
        if name == "preset":
            origin = with_preset(self._spec(), origin, value)
        elif value is None:
            # Else the preset would stand in for what was just unset.
            origin = origin.with_value("preset", None)
        self._adopt(origin, remember=name != last or now - at > _ONE_GESTURE_SECONDS)
        self._last_change = name, now

    def _lay_out(self) -> None:
        self.tools = QComboBox(maxVisibleItems=40)
        for spec in sorted(self._specs.values(), key=lambda it: (it["groupLabel"], it["label"])):
            self.tools.addItem(f"{spec['groupLabel']}: {spec['label']}", spec["id"])
        self.tools.activated.connect(lambda: self.choose(self.tools.currentData()))
        self._scroll = QScrollArea(widgetResizable=True, frameShape=QScrollArea.Shape.NoFrame)
        self.seeds = Seeds()
        self.seeds.chosen.connect(partial(self.change, "seed"))
        self.status = QLabel(wordWrap=True, textFormat=Qt.TextFormat.PlainText)
        self._bar = QProgressBar(textVisible=False, maximumHeight=4)
        self.buttons = {
            title: QPushButton(title, toolTip=tip)
            for title, tip in {
                "New seed": "Rolls a seed, and new ones for the thumbnails.",
                "Before": "Hold it to see the input, or else the draft before the last change.",
                "Undo": "Takes back the last change.",
                "Copy": "Copies these settings.",
                "Keep": "Runs at full size, and adds the result to the project.",
            }.items()
        }
        self.buttons["New seed"].clicked.connect(self.seeds.roll)
        self.buttons["Before"].pressed.connect(self._show_before)
        self.buttons["Before"].released.connect(self.view.show_after)
        self.buttons["Undo"].clicked.connect(lambda: self._adopt(self._history.pop(), False))
        self.buttons["Keep"].clicked.connect(self._keep)
        menu = QMenu(self)
        menu.addAction("As a command", partial(self._copy, as_command))
        menu.addAction("As a recipe step", partial(self._copy, as_step))
        self.buttons["Copy"].setMenu(menu)
        body, row = QWidget(), QHBoxLayout()
        column = QVBoxLayout(body)
        for widget in (self.tools, self._scroll, self.seeds, self._bar, self.status):
            column.addWidget(widget)
        for button in self.buttons.values():
            row.addWidget(button)
        column.addLayout(row)
        self.setWidget(body)

    def _spec(self) -> Spec:
        return self._specs[self.origin.algorithm]

    def _wake(self) -> None:
        if self.drafts is not None:
            return
        self.drafts = Drafts()
        self._has_asked = False
        self.drafts.drafted.connect(self._show)
        self.drafts.thumbnail.connect(self.seeds.display)
        self.drafts.progressed.connect(lambda share: self._bar.setValue(int(100 * share)))
        self.drafts.failed.connect(self._complain)
        if drawn_layers(self._specs[SKETCH]):
            self.choose(SKETCH)
        elif self.origin.algorithm:
            self._adopt(self.origin, False)
        else:
            self.choose("river-erosion" if self._likely_dem() else "noise-terrain")

    def _sleep(self) -> None:
        self.view.clear()
        if self.drafts is not None:
            self.drafts.close()
            self.drafts = None

    def _likely_dem(self) -> Any:
        layers = [self._iface.activeLayer(), *QgsProject.instance().layerTreeRoot().layerOrder()]
        rasters = (layer for layer in layers if isinstance(layer, QgsRasterLayer))
        usable = (it for it in rasters if it.providerType() != "wms" and not is_shading(it))
        return next((layer for layer in usable if not is_draft(layer)), None)

    def _adopt(self, origin: Origin, remember: bool = True, drafting: bool = True) -> None:
        before, self.origin, self._last_change = self.origin, origin, ("", 0)
        if remember and before.algorithm and before != origin:
            self._history = [*self._history[-_MOST_UNDOS:], before]
        spec = self._spec()
        has_seed = "seed" in spec["parameters"]
        if origin.algorithm != before.algorithm:
            self.form = Form(spec, self._in_view)
            self.form.changed.connect(self.change)
            self._scroll.setWidget(self.form)
            self._around, self._measured = Surroundings({}), ""
            self.tools.setCurrentIndex(self.tools.findData(origin.algorithm))
            self.seeds.clear()
            self.seeds.setVisible(has_seed)
            self.buttons["New seed"].setEnabled(has_seed)
            self.view.clear()
        self.form.display(origin, self._around)
        self.buttons["Undo"].setEnabled(bool(self._history))
        if self.drafts is not None and drafting:
            self.status.setText("Drafting…")
            self.drafts.request(spec, origin, self.seeds.seeds if has_seed else [])
        elif self.drafts is not None:
            self.drafts.pause()
            self.view.clear()

    def _refresh_form(self) -> None:
        """Left to itself, a list whose layer is gone would show another."""
        if self.drafts is not None and self.origin.algorithm:
            self.form.display(self.origin, self._around)

    def _recall(self, layer: Any) -> None:
        """The layer is on the map already, so there is no draft until something is changed."""
        if self.drafts is None or self.keeping is not None or self.view.is_removing:
            return
        origin = None if layer is None or is_draft(layer) else Origin.of_layer(layer)
        if origin is None or origin.algorithm not in self._specs:
            return
        self._adopt(spelt_out(self._specs[origin.algorithm], origin), drafting=False)
        self.status.setText(f"The settings of {layer.name()}. Change one to see a draft.")

    def _show(self, draft: Draft) -> None:
        self.view.show(draft.path, is_sharper=draft.origin is self._shown)
        self._shown, layer = draft.origin, self.view.layers()[-1]
        self._around = replace(self._around, chosen=draft.report, is_full=draft.is_full)
        self._measure(self.origin.inputs().get("dem", layer))
        self.form.display(self.origin, self._around)
        self._bar.reset()
        state = "Full size." if draft.is_full else "A draft, on fewer cells."
        self.status.setText(" ".join([state, *draft.warnings]))

    def _measure(self, layer: Any) -> None:
        in_metres = QgsUnitTypes.fromUnitToUnitFactor(
            layer.crs().mapUnits(), QgsUnitTypes.DistanceUnit.DistanceMeters
        )
        self._around = replace(self._around, width=layer.extent().width() * in_metres or 1)
        if isinstance(layer, QgsRasterLayer) and self._measured != layer.id():
            self._measured = layer.id()
            found = layer.dataProvider().bandStatistics(1, sampleSize=20_000)
            self._around = replace(self._around, heights=(found.minimumValue, found.maximumValue))

    def _complain(self, code: str, message: str) -> None:
        self._bar.reset()
        self.status.setText(message)
        if code == "no-deno" and not self._has_asked:
            self._has_asked = True
            QTimer.singleShot(0, self._ask_for_deno)

    def _ask_for_deno(self) -> None:
        if ask_for_deno(self):
            self._adopt(self.origin, False)

    def _show_before(self) -> None:
        _, output = shown_output(self._spec()) or ("", {})
        self.view.show_before(self.origin.inputs().get(output.get("edits", "")))

    def _in_view(self) -> str:
        canvas = self._iface.mapCanvas()
        box, crs = canvas.extent(), crs_text(canvas.mapSettings().destinationCrs())
        bounds = [box.xMinimum(), box.yMinimum(), box.xMaximum(), box.yMaximum()]
        return extent_text([float(f"{bound:.7g}") for bound in bounds], crs)

    def _copy(self, write: Callable[[Spec, Origin], str]) -> None:
        QApplication.clipboard().setText(write(self._spec(), self.origin))
        names = ", ".join(unsaved(self.origin))
        self.status.setText(f"Copied. Save these to files first: {names}." if names else "Copied.")

    def _keep(self) -> None:
        try:
            self.keeping = Keeping(self._spec(), self.origin, self._kept)
        except QgsProcessingException as problem:
            self.status.setText(str(problem))
            return
        if self.drafts is not None:
            self.drafts.rest()
        self.buttons["Keep"].setEnabled(False)
        self.status.setText("Running at full size…")
        self.keeping.progressChanged.connect(lambda percent: self._bar.setValue(int(percent)))

    def _kept(self, layers: list[Any], problem: str) -> None:
        if layers:
            self.view.give_way(layers)
        self.keeping = None
        self.buttons["Keep"].setEnabled(True)
        self._complain("", problem or "Kept.")
        if layers and self.drafts is not None and not self.drafts.is_resting:
            # Something was changed meanwhile.
            self._adopt(self.origin, False)
