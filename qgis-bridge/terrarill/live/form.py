"""The controls of one algorithm, from its declaration."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import Any, Callable

from qgis.gui import QgsCollapsibleGroupBoxBasic
from qgis.PyQt.QtCore import pyqtSignal
from qgis.PyQt.QtWidgets import QFormLayout, QVBoxLayout, QWidget

from ..origin import Origin
from ..spec import Spec, with_unit
from .controls import Control, Surroundings, control_for


class Form(QWidget):  # type: ignore[misc]
    changed = pyqtSignal(str, object)

    def __init__(self, spec: Spec, in_view: Callable[[], str]) -> None:
        super().__init__()
        self.controls: dict[str, Control] = {}
        self.more = QgsCollapsibleGroupBoxBasic("Advanced")
        main, advanced, column = QFormLayout(), QFormLayout(self.more), QVBoxLayout(self)
        for name, parameter in spec["parameters"].items():
            control = control_for(name, parameter, in_view)
            if control is not None:
                self.controls[name] = control
                control.changed.connect(partial(self.changed.emit, name))
                rows = advanced if parameter.get("advanced") else main
                rows.addRow(with_unit(parameter), control)
        column.addLayout(main)
        column.addWidget(self.more)
        column.addStretch()
        self.more.setCollapsed(True)
        self.more.setVisible(advanced.rowCount() > 0)

    def display(self, origin: Origin, around: Surroundings) -> None:
        inputs = origin.inputs()
        for name, control in self.controls.items():
            value = origin.values.get(name, control.parameter.get("default"))
            is_layer = control.parameter["kind"] in ("raster", "mask", "vector")
            control.display(
                inputs.get(name) if is_layer else value, around.chosen.get(name), around
            )


def spelt_out(spec: Spec, origin: Origin) -> Origin:
    """A run's settings as the panel holds them: a preset by its name, and with its values."""
    known = spec["parameters"]
    values = {name: value for name, value in origin.values.items() if name in known}
    given = values.pop("preset", None)
    for name, preset in known.get("preset", {}).get("presets", {}).items():
        if given in (name, preset["label"]):
            values = {**preset["values"], **values, "preset": name}
    return replace(origin, values={k: v for k, v in values.items() if k not in origin.layers})


def with_preset(spec: Spec, origin: Origin, name: str | None) -> Origin:
    """Its values go on the sliders, and those of the other presets come off."""
    presets = spec["parameters"]["preset"]["presets"]
    values: dict[str, Any] = {key: None for item in presets.values() for key in item["values"]}
    values.update(presets[name]["values"] if name else {}, preset=name)
    for key, value in values.items():
        origin = without_rivals(spec, origin, key, value).with_value(key, value)
    return origin


def without_rivals(spec: Spec, origin: Origin, name: str, value: Any) -> Origin:
    """Of two parameters that say the same, the one set last counts."""
    parameters = spec["parameters"]
    for other, parameter in parameters.items():
        is_rival = name == parameter.get("rival") or other == parameters[name].get("rival")
        if is_rival and value is not None:
            origin = origin.with_value(other, None).with_value("preset", None)
    return origin
