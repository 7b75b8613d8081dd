from collections import namedtuple

import pytest

from tests.generator.support import snapshot, write_files
from tflibs.cli import main

Result = namedtuple("Result", "code out err")


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    """An empty current folder, with a cache of its own beside it."""
    root = tmp_path / "workspace"
    root.mkdir()
    monkeypatch.chdir(root)
    monkeypatch.setenv("TFLIBS_CACHE_DIR", str(tmp_path / "cache"))
    return root


@pytest.fixture
def tflibs(workspace, capsys):
    def run(*arguments):
        code = main([str(argument) for argument in arguments])
        return Result(code, *capsys.readouterr())

    return run


@pytest.fixture
def gen(tflibs):
    """Runs `gen`, which must succeed."""

    def run(*arguments):
        result = tflibs("gen", *arguments)
        assert result.code == 0, result.err
        return result

    return run


@pytest.fixture
def refused(tflibs, tmp_path):
    """Runs `gen`, which must give one line, exit 2 and change nothing. Returns the line."""

    def run(*arguments):
        before = snapshot(tmp_path)
        result = tflibs("gen", *arguments)
        assert (result.code, result.out) == (2, "")
        assert len(result.err.splitlines()) == 1
        assert ". Fix: " in result.err
        assert snapshot(tmp_path) == before
        return result.err

    return run


@pytest.fixture
def rules(tmp_path, monkeypatch):
    """A small master copy of the rules, which a test may change as an upgrade would."""
    master = tmp_path / "master" / "tf_targets"
    defs = 'load("//tf_targets/private:old/a.bzl", "A")\nB = Label("//tf_targets/private:run.sh")\n'
    write_files(
        master, {"defs.bzl": defs, "private/old/a.bzl": "A = 1\n", "private/run.sh": "true\n"}
    )
    (master / "private/run.sh").chmod(0o755)
    monkeypatch.setattr("tflibs.workspace.generate.rules_dir", lambda: master)
    monkeypatch.setattr("tflibs.commands.remove.rules_dir", lambda: master)
    return master
