"""Windows, macOS and QGIS 4, on mocks of what sets them apart."""

import ntpath
from pathlib import Path, PureWindowsPath
from unittest import mock

from osgeo import gdal
from qgis.core import QgsApplication
from support import Check
from terrarill import deno, permissions


def flags_on_windows(readable, writable, own="C:/plugin", **more):
    """Z: is mapped to a share."""

    def realpath(path):
        return ntpath.normpath(str(path)).replace("Z:", r"\\nas\maps")

    access = permissions.Access(*(frozenset([Path(it)]) for it in (readable, writable)), **more)
    with mock.patch("sys.platform", "win32"), mock.patch("os.path.realpath", realpath):
        return access.flags([Path(own)])


class Platforms(Check):
    def test_only_a_share_opens_all_permissions(self):
        self.assertIn("--allow-write=D:/out", flags_on_windows("C:/in", "D:/out"))
        for share in (r"\\nas\maps\dems", "Z:/dems"):
            for flags in (
                flags_on_windows(share, "D:/out"),
                flags_on_windows(share, "D:/out", reads_anywhere=True),
                flags_on_windows("C:/in", share),
                flags_on_windows("C:/in", "D:/out", own=share),
            ):
                self.assertEqual(flags, ["--allow-all"])

    def test_an_old_deno_is_upgraded_as_it_was_installed(self):
        for path, expected in (
            (r"C:\Users\a\AppData\Local\Microsoft\WinGet\Links\deno.exe", "winget upgrade"),
            (r"C:\Users\a\scoop\shims\deno.exe", "scoop update"),
            (r"C:\ProgramData\chocolatey\bin\deno.exe", "choco upgrade"),
            (r"C:\Users\a\.deno\bin\deno.exe", "deno upgrade"),
            (r"D:\tools\deno.exe", "in the way that it was installed"),
        ):
            self.assertIn(expected, deno.upgrade_advice(PureWindowsPath(path)))
        link = self.folder / "deno"
        link.symlink_to(self.folder / "Cellar/deno/2.1.0/bin/deno")
        self.assertIn("brew upgrade", deno.upgrade_advice(link))

    def test_qgis_4_is_told_the_same_raster_formats(self):
        provider = QgsApplication.processingRegistry().providerById("terrarill")
        pairs = provider.supportedOutputRasterLayerFormatAndExtensions()
        self.assertEqual([it for _, it in pairs], provider.supportedOutputRasterLayerExtensions())
        for driver, extension in pairs:
            known = gdal.GetDriverByName(driver).GetMetadataItem("DMD_EXTENSIONS")
            self.assertIn(extension, known.split())
