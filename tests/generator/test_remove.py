"""`tflibs remove`."""

import codecs
import itertools
import json
import random
import shutil

import pytest

from tests.generator.support import LEAN, snapshot, write_files

pytestmark = pytest.mark.usefixtures("rules")

PIECES = [b"\n", b"\r\n", b"# note", b" ", b"# caf\xe9", b"# begin tflibs things"]
PLANS = [
    LEAN,
    (*LEAN, "--copt", "-O3"),
    ("--tf", "1.14", "--from", "upstream", "--full", "--docker"),
    ("--tf", "2.22", "--from", "wheel", "--full", "--no-docker"),
]


def users_repository(rng):
    files = {
        name: rng.choice([b"", codecs.BOM_UTF8]) + b"".join(rng.choices(PIECES, k=rng.randrange(5)))
        for name in ("WORKSPACE", "WORKSPACE.bazel", "MODULE.bazel", ".bazelrc", "src/BUILD")
    }
    files[".bazelversion"] = rng.choice([b"", b"# to do", b"\xef\xbb\xbf\r\n", b"latest\n"])
    files["tflibs.yaml"] = rng.choice([b"format: 1", b"# mine\r\nformat: 1\r\ntf: 2.14\r\n"])
    return {name: content for name, content in files.items() if rng.random() < 0.6}


def test_gen_then_remove_leaves_every_byte_as_it_was(gen, tflibs, workspace):
    for seed in range(25):
        rng, root = random.Random(seed), workspace / str(seed)
        root.mkdir()
        write_files(root, users_repository(rng))
        for file in sorted(root.glob("[.WM]*")):
            file.chmod(rng.choice([0o644, 0o600, 0o755]))
        link, target = rng.sample(["WORKSPACE", "WORKSPACE.bazel"], 2)
        if (root / target).exists() and not (root / link).exists():
            (root / link).symlink_to(target)
        before = snapshot(root)
        for flags in rng.choices(PLANS, k=rng.randint(1, 3)):
            gen(*flags, "--out", root)
        result = tflibs("remove", "--out", root)
        assert (result.code, result.err, snapshot(root)) == (0, "", before), seed


def test_what_the_user_added_since_stays(gen, tflibs, workspace):
    write_files(workspace, {"WORKSPACE": "a = 1"})
    gen(*LEAN)
    for name, text in {"WORKSPACE": "b = 2\n", ".bazelrc": "build -j 2\n"}.items():
        (workspace / name).write_text((workspace / name).read_text() + text)
    mine = {".bazelversion": "6.6.0\n", "tf_targets/private/notes.txt": "mine"}
    write_files(workspace, mine)
    assert tflibs("remove").err == ""
    left = {name: each[0].decode() for name, each in snapshot(workspace).items() if each}
    assert left == {"WORKSPACE": "a = 1\nb = 2\n", ".bazelrc": "build -j 2\n", **mine}
    assert "has nothing of tflibs" in tflibs("remove").out


@pytest.mark.parametrize(
    "name", ["tf_targets/defs.bzl", "tf_targets/machine.bazelrc", "MODULE.bazel", "tflibs.yaml"]
)
def test_an_edit_is_saved_and_no_obstacle_later(gen, tflibs, workspace, name):
    gen(*LEAN)
    first, rest = (workspace / name).read_bytes().split(b"\n", 1)
    edited = first + b"\n# mine\n" + rest
    (workspace / name).write_bytes(edited)
    assert f"{name}.edited" in tflibs("remove").err
    left = {name: each[0] for name, each in snapshot(workspace).items() if each}
    block = b"".join(edited.splitlines(keepends=True)[1:-1])
    assert left == {f"{name}.edited": block if name == "MODULE.bazel" else edited}
    gen(*LEAN)


def test_links_stay(gen, tflibs, workspace, tmp_path):
    write_files(tmp_path, {"shared/rc": "build -j 2", "workspace/WORKSPACE.bazel": "# mine\n"})
    for link, target in {".bazelrc": "../shared/rc", "WORKSPACE": "WORKSPACE.bazel"}.items():
        (workspace / link).symlink_to(target)
    before = snapshot(tmp_path)
    gen("--tf", "1.14")
    assert tflibs("remove").code == 0
    assert snapshot(tmp_path) == before


@pytest.mark.parametrize("text", ["", "#x", "#x\n", "#x\r\n\r\n"])
@pytest.mark.parametrize("names", list(itertools.permutations(["WORKSPACE", "WORKSPACE.bazel"])))
def test_a_file_with_both_names_comes_back(gen, tflibs, workspace, names, text):
    write_files(workspace, {names[0]: text})
    (workspace / names[1]).symlink_to(names[0])
    before = snapshot(workspace)
    gen(*LEAN)
    gen("--copt", "-O3")
    assert (tflibs("remove").err, snapshot(workspace)) == ("", before)


@pytest.mark.parametrize("name", ["tflibs.yaml", ".bazelrc", ".bazelversion", "WORKSPACE.bazel"])
def test_nothing_is_deleted_through_a_link(gen, tflibs, workspace, tmp_path, name):
    gen(*LEAN)
    outside = (workspace / name).rename(tmp_path / "team")
    (workspace / name).symlink_to(outside)
    choices = outside.read_bytes() if name == "tflibs.yaml" else b""
    assert tflibs("remove").code == 0
    assert (snapshot(workspace), outside.read_bytes()) == ({name: outside}, choices)


def test_the_blocks_go_after_the_folder_was_deleted(gen, tflibs, workspace):
    write_files(workspace, {".bazelrc": "build -j 2\n"})
    before = snapshot(workspace)
    gen(*LEAN)
    shutil.rmtree(workspace / "tf_targets")
    assert tflibs("remove").code == 0
    assert snapshot(workspace) == before


def test_json(gen, tflibs, workspace):
    write_files(workspace, {".bazelrc": "build -j 2\n"})
    written = json.loads(gen(*LEAN, "--json").out)["written"]
    result = json.loads(tflibs("remove", "--json").out)
    assert (result["written"], result["warnings"]) == ([".bazelrc"], [])
    assert {*result["removed"], ".bazelrc"} == {*written, "tf_targets/machine.bazelrc"}


def test_what_is_refused_changes_nothing(gen, tflibs, workspace, rules, tmp_path):
    gen(*LEAN)
    gen(*LEAN, "--out", rules.parent)
    write_files(workspace, {".bazelrc": "# BEGIN tflibs\n"})
    before = snapshot(tmp_path)
    causes = {".": "markers", "missing": "is not a folder", rules.parent: "master copy"}
    for folder, cause in causes.items():
        result = tflibs("remove", "--out", folder)
        assert result.code == 2 and cause in result.err
    assert snapshot(tmp_path) == before
