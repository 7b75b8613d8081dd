"""What `gen` does, and never does, to a repository that has files of its own."""

import errno
import os
import shutil
from pathlib import Path

import pytest

from tests.generator.support import LEAN, snapshot, write_files

pytestmark = pytest.mark.usefixtures("rules")


def test_an_existing_workspace_file_is_extended_not_hidden(gen, workspace):
    mine = b'\xef\xbb\xbfworkspace(name = "mine")\r\n# caf\xe9'
    write_files(workspace, {"WORKSPACE": mine})
    assert gen(*LEAN).err == ""
    merged = (workspace / "WORKSPACE").read_bytes()
    assert merged.startswith(mine + b"\r\n\r\n# BEGIN tflibs\r\n")
    assert merged.count(b"\n") == merged.count(b"\r\n")
    assert not (workspace / "WORKSPACE.bazel").exists()


def test_of_two_workspace_files_the_one_that_bazel_reads_is_used(gen, workspace):
    write_files(workspace, {"WORKSPACE": "", "WORKSPACE.bazel": ""})
    gen(*LEAN)
    assert (workspace / "WORKSPACE").read_text() == ""
    assert "tflibs_repositories" in (workspace / "WORKSPACE.bazel").read_text()


@pytest.mark.parametrize(("standard", "warns"), [("14", True), ("98", True), ("20", False)])
def test_the_users_flags_come_last_and_win(gen, workspace, standard, warns):
    mine = f"build --cxxopt=-std=c++{standard}"
    write_files(workspace, {".bazelrc": mine})
    assert ("need C++17" in gen(*LEAN).err) == warns
    assert (workspace / ".bazelrc").read_text().endswith(f"# END tflibs\n\n{mine}")


def test_links_permissions_and_owners_stay(gen, workspace, tmp_path):
    shared = tmp_path / "shared.rc"
    shared.write_text("build -j 2\n")
    shared.chmod(0o440)
    if os.geteuid() == 0:
        os.chown(shared, 1234, 1234)
    before = shared.stat()
    (workspace / ".bazelrc").symlink_to(shared)
    gen(*LEAN)
    after = shared.stat()
    assert (workspace / ".bazelrc").readlink() == shared
    assert "--aspects=//tf_targets:conflicts.bzl" in shared.read_text()
    assert (after.st_mode, after.st_uid) == (before.st_mode, before.st_uid)


def test_a_syntax_error_of_the_users_is_pointed_out(gen, workspace):
    write_files(workspace, {"WORKSPACE": "x = 1\ny = = 2\n"})
    assert "warning: WORKSPACE:2:" in gen(*LEAN).err


@pytest.mark.parametrize("name", [".bazelrc", "WORKSPACE.bazel", "MODULE.bazel"])
def test_a_damaged_marker_changes_no_file(gen, refused, workspace, name):
    gen(*LEAN)
    file = workspace / name
    file.write_text(file.read_text().replace("# END tflibs", ""))
    assert f"{name}:1: the markers" in refused("--march", "haswell")


def test_utf_16_is_refused(refused, workspace):
    write_files(workspace, {".bazelrc": "build -j 2\n".encode("utf-16")})
    assert "save it as UTF-8" in refused(*LEAN)


@pytest.mark.parametrize(
    ("content", "warns"),
    [(b"6.5.0\r\n", False), (b"7.4.1\n", False), (b"6.4.0\n", True), (b"6.x", True)],
)
def test_the_users_bazel_version_is_kept(gen, workspace, content, warns):
    write_files(workspace, {".bazelversion": content})
    assert ("is tested with 6.5.0" in gen(*LEAN).err) == warns
    assert (workspace / ".bazelversion").read_bytes() == content


def test_a_bazel_that_is_too_old_is_refused(refused, workspace):
    write_files(workspace, {".bazelversion": "5.4.1\n"})
    assert "Fix: write 6.5.0 into it" in refused(*LEAN)


@pytest.mark.parametrize("name", ["tf_targets/BUILD.bazel", "tf_targets/a/notes", "tf_targets"])
def test_a_foreign_rules_folder_is_refused(refused, workspace, name):
    write_files(workspace, {name: "mine"})
    assert "was not written by tflibs" in refused(*LEAN)


def test_the_ignored_file_that_a_branch_switch_leaves_is_no_obstacle(gen, workspace):
    write_files(workspace, {"tf_targets/machine.bazelrc": ""})
    gen(*LEAN)
    assert (workspace / "tf_targets/defs.bzl").exists()


def test_an_upgrade_removes_our_stale_files_and_keeps_the_users(gen, tflibs, workspace, rules):
    gen(*LEAN)
    write_files(workspace, {"tf_targets/private/mine.txt": "mine"})
    shutil.rmtree(rules / "private/old")
    assert "no longer needed: tf_targets/private/old/a.bzl" in tflibs("gen", "--check").out
    gen()
    assert set(snapshot(workspace / "tf_targets/private")) == {"mine.txt", "run.sh"}
    write_files(workspace, {"tf_targets/private/old/a.bzl": "MINE = 1\n"})
    assert "up to date" in gen().out


def test_an_upgrade_never_overwrites_a_file_of_the_users(gen, refused, workspace, rules):
    gen(*LEAN)
    write_files(workspace, {"tf_targets/new.bzl": "MINE = 1\n"})
    write_files(rules, {"new.bzl": "OURS = 1\n"})
    assert "tf_targets/new.bzl was not written by tflibs" in refused()


@pytest.mark.parametrize("entry", ["../mine.txt", "/mine.txt", "..\\mine.txt", "C:mine.txt"])
def test_the_manifest_cannot_reach_outside_the_folder(gen, refused, workspace, entry):
    gen(*LEAN)
    write_files(workspace, {"mine.txt": "mine", "tf_targets/tflibs.manifest": entry})
    assert "no file inside tf_targets/" in refused()


def test_nothing_is_written_through_a_link_inside_the_folder(gen, refused, workspace):
    gen(*LEAN)
    (workspace / "tf_targets/private").rename(workspace / "mine")
    (workspace / "tf_targets/private").symlink_to("../mine")
    assert "symbolic link" in refused()


def test_scripts_stay_executable(gen, tflibs, workspace):
    gen(*LEAN)
    script = workspace / "tf_targets/private/run.sh"
    script.chmod(0o644)
    assert tflibs("gen", "--check").code == 1
    gen()
    assert script.stat().st_mode & 0o777 == 0o755


def test_beside_the_master_copy_only_generated_files_are_written(gen, rules):
    before = snapshot(rules)
    gen(*LEAN, "--out", rules.parent)
    after = snapshot(rules)
    assert before.items() <= after.items()
    assert after.keys() - before.keys() == {
        ".gitattributes",
        ".gitignore",
        "BUILD.bazel",
        "machine.bazelrc",
    }


def test_a_rule_that_does_not_parse_stops_everything(tflibs, workspace, rules):
    write_files(rules, {"bad.bzl": "def f(:\n"})
    result = tflibs("gen", *LEAN)
    assert result.code == 1
    assert "tf_targets/bad.bzl:1:" in result.err
    assert snapshot(workspace) == {}


def test_a_disk_that_fills_up_leaves_nothing_behind(refused, workspace, monkeypatch):
    write_files(workspace, {"WORKSPACE": "# mine\n"})
    touch, room = Path.touch, iter(range(6))

    def touch_until_full(path, **options):
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        touch(path, **options)

    monkeypatch.setattr(Path, "touch", touch_until_full)
    assert "No space left" in refused(*LEAN)
