"""An edit to a file or block of ours is saved before `gen` replaces it."""

import shutil

import pytest

from tests.generator.support import LEAN, snapshot, write_files

pytestmark = pytest.mark.usefixtures("rules")


def append(file, text="# mine\n"):
    file.write_text(file.read_text() + text)
    return file.read_bytes()


@pytest.mark.parametrize("name", ["defs.bzl", "private/run.sh", "BUILD.bazel", "machine.bazelrc"])
def test_an_edited_file_is_named_and_saved_with_its_permissions(gen, workspace, name):
    gen(*LEAN)
    file = workspace / "tf_targets" / name
    ours, edited = file.read_bytes(), append(file)
    file.chmod(0o700)
    assert f"tf_targets/{name} was edited" in gen().err
    assert snapshot(workspace)[f"tf_targets/{name}.edited"] == (edited, 0o700)
    assert file.read_bytes() == ours
    assert gen().err == ""


def test_a_second_edit_does_not_replace_the_first(gen, workspace):
    gen(*LEAN)
    file, edits = workspace / "tf_targets/defs.bzl", []
    for text in ("# one\n", "# two\n", "# one\n"):
        edits.append(append(file, text))
        gen()
    assert [path.read_bytes() for path in sorted(file.parent.glob("defs.bzl.*"))] == edits[:2]


def test_an_edited_file_that_an_upgrade_drops_is_saved(gen, workspace, rules):
    gen(*LEAN)
    edited = append(workspace / "tf_targets/private/old/a.bzl")
    shutil.rmtree(rules / "private/old")
    gen()
    assert snapshot(workspace / "tf_targets/private/old") == {"a.bzl.edited": (edited, 0o644)}


def test_an_upgrade_new_choices_and_the_users_own_lines_are_no_edits(gen, workspace, rules):
    gen(*LEAN)
    append(rules / "defs.bzl")
    append(workspace / ".bazelrc")
    append(workspace / "tflibs.yaml", "march: znver3\n")
    assert gen("--copt", "-O3").err == ""
    assert not list(workspace.rglob("*.edited"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_comments_in_the_choices_outlive_a_flag(gen, workspace, encoding):
    gen(*LEAN)
    file = workspace / "tflibs.yaml"
    edited = (file.read_text() + "march: znver3  # the fleet's\n").encode(encoding)
    file.write_bytes(edited)
    assert gen().err == ""
    assert "tflibs.yaml.edited" in gen("--copt", "-O3").err
    assert (workspace / "tflibs.yaml.edited").read_bytes() == edited


def test_a_merge_conflict_in_the_manifest_is_resolved(gen, workspace):
    gen(*LEAN)
    manifest = workspace / "tf_targets/tflibs.manifest"
    ours = manifest.read_text()
    gen("--march", "haswell")
    clean = snapshot(workspace)
    conflict = f"<<<<<<< HEAD\n{ours}=======\n{manifest.read_text()}>>>>>>> topic\n"
    write_files(workspace, {"tf_targets/tflibs.manifest": conflict})
    gen()
    assert snapshot(workspace) == clean
