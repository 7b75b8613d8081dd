"""What the generator's tests share."""

import os
import stat
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
BUILDABLE = ("--tf", "2.14", "--from", "debian", "--cpu")
LEAN = (*BUILDABLE, "--lean")


def snapshot(root):
    """Everything under a folder: each file's bytes and mode, each link's target, each folder."""

    def describe(path):
        if path.is_symlink():
            return path.readlink()
        return (path.read_bytes(), stat.S_IMODE(path.stat().st_mode)) if path.is_file() else None

    return {path.relative_to(root).as_posix(): describe(path) for path in root.rglob("*")}


def write_files(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content if isinstance(content, bytes) else content.encode())


def checkout_env():
    """An environment in which a new Python process imports this checkout's package."""
    return {**os.environ, "PYTHONPATH": str(CHECKOUT / "tools")}
