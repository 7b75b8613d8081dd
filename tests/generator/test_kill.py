"""A real SIGKILL before each change to the disk."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.generator.support import LEAN, checkout_env, snapshot, write_files


def killed_runs(rules, workspace, folder, *arguments):
    driver = [sys.executable, Path(__file__).with_name("kill_driver.py")]
    subprocess.run([*driver, rules, workspace, folder, *arguments], env=checkout_env(), check=True)
    return list(folder.iterdir())


@pytest.mark.parametrize("upgrade", [False, True], ids=["first run", "upgrade"])
def test_each_file_is_old_or_new_and_the_next_run_finishes(
    gen, workspace, rules, tmp_path, upgrade
):
    write_files(
        workspace,
        {"WORKSPACE": "# mine\n", ".bazelrc": "build -j 2\n", "tflibs.yaml": "format: 1 # mine\n"},
    )
    if upgrade:
        gen(*LEAN)
        shutil.rmtree(rules / "private/old")
        write_files(
            rules, {"defs.bzl": 'load(":private/new/b.bzl", "B")\n', "private/new/b.bzl": "B = 1\n"}
        )
        write_files(workspace, {"tf_targets/defs.bzl": "MINE = 1\n"})
    arguments = (*LEAN, "--march", "haswell")
    runs = killed_runs(rules, workspace, tmp_path / "runs", "gen", *arguments)
    old = snapshot(workspace)
    gen(*arguments)
    new = snapshot(workspace)

    halfway = 0
    for run in runs:
        killed = snapshot(run)
        # The manifest has a third state: while files come and go, it lists both kinds.
        names = (old.keys() | new.keys()) - {"tf_targets/tflibs.manifest"}
        assert all(killed.get(name) in (old.get(name), new.get(name)) for name in names)
        stored = killed.get("tflibs.yaml") == new["tflibs.yaml"]
        halfway += stored and killed != new
        gen(*(() if stored else arguments), "--out", run)
        assert snapshot(run) == new
    assert halfway >= 5


def test_the_next_remove_finishes(gen, tflibs, workspace, rules, tmp_path):
    write_files(workspace, {"WORKSPACE": "# mine", "tflibs.yaml": "format: 1 # mine\n"})
    before = snapshot(workspace)
    gen(*LEAN)
    runs = killed_runs(rules, workspace, tmp_path / "runs", "remove")
    assert len(runs) > 10
    for run in runs:
        assert tflibs("remove", "--out", run).code == 0
        # A kill just before the last step leaves an empty folder, which could be anyone's.
        assert snapshot(run) in (before, before | {"tf_targets": None})
