"""Follows the tutorial in the QGIS desktop, and saves its pictures in the current folder.

Start QGIS with the plugin on QGIS_PLUGINPATH, and with `--code` and this file.
"""

import os
import subprocess
import traceback
from typing import Any

from qgis.core import (
    QgsApplication,
    QgsFeature,
    QgsGeometry,
    QgsProject,
    QgsRectangle,
    QgsVectorLayer,
)
from qgis.gui import QgsAttributeEditorContext
from qgis.PyQt.QtCore import QEventLoop, QTimer
from qgis.PyQt.QtTest import QTest
from qgis.PyQt.QtWidgets import QComboBox, QDockWidget, QTreeView
from qgis.utils import iface, loadPlugin, plugins, startPlugin

PLACES = (
    (-122.0, 37.9, "Goldgate", "capital"),
    (-111.9, 40.8, "Saltmere", "town"),
    (-104.9, 39.7, "Highgate", "city"),
    (-122.4, 48.3, "Rainhaven", "town"),
    (-112.1, 36.1, "The Great Cleft", "dungeon"),
    (-106.0, 47.5, "Fort Lonesome", "castle"),
)


def pause(seconds: float) -> None:
    loop = QEventLoop()
    QTimer.singleShot(int(1000 * seconds), loop.quit)
    loop.exec()


def shoot(widget: Any, name: str) -> None:
    pause(3)
    widget.grab().save(f"qgis-{name}.png")


def run(name: str, picture: bool = False, **parameters: Any) -> Any:
    import processing

    iface.setActiveLayer(QgsProject.instance().layerTreeRoot().layerOrder()[0])
    dialog = processing.createAlgorithmDialog(f"terrarill:{name}", parameters)
    dialog.resize(900, 600)
    dialog.show()
    if picture:
        shoot(dialog, name)
    dialog.runButton().click()
    pause(1)
    while not dialog.runButton().isEnabled():
        pause(0.2)
    dialog.close()
    return iface.activeLayer()


def named(name: str) -> Any:
    return QgsProject.instance().mapLayersByName(name)[0]


def edit(hexes: Any) -> None:
    """Types a biome of the table into one hex's form, and a new name into another's."""
    hexes.startEditing()
    for x, y, name in ((-121.8, 46.5, "Volcano"), (-115.5, 45.5, "Haunted Forest")):
        place = QgsGeometry.fromWkt(f"POINT({x} {y})")
        feature = next(it for it in hexes.getFeatures() if it.geometry().contains(place))
        form = iface.getFeatureForm(hexes, feature)
        form.setMode(QgsAttributeEditorContext.Mode.SingleEditMode)
        form.resize(540, 780)
        form.show()
        form.activateWindow()
        box = form.findChild(QComboBox, "biome")
        pause(1)
        box.setFocus()
        pause(1)
        QTest.keyClicks(box.lineEdit(), name)
        box.completer().popup().hide()
        shoot(form, "form")
        form.accept()
    shoot(iface.mainWindow(), "hexes")
    hexes.commitChanges()


def draw_places() -> Any:
    layer = QgsVectorLayer(
        "Point?crs=EPSG:4326&field=name:string&field=kind:string", "Places", "memory"
    )
    for x, y, *attributes in PLACES:
        feature = QgsFeature(layer.fields())
        feature.setGeometry(QgsGeometry.fromWkt(f"POINT({x} {y})"))
        feature.setAttributes(attributes)
        layer.dataProvider().addFeature(feature)
    return QgsProject.instance().addMapLayer(layer)


def follow() -> None:
    loadPlugin("terrarill")
    startPlugin("terrarill")
    from terrarill.paths import ENGINE
    from terrarill.shading import add_shading

    window = iface.mainWindow()
    window.resize(1280, 800)
    window.findChild(QDockWidget, "Browser").hide()
    toolbox = window.findChild(QDockWidget, "ProcessingToolbox")
    toolbox.show()
    tree = toolbox.findChild(QTreeView)
    for row in range(tree.model().rowCount()):
        index = tree.model().index(row, 0)
        if index.data() == "Terrarill":
            tree.expandRecursively(index)
            tree.scrollTo(index, QTreeView.ScrollHint.PositionAtTop)
    # As the menu of the installed plugin loads it: in colour, and shaded.
    import processing

    sample = str(ENGINE / "data/samples/western_north_america.tif")
    copy = {"DEM": sample, "ITERATIONS": 0, "OUTPUT": os.path.abspath("sample.tif")}
    path = processing.run("terrarill:thermal-erosion", copy)["OUTPUT"]
    dem = iface.addRasterLayer(path, "Western North America")
    add_shading(dem)
    iface.messageBar().clearWidgets()
    shoot(window, "toolbox")

    run("climate", DEM=dem, WIND_DIRECTION=285)
    celsius, rain = (named(name) for name in ("Temperature", "Precipitation"))
    rivers = run("rivers", picture=True, DEM=dem, SEA_LEVEL=0)
    land = {"DEM": dem, "RIVERS": rivers, "TEMPERATURE": celsius, "PRECIPITATION": rain}
    hexes = run("die-drop-hexmap", **land, TABLE_BUILT_IN="earth", HEX_SIZE=120700.8)
    iface.mapCanvas().setExtent(QgsRectangle(-125, 42.5, -114, 49))
    iface.mapCanvas().refresh()
    iface.messageBar().clearWidgets()

    edit(hexes)
    page = os.path.abspath("tutorial-map.pdf")
    sheet = {"TITLE": "The Far West", "DEM": dem, "RIVERS": rivers, "PLACES": draw_places()}
    run("print-hexmap", HEXES=hexes, **sheet, PAPER="a3", OUTPUT=page)
    subprocess.run(["pdftoppm", "-r", "100", "-singlefile", "-png", page, page[:-4]], check=True)

    plugin = plugins["terrarill"]
    plugin._open_model()
    plugin._designer.resize(1100, 700)
    shoot(plugin._designer, "model")


def main() -> None:
    try:
        follow()
    except Exception:
        traceback.print_exc()
        os._exit(1)
    os._exit(0)


if QgsApplication.instance():
    QTimer.singleShot(0, main)
