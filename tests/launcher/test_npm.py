"""Installing a pinned npm package with real npm, from a registry on loopback."""

import hashlib
import json
import os
import shutil
import subprocess
import tarfile
from dataclasses import replace

import pytest

from tests.generator.support import write_files
from tests.workspaces import serve
from tflibs.bazel.pinned import Tool, find_tool, install
from tflibs.support.errors import TflibsError

pytestmark = pytest.mark.skipif(not shutil.which("npm"), reason="npm is not installed")

FILE = "demo-1.0.0.tgz"


@pytest.fixture(scope="module")
def node():
    """The pinned Node.js, in the real cache."""
    return install(find_tool("nodejs"))


@pytest.fixture
def tool(tmp_path, monkeypatch):
    """A package on the registry that the user's .npmrc names."""
    site, manifest = tmp_path / "site", {"name": "demo", "version": "1.0.0"}
    write_files(site, {"package/package.json": json.dumps(manifest), "package/demo": "#!/bin/sh\n"})
    with tarfile.open(site / FILE, "w:gz") as tar:
        tar.add(site / "package", "package")
    for name in list(os.environ):
        if name.upper().startswith(("NPM_", "HTTP_PROXY", "HTTPS_PROXY")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("TFLIBS_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("NPM_CONFIG_USERCONFIG", str(tmp_path / "npmrc"))
    with serve(site) as url:
        versions = {"1.0.0": {**manifest, "dist": {"tarball": f"{url}/{FILE}"}}}
        write_files(site, {"demo": json.dumps({"name": "demo", "versions": versions})})
        settings = f"registry={url}/\ncache={tmp_path}/npm\nupdate-notifier=false\n"
        write_files(tmp_path, {"npmrc": settings})
        sha256 = hashlib.sha256((site / FILE).read_bytes()).hexdigest()
        yield Tool("demo", "1.0.0", "0", "linux-64", {FILE: sha256}, npm="demo")


def test_its_program_can_be_run(tool):
    assert subprocess.call([install(tool) / "bin/demo"]) == 0


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"packages": {FILE: "0" * 64}}, "does not have its pinned sha256"),
        ({"npm": "absent"}, "cannot download absent@1.0.0"),
    ],
)
def test_a_failure_leaves_nothing(tool, change, cause):
    with pytest.raises(TflibsError, match=cause):
        install(replace(tool, **change))
    assert list(tool.prefix.parent.iterdir()) == []


@pytest.mark.real
def test_without_npm_a_pinned_one_reads_the_same_configuration(node, tool, tmp_path, monkeypatch):
    pinned = find_tool("nodejs").prefix
    pinned.parent.mkdir(parents=True)
    pinned.symlink_to(node)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert (install(tool) / "bin/demo").is_file()


def test_without_npm_on_another_platform(tool, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr("platform.machine", lambda: "aarch64")
    with pytest.raises(TflibsError, match="install npm"):
        install(tool)
