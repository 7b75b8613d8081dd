"""An edit to a file or block of ours is saved before `gen` replaces it."""

import shutil

import pytest

from tests.generator.support import LEAN, edit_block, snapshot, write_files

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


@pytest.mark.parametrize("command", ["gen", "remove"])
@pytest.mark.parametrize("flags", [(), ("--host-compiler", "/usr/bin/gcc")])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("machine.yaml", "format: 1\nmarch: haswell\n"),
        ("machine.yaml", "format: 1\n# ask before changing\nhost_compiler: /usr/bin/gcc\n"),
        ("machine.bazelrc", "build --jobs=3\n"),
    ],
)
def test_a_machines_file_written_by_hand_is_saved(
    tflibs, gen, workspace, command, flags, name, text
):
    gen(*LEAN, *flags)
    write_files(workspace / "tf_targets", {name: text})
    assert f"{name} was edited" in tflibs(command).err
    assert (workspace / f"tf_targets/{name}.edited").read_text() == text


def test_a_machines_path_that_was_changed_by_hand_is_saved(gen, tflibs, workspace):
    gen(*LEAN, "--host-compiler", "/usr/bin/gcc")
    file = workspace / "tf_targets/machine.yaml"
    file.write_text(file.read_text().replace("/usr/bin/gcc", "/opt/mine/gcc"))
    tflibs("remove")
    assert "/opt/mine/gcc" in (workspace / "tf_targets/machine.yaml.edited").read_text()


@pytest.mark.parametrize("command", [("gen",), ("gen", "--host-compiler", "/bin/gcc"), ("remove",)])
def test_a_machines_paths_from_before_they_had_a_checksum_are_no_edit(
    gen, tflibs, workspace, command
):
    gen(*LEAN, "--host-compiler", "/usr/bin/gcc")
    file = workspace / "tf_targets/machine.yaml"
    file.write_text(file.read_text().partition("\n# Checksum")[0])
    assert tflibs(*command).code == 0
    assert not list(workspace.rglob("*.edited"))


@pytest.mark.parametrize("first", [{}, {"tflibs.yaml": "format: 1\ntf: 2.14\n"}])
def test_a_choice_added_by_hand_outlives_later_flags_and_remove(gen, tflibs, workspace, first):
    write_files(workspace, first)
    gen(*LEAN)
    append(workspace / "tflibs.yaml", "copts: [-DMINE]\n")
    for march in ("haswell", "znver3"):
        assert gen("--march", march).err == ""
    assert "tflibs.yaml.edited" in tflibs("remove").err
    left = {name: each[0].decode() for name, each in snapshot(workspace).items() if each}
    assert "-DMINE" in left.pop("tflibs.yaml.edited")
    assert left == first


@pytest.mark.parametrize("command", ["gen", "remove"])
def test_an_edit_is_saved_where_the_manifest_is_lost(gen, tflibs, workspace, command):
    gen(*LEAN)
    shutil.rmtree(workspace / "tf_targets")
    edit_block(workspace / ".bazelrc", "build --jobs=3")
    assert "block of .bazelrc may have been edited" in tflibs(command).err
    assert [each.name for each in workspace.rglob("*.edited")] == [".bazelrc.edited"]
    assert "build --jobs=3" in (workspace / ".bazelrc.edited").read_text()


def test_the_copy_of_a_block_has_none_of_the_text_around_it(gen, workspace):
    write_files(workspace, {".bazelrc": "build --remote_header=key=PRIVATE\n"})
    gen(*LEAN)
    edit_block(workspace / ".bazelrc", "build --jobs=3")
    gen()
    copy = (workspace / ".bazelrc.edited").read_text()
    assert copy.endswith("build --jobs=3\n") and "PRIVATE" not in copy
