"""`gen` copies the rules that the plan needs, and every public file still loads."""

import re
import shlex

import pytest

from tests.generator.support import CHECKOUT, LEAN, snapshot, write_files
from tests.workspaces import Bazel
from tflibs.releases import load_releases
from tflibs.support.rule_data import evaluate
from tflibs.workspace.rule_files import rule_files

MASTER = CHECKOUT / "tf_targets"
EDITS = MASTER / "private/full/edits.bzl"
ROUTES = {
    "lean": LEAN,
    "wheel": ("--tf", "2.22", "--from", "wheel", "--cpu"),
    "full": ("--tf", "2.14", "--from", "upstream", "--full", "--cpu"),
}
MINIATURE = {
    "defs.bzl": """load("//tf_targets/private/a:a.bzl", "A")
load(
    "//tf_targets/private/other:macros.bzl",
    _macro = "macro",
)
load("//tf_targets/private/other:info.bzl", "OtherInfo")

macro = _macro
""",
    "private/a/BUILD.bazel": "# real",
    "private/a/a.bzl": """load(":b.bzl", "B")
TOOL = Label(":tool")
ONE = "@tflibs//tf_targets/private/files:one.sh"
ANY = "//tf_targets/private/releases/%s:x"
""",
    "private/a/b.bzl": "",
    "private/a/tool.cc": "",
    "private/a/unloaded.bzl": "",
    "private/files/BUILD.bazel": "# real",
    "private/files/one.sh": "",
    "private/files/two.sh": "",
    "private/files/three.patch": "",
    "private/other/BUILD.bazel": "# real",
    "private/other/info.bzl": "",
    "private/other/macros.bzl": "",
    "private/releases/v1/BUILD.bazel": "# real",
    "rc/other.bazelrc": "",
    "rc/own.bazelrc": "",
}


def test_loads_and_labels_are_followed(tmp_path):
    write_files(tmp_path, MINIATURE)
    left_out = dict.fromkeys(["private/other/", "rc/other."], "--other")
    copies = rule_files(tmp_path, '"//tf_targets/private/files:three.patch"', left_out)
    texts = {each.name.removeprefix("tf_targets/"): each.content.decode() for each in copies}
    assert MINIATURE.keys() - texts.keys() == {
        "private/a/unloaded.bzl",
        "private/files/two.sh",
        "private/other/macros.bzl",
        "rc/other.bazelrc",
    }
    changed = {name for name, text in texts.items() if text != MINIATURE[name]}
    assert changed == {"defs.bzl", "private/files/BUILD.bazel", "private/other/BUILD.bazel"}
    assert re.findall(r'"(.*)"', texts["private/files/BUILD.bazel"]) == ["one.sh", "three.patch"]
    assert "macros.bzl" not in texts["defs.bzl"]
    assert re.search(r"def _macro\(.*\n +fail\(.*`tflibs gen --other`", texts["defs.bzl"])


def test_each_patch_that_an_edit_names_is_copied(gen, workspace):
    named = [
        (release.version, edit["patch"])
        for release in load_releases()
        for edit in evaluate(f"edits_for({release.version!r}, True)", EDITS)
        if "patch" in edit
    ]
    assert named
    for version, label in named:
        gen("--tf", version, "--cpu")
        assert (workspace / label.lstrip("/").replace(":", "/")).is_file(), version


def is_under_half(folder, leaving_out="\0"):
    """The first release gave every plan 158 files and 11,000 lines."""
    files = [each[0] for name, each in snapshot(folder).items() if each and leaving_out not in name]
    return len(files) < 158 / 2 and sum(content.count(b"\n") for content in files) < 11_000 / 2


OVER = pytest.mark.xfail(strict=True, reason="the model API's headers take this plan over half")
SIZED = {**ROUTES, "wheel-cuda": (*ROUTES["wheel"][:-1], "--cuda"), "1.14-cuda": ("--tf", "1.14")}


@pytest.mark.parametrize(
    "plan", ["full", *(pytest.param(x, marks=OVER) for x in ("wheel", "wheel-cuda", "1.14-cuda"))]
)
def test_under_half_of_the_rules(gen, workspace, plan):
    gen(*SIZED[plan])
    assert is_under_half(workspace)


@pytest.mark.parametrize("plan", ["wheel", "wheel-cuda", "1.14-cuda"])
def test_under_half_but_for_the_model_api_which_the_first_release_lacked(gen, workspace, plan):
    gen(*SIZED[plan])
    assert is_under_half(workspace, leaving_out="private/runtime/api/")


@pytest.mark.parametrize("route", ["wheel", "full"])
def test_each_stand_ins_fix_brings_its_rules(gen, workspace, route):
    def stand_ins():
        pattern = re.compile(r"^def (\w+)\(\*_args.*\n.*`tflibs gen (.*)`", re.MULTILINE)
        files = workspace.rglob("*.bzl")
        return {(file, *found) for file in files for found in pattern.findall(file.read_text())}

    gen(*ROUTES[route])
    missing = stand_ins()
    assert missing
    for flags in sorted({flags for *_, flags in missing}):
        gen(*ROUTES[route])
        gen(*shlex.split(flags))
        left = {each[:2] for each in stand_ins()}
        assert not [each for each in missing if each[2] == flags and each[:2] in left]


@pytest.mark.long
@pytest.mark.parametrize("version", ["6.5.0", "7.7.1", "8.7.0"])
def test_each_public_file_and_each_package_loads(gen, workspace, tmp_path, monkeypatch, version):
    loads = [
        f'load("//tf_targets:{file.name}", {file.stem}_{symbol} = "{symbol}")\n'
        for file in sorted(MASTER.glob("*.bzl"))
        for symbol in re.findall(r"^(?:def )?([a-z]\w*)(?: =|\()", file.read_text(), re.MULTILINE)
        if symbol != "load"
    ]
    # Bazel must fetch no TensorFlow, so only the copied rules are kept.
    root = tmp_path / "user"
    user = {"WORKSPACE": "", "loads.bzl": "".join(loads) + "LOADED = True\n"}
    user["BUILD"] = 'load(":loads.bzl", "LOADED")\nfilegroup(name = "loaded")'
    user["call/BUILD"] = 'load("//tf_targets:legacy.bzl", "tflibs_full_libraries")\n'
    user["call/BUILD"] += 'tflibs_full_libraries(name = "tflibs")'
    write_files(root, user)
    for route, flags in ROUTES.items():
        gen(*flags, "--out", route)
        write_files(workspace / route, {"tf_targets/BUILD.bazel": ""})
    monkeypatch.undo()  # Bazel is in the real cache.
    with Bazel(version, root, tmp_path / "output") as bazel:
        for route in ROUTES:
            (workspace / route / "tf_targets").rename(root / "tf_targets")
            assert "//:loaded" in bazel.bazel("query", "//:all + //tf_targets/...")
            assert (
                "Fix: run `tflibs gen --tf 1.13"
                in bazel.run("query", "//call:all", check=False).stderr
            )
            (root / "tf_targets").rename(workspace / route / "tf_targets")
