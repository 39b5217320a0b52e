"""The command line writes into a GeoPackage that this QGIS holds open."""

import sqlite3
import subprocess
from pathlib import Path

from qgis.core import QgsRasterLayer, QgsVectorLayer
from support import Check, hills, painted_colors, values_of

MAIN = str(Path(__file__).parents[3] / "processing/main.ts")


class Sharing(Check):
    def terrarill(self, line):
        command = ["deno", "run", "-A", MAIN, *line.split(), "--overwrite"]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, 0, done.stderr)

    def layer(self, name):
        layer = QgsVectorLayer(f"{self.path('map.gpkg')}|layername={name}", name)
        self.assertTrue(layer.isValid(), name)
        return layer

    def test_a_shown_layer_is_replaced_and_an_edited_one_saves_on(self):
        self.share(is_wal=False)

    def test_so_it_is_with_a_write_ahead_log(self):
        self.share(is_wal=True)

    def share(self, is_wal):
        self.terrarill("hex-grid map.gpkg --cols 3 --rows 2")
        # For as long as this is open, QGIS cannot change the journal's mode back.
        other = sqlite3.connect(self.path("map.gpkg"))
        self.addCleanup(other.close)
        if is_wal:
            other.executescript("PRAGMA journal_mode = WAL; SELECT * FROM hexes")
        hexes = self.project.addMapLayer(self.layer("hexes"))
        self.assertTrue(painted_colors(hexes))
        self.terrarill("hex-grid map.gpkg --cols 4 --rows 2")
        hexes.reload()
        self.assertEqual(len(list(hexes.getFeatures())), 8)

        label = hexes.fields().indexOf("label")
        self.assertTrue(hexes.startEditing())
        hexes.changeAttributeValue(1, label, "saved")
        self.assertTrue(hexes.commitChanges(False), hexes.commitErrors())
        hexes.changeAttributeValue(2, label, "unsaved")
        # QGIS 3.22 does not always choose a write-ahead log for its edits.
        self.assertTrue(not is_wal or (self.folder / "map.gpkg-wal").exists())
        self.terrarill("rivers dem.tif map.gpkg")
        # A raster, which the toolbox too leaves to the engine.
        self.copy_of(self.dem, OUTPUT=self.path("map.gpkg"))
        self.assertTrue(hexes.commitChanges(), hexes.commitErrors())

        labels = [feature["label"] for feature in self.layer("hexes").getFeatures()]
        self.assertEqual(labels[:2], ["saved", "unsaved"])
        self.assertGreater(self.layer("rivers").featureCount(), 0)
        self.assertTrue(QgsRasterLayer(self.path("map.gpkg")).isValid())
        self.assertSame(values_of(self.path("map.gpkg")), hills())
