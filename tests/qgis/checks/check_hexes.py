"""A hex map that is edited in QGIS, and then printed."""

from pathlib import Path

from qgis.core import QgsFeatureRequest, QgsVectorLayer
from qgis.gui import QgsGui
from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtTest import QTest
from support import TEMPORARY, Check, loaded, painted_colors
from terrarill.editors import open_to_new_names

VOLCANO, LAVA, MUSHROOM = "#7d6660", "#e8642c", "#b78fb8"


class Editing(Check):
    def roll(self, target=TEMPORARY):
        faces = {"ELEVATION_RANGE": "1,1", "TABLE": "earth", "HEX_SIZE": "6mi"}
        return self.load("die-drop-hexmap", COLS=2, ROWS=2, OUTPUT=loaded(target), **faces)

    def rename(self, layer, name):
        hex_id = next(layer.getFeatures()).id()
        layer.startEditing()
        layer.changeAttributeValue(hex_id, layer.fields().indexOf("biome"), name)
        return next(layer.getFeatures(QgsFeatureRequest(hex_id)))

    def printed(self, layer):
        return Path(self.execute("print-hexmap", HEXES=layer, OUTPUT=self.path("m.svg"))["OUTPUT"])

    def test_a_new_biome_shows_at_once_on_screen_and_in_print(self):
        for target in (TEMPORARY, self.path("hexes.gpkg")):
            layer = self.roll(target)
            if target != TEMPORARY:
                layer = self.project.addMapLayer(QgsVectorLayer(layer.source()))
            self.assertFalse({VOLCANO, LAVA, MUSHROOM} & painted_colors(layer))
            for name, sign, colors in [
                ("Volcano", "volcano", {VOLCANO, LAVA}),
                ("Elder's Fungus", "mushrooms", {MUSHROOM}),
                ("Old volcanic waste", "volcano", {LAVA}),
            ]:
                self.assertEqual(self.rename(layer, name)["sign"], sign)
                self.assertEqual({VOLCANO, LAVA, MUSHROOM} & painted_colors(layer), colors)
                svg = self.printed(layer).read_text(encoding="utf-8")
                self.assertEqual({it for it in (VOLCANO, LAVA, MUSHROOM) if it in svg}, colors)
            color = self.rename(layer, "Xanadu")["color"]
            self.assertIn(color, painted_colors(layer))
            self.assertIn(color, self.printed(layer).read_text(encoding="utf-8"))
            layer.rollBack()

    def test_the_drop_down_has_the_whole_table_and_takes_a_new_name(self):
        QgsGui.editorWidgetRegistry().initEditors()
        layer = self.roll()
        index = layer.fields().indexOf("biome")
        wrapper = QgsGui.editorWidgetRegistry().create(layer, index, None, None)
        box = wrapper.widget()
        self.assertGreaterEqual(box.findText("Volcano"), 0)
        open_to_new_names(None, box)
        for typed, value in [("Sea of Glass", "Sea of Glass"), ("volcano", "Volcano")]:
            box.lineEdit().selectAll()
            QTest.keyClicks(box.lineEdit(), typed, Qt.KeyboardModifier.NoModifier)
            self.assertEqual(wrapper.value(), value)

    def test_numbers_hide_when_zoomed_out(self):
        settings = self.roll().labeling().settings()
        self.assertTrue(settings.scaleVisibility)
        self.assertAlmostEqual(settings.minimumScale, 965606, delta=1)
