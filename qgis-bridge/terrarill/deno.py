"""Finds Deno."""

from __future__ import annotations

import json
import os
import re
import shutil
import subprocess  # nosec B404
import sys
from functools import lru_cache
from pathlib import Path

from qgis.core import QgsProcessingException

from . import settings

OLDEST_VERSION = (2, 9)
PROGRAM = "deno.exe" if sys.platform == "win32" else "deno"
# Without it, Windows flashes a console.
NO_WINDOW: int = getattr(subprocess, "CREATE_NO_WINDOW", 0)

NOT_FOUND = (
    "Terrarill runs on Deno, which was not found. Install it from https://deno.com "
    "(on Windows: winget install DenoLand.Deno; on macOS: brew install deno) and try again. "
    f"If it is installed already, give its path in {settings.LOCATION}."
)
# By a folder on the way to the program.
UPGRADES = {
    "node_modules": "npm install --global deno@latest",
    "winget": "winget upgrade DenoLand.Deno",
    "scoop": "scoop update deno",
    "chocolatey": "choco upgrade deno",
    "cellar": "brew upgrade deno",
    "snap": "snap refresh deno",
    ".cargo": "cargo install deno --locked",
    ".deno": "deno upgrade",
}


def find_deno() -> str:
    """The path of a Deno that is new enough. The exception says how to get one."""
    chosen = settings.deno_path()
    if chosen:
        path = _program_at(Path(chosen))
        if path is None:
            raise QgsProcessingException(
                f"There is no Deno program at {chosen}. Change or clear it in {settings.LOCATION}."
            )
        return _checked(path)
    problems = []
    for path in filter(None, map(_program_at, usual_places())):
        try:
            return _checked(path)
        except QgsProcessingException as problem:
            problems.append(problem)
    raise problems[0] if problems else QgsProcessingException(NOT_FOUND)


def usual_places() -> list[Path]:
    """A desktop launcher, a Flatpak and OSGeo4W all start QGIS without the shell's PATH."""
    home = Path.home()
    local = Path(os.environ.get("LOCALAPPDATA", home))
    places = [
        shutil.which(PROGRAM),
        os.environ.get("DENO_INSTALL"),
        *(home / folder for folder in (".deno", ".local", ".cargo", "scoop/shims")),
        local / "Microsoft/WinGet/Links",
        *local.glob("Microsoft/WinGet/Packages/DenoLand.Deno*"),
        Path(os.environ.get("PROGRAMDATA", home)) / "chocolatey",
        *("/opt/homebrew", "/usr/local", "/opt/local", "/home/linuxbrew/.linuxbrew", "/snap"),
    ]
    return [Path(place) for place in places if place]


def _program_at(place: Path) -> Path | None:
    """Users give the folder as often as the program."""
    options = (place, place / PROGRAM, place / "bin" / PROGRAM)
    return next((path for path in options if os.path.isfile(path)), None)


def _checked(path: Path) -> str:
    try:
        version = _version(path, path.stat().st_mtime)
    except (OSError, subprocess.SubprocessError) as error:
        raise QgsProcessingException(f"Deno at {path} does not start: {error}") from error
    if not version:
        raise QgsProcessingException(f"{path} is not Deno. Set its path in {settings.LOCATION}.")
    if version < OLDEST_VERSION:
        oldest, found = (".".join(map(str, parts)) for parts in (OLDEST_VERSION, version))
        raise QgsProcessingException(
            f"Terrarill needs Deno {oldest} or later; {path} is {found}. {upgrade_advice(path)}"
        )
    return str(path)


def install_advice(platform: str = sys.platform) -> tuple[str, str]:
    """Where to type, and what. Each installs into one of the usual places."""
    if platform == "win32":
        return "PowerShell", "winget install DenoLand.Deno"
    terminal = "Terminal" if platform == "darwin" else "a terminal"
    return terminal, "curl -fsSL https://deno.land/install.sh | sh"


def upgrade_advice(path: Path) -> str:
    """`deno upgrade` is missing from a package manager's build, or is undone by it."""
    folders = re.split(r"[\\/]", f"{path}/{os.path.realpath(path)}".lower())
    command = next((UPGRADES[name] for name in UPGRADES if name in folders), None)
    return f"Run: {command}" if command else "Upgrade it in the way that it was installed."


@lru_cache
def package_cache(deno: str) -> Path:
    """Where Deno keeps the dependencies of a checkout."""
    return Path(json.loads(_output(deno, "info", "--json", "--no-config"))["npmCache"])


@lru_cache
def _version(path: Path, _modified: float) -> tuple[int, ...]:
    match = re.match(rb"deno (\d+)\.(\d+)", _output(str(path), "--version"))
    return tuple(map(int, match.groups())) if match else ()


def _output(*command: str) -> bytes:
    # No shell: the program is the user's Deno, and the arguments are ours.
    return subprocess.run(  # nosec B603
        command, stdin=subprocess.DEVNULL, capture_output=True, timeout=20, creationflags=NO_WINDOW
    ).stdout
