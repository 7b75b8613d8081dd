"""Where conda-forge is, by the user's conda configuration."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import yaml

from tflibs.errors import InputError

CHANNEL = "conda-forge"

_RC_NAMES = (".condarc", "condarc", ".mambarc")
_RC_FOLDERS = (
    "/etc/conda",
    "$CONDA_ROOT",
    "$MAMBA_ROOT_PREFIX",
    "$XDG_CONFIG_HOME/conda",
    "~/.config/conda",
    "~/.conda",
    "~",
    "$CONDA_PREFIX",
)


def configured_channel() -> str | None:
    """The address of the user's mirror of the channel, if they have one."""
    sources = [_environment_settings(), *map(_read_settings, reversed(list(_rc_files())))]
    # A mirror of this one channel outranks an alias for all channels, wherever each is set.
    addresses = [address for settings in sources for address in _mirrors(settings)]
    addresses += [_under(s["channel_alias"]) for s in sources if s.get("channel_alias")]
    return os.path.expandvars(addresses[0]).rstrip("/") if addresses else None


def _rc_files() -> Iterator[Path]:
    """The files that conda and mamba read, the weakest first."""
    for pattern in _RC_FOLDERS:
        folder = Path(os.path.expanduser(os.path.expandvars(pattern)))  # noqa: PTH111
        if folder.is_absolute():
            yield from (folder / name for name in _RC_NAMES)
    yield from (Path(os.environ[name]) for name in ("CONDARC", "MAMBARC") if os.environ.get(name))


def _environment_settings() -> Mapping[str, Any]:
    return {
        "channels": [name.strip() for name in os.environ.get("CONDA_CHANNELS", "").split(",")],
        "channel_alias": os.environ.get("CONDA_CHANNEL_ALIAS")
        or os.environ.get("MAMBA_CHANNEL_ALIAS"),
    }


def _read_settings(file: Path) -> Mapping[str, Any]:
    try:
        settings = yaml.safe_load(file.read_bytes())
    except OSError:
        return {}
    except yaml.YAMLError:
        raise InputError(f"{file} is not valid YAML", "correct it; conda cannot read it") from None
    return settings if isinstance(settings, dict) else {}


def _mirrors(settings: Mapping[str, Any]) -> Iterator[str]:
    for address in _list(_entry(settings, "mirrored_channels")):
        yield str(address)
    if base := _entry(settings, "custom_channels"):
        yield _under(base)
    for address in map(str, _list(settings.get("channels"))):
        if "://" in address and address.rstrip("/").endswith(f"/{CHANNEL}"):
            yield address


def _entry(settings: Mapping[str, Any], key: str) -> object:
    by_channel = settings.get(key)
    return by_channel.get(CHANNEL) if isinstance(by_channel, dict) else None


def _list(value: object) -> list[object]:
    return value if isinstance(value, list) else []


def _under(base: object) -> str:
    return f"{str(base).rstrip('/')}/{CHANNEL}"
