"""Shows drafts on the map canvas, in layers that are never saved with the project."""

from __future__ import annotations

import shutil
from pathlib import Path
from typing import Any

from qgis.core import (
    QgsDataProvider,
    QgsLayerTreeGroup,
    QgsMapRendererSequentialJob,
    QgsMapSettings,
    QgsProject,
    QgsRasterLayer,
    QgsVectorLayer,
)
from qgis.PyQt.QtCore import QSize

from ..shading import move_above, shading_of, z_factor
from ..styles import copy_style

TITLE = "Terrarill draft"
_IS_DRAFT = "terrarill/draft"


def is_draft(layer: Any) -> bool:
    return bool(layer.customProperty(_IS_DRAFT))


def layers_of(path: Path) -> list[Any]:
    """Styled as a result would be, the topmost first."""
    if path.suffix == ".gpkg":
        return [QgsVectorLayer(str(path), TITLE, "ogr")]
    layer = QgsRasterLayer(str(path), TITLE)
    return [shading_of(layer), layer] if z_factor(layer) else [layer]


def thumbnail_of(path: Path, size: QSize) -> Any:
    """An image of a draft, whose folder is then removed."""
    layers, settings = layers_of(path), QgsMapSettings()
    settings.setLayers(layers)
    settings.setDestinationCrs(layers[0].crs())
    settings.setOutputSize(size)
    settings.setExtent(layers[0].extent())
    settings.setFlag(QgsMapSettings.Flag.DrawLabeling, False)
    job = QgsMapRendererSequentialJob(settings)
    job.start()
    job.waitForFinished()
    image = job.renderedImage()
    del job, layers
    shutil.rmtree(path.parent, ignore_errors=True)
    return image


class View:
    def __init__(self, canvas: Any) -> None:
        self._canvas = canvas
        self._ids: list[str] = []
        # QGIS then makes another layer the current one, which is not the user's choice.
        self.is_removing = False
        # The last draft, and the last of the settings before it.
        self._now: Path | None = None
        self._before: Path | None = None
        # Their files will be gone when the project is opened again.
        QgsProject.instance().writeProject.connect(self._leave_out_group)
        QgsProject.instance().writeMapLayer.connect(self._leave_out_layer)

    def layers(self) -> list[Any]:
        return [layer for layer in map(QgsProject.instance().mapLayer, self._ids) if layer]

    def show(self, path: Path, is_sharper: bool) -> None:
        """`is_sharper` says that the settings are those of the draft that it replaces."""
        is_first = self._now is None
        stale = self._now if is_sharper else self._before
        self._before, self._now = self._before if is_sharper else self._now, path
        self._load(layers_of(path))
        if is_first:
            self._bring_into_view()
        _remove(stale)

    def show_before(self, original: Any) -> None:
        """The layer that was edited, in the draft's colours; without one, the draft before."""
        if original is not None and self._now is not None:
            self._load(layers_of(self._now), original)
        elif self._before is not None:
            self._load(layers_of(self._before))

    def show_after(self) -> None:
        if self._now is not None:
            self._load(layers_of(self._now))

    def give_way(self, kept: list[Any]) -> None:
        """The layers of a full run take the draft's place."""
        root = QgsProject.instance().layerTreeRoot()
        for layer in kept if self.layers() else []:
            node = root.findLayer(layer.id())
            draft = root.findLayer(self.layers()[0].id())
            place = draft.parent() if draft.parent().customProperty(_IS_DRAFT) else draft
            move_above(node.parent() if z_factor(layer) else node, place)
        self.clear()

    def clear(self) -> None:
        self._remove_layers()
        _remove(self._now)
        _remove(self._before)
        self._now = self._before = None

    def close(self) -> None:
        self.clear()
        QgsProject.instance().writeProject.disconnect(self._leave_out_group)
        QgsProject.instance().writeMapLayer.disconnect(self._leave_out_layer)

    def _load(self, fresh: list[Any], source: Any = None) -> None:
        shown = self.layers()
        if list(map(type, shown)) != list(map(type, fresh)):
            self._remove_layers()
            self._add(fresh)
            shown = fresh
        # The same layers stay, since the panel of layers would flicker with new ones.
        for layer, model in zip(shown, fresh):
            data = source or model
            options = QgsDataProvider.ProviderOptions()
            layer.setDataSource(data.source(), model.name(), data.providerType(), options)
            copy_style(model, layer)
            layer.setCrs(data.crs())
            # The second spares the user a warning of temporary layers.
            for flag in (_IS_DRAFT, "skipMemoryLayersCheck"):
                layer.setCustomProperty(flag, 1)
            layer.triggerRepaint()

    def _add(self, layers: list[Any]) -> None:
        project, group = QgsProject.instance(), QgsLayerTreeGroup(TITLE)
        group.setExpanded(False)
        nodes = project.layerTreeRoot().children()
        # Heights go over the other rasters, but under what is drawn.
        under = [at for at, node in enumerate(nodes) if _holds_raster(node)]
        is_raster = isinstance(layers[0], QgsRasterLayer)
        group.setCustomProperty(_IS_DRAFT, True)
        project.layerTreeRoot().insertChildNode(
            min([*under, len(nodes)]) if is_raster else 0, group
        )
        for layer in layers:
            layer.setCustomProperty(_IS_DRAFT, True)
            group.addLayer(project.addMapLayer(layer, False)).setExpanded(False)
        self._ids = [layer.id() for layer in layers]

    def _remove_layers(self) -> None:
        project = QgsProject.instance()
        self.is_removing = True
        project.removeMapLayers([layer.id() for layer in self.layers()])
        for group in project.layerTreeRoot().findGroups():
            if group.customProperty(_IS_DRAFT) and not group.children():
                project.layerTreeRoot().removeChildNode(group)
        self._ids, self.is_removing = [], False
        self._canvas.refresh()

    def _bring_into_view(self) -> None:
        project, layer = QgsProject.instance(), self.layers()[0]
        if project.count() == len(self._ids):
            project.setCrs(layer.crs())
        box = self._canvas.mapSettings().layerExtentToOutputExtent(layer, layer.extent())
        view = self._canvas.extent()
        if (
            project.count() == len(self._ids)
            or not view.intersects(box)
            or view.width() > 20 * box.width()
        ):
            self._canvas.setExtent(box.scaled(1.05))

    def _leave_out_group(self, document: Any) -> None:
        """The group stays if the user has put a layer in it."""
        nodes = document.elementsByTagName("layer-tree-layer")
        for element in [nodes.item(at).toElement() for at in range(nodes.count())]:
            if element.attribute("id") not in self._ids:
                continue
            group = element.parentNode().toElement()
            group.removeChild(element)
            is_root = not group.hasAttribute("name")
            if not is_root and group.elementsByTagName("layer-tree-layer").isEmpty():
                group.parentNode().removeChild(group)

    def _leave_out_layer(self, layer: Any, element: Any, _document: Any) -> None:
        """QGIS adds the element whatever we do, but reads only those called maplayer."""
        if layer.id() in self._ids:
            element.setTagName("terrarill-draft")
            while element.hasChildNodes():
                element.removeChild(element.firstChild())


def _holds_raster(node: Any) -> bool:
    leaves = node.findLayers() if isinstance(node, QgsLayerTreeGroup) else [node]
    return any(isinstance(leaf.layer(), QgsRasterLayer) for leaf in leaves)


def _remove(path: Path | None) -> None:
    if path is not None:
        shutil.rmtree(path.parent, ignore_errors=True)
