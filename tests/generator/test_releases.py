"""The tables, what every release renders, and the checked-in files that come from them."""

import json
import re
import subprocess
from dataclasses import replace

import pytest

from tests.generator.support import (
    CHECKOUT,
    COMMIT,
    HASH,
    calls,
    plan_for,
    repository,
    workspace_calls,
)
from tflibs.bazel import buildifier_path
from tflibs.releases import load_releases
from tflibs.releases.toolkits import load_toolkits
from tflibs.releases.wheels import wheel_only_releases, wheel_releases
from tflibs.support.versions import parse_version
from tflibs.workspace.bazel_version import check_bazel_version
from tflibs.workspace.generate import generate
from tflibs.workspace.render import render_plan
from tflibs.workspace.syntax import syntax_error

RELEASES = load_releases()
EVERY_RELEASE = [f"--tf {r.version} {device}" for r in RELEASES for device in ("--cpu", "--cuda")]
EVERY_RELEASE += [
    f"--tf {r.version} --from wheel {device}"
    for r in wheel_releases()
    for device in ("--cpu", "--cuda")
]
ARCHIVED_RULES = f"--rules https://example.org/r.zip --rules-sha256 {HASH} --rules-strip-prefix r"
UNUSUAL = [
    "--tf 1.14 --os windows --xla --label //tensorflow/b --label //tensorflow/a --op-library //:x",
    "--tf 1.14 --mirror https://example.org/a --mirror https://example.org/b",
    "--tf 2.21 --os macos --cpu --from checkout",
    f"--tf 2.21 --from 'my tf.zip' --sha256 {HASH} {ARCHIVED_RULES}",
    f"--tf 2.14 --cpu --lean {ARCHIVED_RULES}",
    f"--tf 2.15 --from wheel {ARCHIVED_RULES}",
    f"--from 'my wheels/tf_nightly-2.99.0.dev1-cp313-cp313-linux_x86_64.whl' --sha256 {HASH}",
    f"--tf 2.14 --cpu --lean --from x --rules https://example.org/r.git --rules-commit {COMMIT}",
]

WORKSPACES = "tf_workspace3 tf_workspace2 tf_workspace1 tf_workspace0"
PYTHON = (
    "python_init_rules python_init_repositories python_init_toolchains python_init_pip install_deps"
)
CUDA = (
    "cuda_json_init_repository cuda_redist_init_repositories cudnn_redist_init_repository "
    "cuda_configure nccl_redist_init_repository nccl_configure"
)
NVSHMEM = "nvshmem_json_init_repository nvshmem_redist_init_repository"
CLANG = "rules_ml_toolchain cc_toolchain_deps register_toolchains"
ORDERS = {
    "1.8": "io_bazel_rules_closure tf_workspace",
    "1.14": "io_bazel_rules_closure bazel_skylib tf_workspace tflibs_eigen",
    "2.4": "bazel_toolchains_archive repositories io_bazel_rules_closure bazel_skylib "
    "tf_workspace grpc_deps bazel_version_repository",
    "2.5": WORKSPACES,
    "2.14": "bazel_skylib rules_python python_repository python_register_toolchains "
    f"package_annotation pip_parse install_deps {WORKSPACES}",
    "2.17": f"bazel_skylib {PYTHON} {WORKSPACES}",
    "2.19": f"bazel_skylib {PYTHON} {WORKSPACES} {CUDA}",
    "2.20": f"bazel_skylib rules_cc {PYTHON} {CLANG} {WORKSPACES} rules_shell "
    f"python_wheel_version_suffix_repository {CUDA} {NVSHMEM} nvshmem_configure",
    "2.21": f"rules_shell {CLANG} tf_workspace3 rules_shell_dependencies rules_shell_toolchains "
    f"{PYTHON} tf_workspace2 tf_workspace1 tf_workspace0 nvidia_wheel_versions_repository "
    f"python_wheel_version_suffix_repository {CUDA} {NVSHMEM}",
}


def test_every_release_renders_parses_and_passes_buildifier(tmp_path):
    for number, flags in enumerate(EVERY_RELEASE + UNUSUAL):
        rendered = render_plan(plan_for(flags))
        files = {
            "WORKSPACE": rendered.workspace_block,
            "MODULE.bazel": rendered.module_block,
            "BUILD.bazel": rendered.folder_files["BUILD.bazel"],
        }
        folder = tmp_path / str(number)
        folder.mkdir()
        for name, text in files.items():
            assert syntax_error(name, text.encode()) is None, flags
            (folder / name).write_text(text)
        assert calls(files["WORKSPACE"]), "it runs, so each name is loaded before its use"
    command = [buildifier_path(), "-mode=diff", "-diff_command=diff", "-lint=warn", "-r", tmp_path]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, result.stdout[:2000], result.stderr[:2000]) == (0, "", "")


def test_no_release_is_warned_about_its_own_defaults():
    assert {flags for flags in EVERY_RELEASE if plan_for(flags).warnings} == set()


@pytest.mark.parametrize("tf", ORDERS)
def test_each_era_has_its_order_of_calls(tf):
    made = workspace_calls(f"--tf {tf} --cpu --toolchain host" if tf == "1.14" else f"--tf {tf}")
    names = [call.arguments["name"] if "urls" in call.arguments else call.name for call in made]
    assert names == ["tflibs_preflight", "preflight_passed", "org_tensorflow", *ORDERS[tf].split()]


def test_every_file_of_ours_that_a_release_names_exists():
    for release in RELEASES:
        rendered = render_plan(plan_for(f"--tf {release.version}"))
        made = calls(rendered.workspace_block) + calls(rendered.folder_files["BUILD.bazel"])
        labels = [call.file or "@" for call in made]
        labels += repository(made, "org_tensorflow").arguments.get("patches", [])
        for label in labels:
            path = (f"tf_targets{label}" if label[0] == ":" else label).replace(":", "/")
            assert label[0] == "@" or (CHECKOUT / path.lstrip("/")).is_file()


def test_a_new_release_of_a_known_era_is_one_row(monkeypatch):
    newest = render_plan(plan_for("--tf 2.21"))
    row = replace(RELEASES[-1], version="2.99.0", sha256=HASH)
    monkeypatch.setattr("tflibs.releases.wheels.load_releases", lambda: (*RELEASES, row))
    added = render_plan(plan_for("--tf 2.99"))
    assert added.rc_block == newest.rc_block
    expected = newest.workspace_block.replace("2.21.0", "2.99.0").replace(RELEASES[-1].sha256, HASH)
    assert added.workspace_block == expected


def test_each_bazel_is_in_its_releases_range():
    assert [check_bazel_version(r.bazel, r) for r in RELEASES] == [[]] * len(RELEASES)


def test_the_release_table_is_in_order_and_each_row_is_consistent():
    assert [r.numbers for r in RELEASES] == sorted({r.numbers for r in RELEASES})
    hashes = {r.sha256 for r in RELEASES if re.fullmatch("[0-9a-f]{64}", r.sha256)}
    assert len(hashes) == len(RELEASES)
    assert {r.cuda for r in RELEASES} <= {toolkit.version for toolkit in load_toolkits()}
    for release in RELEASES:
        assert list(release.pythons) == sorted(release.pythons, key=parse_version)


def test_a_newer_toolkit_takes_no_older_driver_gpu_or_compiler():
    for column in ("version", "min_driver", "min_capability", "max_capability", "max_gcc"):
        values = [parse_version(getattr(toolkit, column)) for toolkit in load_toolkits()]
        assert values == sorted(values), column


def test_the_command_lists_every_release_with_its_tier(tflibs):
    rows = json.loads(tflibs("releases", "--json").out)["releases"]
    lines = tflibs("releases").out.replace("(*)", "").splitlines()[1:-2]
    listed = [release.version for release in (*RELEASES, *wheel_only_releases())]
    assert [row["version"] for row in rows] == listed
    for row, line in zip(rows, lines, strict=True):
        assert line.split()[:3] == [row["version"], row["era"] or "-", row["bazel"]]
        assert line.split()[6:] == " ".join(t or "-" for t in row["tiers"].values()).split()
    assert [row["trials"] for row in rows if row["version"] == "1.14.0"] == [["cpu", "cuda"]]
    (lean,) = [row for row in rows if row["tiers"]["lean"]]
    assert (lean["version"], lean["tiers"]["lean"]) == ("2.14.1", "ran on CPU")


def test_the_docs_show_the_same_tiers(tflibs):
    _, table, _ = (CHECKOUT / "docs/tiers.md").read_text().split("<!-- tiers -->")
    fix = "put what `tflibs releases --markdown` prints between the markers of docs/tiers.md"
    assert table.strip() == tflibs("releases", "--markdown").out.strip(), fix


def test_the_root_workspace_is_what_gen_writes_for_1_14():
    outcome = generate(CHECKOUT, {"tf": "1.14"}, write=False)
    fix = "run `python tools/gen.py --tf 1.14`"
    assert outcome.written + outcome.removed == (), fix
    assert not [each for each in outcome.warnings if "bazel_dep" in each]
    plan = replace(outcome.plan, machine={})
    assert plan == plan_for("--tf 1.14"), f"delete tflibs.yaml, then {fix}"
