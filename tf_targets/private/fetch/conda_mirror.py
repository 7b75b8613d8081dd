"""Prints the URL of the mirror of conda-forge that conda or mamba is configured with, if any.

A build runs this for each download, since the URL may hold a password that no file of ours may.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

CHANNEL = "conda-forge"
# The strongest first. One whose variable is not set does not exist.
_PLACES = """$MAMBARC $CONDARC $CONDA_PREFIX ~ ~/.mamba ~/.conda ~/.config/mamba ~/.config/conda
    $XDG_CONFIG_HOME/mamba $XDG_CONFIG_HOME/conda $MAMBA_ROOT_PREFIX $CONDA_ROOT /var/lib/conda
    /etc/conda"""
_NAMES = "mambarc.d/*.y*ml mambarc .mambarc condarc.d/*.y*ml condarc .condarc"


def conda_mirror() -> str:
    """A mirror of this one channel outranks an alias for all channels, wherever each is set."""
    settings = list(_settings())
    urls = [url for each in settings for url in _mirrors(each)]
    urls += [f"{url}/{CHANNEL}" for each in settings for url in _urls(each.get("channel_alias"))]
    return urls[0] if urls else ""


def _settings() -> Iterator[dict[str, Any]]:
    get = os.environ.get
    yield {
        "mirrored_channels": {CHANNEL: get("TFLIBS_CONDA_CHANNEL")},
        "channels": get("CONDA_CHANNELS", "").split(","),
        "channel_alias": [get("CONDA_CHANNEL_ALIAS"), get("MAMBA_CHANNEL_ALIAS")],
    }
    for file in _files():
        try:
            content = yaml.load(file.read_bytes(), yaml.BaseLoader)
        except OSError:
            continue
        except yaml.YAMLError:
            # Its message would quote the line, and so perhaps a password.
            raise ValueError(f"{file} is not valid YAML") from None
        if isinstance(content, dict):
            yield content


def _files() -> Iterator[Path]:
    for name in _PLACES.split():
        place = Path(os.path.expandvars(os.path.expanduser(name)) or os.devnull)  # noqa: PTH111
        patterns = ("*.y*ml" if name.endswith("RC") else _NAMES).split()
        with suppress(OSError):
            found = (file for each in patterns for file in sorted(place.glob(each), reverse=True))
            yield from filter(Path.is_file, (place, *found))


def _mirrors(settings: dict[str, Any]) -> Iterator[str]:
    for key, ending in (("mirrored_channels", ""), ("custom_channels", f"/{CHANNEL}")):
        if isinstance(by_channel := settings.get(key), dict):
            yield from (url + ending for url in _urls(by_channel.get(CHANNEL)))
    yield from (url for url in _urls(settings.get("channels")) if url.endswith(f"/{CHANNEL}"))


def _urls(value: object) -> list[str]:
    items = value if isinstance(value, list) else [value]
    texts = (os.path.expandvars(each) for each in items if isinstance(each, str))
    return [text.strip().rstrip("/") for text in texts if "://" in text]


if __name__ == "__main__":
    try:
        print(conda_mirror())
    except ValueError as error:
        sys.exit(str(error))
