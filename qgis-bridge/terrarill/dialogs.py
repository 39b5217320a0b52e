"""Processing's own dialog in plainer words, and the dialog that helps to get Deno."""

from __future__ import annotations

from typing import Any

from qgis.core import QgsProcessingException
from qgis.PyQt.QtCore import QCoreApplication, Qt, QTimer, QUrl
from qgis.PyQt.QtGui import QDesktopServices, QFontDatabase
from qgis.PyQt.QtWidgets import (
    QApplication,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QDoubleSpinBox,
    QFileDialog,
    QLabel,
    QLineEdit,
    QSpinBox,
    QVBoxLayout,
)

from . import settings
from .deno import NOT_FOUND, find_deno, install_advice
from .wording import AUTOMATIC

_LOOK_MS = 1500


def algorithm_dialog(algorithm: Any, parent: Any) -> Any:
    from processing.gui.AlgorithmDialog import AlgorithmDialog

    dialog = AlgorithmDialog(algorithm, parent=parent)
    panel = dialog.mainWidget()
    optional = QCoreApplication.translate("QObject", "optional")
    for label in panel.findChildren(QLabel):
        if label.text().endswith(f" [{optional}]"):
            label.setText(label.text().removesuffix(f" [{optional}]"))
    for box in panel.findChildren((QSpinBox, QDoubleSpinBox)):
        if box.specialValueText().strip("\u2063"):  # With which QGIS marks a blank one.
            box.setSpecialValueText(AUTOMATIC)
    not_set = QCoreApplication.translate("QgsProcessingExtentWidgetWrapper", "Not set")
    for line in panel.findChildren(QLineEdit):
        if line.property("nullValue") == not_set:
            line.setProperty("nullValue", AUTOMATIC)
            line.setText(line.text().replace(not_set, AUTOMATIC))
    for name, wrapper in panel.wrappers.items():
        definition = wrapper.parameterDefinition()
        if definition.type() == "enum" and definition.defaultValue() is None:
            box = wrapper.wrappedWidget()
            if isinstance(box, QComboBox) and box.count() > len(definition.options()):
                box.setItemText(0, "None" if name == "PRESET" else AUTOMATIC)
    return dialog


def deno_problem() -> str:
    """Why there is no Deno to run, or nothing."""
    try:
        find_deno()
    except QgsProcessingException as problem:
        return str(problem)
    return ""


def ask_for_deno(parent: Any) -> bool:
    """Whether there is a Deno, if need be after the user has fetched one."""
    return not deno_problem() or bool(DenoDialog(parent).exec())


class DenoDialog(QDialog):  # type: ignore[misc]
    """Closes by itself as soon as Deno is there."""

    def __init__(self, parent: Any) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Terrarill needs Deno")
        self.setMinimumWidth(520)
        terminal, command = install_advice()
        self.command = QLineEdit(command, readOnly=True)
        self.command.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.status = QLabel(wordWrap=True, textFormat=Qt.TextFormat.PlainText)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        buttons.rejected.connect(self.reject)
        for title, action in (
            ("Copy the Command", lambda: QApplication.clipboard().setText(command)),
            ("Open deno.com", lambda: QDesktopServices.openUrl(QUrl("https://deno.com"))),
            ("Locate Deno…", self._locate),
        ):
            buttons.addButton(title, QDialogButtonBox.ButtonRole.ActionRole).clicked.connect(action)
        why = "Terrarill's engine runs on Deno, a free program that is installed once."
        column = QVBoxLayout(self)
        column.setSpacing(12)
        for widget in (QLabel(f"{why}\nPaste this into {terminal}:"), self.command, self.status):
            column.addWidget(widget)
        column.addWidget(buttons)
        self._timer = QTimer(self, interval=_LOOK_MS)
        self._timer.timeout.connect(self._look)
        self._timer.start()
        self._look()

    def _look(self) -> None:
        problem = deno_problem()
        waiting = "This closes once Deno is there. QGIS needs no restart."
        self.status.setText(waiting if problem == NOT_FOUND else f"{problem}\n\n{waiting}")
        if not problem:
            self.accept()

    def _locate(self) -> None:
        self._timer.stop()
        path, _ = QFileDialog.getOpenFileName(self, "The Deno program")
        if path:
            settings.set_deno_path(path)
        self._timer.start()
        self._look()
