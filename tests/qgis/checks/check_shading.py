import json

import numpy
from qgis.core import QgsDateTimeRange, QgsProject
from qgis.gui import QgsMapCanvas
from qgis.PyQt.QtCore import QDateTime, Qt
from support import TEMPORARY, Check, hills, loaded, painted, painted_colors, values_of


def is_blue(color):
    return int(color[5:7], 16) > int(color[1:3], 16) + 30


class Shading(Check):
    def test_heights_load_shaded_with_the_sea_of_their_run_and_keep_their_values(self):
        dry = self.load("river-erosion", DEM=self.dem, DURATION=0)
        wet = self.load("river-erosion", DEM=self.dem, DURATION=0, SEA_LEVEL=500)
        self.assertSame(values_of(wet.source()), hills())
        self.assertEqual(
            [any(map(is_blue, painted_colors(it))) for it in (dry, wet)], [False, True]
        )
        self.assertEqual(wet.name(), "Eroded terrain 2 (sea level 500)")
        group = self.project.layerTreeRoot().findGroup(wet.name())
        shading, heights = (node.layer() for node in group.children())
        self.assertIs(heights, wet)
        greys = [int(color[1:3], 16) for color in painted_colors(shading)]
        self.assertGreater(numpy.ptp(greys), 80)

    def test_a_recipes_project_is_shaded_as_a_loaded_result_is(self):
        results = self.execute("run-recipe", RECIPE="weather", DEM=self.dem, FOLDER=TEMPORARY)
        written = QgsProject()
        self.assertTrue(written.read(f"{results['FOLDER']}/weather.qgs"))
        ours, theirs = (
            next(it for it in project.mapLayers().values() if it.name().endswith("(shading)"))
            for project in (self.project, written)
        )
        self.assertEqual(ours.blendMode(), theirs.blendMode())
        self.assertEqual(painted_colors(ours), painted_colors(theirs))

    def test_frames_of_erosion_play_with_their_shading(self):
        from terrarill.band_player import BandPlayer

        self.execute("river-erosion", DEM=self.dem, OUTPUT=TEMPORARY, FRAMES=loaded())
        canvas = QgsMapCanvas()
        player, layers = BandPlayer(canvas), list(self.project.mapLayers().values())
        spans = json.loads(layers[0].customProperty("terrarill/band_times"))
        pictures = []
        for span in (spans[0], spans[-1], spans[0]):
            ends = (
                QDateTime.fromString(span[end], Qt.DateFormat.ISODate) for end in ("begin", "end")
            )
            canvas.setTemporalRange(QgsDateTimeRange(*ends, True, False))
            pictures.append([painted(it, during=canvas.temporalRange()) for it in layers])
        player.stop()
        self.assertEqual((len(layers), len(spans)), (2, 11))
        self.assertTrue(pictures[0] == pictures[2])
        for layer, first, last in zip(layers, *pictures[:2]):
            self.assertTrue(any(last) and first != last, layer.name())
