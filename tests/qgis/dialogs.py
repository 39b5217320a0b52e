"""Opens the dialogs as the toolbox does, at first without Deno. The folder holds dem.tif."""

import os
from pathlib import Path

from driving import drive, open_panel, pause, pick, shoot, wait
from qgis.core import QgsApplication, QgsProcessingContext
from qgis.PyQt.QtCore import QTimer
from qgis.PyQt.QtWidgets import QApplication, QLabel, QLineEdit
from qgis.utils import iface


def shoot_window(window, name):
    if "TERRARILL_SHOTS" in os.environ:
        window.grab().save(f"{os.environ['TERRARILL_SHOTS']}/{name}.png")


def open_dialog(name):
    algorithm = QgsApplication.processingRegistry().createAlgorithmById(f"terrarill:{name}")
    assert algorithm.canExecute()[0]
    dialog = algorithm.createCustomParametersWidget(iface.mainWindow())
    dialog.resize(900, 720)
    dialog.show()
    pause(0.1)
    return dialog


def without_deno(action):
    """Deno appears in a usual place while the dialog that asks for it is up."""
    from terrarill import deno

    program, usual, asked = deno.find_deno(), deno.usual_places, []
    link = Path("home/deno").absolute()
    link.parent.mkdir(exist_ok=True)
    deno.usual_places = lambda: [link.parent]

    def install():
        dialog = QApplication.activeModalWidget()
        if dialog is not None and not asked:
            asked.append(dialog.command.text())
            shoot_window(dialog, "no-deno")
            link.symlink_to(program)

    timer = QTimer(interval=200)
    timer.timeout.connect(install)
    timer.start()
    result = action()
    timer.stop()
    assert asked == [deno.install_advice()[1]], asked
    deno.usual_places = usual
    link.unlink()
    return result


def drafted_panel():
    panel = open_panel()
    wait(lambda: panel.status.text().startswith("Full size"), 40)
    return panel


def visit():
    iface.addRasterLayer(str(Path("dem.tif").absolute()), "dem")
    dialog = without_deno(lambda: open_dialog("thermal-erosion"))
    wrappers = dialog.mainWidget().wrappers
    angle, presets = (wrappers[key].wrappedWidget() for key in ("TALUS_ANGLE", "PRESET"))
    assert (angle.text(), presets.currentText()) == ("Automatic", "None")
    presets.setCurrentText("Thin ridges")
    angle.setValue(20)
    wrappers["OUTPUT"].setParameterValue(str(Path("thin.tif").absolute()), QgsProcessingContext())
    dialog.runButton().click()
    wait(dialog.wasExecuted, 40)
    dialog.close()

    for name in ("river-erosion", "die-drop-hexmap", "noise-terrain"):
        dialog = open_dialog(name)
        shoot_window(dialog, name)
        texts = [it.text() for it in dialog.mainWidget().findChildren((QLabel, QLineEdit))]
        for clutter in ("Not set", "[optional]", "^", ".0000000"):
            assert not [text for text in texts if clutter in text], (clutter, texts)
        assert dialog.createProcessingParameters().get("EXTENT") is None
        dialog.close()

    panel = without_deno(drafted_panel)
    shoot("panel")
    panel.choose("sea-level")
    pick(panel.form.controls["preset"].box, "archipelago")
    assert panel.origin.values["landPercent"] == 15
    panel.change("seaLevel", 3000)
    assert "landPercent" not in panel.origin.values
    return "passed"


drive(visit)
