"""The Model Designer's models."""

from pathlib import Path

from qgis.core import QgsProcessingModelAlgorithm, QgsRasterLayer, QgsVectorLayer
from support import Check, loaded
from terrarill.paths import ENGINE, EXAMPLE_MODEL

SAMPLE = str(ENGINE / "data/samples/western_north_america.tif")


class Models(Check):
    def test_the_example_and_every_earlier_one(self):
        earlier = sorted(Path(ENGINE, "tests/compat").rglob("*.model3"))
        self.assertTrue(earlier)
        for path in {path.read_bytes(): path for path in (EXAMPLE_MODEL, *earlier)}.values():
            with self.subTest(path.name):
                self.project.clear()
                self.run_model(path)

    def run_model(self, path):
        model = QgsProcessingModelAlgorithm()
        self.assertTrue(model.fromFile(str(path)))
        self.assertEqual(model.validate(), (True, []))
        outputs = {item.name(): loaded() for item in model.destinationParameterDefinitions()}
        self.execute(model.create(), elevation=SAMPLE, **outputs)
        layers = {layer.name(): layer for layer in self.results().values()}
        self.assertEqual(set(layers), {"Eroded terrain", "Rivers", "Hex map"})
        self.assertIsInstance(layers["Eroded terrain"], QgsRasterLayer)
        self.assertEqual(layers["Eroded terrain"].renderer().type(), "singlebandpseudocolor")
        self.assertIsInstance(layers["Rivers"], QgsVectorLayer)
        self.assertTrue(layers["Rivers"].renderer().symbol().hasDataDefinedProperties())
        self.assertEqual(layers["Hex map"].renderer().classAttribute(), "biome")
        carries_river = {bool(feature["river"]) for feature in layers["Hex map"].getFeatures()}
        self.assertEqual(carries_river, {False, True})
