"""A strip of thumbnails of other seeds."""

from __future__ import annotations

import secrets
from functools import partial

from qgis.PyQt.QtCore import QSize, pyqtSignal
from qgis.PyQt.QtGui import QIcon, QPixmap
from qgis.PyQt.QtWidgets import QHBoxLayout, QToolButton, QWidget

from .drafts import Draft
from .view import thumbnail_of

_COUNT, _SIZE, _MOST_SEED = 4, QSize(76, 58), 9999


class Seeds(QWidget):  # type: ignore[misc]
    chosen = pyqtSignal(int)

    def __init__(self) -> None:
        super().__init__()
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        self.buttons = [QToolButton(iconSize=_SIZE, autoRaise=True) for _ in range(_COUNT)]
        for index, button in enumerate(self.buttons):
            button.clicked.connect(partial(self._choose, index))
            row.addWidget(button)
        self._offer(list(range(2, 2 + _COUNT)))

    def roll(self) -> None:
        """A new seed, and new ones on the strip."""
        first, *others = secrets.SystemRandom().sample(range(1, _MOST_SEED), 1 + _COUNT)
        self._offer(others)
        self.chosen.emit(first)

    def clear(self) -> None:
        self._offer(self.seeds)

    def display(self, draft: Draft) -> None:
        image, seed = thumbnail_of(draft.path, _SIZE * 2), draft.origin.values["seed"]
        if seed in self.seeds:
            self.buttons[self.seeds.index(seed)].setIcon(QIcon(QPixmap.fromImage(image)))

    def _offer(self, seeds: list[int]) -> None:
        self.seeds = seeds
        for seed, button in zip(seeds, self.buttons):
            button.setIcon(QIcon())
            button.setText(str(seed))
            button.setToolTip(f"Seed {seed}")
            button.setFixedSize(_SIZE + QSize(6, 6))

    def _choose(self, index: int) -> None:
        self.chosen.emit(self.seeds[index])
