"""Shades heights with a second layer on the same file, so that the first keeps its true values."""

from __future__ import annotations

from typing import Any

from qgis.core import (
    QgsHillshadeRenderer,
    QgsLayerTreeGroup,
    QgsProject,
    QgsRasterDataProvider,
    QgsRasterLayer,
    QgsRasterPipe,
)
from qgis.PyQt.QtGui import QPainter
from qgis.utils import iface

from .styles import copy_style

# The engine's style of heights has this.
_Z_FACTOR = "terrarill/z_factor"
_IS_PAIR = "terrarill/shaded"
_METHODS = QgsRasterDataProvider.ResamplingMethod


def is_shading(layer: Any) -> bool:
    return isinstance(layer, QgsRasterLayer) and isinstance(layer.renderer(), QgsHillshadeRenderer)


def z_factor(layer: Any) -> float:
    """0 unless the layer holds heights."""
    return float(layer.customProperty(_Z_FACTOR) or 0)


def _shade(layer: Any, factor: float) -> None:
    """Makes a layer of heights a shading, as shadingXml in src/io/qml.ts does."""
    renderer = QgsHillshadeRenderer(layer.dataProvider(), 1, 315, 45)
    renderer.setZFactor(factor)
    layer.setRenderer(renderer)
    layer.setBlendMode(QPainter.CompositionMode.CompositionMode_Multiply)
    # Level ground then keeps nearly all of its tint.
    layer.brightnessFilter().setBrightness(75)
    layer.brightnessFilter().setContrast(-15)
    # Resampled after the shading, each cell would show as a square.
    provider = layer.dataProvider()
    provider.setZoomedInResamplingMethod(_METHODS.Cubic)
    provider.setZoomedOutResamplingMethod(_METHODS.Bilinear)
    layer.setResamplingStage(QgsRasterPipe.ResamplingStage.Provider)


def shading_of(layer: Any) -> Any:
    shading = layer.clone()
    # A clone lacks the times of the bands.
    copy_style(layer, shading)
    shading.setName(f"{layer.name()} (shading)")
    _shade(shading, z_factor(layer))
    return shading


def heights_of(layer: Any) -> Any:
    """Processing may take a shading for the layer of a file that it rewrote, and rename it."""
    node = QgsProject.instance().layerTreeRoot().findLayer(layer.id())
    if not node or not node.parent().customProperty(_IS_PAIR):
        return layer
    for other in (it.layer() for it in node.parent().findLayers()):
        if _shades(layer, other) and not is_shading(other):
            layer.setName(f"{other.name()} (shading)")
            return other
    return layer


def add_shading(layer: Any) -> None:
    """Puts heights in a group with their shading, and no other layer into such a group."""
    project = QgsProject.instance()
    node = layer and project.layerTreeRoot().findLayer(layer.id())
    if not node:
        return
    parent = node.parent()
    twin = next((it.layer() for it in parent.findLayers() if _shades(it.layer(), layer)), None)
    if twin is not None:
        # A file that was in the project before the run.
        twin.reload()
        _shade(twin, z_factor(layer) or 1)
        return
    place = parent if parent.customProperty(_IS_PAIR) else node
    if z_factor(layer):
        shading, group = shading_of(layer), QgsLayerTreeGroup(layer.name())
        group.setCustomProperty(_IS_PAIR, True)
        for member in (project.addMapLayer(shading, False), layer):
            group.addLayer(member).setExpanded(False)
        move_above(node, place, group)
    elif place is parent:
        move_above(node, place)


def move_above(node: Any, place: Any, replacement: Any = None) -> None:
    """A layer whose last node goes is removed, so the new one comes first."""
    active, parent = iface and iface.activeLayer(), place.parent()
    copy = node.clone() if replacement is None else replacement
    parent.insertChildNode(parent.children().index(place), copy)
    node.parent().removeChildNode(node)
    if active is not None:
        iface.setActiveLayer(active)


def _shades(shading: Any, layer: Any) -> bool:
    return is_shading(shading) and shading.source() == layer.source()
