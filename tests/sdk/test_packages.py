"""`sdk_tar` and `sdk_deb`, and all three labels on a full disk."""

import json
import os
import re
import subprocess
import tarfile
from pathlib import Path

import pytest

from tests.sdk.conftest import built_in
from tests.sdk.consumers import assert_deb_serves_cmake, assert_manifest_is_true
from tests.sdk.mock import PROGRAMS
from tests.workspaces import run

TAR, DEB = "bazel-bin/source/tensorflow-sdk.tar.gz", "bazel-bin/source/tensorflow-sdk.deb"


def test_the_tar_file_holds_the_sdk_with_plain_owners_and_modes(workspace, tmp_path):
    run("tar", "-xf", workspace.root / TAR, "-C", tmp_path)
    assert_manifest_is_true(tmp_path / "tensorflow-sdk-2.14.1")
    with tarfile.open(workspace.root / TAR) as tar:
        kinds = {(m.isdir(), m.mode, m.uid, m.gid) for m in tar if not m.issym()}
    assert kinds == {(True, 0o755, 0, 0), (False, 0o644, 0, 0)}


def test_the_deb_installs_serves_cmake_and_leaves_nothing(workspace, tmp_path):
    def check(program):
        assert run(program).startswith("1 op")

    assert_deb_serves_cmake(workspace.root / DEB, tmp_path, check, sources=PROGRAMS)
    assert run("dpkg-deb", "--field", workspace.root / DEB, "Version") == "2.14.1\n"


@pytest.mark.parametrize(("kind", "built"), [("tar", TAR), ("deb", DEB)])
def test_a_copy_with_other_times_and_modes_packs_to_the_same_bytes(
    workspace, sdk, tmp_path, kind, built
):
    run("cp", "-R", "--no-preserve=mode", sdk, tmp_path / "sdk", umask=0o077)
    (tool, _, job, output), root = action_of(workspace, f"sdk_{kind}", tmp_path / "packed")
    text = Path(root, job).read_text()
    (tmp_path / "job").write_text(re.sub("(?<=\tsdk\t).*", str(tmp_path / "sdk"), text))
    env = {**os.environ, "TZ": "Asia/Tokyo", "GZIP": "-1", "TAR_OPTIONS": "--format=pax"}
    run(tool, kind, tmp_path / "job", output, cwd=root, env=env, umask=0o077)
    assert (tmp_path / "packed").read_bytes() == (workspace.root / built).read_bytes()


@pytest.mark.long
def test_a_build_in_another_folder_gives_the_same_bytes(workspace, tmp_path):
    with built_in(tmp_path) as other:
        for name in (TAR, DEB):
            assert (other.root / name).read_bytes() == (workspace.root / name).read_bytes()


def action_of(workspace, label, output):
    """The command that Bazel runs for a label, with another output, and its folder."""
    query = f'mnemonic("TflibsSdk.*", //source:{label})'
    (action,) = json.loads(workspace.bazel("aquery", "--output=jsonproto", query))["actions"]
    return [*action["arguments"][:-1], output], workspace.bazel("info", "execution_root").strip()


def test_a_machine_without_openssl_gives_the_same_manifest(workspace, sdk, tmp_path):
    (tmp_path / "openssl").symlink_to("/bin/false")
    command, root = action_of(workspace, "sdk", tmp_path / "sdk")
    run(*command, cwd=root, env={"PATH": f"{tmp_path}:{os.environ['PATH']}"})
    assert (tmp_path / "sdk/manifest.json").read_text() == (sdk / "manifest.json").read_text()


# Runs a command with a small disk, then lists what is left there.
ON_SMALL_DISK = """
mount -t tmpfs -o size="$1" tmpfs "$2" || exit 99
"${@:3}"
status=$?
ls -A "$2"
exit $status
"""


@pytest.mark.parametrize("label", ["sdk", "sdk_tar", "sdk_deb"])
def test_a_full_disk_leaves_nothing_whenever_it_comes(workspace, tmp_path, label):
    if subprocess.run(["unshare", "-rm", "true"], capture_output=True).returncode:
        pytest.skip("this machine allows no mount namespace")
    command, root = action_of(workspace, label, tmp_path / "output")
    for kilobytes in range(4, 1000, 20):
        start = ["unshare", "-rm", "bash", "-c", ON_SMALL_DISK, "-", f"{kilobytes}k", tmp_path]
        result = subprocess.run([*start, *command], cwd=root, capture_output=True, text=True)
        if not result.returncode:
            break
        assert (result.returncode, result.stdout) == (1, "")
        assert "nothing of it is left" in result.stderr and "If the disk is full" in result.stderr
    assert kilobytes > 4 and result.stdout == "output\n"
