"""`cc_prelude`, `cc_units` and `pinned_source`, with real Bazel on tiny sources."""

import hashlib
import io
import shutil
import tarfile

import pytest

from tests.generator.support import write_files
from tests.workspaces import run, serve, workspace_in

# Logs when each of the `heavy` compiles starts and ends, and makes it last.
COMPILER = """#!/bin/sh
case "$*" in *_units/heavy/*) ;; *) exec {gcc} "$@" ;; esac
echo start >>{log}; sleep 2; echo end >>{log}
exec {gcc} "$@"
"""
FILES = {
    "prelude.h": "inline int FromPrelude() { return 40; }\n",
    **{
        f"{name}.cc": f"static int Own() {{ return 1; }}\nint {name}() {{ return Own(); }}\n"
        for name in ("a", "b")
    },
    "main.cc": "int a(), b();\nint main() { return FromPrelude() + a() + b() != 42; }\n",
    "source.BUILD": 'genrule(name = "all_text", srcs = ["sub/a.txt", "added.txt"], outs = ["out"],'
    ' cmd = "cat $(SRCS) >$@")',
    "ours.txt": "ours\n",
    "BUILD.bazel": """
load("//tf_targets/private/compile:prelude.bzl", "cc_prelude")
load("//tf_targets/private/compile:units.bzl", "cc_units")
cc_prelude(name = "pre", hdr = "prelude.h")
cc_units(name = "joined", srcs = ["a.cc", "b.cc", "main.cc"], files_per_unit = 3, prelude = "pre",
         private_names = {"a.cc": ["Own"]})
cc_binary(name = "program", deps = ["joined"])
cc_units(name = "heavy", srcs = ["a.cc", "b.cc"], prelude = "pre")
""",
}
SOURCE = """
pinned_source(name = "{name}", registry = "debian", locator = ["s/source"], file = "{file}",
    sha256 = "{sha256}", strip_prefix = "top", build_file = "//:source.BUILD",
    add = {{"//:ours.txt": "added.txt"}}, edits = {{"sub/a.txt": ["old", "new"]}},
    checkout_folders = ["sub"], {more})
"""


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    with workspace_in(tmp_path_factory.mktemp("compile")) as workspace:
        write_files(workspace.root, FILES)
        workspace.gen("--lean")
        yield workspace


def test_files_share_a_unit_and_a_prelude(workspace):
    workspace.bazel("build", ":program", ":joined")
    run(workspace.root / "bazel-bin/program")
    assert len(list((workspace.root / "bazel-out").glob("*-opt/bin/_units/joined/*.o"))) == 1


@pytest.mark.parametrize(("megabytes", "order"), [(3000, "start end"), (6000, "start start")])
def test_memory_limits_how_many_compiles_run_at_once(workspace, tmp_path, megabytes, order):
    log, compiler = tmp_path / "log", tmp_path / "gcc"
    compiler.write_text(COMPILER.format(gcc=shutil.which("gcc"), log=log))
    compiler.chmod(0o755)
    machine = [f"--local_ram_resources={megabytes}", "--local_cpu_resources=8", "--jobs=8"]
    flags = [f"--repo_env=CC={compiler}", "--spawn_strategy=local", "--disk_cache="]
    workspace.bazel("build", *machine, *flags, ":heavy")
    assert log.read_text().split()[:2] == order.split()


@pytest.fixture
def declare(workspace, tmp_path):
    """Declares a source of its own, as `@NAME`, and returns its archive in a Debian-like pool."""
    original = (workspace.root / "WORKSPACE.bazel").read_text()

    def declare(name, more=""):
        archive = tmp_path / f"pool/main/s/source/{name}_1+dfsg~x.tar.gz"
        archive.parent.mkdir(parents=True)
        with tarfile.open(archive, "w:gz") as tar:
            for path, text in {"sub/a.txt": "old é\n", "sub/BUILD": str(tmp_path)}.items():
                member = tarfile.TarInfo(f"top/{path}")
                member.size = len(text.encode())
                tar.addfile(member, io.BytesIO(text.encode()))
        sha256 = hashlib.sha256(archive.read_bytes()).hexdigest()
        load = 'load("//tf_targets/private/fetch:pinned_source.bzl", "pinned_source")'
        rule = SOURCE.format(name=name, file=archive.name, sha256=sha256, more=more)
        (workspace.root / "WORKSPACE.bazel").write_text(original + load + rule)
        return archive

    yield declare
    (workspace.root / "WORKSPACE.bazel").write_text(original)


def text_of(workspace, name, *flags):
    workspace.bazel("build", *flags, f"@{name}//:all_text")
    return (workspace.root / f"bazel-bin/external/{name}/out").read_text(encoding="utf-8")


def test_a_source_comes_from_the_mirror_and_must_have_its_hash(workspace, declare, tmp_path):
    archive = declare("mirrored")
    good = archive.read_bytes()
    with serve(tmp_path) as url:
        mirror = f"--repo_env=TFLIBS_DEBIAN_MIRROR={url}"
        archive.write_bytes(good + b"x")
        error = workspace.bazel_error("build", mirror, "@mirrored//:all_text")
        assert f"Could not download {archive.name}" in error
        assert "Fix: set TFLIBS_DEBIAN_MIRROR" in error
        archive.write_bytes(good)
        assert text_of(workspace, "mirrored", mirror) == "new é\nours\n"


def test_a_source_comes_from_a_folder_of_files(workspace, declare, tmp_path):
    folder = declare("stored").parent.rename(tmp_path / "my #files")
    assert text_of(workspace, "stored", f"--repo_env=TFLIBS_DISTDIR={folder}") == "new é\nours\n"


def test_a_source_comes_from_a_local_archive(workspace, declare):
    shutil.copy(declare("local", 'path = "my source.tar.gz"'), workspace.root / "my source.tar.gz")
    assert text_of(workspace, "local") == "new é\nours\n"


def test_a_checkout_is_left_as_it_is(workspace, declare):
    declare("checkout", 'path = "../my checkout"')
    assert "my checkout does not exist" in workspace.bazel_error("build", "@checkout//:all_text")
    checkout = workspace.root.parent / "my checkout"
    write_files(checkout, {"sub/a.txt": "old é\n", "sub/BUILD": ""})
    assert text_of(workspace, "checkout") == "new é\nours\n"
    assert (checkout / "sub/a.txt").read_text(encoding="utf-8") == "old é\n"
    assert (checkout / "sub/BUILD").exists()
