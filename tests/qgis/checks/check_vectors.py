"""Vector layers and tables on their way in and out."""

from pathlib import Path

import numpy
from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsCoordinateTransform,
    QgsDateTimeRange,
    QgsPointXY,
    QgsProcessingFeatureSourceDefinition,
    QgsRasterLayer,
    QgsVectorFileWriter,
    QgsVectorLayer,
    QgsVectorLayerTemporalContext,
)
from support import (
    NORTH,
    TEMPORARY,
    WEST,
    Check,
    box,
    hills,
    loaded,
    memory_layer,
    painted_colors,
    values_of,
)
from terrarill.styles import layer_names

AREA = f"{WEST},{WEST + 9000},{NORTH - 6000},{NORTH} [EPSG:32611]"
MARS = "PROJ:+proj=laea +lat_0=12 +lon_0=34 +R=3390000 +units=m"


def union_of(layer):
    from qgis.core import QgsGeometry

    return QgsGeometry.unaryUnion([feature.geometry() for feature in layer.getFeatures()])


def column(layer, name):
    return [feature[name] for feature in layer.getFeatures()]


class Inputs(Check):
    def changed_columns(self, **mask):
        eroded = values_of(self.copy_of(self.dem, ITERATIONS=5, **mask))
        columns = numpy.flatnonzero((eroded != hills()).any(axis=0))
        return columns.min(), columns.max()

    def test_a_length_takes_a_unit(self):
        results = self.execute("hex-grid", HEX_SIZE="6 mi", COLS=2, OUTPUT=TEMPORARY)
        self.assertEqual(results["HEX_SIZE"], 9656.064)
        with self.assertFails("must be a number"):
            self.execute("hex-grid", HEX_SIZE="6 kg", OUTPUT=TEMPORARY)

    def test_a_mask_is_a_memory_layer_its_selection_or_a_raster(self):
        strips = [[box(WEST + x, NORTH - 1200, WEST + x + 300, NORTH)] for x in (0, 900)]
        layer = memory_layer("Polygon?crs=EPSG:32611", *strips)
        self.assertEqual(self.changed_columns(MASK=layer), (0, 39))
        layer.selectByIds([2])
        selection = QgsProcessingFeatureSourceDefinition(layer.id(), True)
        self.assertEqual(self.changed_columns(MASK=selection), (30, 39))
        weights = 0 * hills()
        weights[:, 10:20] = 1
        self.assertEqual(self.changed_columns(MASK=self.raster("mask.tif", weights)), (10, 19))

    def test_a_boundary_with_curves_an_invalid_ring_and_a_custom_crs(self):
        layer = memory_layer(
            "CurvePolygon",
            ["CURVEPOLYGON(CIRCULARSTRING(0 0,2000 0,0 0))"],
            ["POLYGON((5000 0,7000 2000,7000 0,5000 2000,5000 0))"],
        )
        layer.setCrs(QgsCoordinateReferenceSystem(MARS))
        hexes = self.load("hex-grid", BOUNDARY=layer, HEX_SIZE=300)
        self.assertIn("+R=3390000", hexes.crs().toProj())
        for x, y, is_covered in ((1000, 900, True), (6800, 1000, True), (3500, 0, False)):
            self.assertEqual(union_of(hexes).contains(QgsPointXY(x, y)), is_covered)

    def test_an_extent_from_a_layer(self):
        dem = self.project.addMapLayer(QgsRasterLayer(self.dem, "hills"))
        hexes = self.load("hex-grid", EXTENT=dem.id(), HEX_SIZE=200)
        self.assertEqual(hexes.crs(), dem.crs())
        self.assertTrue(hexes.extent().contains(dem.extent()))
        self.assertLess(hexes.extent().width(), dem.extent().width() + 600)

    def test_an_extent_from_a_canvas_in_another_crs(self):
        canvas = "-117.1,-117.0,34.0,34.1 [EPSG:4326]"
        hexes = self.load("hex-grid", EXTENT=canvas, CRS="EPSG:32611", HEX_SIZE=1000)
        self.assertEqual(hexes.crs().authid(), "EPSG:32611")
        degrees = QgsCoordinateReferenceSystem("EPSG:4326")
        to_map = QgsCoordinateTransform(degrees, hexes.crs(), self.project)
        for corner in ((-117.1, 34.0), (-117.0, 34.1)):
            self.assertTrue(hexes.extent().contains(to_map.transform(*corner)))
        self.assertLess(hexes.extent().width(), 13000)

    def test_a_point_clicked_in_another_crs(self):
        grid = {"ROWS": 2, "COLS": 3, "HEX_SIZE": 100}
        hexes = self.load("hex-grid", ORIGIN="-117,0 [EPSG:4326]", CRS="EPSG:32611", **grid)
        self.assertEqual(hexes.featureCount(), 6)
        self.assertLess(hexes.extent().distance(QgsPointXY(500000, 0)), 100)


class Tables(Check):
    TEXT = "Elevation;Temperature;Biome;Weight\n1;1;Sümpfe;0,5\n1;2;007;1\n2;1;Alm;1\n2;2;Alm;1\n"
    ROWS = [(1, 1, "Sümpfe", 0.5), (1, 2, "007", 1.0), (2, 1, "Alm", 1.0), (2, 2, "Alm", 1.0)]
    FIELDS = "field=elevation:int&field=temperature:double&field=biome:string&field=weight:double"

    def biomes(self, table):
        ranges = {"ELEVATION_RANGE": "1,2", "TEMPERATURE_RANGE": "1-2"}
        hexes = self.load("die-drop-hexmap", EXTENT=AREA, COLS=14, TABLE=table, **ranges)
        return column(hexes, "biome")

    def memory_table(self):
        return memory_layer(f"None?{self.FIELDS}", *([None, *row] for row in self.ROWS))

    def test_a_file_and_every_kind_of_loaded_layer_give_one_map(self):
        file = self.folder / "biomes.csv"
        file.write_text(self.TEXT, encoding="cp1252")
        expected = self.biomes(str(file))
        self.assertEqual(set(expected), {"Sümpfe", "007", "Alm"})
        options = QgsVectorFileWriter.SaveVectorOptions()
        options.driverName = "XLSX"
        QgsVectorFileWriter.writeAsVectorFormatV3(
            self.memory_table(), self.path("biomes.xlsx"), self.project.transformContext(), options
        )
        for layer in (
            QgsVectorLayer(str(file), "dragged in"),
            QgsVectorLayer(f"{file.as_uri()}?delimiter=;&geomType=none", "text", "delimitedtext"),
            QgsVectorLayer(self.path("biomes.xlsx"), "workbook"),
            self.memory_table(),
        ):
            with self.subTest(layer.name()):
                self.project.addMapLayer(layer)
                self.assertEqual(self.biomes(layer.id()), expected)

    def test_unsaved_edits_count_and_a_gap_is_named(self):
        table = self.memory_table()
        table.startEditing()
        table.changeAttributeValue(1, 2, "Moor")
        self.assertIn("Moor", self.biomes(table))
        table.deleteFeature(2)
        with self.assertFails("elevation 1.*temperature 2"):
            self.biomes(table)

    def test_a_built_in_table_by_name(self):
        def biomes(**table):
            return column(self.load("die-drop-hexmap", EXTENT=AREA, COLS=8, **table), "biome")

        self.assertEqual(biomes(TABLE="earth"), biomes(TABLE_BUILT_IN="earth"))
        self.assertNotEqual(biomes(TABLE="earth"), biomes())


class Outputs(Check):
    def roll(self, **outputs):
        return self.execute("die-drop-hexmap", EXTENT=AREA, COLS=8, **outputs)

    def assertHexMap(self, layer):
        self.assertEqual(layer.crs().authid(), "EPSG:32611")
        self.assertEqual(layer.renderer().classAttribute(), "biome")
        colors = {
            item.value(): item.symbol().color().name() for item in layer.renderer().categories()
        }
        self.assertLessEqual(
            {colors[name] for name in column(layer, "biome")}, painted_colors(layer)
        )
        self.assertTrue(layer.labelsEnabled())
        self.assertEqual(layer.labeling().settings().fieldName, "label")
        self.assertIn("0101", column(layer, "label"))

    def test_hexes_are_categorised_and_labelled_now_and_when_reopened(self):
        files = ("a.gpkg", "b.shp", "c.geojson", "d.fgb", "e.gml")
        table = f"ogr:dbname='{self.path('f.gpkg')}' table=\"my map\" (geom)"
        for target in (TEMPORARY, table, *map(self.path, files)):
            with self.subTest(target):
                layer = self.load("die-drop-hexmap", EXTENT=AREA, COLS=8, OUTPUT=loaded(target))
                self.assertHexMap(layer)
                if target != TEMPORARY:
                    self.assertHexMap(QgsVectorLayer(layer.source()))

    def test_a_planets_frames_play_one_at_a_time(self):
        for target in (TEMPORARY, self.path("frames.gpkg")):
            self.execute("tectonic-planet", LEVEL=4, OUTPUT=TEMPORARY, FRAMES=loaded(target))
            layers = self.project.mapLayers().values()
            (layer,) = (item for item in layers if item.temporalProperties().isActive())
            spans = list(zip(column(layer, "start"), column(layer, "end")))
            self.assertGreater(len(set(spans)), 5)
            context = QgsVectorLayerTemporalContext()
            context.setLayer(layer)
            for span in set(spans):
                during = QgsDateTimeRange(span[0], span[0].addYears(1), True, False)
                shown = layer.getFeatures(
                    layer.temporalProperties().createFilterString(context, during)
                )
                self.assertEqual(
                    [(item["start"], item["end"]) for item in shown], [span] * spans.count(span)
                )
            self.project.removeAllMapLayers()

    def test_outputs_share_a_geopackage_that_keeps_its_other_layers(self):
        package = self.path("world.gpkg")
        self.execute(
            "hex-grid", EXTENT=AREA, COLS=3, OUTPUT=f"ogr:dbname='{package}' table=\"old\" (geom)"
        )
        self.project.addMapLayer(QgsVectorLayer(package, "open meanwhile"))
        maps = []
        for seed in (1, 2):
            results = self.roll(OUTPUT=loaded(package), REGIONS=loaded(package), SEED=seed)
            self.assertEqual(sorted(layer_names(package)), ["hexes", "old", "regions"])
            reopened = QgsVectorLayer(results["OUTPUT"])
            self.assertHexMap(reopened)
            maps.append(column(reopened, "biome"))
        self.assertNotEqual(*maps)

    def test_a_file_that_is_no_geopackage_stays_whole(self):
        notes = self.folder / "notes.gpkg"
        notes.write_text("my notes")
        with self.assertFails("notes.gpkg"):
            self.roll(OUTPUT=str(notes))
        self.assertEqual(notes.read_text(), "my notes")

    def test_a_printable_map_is_listed_in_the_results_viewer(self):
        from processing.core.ProcessingResults import resultsList

        path = self.roll(OUTPUT=TEMPORARY, MAP=TEMPORARY)["MAP"]
        self.assertTrue(Path(path).stat().st_size)
        self.assertEqual(resultsList.getResults()[-1].filename, path)

    def test_an_empty_layer_keeps_its_fields(self):
        lakes = self.load("lakes", DEM=self.dem, MIN_DEPTH=5000)
        self.assertEqual(lakes.featureCount(), 0)
        self.assertIn("volume", lakes.fields().names())
