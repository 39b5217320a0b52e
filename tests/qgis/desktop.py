"""A first visit to the desktop: install terrarill.zip, then erode a sample and roll a hex map."""

import os
import traceback
from pathlib import Path
from unittest.mock import patch

from qgis.core import QgsApplication, QgsFeature, QgsGeometry, QgsProcessingContext, QgsProject
from qgis.PyQt.QtCore import QEventLoop, QTimer
from qgis.PyQt.QtWidgets import QApplication, QFileDialog, QTextEdit
from qgis.utils import iface, plugins, unloadPlugin


def choose(menu, *titles):
    for title in titles:
        action = next(item for item in menu.actions() if item.text().startswith(title))
        menu = action.menu()
    action.trigger()


def finish(dialog):
    loop = QEventLoop()
    timer = QTimer(interval=50, timeout=lambda: dialog.runButton().isEnabled() and loop.quit())
    dialog.runButton().click()
    timer.start()
    loop.exec()


def press_run(name, **changed):
    """The layers that the algorithm's dialog adds."""
    import processing

    project = QgsProject.instance()
    before = set(project.mapLayers())
    dialog = processing.createAlgorithmDialog(f"terrarill:{name}", changed)
    dialog.show()
    finish(dialog)
    assert dialog.results(), dialog.findChild(QTextEdit, "txtLog").toPlainText()
    dialog.close()
    added = map(project.mapLayer, set(project.mapLayers()) - before)
    return [layer for layer in added if not layer.name().endswith("(shading)")]


def run_batch(sample):
    from processing.gui.BatchAlgorithmDialog import BatchAlgorithmDialog

    tool = QgsApplication.processingRegistry().createAlgorithmById("terrarill:thermal-erosion")
    dialog = BatchAlgorithmDialog(tool, iface.mainWindow())
    dialog.show()
    panel = dialog.mainWidget()
    panel.addRow()
    column, paths = panel.parameter_to_column, [Path(f"batch{row}.tif") for row in (0, 1)]
    for row, path in enumerate(paths):
        panel.wrappers[row][column["DEM"]].setParameterValue(sample, QgsProcessingContext())
        panel.wrappers[row][column["ITERATIONS"]].setParameterValue(row, QgsProcessingContext())
        panel.tblParameters.cellWidget(row + 1, column["OUTPUT"]).setValue(str(path.absolute()))
    finish(dialog)
    assert paths[0].read_bytes() != paths[1].read_bytes()


def draw_a_sketch():
    """As the tutorial does. The file dialog is the system's, and cannot be driven."""
    QgsProject.instance().clear()
    with patch.object(QFileDialog, "getSaveFileName", return_value=(os.path.abspath("mine"), "")):
        choose(iface.pluginMenu(), "Terrarill", "New Sketch")
    land, box = iface.activeLayer(), iface.mapCanvas().extent().scaled(0.5)
    assert land.name() == "Land" and land.isEditable() and 1e5 < 2 * box.width() < 1e6
    feature = QgsFeature(land.fields())
    feature.setGeometry(QgsGeometry.fromRect(box))
    land.addFeature(feature)
    choose(iface.pluginMenu(), "Terrarill", "Terrain from")
    (dialog,) = [
        widget
        for widget in QApplication.topLevelWidgets()
        if widget.isVisible() and "sketch" in widget.windowTitle()
    ]
    finish(dialog)
    assert dialog.results(), dialog.findChild(QTextEdit, "txtLog").toPlainText()
    terrain = QgsProject.instance().mapLayersByName("Terrain")[0]
    assert terrain.dataProvider().sample(box.center(), 1)[0] > 0
    assert terrain.extent().contains(box)
    dialog.close()
    land.rollBack()


def visit():
    import pyplugin_installer

    pyplugin_installer.instance().installFromZipFile(os.path.abspath("terrarill.zip"))
    from terrarill import paths

    assert paths.IS_BUNDLED and Path.cwd() in paths.ENGINE.parents
    choose(iface.pluginMenu(), "Terrarill", "Add Sample Terrain", "Western")
    sample = iface.activeLayer()
    assert sample.renderer().type() == "singlebandpseudocolor"
    assert QgsProject.instance().mapLayersByName("Western North America (shading)")

    (eroded,) = press_run("thermal-erosion", PREVIEW=os.path.abspath("preview.png"))
    assert eroded.renderer().type() == "singlebandpseudocolor"
    assert eroded.extent() == sample.extent()

    layers = press_run("die-drop-hexmap", DEM=eroded, MAP=os.path.abspath("map.png"))
    hexes = next(layer for layer in layers if "label" in layer.fields().names())
    assert hexes.featureCount() > 100 and hexes.labelsEnabled()
    assert hexes.renderer().classAttribute() == "biome"
    for picture in ("preview.png", "map.png"):
        assert Path(picture).read_bytes().startswith(b"\x89PNG")
    # These load packages that nothing else does, each with files of its own.
    press_run("print-hexmap", HEXES=hexes, OUTPUT=os.path.abspath("map.pdf"))
    press_run("export-heightmap", DEM=eroded, ENGINE="godot", OUTPUT=os.path.abspath("land.exr"))
    # Another datum takes GDAL and its database of CRSs.
    (grid,) = press_run("hex-grid", DEM=eroded, CRS="EPSG:26711")
    assert grid.crs().authid() == "EPSG:26711" and grid.featureCount()
    run_batch(sample)
    assert not list(Path(os.environ["DENO_DIR"]).glob("npm/*/*"))

    draw_a_sketch()

    choose(iface.pluginMenu(), "Terrarill", "Open the Example Model")
    assert plugins["terrarill"]._designer.model().childAlgorithms()
    assert unloadPlugin("terrarill")
    assert QgsApplication.processingRegistry().providerById("terrarill") is None


def main():
    try:
        visit()
        Path("outcome.txt").write_text("passed")
    except BaseException:
        Path("outcome.txt").write_text(traceback.format_exc())
    os._exit(0)


QTimer.singleShot(0, main)
