"""What the scripts that drive the live panel in the desktop share."""

import os
import sys
import time
import traceback
from pathlib import Path

from qgis.PyQt.QtCore import QEventLoop, QTimer
from qgis.PyQt.QtWidgets import QDockWidget
from qgis.utils import iface, loadPlugin, plugins, startPlugin

# What slots raised. QGIS would only show it in its message bar.
raised = []


def wait(is_done, seconds=120):
    loop, end = QEventLoop(), time.monotonic() + seconds
    timer = QTimer(interval=5)
    timer.timeout.connect(lambda: (raised or is_done() or time.monotonic() > end) and loop.quit())
    timer.start()
    loop.exec()
    assert not raised, raised[0]
    assert is_done(), "It did not happen in time."


def pause(seconds):
    end = time.monotonic() + seconds
    wait(lambda: time.monotonic() > end)


def choose(*titles):
    menu = iface.pluginMenu()
    for title in ("Terrarill", *titles):
        action = next(item for item in menu.actions() if item.text().startswith(title))
        menu = action.menu()
    action.trigger()


def open_panel():
    choose("Live Panel")
    wait(lambda: plugins["terrarill"]._panel.drafts is not None)
    return plugins["terrarill"]._panel


def pick(box, data):
    box.setCurrentIndex(box.findData(data))
    box.activated.emit(box.currentIndex())


def shoot(name):
    """Only where TERRARILL_SHOTS names a folder."""
    if "TERRARILL_SHOTS" in os.environ:
        iface.messageBar().clearWidgets()
        iface.mainWindow().findChild(QDockWidget, "Browser").hide()
        pause(0.6)
        wait(lambda: not iface.mapCanvas().isDrawing())
        iface.mainWindow().grab().save(f"{os.environ['TERRARILL_SHOTS']}/{name}.png")


def drive(visit):
    """Runs it once the desktop is up, and writes what it returns or raises to outcome.txt."""

    def main():
        sys.excepthook = lambda *error: raised.append("".join(traceback.format_exception(*error)))
        try:
            loadPlugin("terrarill")
            startPlugin("terrarill")
            iface.mainWindow().resize(1360, 820)
            Path("outcome.txt").write_text(visit())
        except BaseException:
            Path("outcome.txt").write_text(traceback.format_exc())
        os._exit(0)

    QTimer.singleShot(0, main)
