"""Times the live panel on dem.tif, for tests/bench/live.bench.ts."""

import json
import os
import statistics
import time
from pathlib import Path

from driving import drive, open_panel, pause, wait
from qgis.PyQt.QtCore import QTimer
from qgis.utils import iface

CHANGES = 500


def megabytes(process):
    return int(Path(f"/proc/{process}/statm").read_text().split()[1]) * 4096 / 1e6


def visit():
    iface.addRasterLayer(os.path.abspath("dem.tif"), "DEM")
    panel, drafts, pictures, beats = open_panel(), [], [], []
    panel.drafts.drafted.connect(lambda draft: drafts.append(draft.origin))
    iface.mapCanvas().mapCanvasRefreshed.connect(lambda: pictures.append(drafts[-1:]))
    wait(lambda: drafts and panel.drafts.is_idle())
    slider = panel.form.controls["duration"].slider

    def change(tick):
        """The seconds until the canvas has drawn a draft of it."""
        start = time.monotonic()
        slider.setValue(tick)
        wait(lambda: pictures[-1] == [panel.origin])
        return time.monotonic() - start

    heart = QTimer(interval=10, timeout=lambda: beats.append(time.monotonic()))
    heart.start()
    seconds = []
    for turn in range(12):
        # Each interrupts the sharpening at another point.
        seconds.append(change(96 + turn % 8))
        pause(0.5 * turn)
    heart.stop()

    memory = []
    for turn in range(CHANGES):
        change(96 + turn % 8)
        memory.append([megabytes("self"), megabytes(panel.drafts.server.process.processId())])

    panel.change("duration", None)
    start = time.monotonic()
    panel.buttons["Keep"].click()
    wait(lambda: panel.keeping is None)
    assert panel.status.text() == "Kept.", panel.status.text()
    figures = {
        "first": statistics.median(seconds),
        "slowest": max(seconds),
        "full": time.monotonic() - start,
        "stall": max(later - earlier for earlier, later in zip(beats, beats[1:])),
        # Memory rises and falls with each collection of garbage.
        "memory": [list(map(max, zip(*part))) for part in (memory[50:150], memory[-100:])],
    }
    return json.dumps(figures)


drive(visit)
