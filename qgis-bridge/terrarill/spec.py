"""The engine's declarations, which `deno task generate` writes as JSON."""

from __future__ import annotations

import json
import re
from typing import Any

from .paths import PLUGIN

PROTOCOL = 1

# An algorithm, parameter, output or figure, as in processing/declaration/spec.ts.
Spec = dict[str, Any]


def load_specs() -> list[Spec]:
    paths = sorted((PLUGIN / "algorithms").glob("*.json"))
    return [json.loads(path.read_text(encoding="utf-8")) for path in paths]


def spec_of(algorithm: str) -> Spec:
    return next(spec for spec in load_specs() if spec["id"] == algorithm)


def kebab_case(name: str) -> str:
    """`talusAngle` as `talus-angle`."""
    return re.sub("[A-Z]", r"-\g<0>", name).lower()


def qgis_name(name: str) -> str:
    """`talusAngle` as `TALUS_ANGLE`."""
    return kebab_case(name).replace("-", "_").upper()


def with_unit(item: Spec) -> str:
    """The label of a parameter or figure, as in "Talus angle (°)"."""
    unit = item.get("unit", "")
    # A unit with a formula in it is left to the help.
    return f"{item['label']} ({unit})" if unit and "^" not in unit else str(item["label"])
