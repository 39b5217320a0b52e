"""Help, and the engine's messages in the words of the dialog."""

from __future__ import annotations

import re
from html import escape

from . import settings
from .read_options import read_options
from .spec import Spec, kebab_case, with_unit

AUTOMATIC = "Automatic"

_SETTINGS = {
    "memory": f"the memory setting in {settings.LOCATION}",
    "threads": f"the threads setting in {settings.LOCATION}",
}
# A flag, or a name with a hyphen that is no part of a path.
_NAME = re.compile(r"(?<![\w/\\.\"-])(--[a-z-]*[a-z]|[a-z]+(?:-[a-z]+)+)(?![\w/\\-]|\.\w)")
# Where even a single word is a name: "Reading dem", "seed must be".
_SUBJECT = re.compile(r"(?<=^Reading |^Writing )[a-z]+$|^[a-z]+(?= must )")


def summary(spec: Spec) -> str:
    return str(re.split(r"(?<=\.)\s", spec["help"])[0])


def help_html(spec: Spec) -> str:
    """QGIS makes a paragraph of each line."""
    lines = [escape(paragraph, quote=False) for paragraph in spec["help"].split("\n\n")]
    for title in ("parameters", "outputs"):
        if spec[title]:
            lines.append(f"<h3>{title.capitalize()}</h3>")
        lines += [
            f"<b>{escape(with_unit(item), quote=False)}.</b> {escape(item['help'], quote=False)}"
            for item in spec[title].values()
        ]
    return "\n".join(lines)


def reword(spec: Spec, message: str) -> str:
    """Names a parameter by its label where the engine wrote `--min-area` or `min-area`."""
    items = {**read_options(spec), **spec["parameters"], **spec["outputs"]}
    labels = {kebab_case(name): f"“{item['label']}”" for name, item in items.items()}
    labels.update(_SETTINGS)
    for pattern in (_NAME, _SUBJECT):
        message = pattern.sub(lambda match: labels.get(match[0].lstrip("-"), match[0]), message)
    return message[:1].upper() + message[1:] if message.startswith("the ") else message
