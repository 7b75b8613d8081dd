"""`tflibs fetch` with a script in Bazel's place."""

import hashlib
import json
import os
import random
import subprocess
from pathlib import Path

import pytest

from tests.generator.support import write_files
from tflibs.bazel.fetch.entries import uncached_repositories
from tflibs.bazel.fetch.folder import render_script
from tflibs.cli import main
from tflibs.support.files import staging_in

# It "downloads" one file for each target, as does another build, and fails at //bad.
BAZEL = """#!/bin/sh
for word; do
  case $word in
  --version) echo bazel 3.1.0 ;;
  repository_cache) echo "$CACHE" ;;
  --experimental_repository_resolved_file=*) echo 'resolved = []' >"${word#*=}" ;;
  --experimental_workspace_rules_log_file=*) log=${word#*=} ;;
  //bad) exit 1 ;;
  //killed) kill $PPID && exec sleep 5 ;;
  //*)
    for text in "$word" "another build's"; do
      hash=$(echo "$text" | sha256sum | cut -c-64)
      mkdir -p "$CACHE/content_addressable/sha256/$hash"
      echo "$text" >"$CACHE/content_addressable/sha256/$hash/file"
      [ "$text" = "$word" ] || continue
      touch -t 200001010000 "$CACHE/content_addressable/sha256/$hash/file"
      printf '\\104\\042\\102\\032\\100%s' "$hash" >>"$log"
    done
    ;;
  esac
done
"""


def put_on_path(folder, script, monkeypatch):
    write_files(folder, {"bazel": script})
    (folder / "bazel").chmod(0o755)
    monkeypatch.setenv("PATH", str(folder), prepend=os.pathsep)


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    put_on_path(tmp_path / "bin", BAZEL, monkeypatch)
    root = tmp_path / "workspace"
    write_files(root, {"WORKSPACE": "", ".bazelversion": "3.1.0", "mine/file": ""})
    monkeypatch.setenv("CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(root)
    return root


def test_a_second_run_adds_and_an_unpinned_bazel_is_reported(workspace, tmp_path, capfd):
    assert main(["fetch", "a/b"]) == 0
    (tmp_path / "cache").rename(tmp_path / "old")
    capfd.readouterr()
    assert main(["fetch", "a/b", "--build=//app", "--json"]) == 0
    outcome = json.loads(capfd.readouterr().out)
    assert outcome["downloads"] == [{"hash": hashlib.sha256(b"//app\n").hexdigest(), "bytes": 6}]
    assert outcome["bazel"] == {"version": "3.1.0", "included": False}
    assert "no build of Bazel 3.1.0 is pinned" in outcome["warnings"][0]
    files = (workspace / "a/b").glob("repository_cache/*/*/*/file")
    assert {file.read_text() for file in files} == {"//...\n", "//app\n"}


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        (["mine"], 2, "holds other files"),
        (["mine/file"], 2, "is not a folder"),
        (["mine/file/below"], 2, "is not a folder"),
        ([""], 2, "name is empty"),
        (["new", "--build=//bad"], 1, "`bazel build` exited with 1"),
    ],
)
def test_a_failure_is_one_line_and_writes_nothing(workspace, capfd, arguments, code, cause):
    before = set(workspace.rglob("*"))
    assert main(["fetch", *arguments]) == code
    (line,) = capfd.readouterr().err.splitlines()
    assert cause in line
    assert set(workspace.rglob("*")) == before


def test_what_a_killed_run_left_is_removed_but_not_a_live_runs(workspace):
    folder = workspace / "new"
    (folder / "repository_cache").mkdir(parents=True)
    with staging_in(folder) as live:
        assert main(["fetch", "new"]) == 0
        assert list(folder.glob(".*")) == [live]
    write_files(folder, {".killed.tflibs-tmp/part": ""})
    assert main(["fetch", "new"]) == 0
    assert not list(folder.glob(".*"))


def test_a_terminated_run_leaves_nothing(workspace, tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(scratch))
    with pytest.raises(SystemExit, match="143"):
        main(["fetch", "new", "--build=//killed"])
    assert not list(scratch.iterdir()) and not (workspace / "new").exists()


def test_the_registry_files_of_the_lock_file_are_taken(workspace, tmp_path):
    entry = f"content_addressable/sha256/{'ab' * 32}/file"
    write_files(tmp_path / "cache", {entry: ""})
    lock = {"registryFileHashes": {"a": "ab" * 32, "b": "not found"}}
    write_files(workspace, {"MODULE.bazel.lock": json.dumps(lock)})
    assert main(["fetch", "new"]) == 0
    assert (workspace / "new/repository_cache" / entry).exists()


def test_a_cache_that_is_switched_off(workspace, monkeypatch, capfd):
    monkeypatch.setenv("CACHE", "")
    assert main(["fetch", "new"]) == 2
    assert "--repository_cache=FOLDER" in capfd.readouterr().err


def test_outside_a_workspace(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    assert main(["fetch", "new"]) == 2
    assert "in no Bazel workspace" in capfd.readouterr().err


def test_which_repositories_are_stored_whole(tmp_path):
    def entry(rule, **attributes):
        return {"original_rule_class": f"@x//:y.bzl%{rule}", "original_attributes": attributes}

    entries = [
        entry("http_archive", name="hashed", sha256="ab"),
        entry("http_file", name="with_integrity", integrity="sha256-ab"),
        entry("http_archive", name="unhashed", sha256=""),
        entry("git_repository", name="git", commit="ab"),
        entry("whl_library", name="pypi_numpy"),
        entry("cuda_configure", name="local_config_cuda"),
    ]
    (tmp_path / "resolved").write_text(f"resolved = {entries!r}\n")
    assert uncached_repositories(tmp_path / "resolved") == ["git", "pypi_numpy", "unhashed"]


def test_the_script_passes_any_word_and_name_through(tmp_path, monkeypatch):
    put_on_path(tmp_path / "bin", '#!/bin/sh\nprintf "%s\\0" "$@"\n', monkeypatch)
    monkeypatch.setenv("TFLIBS_CACHE_DIR", str(tmp_path))
    unpacked = tmp_path / "repositories/ab"
    unpacked.mkdir(parents=True)
    rng = random.Random(3)
    for _ in range(25):
        name, *words = (
            "".join(rng.choices("a~+ \n'\"$`\\*;#", k=rng.randrange(6))) for _ in range(4)
        )
        Path(tmp_path, "script").write_text(render_script(None, [], {name: "ab"}))
        output = subprocess.check_output(
            ["sh", tmp_path / "script", "--batch", "run", *words, "build"], text=True
        )
        assert output.split("\0")[:-1] == [
            "--batch",
            "run",
            f"--repository_cache={tmp_path}/repository_cache",
            f"--override_repository={name}={unpacked}",
            *words,
            "build",
        ]
