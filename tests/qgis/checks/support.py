import os
import tempfile
import unittest
from contextlib import contextmanager
from pathlib import Path

import numpy
from osgeo import gdal, osr
from qgis.core import (
    QgsApplication,
    QgsFeature,
    QgsGeometry,
    QgsMapRendererSequentialJob,
    QgsMapSettings,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingFeedback,
    QgsProcessingOutputLayerDefinition,
    QgsProject,
    QgsVectorLayer,
)
from qgis.PyQt.QtCore import QSize, Qt
from qgis.PyQt.QtGui import QColor

TEMPORARY = "TEMPORARY_OUTPUT"
WEST, NORTH, CELL = 400000, 3800000, 30
# Files that the Deno side of the test wrote.
FIXTURES = Path(os.environ["TERRARILL_FIXTURES"])
_alive = []


def start():
    import sys

    application = QgsApplication([], True, os.environ["QGIS_CUSTOM_CONFIG_PATH"])
    application.initQgis()
    from processing.core.Processing import Processing

    Processing.initialize()
    sys.path.append(os.environ["QGIS_PLUGINPATH"])
    import terrarill

    plugin = terrarill.classFactory(None)
    plugin.initProcessing()
    _alive.extend([application, plugin])


def algorithm(name):
    return QgsApplication.processingRegistry().createAlgorithmById(f"terrarill:{name}")


def specs():
    from terrarill.spec import load_specs

    return {spec["id"]: spec for spec in load_specs()}


@contextmanager
def setting(name, value):
    from processing.core.ProcessingConfig import ProcessingConfig

    ProcessingConfig.setSettingValue(name, value)
    try:
        yield
    finally:
        ProcessingConfig.setSettingValue(name, "")


class Feedback(QgsProcessingFeedback):
    def __init__(self):
        super().__init__(False)
        self.progresses, self.warnings, self.errors, self.infos = [], [], [], []
        self.progressChanged.connect(self.progresses.append)

    def pushWarning(self, text):
        self.warnings.append(text)

    def pushInfo(self, text):
        self.infos.append(text)

    def reportError(self, text, fatalError=False):
        self.errors.append(text)


def hills(width=48, height=40):
    rows, cols = numpy.mgrid[:height, :width]
    return (500 + 200 * numpy.sin(cols / 4) * numpy.cos(rows / 5) + 3 * rows).astype("float32")


def values_of(path):
    """With NaN for nodata."""
    dataset = gdal.Open(str(path))
    band = dataset.GetRasterBand(1)
    return numpy.where(band.GetMaskBand().ReadAsArray() == 0, numpy.nan, band.ReadAsArray())


def memory_layer(definition, *rows):
    """Each row is a WKT, or None, and then the attributes."""
    layer = QgsVectorLayer(definition, "drawn", "memory")
    for wkt, *attributes in rows:
        feature = QgsFeature(layer.fields())
        if wkt:
            feature.setGeometry(QgsGeometry.fromWkt(wkt))
        feature.setAttributes(attributes)
        layer.dataProvider().addFeature(feature)
    layer.updateExtents()
    return QgsProject.instance().addMapLayer(layer)


def box(west, south, east, north):
    return f"POLYGON(({west} {south},{east} {south},{east} {north},{west} {north},{west} {south}))"


def loaded(destination=TEMPORARY):
    """A destination with "Open output file after running algorithm" ticked."""
    return QgsProcessingOutputLayerDefinition(str(destination), QgsProject.instance())


def painted_colors(layer, size=300):
    """The opaque colours with which QGIS draws the layer."""
    pixels = numpy.frombuffer(painted(layer, size), "uint32")
    return {f"#{pixel & 0xFFFFFF:06x}" for pixel in numpy.unique(pixels) if pixel >> 24}


def painted(layer, size=300, during=None):
    settings = QgsMapSettings()
    settings.setLayers([layer])
    if during is not None:
        settings.setIsTemporal(True)
        settings.setTemporalRange(during)
    settings.setDestinationCrs(layer.crs())
    settings.setExtent(layer.extent().buffered(layer.extent().width() / 20 or 1))
    settings.setOutputSize(QSize(size, size))
    settings.setBackgroundColor(QColor(Qt.GlobalColor.transparent))
    job = QgsMapRendererSequentialJob(settings)
    job.start()
    job.waitForFinished()
    image = job.renderedImage()
    return image.constBits().asstring(4 * size * size)


class Check(unittest.TestCase):
    def setUp(self):
        self.project = QgsProject.instance()
        self.project.clear()
        self.folder = Path(tempfile.mkdtemp())
        self.dem = self.raster("dem.tif", hills())

    def path(self, name):
        return str(self.folder / name)

    def raster(self, name, values, transform=(WEST, CELL, 0, NORTH, 0, -CELL), nodata=None):
        height, width = values.shape
        dataset = gdal.GetDriverByName("MEM").Create("", width, height, 1, gdal.GDT_Float32)
        dataset.SetGeoTransform(transform)
        crs = osr.SpatialReference()
        crs.ImportFromEPSG(32611)
        dataset.SetSpatialRef(crs)
        dataset.GetRasterBand(1).WriteArray(values)
        if nodata is not None:
            dataset.GetRasterBand(1).SetNoDataValue(nodata)
        gdal.Translate(self.path(name), dataset)
        return self.path(name)

    def execute(self, tool, feedback=None, **parameters):
        """Runs it as the dialog does, and loads the results that ask for it."""
        from processing.gui.Postprocessing import handleAlgorithmResults

        tool = algorithm(tool) if isinstance(tool, str) else tool
        self.feedback = feedback or Feedback()
        self.context = QgsProcessingContext()
        self.context.setProject(self.project)
        is_valid, problem = tool.checkParameterValues(parameters, self.context)
        if not is_valid:
            raise QgsProcessingException(problem)
        results, is_done = tool.run(parameters, self.context, self.feedback)
        if not is_done:
            raise QgsProcessingException("\n".join(self.feedback.errors))
        self.assertTrue(
            handleAlgorithmResults(tool, self.context, Feedback(), parameters=parameters)
        )
        return results

    def results(self):
        """The project's layers by their ids, but for the shadings of heights."""
        layers = self.project.mapLayers().items()
        return {key: layer for key, layer in layers if not layer.name().endswith("(shading)")}

    def load(self, tool, **parameters):
        """The one layer that the run adds to the project."""
        before = set(self.results())
        self.execute(tool, **{"OUTPUT": loaded(), **parameters})
        (added,) = set(self.results()) - before
        return self.project.mapLayer(added)

    def copy_of(self, dem, **parameters):
        """The path of what the engine saw: no iterations copy the DEM."""
        given = {"DEM": dem, "ITERATIONS": 0, "OUTPUT": TEMPORARY, **parameters}
        return self.execute("thermal-erosion", **given)["OUTPUT"]

    def assertSame(self, actual, expected):
        numpy.testing.assert_array_equal(actual, expected)

    def assertFails(self, pattern):
        return self.assertRaisesRegex(QgsProcessingException, pattern)
