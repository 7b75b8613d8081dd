"""Real Bazel reads what `gen` writes for local sources, mirrors and rules from elsewhere."""

import hashlib
import shutil
from pathlib import Path

import pytest

from tests.generator.support import CHECKOUT, plan_for, rc_flags, write_files
from tests.workspaces import Bazel, serve
from tflibs.bazel.pinned import find_tool
from tflibs.cli import main
from tflibs.releases import load_releases
from tflibs.support.errors import InputError
from tflibs.support.versions import parse_version
from tflibs.workspace.render import render_machine_rc, render_plan

pytestmark = pytest.mark.long

SWITCHES = [
    "--xla --onednn --cxx11-abi 0 --label //tensorflow/a --mirror http://127.0.0.1:1",
    "--cpu --os macos",
    "--cpu --os windows",
    "--cuda-compiler clang --host-compiler clang",
    "--python /usr/bin/python3",
]
# Era B's entry points, which declare nothing.
SOURCE = {
    "WORKSPACE": "",
    "BUILD": 'filegroup(name = "found")',
    "tensorflow/BUILD": "",
    "tensorflow/tensorflow.bzl": "",
    "tensorflow/workspace.bzl": "def tf_workspace(path_prefix, tf_repo_name):\n    pass\n",
    **{f"tensorflow/workspace{n}.bzl": f"def tf_workspace{n}():\n    pass\n" for n in range(4)},
}


def gen(root, *arguments):
    assert main(["gen", "--cpu", "--out", *map(str, (root, *arguments))]) == 0


def pack(folder, name):
    archive = Path(shutil.make_archive(name, "gztar", folder.parent, folder.name))
    return archive, hashlib.sha256(archive.read_bytes()).hexdigest()


@pytest.fixture
def source(tmp_path):
    write_files(tmp_path / "tf", SOURCE)
    return tmp_path / "tf"


@pytest.mark.parametrize("version", dict.fromkeys(r.bazel for r in load_releases()))
def test_each_bazel_knows_the_flags_of_its_releases(tmp_path, version):
    if not find_tool("bazel", version):
        pytest.skip(f"no registry has Bazel {version}")
    flags = []
    for release in (each for each in load_releases() if each.bazel == version):
        for switches in SWITCHES:
            try:
                plan = plan_for(f"--tf {release.version} {switches}")
            except InputError:
                continue
            flags += rc_flags(render_plan(plan).rc_block, "pip")
            flags += rc_flags(render_machine_rc(tmp_path / "cache", 1 << 32, plan))
    # The others are defined by TensorFlow's repositories.
    own = [flag for flag in dict.fromkeys(flags) if not flag.startswith("--@")]
    write_files(tmp_path / "ws", {"WORKSPACE": ""})
    with Bazel(version, tmp_path / "ws", tmp_path / "output") as bazel:
        if parse_version(version) < (3,):
            # There this command takes no repository flag, and reads no repository.
            bazel.flags = []
        assert "grpc_no_ares" in bazel.run("canonicalize-flags", "--", *own).stdout


@pytest.mark.parametrize("tf", ["1.13", "2.13"])
def test_a_local_archive_and_checkout_and_rules_from_an_archive(tmp_path, source, tf):
    root = tmp_path / "workspace"
    archive, _ = pack(source, tmp_path / "my tf")
    shutil.copytree(CHECKOUT / "tf_targets", tmp_path / "rules/tf_targets")
    rules, sha256 = pack(tmp_path / "rules", tmp_path / "rules")
    write_files(tmp_path / "closure", {"WORKSPACE": ""})
    query = ("query", f"--override_repository=io_bazel_rules_closure={tmp_path}/closure")
    gen(root, "--tf", tf, "--from", archive)
    with Bazel(plan_for(f"--tf {tf}").release.bazel, root, tmp_path / "output") as bazel:
        assert "//:found" in bazel.run(*query, "@org_tensorflow//:all").stdout
        write_files(source, {"BUILD": 'filegroup(name = "edited")'})
        pin = ("--rules-sha256", sha256, "--rules-strip-prefix", "rules")
        gen(root, "--from", source, "--rules", rules.as_uri(), *pin)
        assert "//:edited" in bazel.run(*query, "@org_tensorflow//:all").stdout
        assert "//tf_targets:libtensorflow_static" in bazel.run(*query, "//tf_targets:all").stdout


def test_a_mirror_serves_what_the_origin_lacks(tmp_path, source):
    root, served = tmp_path / "workspace", tmp_path / "served"
    served.mkdir()
    with serve(served) as url:
        _, sha256 = pack(source, served / "mirror" / url.removeprefix("http://") / "tf")
        pin = ("--sha256", sha256, "--strip-prefix", "tf")
        mirrors = ("--mirror", f"{url}/empty", "--mirror", f"{url}/mirror")
        gen(root, "--tf", "2.13", "--from", f"{url}/tf.tar.gz", *pin, *mirrors)
        # The tests' own downloader file would outrank ours, so ours takes its lines over.
        config = root / "tf_targets/downloader.cfg"
        config.write_text(config.read_text() + "allow 127.0.0.1\nblock *\n")
        with Bazel("5.4.1", root, tmp_path / "output") as bazel:
            bazel.flags = [flag for flag in bazel.flags if "downloader_config" not in flag]
            assert "//:found" in bazel.run("query", "@org_tensorflow//:all").stdout
