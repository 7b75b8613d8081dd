"""A real SIGKILL before each change to the disk."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.generator.support import LEAN, checkout_env, snapshot, write_files


@pytest.mark.parametrize("upgrade", [False, True], ids=["first run", "upgrade"])
def test_each_file_is_old_or_new_and_the_next_run_finishes(
    gen, workspace, rules, tmp_path, upgrade
):
    write_files(workspace, {"WORKSPACE": "# mine\n", ".bazelrc": "build -j 2\n"})
    if upgrade:
        gen(*LEAN)
        shutil.rmtree(rules / "private/old")
        write_files(rules, {"defs.bzl": "X = 2\n", "private/new/b.bzl": "B = 1\n"})
    arguments = (*LEAN, "--march", "haswell")
    driver = [sys.executable, Path(__file__).with_name("kill_driver.py")]
    runs = tmp_path / "runs"
    subprocess.run([*driver, rules, workspace, runs, *arguments], env=checkout_env(), check=True)
    old = snapshot(workspace)
    gen(*arguments)
    new = snapshot(workspace)

    halfway = 0
    for run in runs.iterdir():
        killed = snapshot(run)
        # The manifest has a third state: while files come and go, it lists both kinds.
        names = (old.keys() | new.keys()) - {"tf_targets/tflibs.manifest"}
        assert all(killed.get(name) in (old.get(name), new.get(name)) for name in names)
        stored = killed.get("tflibs.yaml") == new["tflibs.yaml"]
        halfway += stored and killed != new
        gen(*(() if stored else arguments), "--out", run)
        assert snapshot(run) == new
    assert halfway >= 5
