import pytest


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Puts a shell script of the given name first on PATH. At first, no GPU answers."""
    folder = tmp_path / "bin"
    folder.mkdir()
    monkeypatch.setenv("PATH", str(folder), prepend=":")
    for name in ("CC", "LD_LIBRARY_PATH", "LD_PRELOAD"):
        monkeypatch.delenv(name, raising=False)

    def write(name, script):
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)
        return folder / name

    write("nvidia-smi", "exit 9")
    return write
