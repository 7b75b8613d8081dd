"""The recipe in examples/conan, with real Conan."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.sdk.consumers import EXAMPLES, assert_manifest_is_true, manifest, moved_sdk
from tests.sdk.mock import PROGRAMS
from tests.workspaces import run
from tflibs.host.machine import cache_dir

pytestmark = pytest.mark.real


@pytest.fixture
def create(tmp_path):
    """Runs `conan create` on an SDK, with no remote."""
    venv = cache_dir() / "conan-2"
    if not (conan := venv / "bin/conan").exists():
        run(sys.executable, "-m", "venv", "--clear", venv)
        run(venv / "bin/pip", "install", "--no-compile", "conan>=2,<3")
    recipe = shutil.copytree(EXAMPLES / "conan", tmp_path / "recipe")
    (recipe / "test_package/version.c").write_text(PROGRAMS["predict.c"])
    env = {**os.environ, "CONAN_HOME": str(tmp_path / "home")}
    run(conan, "profile", "detect", env=env)
    return lambda sdk, *flags: subprocess.run(
        [conan, "create", recipe, "--no-remote", *flags],
        env={**env, "TFLIBS_SDK": str(sdk)},
        capture_output=True,
        text=True,
    )


def test_the_package_is_the_sdk_and_serves_cmake(create, sdk, tmp_path):
    result = create(sdk)
    assert result.returncode == 0, result.stderr
    assert "tensorflow/2.14.1" in result.stderr
    assert "1 op" in result.stdout + result.stderr
    (package,) = tmp_path.glob("home/p/b/*/p")
    for added in package.glob("conan*.txt"):
        added.unlink()
    assert_manifest_is_true(package)

    assert "Fix: use `-s os=Linux -s arch=x86_64`" in create(sdk, "-s", "arch=armv8").stderr
    assert "Fix: set TFLIBS_SDK" in create(tmp_path).stderr


def test_an_sdk_with_a_dll_is_a_package_for_windows(create, sdk, tmp_path):
    copy = moved_sdk(sdk, tmp_path)
    (copy / "manifest.json").write_text(
        json.dumps(manifest(sdk) | {"files": {"lib/tensorflow.dll": ""}})
    )
    assert "Fix: use `-s os=Windows -s arch=x86_64`" in create(copy).stderr
    assert create(copy, "-s", "os=Windows", "--test-folder=").returncode == 0
