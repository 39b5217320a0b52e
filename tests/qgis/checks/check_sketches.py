from pathlib import Path

from qgis.core import QgsCoordinateReferenceSystem, QgsVectorLayer
from support import Check, painted_colors, values_of

UTM = "EPSG:32625"


def sketch(path, start=None):
    from terrarill.sketch import ALGORITHM, drawn_layers, new_sketch
    from terrarill.spec import spec_of

    new_sketch(Path(path), QgsCoordinateReferenceSystem(UTM), start)
    return drawn_layers(spec_of(ALGORITHM))


class Sketches(Check):
    def test_a_new_sketch_keeps_its_fields_and_drop_down_in_its_file(self):
        layers = sketch(self.path("world.gpkg"))
        self.assertEqual(set(layers), {"land", "ranges", "peaks", "areas", "rivers", "lakes"})
        self.assertEqual(layers["ranges"].fields().names(), ["fid", "name", "height", "width"])
        areas = QgsVectorLayer(layers["areas"].source())
        self.assertEqual((areas.featureCount(), areas.crs().authid()), (0, UTM))
        widget = areas.editorWidgetSetup(areas.fields().indexOf("kind"))
        self.assertIn({"plateau": "plateau"}, widget.config()["map"])
        self.assertEqual(areas.renderer().classAttribute(), "kind")

    def test_it_never_replaces_a_file(self):
        Path(self.path("world.gpkg")).write_text("mine")
        with self.assertFails("world.gpkg exists"):
            sketch(self.path("world.gpkg"))
        self.assertEqual(Path(self.path("world.gpkg")).read_text(), "mine")

    def test_the_sample_makes_terrain_with_its_unsaved_edits(self):
        from terrarill.paths import ENGINE

        layers = sketch(self.path("sample.gpkg"), ENGINE / "data/samples/sketch")
        self.assertTrue(all(painted_colors(layer) for layer in layers.values()))
        volcano = next(layers["areas"].getFeatures("name = 'Ember'"))
        self.assertEqual((volcano["kind"], volcano["height"]), ("volcano", 1700))
        layers["areas"].startEditing()
        layers["areas"].changeAttributeValue(volcano.id(), volcano.fieldNameIndex("height"), 5000)
        given = {name.upper(): layer for name, layer in layers.items()}
        terrain = self.load("sketch-terrain", **given, CELL_SIZE=2000)
        layers["areas"].rollBack()
        self.assertEqual(self.feedback.warnings, [])
        self.assertAlmostEqual(values_of(terrain.source()).max(), 5000, delta=250)
        self.assertTrue(terrain.extent().contains(layers["land"].extent()))
