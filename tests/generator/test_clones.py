"""A workspace that a team shares: clones, older workspaces, runs at once, and odd paths."""

import hashlib
import os
import subprocess
import sys
import tarfile

import pytest

from tests.generator.support import CHECKOUT, LEAN, checkout_env, edit_block, snapshot, write_files
from tests.workspaces import run
from tflibs.support.files import locked

RELEASED = "ef18f80"
# Patterns that are usual for Python, C and C++, CMake, Autotools, Bazel, Java and Node, and some
# that are rarer and hit our names.
IGNORED = """
*.manifest *.spec *.py[cod] build/ dist/ lib/ parts/ sdist/ wheels/ var/ env/ target/ MANIFEST *.o
*.a *.so *.d *.gch *.out *.map *.cmake *.in *.pc config.h bazel-* *.class *.jar *.log out bin/
node_modules/ .cache *.tgz *.patch *.sh *.cfg *.json *.txt *.BUILD private/ cuda/ templates/
Dockerfile* .git*
""".replace(" ", "\n")


def git(*arguments):
    identity = ("-c", "user.name=t", "-c", "user.email=t@example.org")
    env = {**os.environ, "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    return run("git", *identity, *arguments, env=env)


def clone_of(root, *settings):
    git("-C", root, "init", "-q")
    git("-C", root, "add", ".")
    git("-C", root, "commit", "-qm", "Add tflibs")
    git("clone", "-q", *settings, root, root.with_name("clone"))
    return root.with_name("clone")


@pytest.mark.parametrize(
    "flags", [LEAN, ("--tf", "2.22", "--from", "wheel"), ("--tf", "2.20", "--docker")]
)
def test_a_clone_is_whole_whatever_is_ignored_or_converted(gen, workspace, flags):
    write_files(workspace, {".gitignore": IGNORED, ".gitattributes": "* text=auto\n"})
    gen(*flags)
    ours = snapshot(workspace / "tf_targets")
    write_files(workspace, {"tf_targets/.DS_Store": "", "tf_targets/private/a.bzl~": ""})
    clone = clone_of(workspace, "--config", "core.autocrlf=true")
    del ours["machine.bazelrc"]
    assert snapshot(clone / "tf_targets") == ours
    assert b"\r\n" in (clone / ".bazelrc").read_bytes()
    assert "up to date" in gen("--check", "--out", clone).out


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    """The released tflibs, as a function that runs its `gen`."""
    folder = tmp_path_factory.mktemp("released")
    archive = ("git", "-C", CHECKOUT, "archive", "-o", folder / "tar", RELEASED)
    if subprocess.run([*archive, "tools", "tf_targets"], capture_output=True).returncode:
        pytest.skip(f"this checkout's history lacks {RELEASED}")
    with tarfile.open(folder / "tar") as tar:
        tar.extractall(folder, **({"filter": "data"} if hasattr(tarfile, "data_filter") else {}))
    env = {**os.environ, "PYTHONPATH": str(folder / "tools")}
    return lambda *flags: run(sys.executable, "-m", "tflibs", "gen", *flags, env=env)


@pytest.mark.parametrize("ignored", [pytest.param("", marks=pytest.mark.long), "*.manifest\n"])
def test_a_released_workspace_updates_and_keeps_its_edit(released, gen, tflibs, workspace, ignored):
    mine = {".gitignore": ignored, "WORKSPACE": "", ".bazelrc": "build -j 2\n"}
    write_files(workspace, mine)
    released(*LEAN)
    write_files(workspace, {"tf_targets/private/cc_compat.bzl": "MINE = 1\n"})
    clone = clone_of(workspace, "--config", "core.autocrlf=true")
    assert len(gen("--out", clone).err.splitlines()) == 2
    # Without a checksum, the flags that `gen` no longer writes cannot be told from the user's.
    assert "--force_pic" in (clone / ".bazelrc.edited").read_text()
    (clone / ".bazelrc.edited").unlink()
    saved = clone / "tf_targets/private/cc_compat.bzl.edited"
    assert saved.read_text() == "MINE = 1\n"
    saved.unlink()
    gen(*LEAN, "--out", "new")
    assert digests(clone / "tf_targets") == digests(workspace / "new/tf_targets")

    assert tflibs("remove", "--out", clone).code == 0
    left = {path.name: path.read_text() for path in clone.iterdir() if path.name != ".git"}
    assert left == mine


@pytest.mark.parametrize("command", ["gen", "remove"])
def test_a_released_workspace_keeps_edits_that_no_checksum_shows(
    released, tflibs, workspace, command
):
    released(*LEAN)
    files = ["tf_targets/BUILD.bazel", "tf_targets/machine.bazelrc", "tf_targets/.gitignore"]
    write_files(workspace, {x: (workspace / x).read_text() + "# mine\n" for x in files})
    edit_block(workspace / "MODULE.bazel", "# mine")
    assert tflibs(command).code == 0
    for name in (*files, "MODULE.bazel"):
        assert (workspace / f"{name}.edited").read_text().endswith("# mine\n")


@pytest.mark.parametrize("commands", ["gen", "remove", "gen remove"])
@pytest.mark.parametrize("folder", [".", "sub dir"])
def test_git_takes_no_copy_of_what_it_ignores(gen, tflibs, workspace, folder, commands):
    git("init", "-q")
    root, secret = workspace / folder, "# PRIVATE\n"
    ignored = {".bazelrc": secret, "tflibs.yaml": f"format: 1\n{secret}"}
    write_files(root, {".gitignore": "\n".join(ignored), **ignored})
    gen(*LEAN, "--out", root)
    edit_block(root / ".bazelrc", secret)
    for name in ("tf_targets/machine.bazelrc", "tflibs.yaml"):
        write_files(root, {name: (root / name).read_text() + secret})
    for command in commands.split():
        flags = ["--copt=-O3"] if command == "gen" else []
        assert tflibs(command, *flags, "--out", root).code == 0
    assert len([x for x in root.rglob("*.edited") if secret in x.read_text()]) == 3
    git("add", "-A")
    assert secret not in git("diff", "--cached")


def digests(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".manifest")
    return {path.relative_to(folder): hashlib.md5(path.read_bytes()).digest() for path in files}


def test_another_tflibs_never_takes_over_a_checkouts_rules(gen, refused, tflibs, workspace, rules):
    gen(*LEAN)
    (workspace / "tf_targets/tflibs.manifest").unlink()
    (workspace / "tools/tflibs").mkdir(parents=True)
    assert "was not written by tflibs" in refused()
    before = snapshot(workspace)
    assert tflibs("remove").code == 2
    assert snapshot(workspace) == before


def start(*arguments):
    command = [sys.executable, "-m", "tflibs", *arguments]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(command, env=checkout_env(), text=True, **pipes)


def test_runs_at_once_wait_for_one_another(gen, workspace):
    # The folder is new, and its first holder leaves it empty, so it goes again.
    with locked(workspace / "new", create=True):
        runs = [start("gen", *LEAN, "--out", "new") for _ in range(2)]
        assert all("waiting for another `tflibs gen`" in each.stderr.readline() for each in runs)
        assert snapshot(workspace) == {"new": None}
    outputs = [each.communicate(timeout=60)[0] for each in runs]
    assert [each.returncode for each in runs] == [0, 0]
    assert sorted("up to date" in output for output in outputs) == [False, True]
    gen("--check", "--out", "new")


@pytest.mark.parametrize(
    ("folder", "bazel", "what"),
    [
        ("my repo/inner", "", "a space"),
        ("日本", "", "a character outside ASCII"),
        ("zoë", "7.7.1", "a character outside ASCII"),
        ("my repo", "7.7.1", None),
        ("zoë", "8.7.0", None),
        ("a(b)'c,d", "", None),
    ],
)
def test_a_path_that_bazel_cannot_run_in(gen, workspace, rules, folder, bazel, what):
    write_files(workspace / folder, {".bazelversion": bazel})
    (workspace / "link").symlink_to(folder)
    warnings = gen(*LEAN, "--out", "link").err
    assert (
        f"{folder}', which has {what}; move" in warnings if what else "cannot run" not in warnings
    )
