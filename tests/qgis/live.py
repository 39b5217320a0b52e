"""Shapes terrain in the live panel, through its widgets. The folder holds dem.tif."""

import json
import os
import shlex
import subprocess
from pathlib import Path

import numpy
from driving import choose, drive, open_panel, pause, pick, shoot, wait
from osgeo import gdal
from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsGeometry,
    QgsProject,
    QgsRectangle,
    QgsVectorLayer,
    QgsVectorLayerUtils,
)
from qgis.gui import QgsGui
from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtTest import QTest
from qgis.PyQt.QtWidgets import QApplication
from qgis.utils import iface, unloadPlugin

project = QgsProject.instance()


def settle(panel):
    """The values or the features of the last draft."""
    pause(0.02)
    wait(panel.drafts.is_idle)
    assert panel.status.text().startswith("Full size"), panel.status.text()
    return contents(panel.view.layers()[-1])


def contents(layer):
    if isinstance(layer, QgsVectorLayer):
        return numpy.array([feature["biome"] for feature in layer.getFeatures()])
    return gdal.Open(layer.source()).ReadAsArray()


def same(a, b):
    return numpy.array_equal(a, b)


def type_in(panel, name, text):
    box = panel.form.controls[name].box
    box.selectAll()
    QTest.keyClicks(box, text)
    QTest.keyClick(box, Qt.Key.Key_Return)


def keep(panel):
    before = set(project.mapLayers())
    panel.buttons["Keep"].click()
    wait(lambda: panel.keeping is None)
    assert panel.status.text() == "Kept.", panel.status.text()
    added = [project.mapLayer(key) for key in set(project.mapLayers()) - before]
    return min(added, key=lambda layer: len(layer.name()))


def history():
    if hasattr(QgsGui, "historyProviderRegistry"):
        return str([item.entry for item in QgsGui.historyProviderRegistry().queryEntries()])
    from processing.core.ProcessingLog import ProcessingLog

    return str([item.text for item in ProcessingLog.getLogEntries()])


def copied(panel, index):
    panel.buttons["Copy"].menu().actions()[index].trigger()
    return QApplication.clipboard().text()


def engine(*words):
    from terrarill.paths import ENGINE

    main = [
        "deno",
        "run",
        "-A",
        "-c",
        str(ENGINE / "deno.json"),
        str(ENGINE / "processing/main.ts"),
    ]
    subprocess.run([*main, *words, "--quiet", "--overwrite"], check=True)


def erode():
    dem = iface.addRasterLayer(os.path.abspath("dem.tif"), "Mountains")
    panel, sides = open_panel(), []
    panel.drafts.drafted.connect(lambda _: sides.append(panel.view.layers()[-1].width()))
    assert panel.form.controls["dem"].box.currentLayer() is dem
    first = settle(panel)
    assert sides == [256, dem.width()], sides
    assert all(not button.icon().isNull() for button in panel.seeds.buttons)
    shoot("erosion")

    # A drag ends in the land of its last value.
    slider = panel.form.controls["duration"].slider
    for tick in range(150, 60, -10):
        slider.setValue(tick)
        pause(0.03)
    gentle = settle(panel)
    assert 0 < abs(gentle - contents(dem)).mean() < abs(first - contents(dem)).mean()
    QTest.mousePress(panel.buttons["Before"], Qt.MouseButton.LeftButton)
    assert same(contents(panel.view.layers()[-1]), contents(dem))
    shoot("before")
    QTest.mouseRelease(panel.buttons["Before"], Qt.MouseButton.LeftButton)
    assert same(contents(panel.view.layers()[-1]), gentle)

    project.write("saved.qgs")
    saved = QgsProject()
    assert saved.read("saved.qgs") and list(saved.mapLayers()) == [dem.id()]
    assert len(saved.layerTreeRoot().children()) == 1
    iface.setActiveLayer(panel.view.layers()[-1])
    stray = iface.addRasterLayer(dem.source(), "In the draft's group")
    assert project.write("saved.qgs") and saved.read("saved.qgs")
    assert saved.layerTreeRoot().findLayerIds() == [stray.id(), dem.id()]
    project.removeMapLayer(stray.id())
    engine(*shlex.split(copied(panel, 0))[1:])
    assert same(gdal.Open("river-erosion.tif").ReadAsArray(), gentle)
    Path("a.json").write_text(json.dumps({"version": 1, "steps": [json.loads(copied(panel, 1))]}))
    engine("run", "a.json", "a")
    assert same(gdal.Open("a/river-erosion.tif").ReadAsArray(), gentle)
    kept = keep(panel)
    assert same(contents(kept), gentle) and "terrarill:river-erosion" in history()
    assert not panel.view.layers()

    panel.buttons["Undo"].click()
    assert same(settle(panel), first)
    panel.seeds.buttons[1].click()
    assert not same(settle(panel), first)
    if "TERRARILL_SHOTS" not in os.environ:
        panel.seeds.seeds = []  # From here on, thumbnails would only cost time.
    assert keep(panel).name() == "Eroded terrain 2 (seed 3)"
    groups = [node.name() for node in project.layerTreeRoot().children()]
    assert groups == ["Eroded terrain 2 (seed 3)", "Eroded terrain", "Mountains"], groups
    shoot("kept")
    for layer in (kept, iface.addRasterLayer(os.path.abspath("river-erosion.tif"), "From a shell")):
        panel.change("duration", 1)
        iface.setActiveLayer(dem)
        iface.setActiveLayer(layer)
        panel.change("dem", dem)
        assert same(settle(panel), gentle)

    type_in(panel, "duration", "-5")
    wait(lambda: "“Duration” must be" in panel.status.text())
    shoot("error")
    type_in(panel, "duration", "2,500")
    panel.buttons["Keep"].click()
    assert panel.keeping is None and "must be a number" in panel.status.text()
    type_in(panel, "duration", "5000")
    worn = settle(panel)
    panel.drafts.server.process.kill()
    panel.change("seed", 1)
    assert same(settle(panel), worn)
    project.removeMapLayer(dem.id())
    wait(lambda: "needs" in panel.status.text())
    assert panel.form.controls["dem"].box.currentLayer() is None
    return panel


def sketch():
    iface.newProject()
    choose("Add Sample Sketch")
    land, panel = iface.activeLayer(), open_panel()
    assert panel.origin.algorithm == "sketch-terrain" and len(panel.origin.layers) == 6
    type_in(panel, "cellSize", "1.1km" if "TERRARILL_SHOTS" not in os.environ else "350")
    pick(panel.form.controls["preset"].box, "young-gorges")
    assert panel.form.controls["age"].box.text() == "0.1"
    before = settle(panel)
    land.startEditing()
    corner = next(land.getFeatures()).geometry().vertexAt(6)
    land.moveVertex(corner.x(), corner.y() - 30_000, 1, 6)
    moved = settle(panel)
    assert (moved > 0).sum() > 1.01 * (before > 0).sum()
    shoot("sketch")
    copied(panel, 0)
    assert "Save these to files first: Land" in panel.status.text()
    assert same(contents(keep(panel)), moved)
    islet = QgsGeometry.fromRect(QgsRectangle(305_000, 4_085_000, 330_000, 4_110_000))
    land.addFeature(QgsVectorLayerUtils.createFeature(land, islet))
    assert not same(settle(panel), moved)
    land.rollBack()
    return panel


def others():
    iface.newProject()
    dem, panel = iface.addRasterLayer(os.path.abspath("dem.tif"), "Mountains"), open_panel()
    for index in range(panel.tools.count()):
        pick(panel.tools, panel.tools.itemData(index))
    for tool, name in (
        ("sea-level", "seaLevel"),
        ("die-drop-hexmap", "hexSize"),
        ("noise-terrain", "wavelength"),
    ):
        pick(panel.tools, tool)
        if tool == "noise-terrain":
            panel.form.controls["extent"].layout().itemAt(1).widget().click()
        before = settle(panel)
        panel.form.controls[name].slider.setValue(120)
        after = settle(panel)
        assert not same(before, after), tool
        shoot(tool)
        assert same(contents(keep(panel)), after), tool
        iface.setActiveLayer(dem)
    return panel


def view_in_3d():
    (terrain,) = project.mapLayersByName("Flooded terrain")
    project.setCrs(QgsCoordinateReferenceSystem("EPSG:32613"))
    iface.setActiveLayer(terrain)
    choose("View in 3D")
    assert "3D Map 1" in [widget.windowTitle() for widget in QApplication.allWidgets()]
    if hasattr(project, "elevationProperties"):
        assert project.elevationProperties().terrainProvider().layer() is terrain


def visit():
    for part in (erode, sketch, others):
        panel = part()
        scratch, process = panel.drafts.scratch, panel.drafts.server.process.processId()
        assert len(list(scratch.glob("*/draft.*"))) <= 6
        panel.close()
        assert not scratch.exists() and not Path(f"/proc/{process}").exists()
        assert not project.layerTreeRoot().findGroup("Terrarill draft")
    view_in_3d()
    assert unloadPlugin("terrarill")
    return "passed"


drive(visit)
