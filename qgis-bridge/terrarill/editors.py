"""Lets the drop-down of biomes take a new name, which none of QGIS's own widgets does."""

from __future__ import annotations

from functools import partial
from typing import Any

from qgis.gui import QgsEditorWidgetWrapper
from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtWidgets import QComboBox, QCompleter

# The engine's style sets this on a value map. Without the plugin, that is a plain drop-down.
_TAKES_NEW = "terrarillTakesNew"


def open_to_new_names(_left: Any, focused: Any) -> None:
    """For QApplication.focusChanged, which reaches forms and the attribute table alike."""
    if not isinstance(focused, QComboBox) or focused.isEditable():
        return
    wrapper = QgsEditorWidgetWrapper.fromWidget(focused)
    if wrapper is None or not wrapper.config().get(_TAKES_NEW):
        return
    focused.setEditable(True)
    focused.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
    focused.completer().setCompletionMode(QCompleter.CompletionMode.PopupCompletion)
    focused.lineEdit().selectAll()
    focused.lineEdit().textEdited.connect(partial(_choose, focused, focused.count()))


def _choose(box: Any, listed: int, text: str) -> None:
    """The value of the field is that of the current item, so a last item follows the typing."""
    name, cursor = text.strip(), box.lineEdit().cursorPosition()
    index = box.findText(name, Qt.MatchFlag.MatchFixedString)
    if not 0 <= index < listed:
        index = listed
        if box.count() == listed:
            box.addItem("")
        box.setItemText(index, name)
        box.setItemData(index, name)
    box.setCurrentIndex(index)
    box.lineEdit().setText(text)
    box.lineEdit().setCursorPosition(cursor)
    QgsEditorWidgetWrapper.fromWidget(box).emitValueChanged()
