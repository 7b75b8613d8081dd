"""`python tools/gen.py` in a fresh clone, with a Python that has none of the dependencies.

pip is real, and takes this environment's packages in the place of an index.
"""

import os
import shutil
import subprocess
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.generator.support import CHECKOUT, LEAN, write_files
from tests.workspaces import run

TARGET = "//tf_targets:libtensorflow_static"
INSTALLING = "installing tflibs and its dependencies into .venv"
# It gives our packages to .venv alone, and to the environments in which pip builds.
SITE = f"""
import os, sys
if sys.prefix.endswith(".venv") and not os.environ.get("OFFLINE"):
    sys.path.append({sysconfig.get_path("purelib")!r})
if os.environ.get("DEBIAN"):
    sys.modules["ensurepip"] = None
"""


class Clone:
    def __init__(self, folder):
        self.root = folder / "a clone"
        for name in ("tools", "tf_targets"):
            shutil.copytree(CHECKOUT / name, self.root / name)
        for name in ("pyproject.toml", "LICENSE"):
            shutil.copy(CHECKOUT / name, self.root)
        write_files(folder, {"site/sitecustomize.py": SITE})
        run(sys.executable, "-m", "venv", "--without-pip", folder / "bare")
        self.python = folder / "bare/bin/python"
        self.env = {
            "PATH": os.defpath,
            "PYTHONPATH": str(folder / "site"),
            "PIP_NO_INDEX": "1",
            "PIP_CONFIG_FILE": os.devnull,
            # pip reads this as `--no-build-isolation`.
            "PIP_NO_BUILD_ISOLATION": "0",
            "TFLIBS_CACHE_DIR": str(folder / "cache"),
        }

    def shell(self, *command, **env):
        options = {"cwd": self.root, "env": self.env | env, "capture_output": True, "text": True}
        return subprocess.run(command, **options)

    def gen(self, **env):
        return self.shell(self.python, "tools/gen.py", *LEAN, **env)

    def refusal(self, **env):
        result = self.gen(**env)
        assert (result.returncode, result.stdout) == (1, "")
        assert "Traceback" not in result.stderr
        assert result.stderr.count("Fix: ") == 1
        return result.stderr


@pytest.fixture
def clone(tmp_path):
    return Clone(tmp_path)


def test_it_installs_once_and_names_commands_that_work(clone, tmp_path):
    assert "pip could not install them" in clone.refusal(OFFLINE="1")
    assert not (clone.root / ".venv").exists()
    with ThreadPoolExecutor() as pool:
        results = list(pool.map(lambda _: clone.gen(), range(2)))
    assert [each.returncode for each in results] == [0, 0], results
    assert sum(INSTALLING in each.stderr for each in results) == 1

    command = clone.gen().stdout.splitlines()[-1].removeprefix("Next: ")
    assert command == f".venv/bin/tflibs bazel build {TARGET}"
    # It has the wanted version only when `tflibs bazel` asks.
    script = '#!/bin/sh\n[ "$1" = --version ] && echo "bazel $USE_BAZEL_VERSION" || echo "$@"\n'
    write_files(tmp_path, {"bin/bazel": script})
    (tmp_path / "bin/bazel").chmod(0o755)
    ran = clone.shell("sh", "-c", command, PATH=f"{tmp_path}/bin:{os.defpath}")
    assert ran.stdout == f"build {TARGET}\n"
    wrong = clone.shell(clone.python, "tools/gen.py", "--tf")
    assert "see `.venv/bin/tflibs gen --help`" in wrong.stderr


@pytest.mark.real
def test_a_moved_clone_gets_a_new_environment(clone, tmp_path):
    assert clone.gen().returncode == 0
    clone.root = clone.root.rename(tmp_path / "moved")
    result = clone.gen()
    assert (result.returncode, INSTALLING in result.stderr) == (0, True), result.stderr


def test_a_python_without_ensurepip_is_told_its_package(clone):
    package = f"python3.{sys.version_info.minor}-venv"
    assert f"apt-get install {package}`" in clone.refusal(DEBIAN="1")
    assert not (clone.root / ".venv").exists()


def test_the_users_own_venv_is_never_deleted(clone):
    write_files(clone.root, {".venv/mine": "precious"})
    assert "tflibs did not make it" in clone.refusal()
    assert (clone.root / ".venv/mine").read_text() == "precious"


def test_an_old_python_gets_one_line(clone, tmp_path):
    write_files(tmp_path, {"site/sitecustomize.py": "import sys; sys.version_info = (3, 9, 2)"})
    assert "is older than Python 3.10" in clone.refusal()
