"""What the engine may touch: the folders of its job. No network, no other program."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from osgeo import gdal


@dataclass(frozen=True)
class Access:
    readable: frozenset[Path]
    writable: frozenset[Path]
    reads_anywhere: bool = False

    def flags(self, own: Iterable[Path]) -> list[str]:
        """`own` holds the folders of the engine and of its dependencies."""
        folders = [*own, *self.readable, *self.writable, *_font_folders()]
        # Deno has no narrower permission that opens a share.
        if any(map(_is_on_share, folders)):
            return ["--allow-all"]
        read = "--allow-read" if self.reads_anywhere else f"--allow-read={self._listed(folders)}"
        write = f"--allow-write={self._listed(self.writable)}"
        return ["--no-prompt", read, write, "--allow-sys=systemMemoryInfo,statfs,homedir"]

    def working_folder(self) -> Path | None:
        """Deno splits its lists at every comma, but one such folder can be called "."."""
        return next((path for path in sorted(self.writable) if _needs_alias(path)), None)

    def _listed(self, folders: Iterable[Path]) -> str:
        here = self.working_folder()
        names = {"." if path == here else str(_without_comma(path)) for path in folders}
        return ",".join(sorted(names))


def input_folders(values: dict[str, Any]) -> frozenset[Path]:
    """Whole folders, for the sidecars; and those that a VRT draws on."""
    paths = [item["path"] for item in values.values() if isinstance(item, dict) and "path" in item]
    return frozenset(Path(file).parent for path in paths for file in _with_sources(path))


def _font_folders() -> list[Path]:
    """Where src/io/fonts.ts looks for the letters that the bundled font lacks."""
    own = [".fonts", ".local/share/fonts", "Library/Fonts", "AppData/Local/Microsoft/Windows/Fonts"]
    shared = ["/usr/share/fonts", "/usr/local/share/fonts", "/System/Library/Fonts"]
    shared += ["/Library/Fonts", "C:/Windows/Fonts"]
    folders = [*(Path.home() / name for name in own), *map(Path, shared)]
    return [folder for folder in folders if folder.is_dir() and "," not in str(folder)]


def _with_sources(path: str) -> list[str]:
    if not path.lower().endswith(".vrt"):
        return [path]
    sources = map(os.path.abspath, gdal.Open(path).GetFileList()[1:])
    return [path, *(file for source in sources for file in _with_sources(source))]


def _is_on_share(folder: Path) -> bool:
    """A UNC path of Windows, or a drive that is mapped to one."""
    return sys.platform == "win32" and os.path.realpath(folder).startswith("\\\\")


def _needs_alias(folder: Path) -> bool:
    return "," in str(folder) and folder.is_dir()


def _without_comma(folder: Path) -> Path:
    return next(path for path in (folder, *folder.parents) if "," not in str(path))
