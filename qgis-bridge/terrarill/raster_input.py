"""Hands a raster layer to the engine, with the nodata and the CRS that the user set in QGIS."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from osgeo import gdal
from qgis.core import Qgis, QgsProcessingException, QgsRectangle

from .call import Call, crs_text

# What the engine reads by itself. QGIS's GDAL knows many more, and those are copied.
_DIRECT_DRIVERS = ("GTiff", "PNG", "BMP", "AAIGrid")
_DIRECT_COMPRESSIONS = (None, "LZW", "DEFLATE", "ZSTD", "PACKBITS")
_CELLS_AT_ONCE = 1 << 22

# The first row, and the values from there on with NaN for nodata.
Strip = tuple[int, Any]


def raster_reference(key: str, call: Call, reading: dict[str, Any]) -> dict[str, Any]:
    """`reading` holds the band, unit and so on that were given beside the layer."""
    layer = call.read("RasterLayer", key)
    if layer is None or not layer.isValid():
        raise QgsProcessingException(call.algorithm.invalidRasterError(call.parameters, key))
    provider = layer.dataProvider().clone()
    band = int(reading.get("band", 1))
    _require_values(layer, provider, band)
    dataset = _open(layer.source()) if layer.providerType() == "gdal" else None
    reference = dict(reading)
    has_own_nodata = provider.userNoDataValues(band) or (
        provider.sourceHasNoDataValue(band) and not provider.useSourceNoDataValue(band)
    )
    if dataset is not None and not has_own_nodata and _is_direct(dataset):
        reference["path"] = os.path.abspath(dataset.GetDescription())
    else:
        call.feedback.setProgressText(f"Copying {layer.name()}")
        path = call.scratch / f"{key.lower()}.tif"
        _copy(provider, dataset, band, path, call)
        reference["path"] = str(path)
        reference.pop("band", None)
    if layer.crs().isValid() and (dataset is None or layer.crs() != provider.crs()):
        reference["crs"] = crs_text(layer.crs())
    return reference


def _require_values(layer: Any, provider: Any, band: int) -> None:
    if band > provider.bandCount():
        raise QgsProcessingException(
            f"There is no band {band} in {layer.name()}, which has {provider.bandCount()}."
        )
    if provider.dataType(band) in (Qgis.DataType.ARGB32, Qgis.DataType.ARGB32_Premultiplied):
        raise QgsProcessingException(f"{layer.name()} is a picture of a map; it holds no values.")
    if provider.xSize() <= 0 or provider.ySize() <= 0:
        raise QgsProcessingException(
            f"{layer.name()} has no cell size of its own. Save the part you need with "
            "Export > Save As, and use that."
        )


def _open(source: str) -> Any:
    try:
        return gdal.Open(source)
    except RuntimeError:  # Only if some other plugin turned GDAL's exceptions on.
        return None


def _is_direct(dataset: Any) -> bool:
    if not os.path.isfile(dataset.GetDescription()):
        return False
    driver = dataset.GetDriver().ShortName
    if driver == "VRT":
        sources = [_open(path) for path in dataset.GetFileList()[1:]]
        return all(source is not None and _is_direct(source) for source in sources)
    compression = dataset.GetMetadataItem("COMPRESSION", "IMAGE_STRUCTURE")
    return driver in _DIRECT_DRIVERS and compression in _DIRECT_COMPRESSIONS


def _copy(provider: Any, dataset: Any, band: int, path: Path, call: Call) -> None:
    """Cell for cell. QGIS's own export would resample a rotated raster and flip a south-up one."""
    narrow = (Qgis.DataType.Byte, Qgis.DataType.Int16, Qgis.DataType.UInt16, Qgis.DataType.Float32)
    cell_type = gdal.GDT_Float32 if provider.sourceDataType(band) in narrow else gdal.GDT_Float64
    if dataset is None:
        width, height, box = provider.xSize(), provider.ySize(), provider.extent()
        strips = _provider_strips(provider, band)
    else:
        width, height = dataset.RasterXSize, dataset.RasterYSize
        strips = _dataset_strips(dataset.GetRasterBand(band), provider, band)
    copy = gdal.GetDriverByName("GTiff").Create(str(path), width, height, 1, cell_type)
    if copy is None:
        raise QgsProcessingException(f"Cannot write {path}: {gdal.GetLastErrorMsg()}")
    target = copy.GetRasterBand(1)
    target.SetNoDataValue(float("nan"))
    if dataset is None:
        across, down = box.width() / width, -box.height() / height
        copy.SetGeoTransform((box.xMinimum(), across, 0, box.yMaximum(), 0, down))
    else:
        transform = dataset.GetGeoTransform(can_return_null=True)
        if transform:
            copy.SetGeoTransform(transform)
        copy.SetProjection(dataset.GetProjection())
        target.SetUnitType(dataset.GetRasterBand(band).GetUnitType())
    for row, values in strips:
        call.stop_if_cancelled()
        if target.WriteArray(values, 0, row) or target.FlushCache():
            raise QgsProcessingException(f"Cannot write {path}: {gdal.GetLastErrorMsg()}")


def _row_spans(width: int, height: int) -> Iterator[tuple[int, int]]:
    step = max(1, _CELLS_AT_ONCE // width)
    return ((row, min(step, height - row)) for row in range(0, height, step))


def _dataset_strips(source: Any, provider: Any, band: int) -> Iterator[Strip]:
    import numpy

    uses_mask = source.GetMaskFlags() != gdal.GMF_NODATA or provider.useSourceNoDataValue(band)
    for row, rows in _row_spans(source.XSize, source.YSize):
        stored = source.ReadAsArray(0, row, source.XSize, rows)
        if stored is None:
            raise QgsProcessingException(f"Cannot read the raster: {gdal.GetLastErrorMsg()}")
        values = stored.astype("float64") * (source.GetScale() or 1) + (source.GetOffset() or 0)
        if uses_mask:
            values[source.GetMaskBand().ReadAsArray(0, row, source.XSize, rows) == 0] = numpy.nan
        _blank_ranges(values, provider.userNoDataValues(band), stored.dtype == numpy.float32)
        yield row, values


def _provider_strips(provider: Any, band: int) -> Iterator[Strip]:
    import numpy

    width, height, box = provider.xSize(), provider.ySize(), provider.extent()
    for row, rows in _row_spans(width, height):
        top, bottom = (box.yMaximum() - box.height() * edge / height for edge in (row, row + rows))
        strip = QgsRectangle(box.xMinimum(), bottom, box.xMaximum(), top)
        block = provider.block(band, strip, width, rows)
        is_float32 = block.dataType() == Qgis.DataType.Float32
        if not block.isValid() or not block.convert(Qgis.DataType.Float64):
            raise QgsProcessingException(f"Cannot read the raster: {provider.error().summary()}")
        values = numpy.frombuffer(bytes(block.data()), "float64").reshape(rows, width).copy()
        if block.hasNoDataValue():
            missing = block.noDataValue()
            values[values == (numpy.float32(missing) if is_float32 else missing)] = numpy.nan
        elif block.hasNoData():
            gaps = numpy.fromiter(map(block.isNoData, range(values.size)), bool, values.size)
            values[gaps.reshape(values.shape)] = numpy.nan
        # The virtual rasters of QGIS 3.22 mark nodata so, but do not declare it.
        values[values == numpy.finfo("float32").min] = numpy.nan
        _blank_ranges(values, provider.userNoDataValues(band), is_float32)
        yield row, values


def _blank_ranges(values: Any, ranges: list[Any], is_float32: bool) -> None:
    import numpy

    for span in ranges:
        # An open end is NaN, which no comparison passes. A float32 holds -9999.9 inexactly.
        low, high = numpy.array([span.min(), span.max()], "float32" if is_float32 else "float64")
        values[~((values < low) | (values > high))] = numpy.nan
