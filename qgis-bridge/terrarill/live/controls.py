"""A widget for each kind of parameter."""

from __future__ import annotations

import contextlib
import math
from dataclasses import dataclass
from html import escape
from typing import Any, Callable

from qgis.core import QgsMapLayerProxyModel, QgsProject
from qgis.gui import QgsFilterLineEdit, QgsMapLayerComboBox
from qgis.PyQt.QtCore import Qt, pyqtSignal
from qgis.PyQt.QtWidgets import QCheckBox, QComboBox, QHBoxLayout, QSlider, QToolButton, QWidget

from ..shading import is_shading
from ..spec import Spec
from ..wording import AUTOMATIC
from .view import is_draft

_TICKS = 200
_FILTERS = QgsMapLayerProxyModel.Filter
_LAYER_FILTERS = {
    "raster": _FILTERS.RasterLayer,
    "mask": _FILTERS.RasterLayer | _FILTERS.PolygonLayer,
    "point": _FILTERS.PointLayer,
    "line": _FILTERS.LineLayer,
    "polygon": _FILTERS.PolygonLayer,
}


@dataclass(frozen=True)
class Surroundings:
    """What the last draft showed, for sliders that have no limits of their own."""

    # What the engine chose for each parameter that is automatic, and whether on all the cells.
    chosen: dict[str, Any]
    is_full: bool = False
    heights: tuple[float, float] = (0, 1000)
    width: float = 30_000


class Control(QWidget):  # type: ignore[misc]
    # With None for automatic.
    changed = pyqtSignal(object)

    def __init__(self, parameter: Spec) -> None:
        super().__init__()
        self.parameter = parameter
        self.setToolTip(f"<p>{escape(parameter['help'])}</p>")
        QHBoxLayout(self).setContentsMargins(0, 0, 0, 0)

    def add(self, widget: Any, stretch: int = 1) -> Any:
        self.layout().addWidget(widget, stretch)
        return widget

    def display(self, value: Any, chosen: Any, around: Surroundings) -> None:
        """Without a signal. `chosen` is what the engine made of an automatic value."""
        raise NotImplementedError


class Text(Control):
    def __init__(self, parameter: Spec) -> None:
        super().__init__(parameter)
        self.box = self.add(QgsFilterLineEdit(), 2)
        self.box.setMinimumWidth(105)
        self.box.editingFinished.connect(self._accept)
        self.box.cleared.connect(lambda: self.changed.emit(None))

    def display(self, value: Any, chosen: Any, around: Surroundings) -> None:
        if not (self.box.hasFocus() and self.box.isModified()):
            self.box.setText(_text(value))
        has_chosen = around.is_full and chosen is not None
        self.box.setPlaceholderText(f"Auto: {_text(chosen, 3)}" if has_chosen else AUTOMATIC)

    def parse(self, text: str) -> Any:
        return text

    def _accept(self) -> None:
        if self.box.isModified():
            self.box.setModified(False)
            self.changed.emit(self.parse(self.box.text()) if self.box.text().strip() else None)


class Extent(Text):
    def __init__(self, parameter: Spec, in_view: Callable[[], str]) -> None:
        super().__init__(parameter)
        button = self.add(QToolButton(text="Use the view"), 0)
        button.clicked.connect(lambda: self.changed.emit(in_view()))


class Number(Text):
    """The box takes any value, and a unit; the slider covers the usual ones."""

    def __init__(self, parameter: Spec) -> None:
        super().__init__(parameter)
        self.slider = QSlider(Qt.Orientation.Horizontal, maximum=_TICKS, pageStep=_TICKS // 10)
        self.slider.setMinimumWidth(90)
        self.layout().insertWidget(0, self.slider, 3)
        self.slider.valueChanged.connect(self._slide)
        self._span: tuple[float, float, bool] | None = None

    def display(self, value: Any, chosen: Any, around: Surroundings) -> None:
        super().display(value, chosen, around)
        # The ends stay put once the slider is in use.
        if self.slider.isSliderDown():
            return
        at = next((it for it in (value, chosen) if isinstance(it, (int, float))), None)
        if value is None or self._span is None:
            self._span = _span(self.parameter, at, around)
        low, high, is_geometric = self._span
        scale = math.log if is_geometric else float
        inside = min(high, max(low, low if at is None else at))
        self.slider.blockSignals(True)
        share = (scale(inside) - scale(low)) / (scale(high) - scale(low))
        self.slider.setValue(round(_TICKS * share))
        self.slider.blockSignals(False)

    def parse(self, text: str) -> Any:
        with contextlib.suppress(ValueError):
            return float(text) if math.isfinite(float(text)) else text
        return text

    def _slide(self, tick: int) -> None:
        (low, high, is_geometric), share = self._span or (0, 1, False), tick / _TICKS
        if is_geometric:
            value = float(f"{low * (high / low) ** share:.2g}")
        else:
            value = round(low + share * (high - low), 2 - math.floor(math.log10(high - low)))
        if self.parameter["kind"] == "integer":
            value = round(value)
        self.changed.emit(min(self.parameter.get("max", value), max(low, value) if tick else low))


class Choice(Control):
    def __init__(self, parameter: Spec) -> None:
        super().__init__(parameter)
        self.box = self.add(QComboBox())
        presets = parameter.get("presets", {})
        if "default" not in parameter:
            self.box.addItem("None" if presets else AUTOMATIC, None)
        for name in parameter.get("choices") or parameter.get("builtIn") or presets:
            self.box.addItem(presets[name]["label"] if presets else name, name)
        self.box.activated.connect(lambda: self.changed.emit(self.box.currentData()))

    def display(self, value: Any, chosen: Any, around: Surroundings) -> None:
        self.box.setCurrentIndex(max(0, self.box.findData(value)))


class Switch(Control):
    def __init__(self, parameter: Spec) -> None:
        super().__init__(parameter)
        self.box = self.add(QCheckBox())
        self.box.clicked.connect(self.changed.emit)

    def display(self, value: Any, chosen: Any, around: Surroundings) -> None:
        self.box.setChecked(bool(value))


class Layer(Control):
    def __init__(self, parameter: Spec) -> None:
        super().__init__(parameter)
        self.box = self.add(QgsMapLayerComboBox())
        self.box.setFilters(_LAYER_FILTERS[parameter.get("geometry") or parameter["kind"]])
        self.box.setAllowEmptyLayer(True)
        self.box.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.box.activated.connect(lambda: self.changed.emit(self.box.currentLayer()))

    def display(self, value: Any, chosen: Any, around: Surroundings) -> None:
        layers = QgsProject.instance().mapLayers().values()
        self.box.setExceptedLayerList([it for it in layers if is_draft(it) or is_shading(it)])
        self.box.setLayer(value)


def control_for(name: str, parameter: Spec, in_view: Callable[[], str]) -> Control | None:
    """None for what only the dialog takes: files and the user's own tables."""
    kind = parameter["kind"]
    if kind in ("number", "integer", "field"):
        return Text(parameter) if name == "seed" else Number(parameter)
    if kind in ("choice", "preset") or "builtIn" in parameter:
        return Choice(parameter)
    if kind in ("raster", "mask", "vector"):
        return Layer(parameter)
    if kind == "extent":
        return Extent(parameter, in_view)
    if kind in ("text", "range", "point", "crs"):
        return Text(parameter)
    return Switch(parameter) if kind == "boolean" else None


def _span(parameter: Spec, at: float | None, around: Surroundings) -> tuple[float, float, bool]:
    """The ends of a slider, and whether it runs in equal ratios."""
    least, most = parameter.get("min", parameter.get("above")), parameter.get("max", math.inf)
    if "usual" in parameter:
        low, high = parameter["usual"]
        return low, high, low > 0 and high > 20 * low
    if least is None and parameter["unit"] == "m":
        return around.heights[0], max(around.heights[1], around.heights[0] + 1), False
    if least is not None and most - least <= 360:
        return least + ("above" in parameter) * (most - least) / 100, most, False
    if not at or at < 0:
        if parameter["unit"] != "m":
            return least or 0, min(most, (least or 0) + 100), False
        at = around.width / 200
    low = float(f"{at / 10:.2g}")
    low = max(1, round(low)) if parameter["kind"] == "integer" else low
    return max(least or 0, low), min(most, 10 * at), True


def _text(value: Any, digits: int = 10) -> str:
    if isinstance(value, list):
        return ",".join(map(_text, value))
    if isinstance(value, (int, float)):
        return f"{float(f'{value:.{digits}g}'):.10g}"
    return "" if value is None else str(value)
