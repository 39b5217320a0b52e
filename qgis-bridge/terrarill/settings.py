"""The settings under Processing > Providers > Terrarill."""

from __future__ import annotations

from typing import Any

from processing.core.ProcessingConfig import ProcessingConfig, Setting

GROUP = "Terrarill"
LOCATION = "Settings > Options > Processing > Providers > Terrarill"
DENO = "TERRARILL_DENO"
THREADS = "TERRARILL_THREADS"
MEMORY = "TERRARILL_MEMORY"
COMPRESS = "TERRARILL_COMPRESS"


def register(icon: Any) -> None:
    ProcessingConfig.settingIcons[GROUP] = icon
    for name, description, valuetype, placeholder in (
        (DENO, "Deno program", Setting.FILE, "Leave blank to look in the usual places"),
        (THREADS, "Threads", Setting.STRING, "Leave blank for one on each core"),
        (MEMORY, "Memory, such as 2G", Setting.STRING, "Leave blank to follow what is free"),
        (COMPRESS, "GeoTIFF compression", Setting.STRING, "none, deflate or zstd"),
    ):
        setting = Setting(
            GROUP, name, description, "", valuetype=valuetype, placeholder=placeholder
        )
        ProcessingConfig.addSetting(setting)
        setting.read()


def unregister() -> None:
    for name in (DENO, THREADS, MEMORY, COMPRESS):
        ProcessingConfig.settings.pop(name, None)


def deno_path() -> str:
    return _text(DENO)


def set_deno_path(path: str) -> None:
    ProcessingConfig.setSettingValue(DENO, path)


def job_options() -> dict[str, str]:
    """As typed: the engine checks them, just as it does its flags."""
    options = {"threads": _text(THREADS), "memory": _text(MEMORY), "compress": _text(COMPRESS)}
    return {name: value for name, value in options.items() if value}


def _text(name: str) -> str:
    return str(ProcessingConfig.getSetting(name) or "").strip()
