"""`gen` in a team's repository: its Bazel, its module system, its flags and its machines."""

import pytest

from tests.generator.support import BUILDABLE, LEAN, rc_flags, snapshot, write_files

MODULE = 'module(name = "app")\nbazel_dep(name = "dep", version = "1.0")\n'


def shared_files(root):
    return {name: x for name, x in snapshot(root).items() if "machine." not in name}


@pytest.mark.parametrize("route", [LEAN, ("--tf", "2.22", "--from", "wheel", "--cpu")])
def test_no_flag_changes_how_the_users_code_compiles(gen, workspace, route):
    gen(*route)
    names = {flag.partition("=")[0] for flag in rc_flags((workspace / ".bazelrc").read_text())}
    assert names <= {
        "--aspects",
        "--experimental_remote_merkle_tree_cache",
        "--experimental_reuse_sandbox_directories",
    }


@pytest.mark.parametrize(
    ("lock", "bazel"), [(None, "7.7.1"), (13, "7.7.1"), (18, "8.7.0"), (24, "8.7.0")]
)
def test_a_bzlmod_repository_stays_one(gen, workspace, lock, bazel):
    locked = {"MODULE.bazel.lock": f'{{"lockFileVersion": {lock}}}'} if lock else {}
    write_files(workspace, {"MODULE.bazel": MODULE, **locked})
    assert gen(*LEAN).err == ""
    assert (workspace / ".bazelversion").read_text() == f"{bazel}\n"
    assert not list(workspace.glob("WORKSPACE*"))
    assert "up to date" in gen().out


def test_the_file_that_bazel_7_writes_by_itself_is_no_module(gen, workspace):
    write_files(workspace, {"MODULE.bazel": "# Consider a bazel_dep(name = ...) here.\n"})
    gen(*LEAN)
    assert (workspace / ".bazelversion").read_text() == "6.5.0\n"


@pytest.mark.parametrize("version", ["6.5.0", "7.4.1", "8.2.1"])
def test_the_repositorys_own_bazel_stays_without_a_word(gen, workspace, version):
    write_files(workspace, {".bazelversion": version, "MODULE.bazel": MODULE})
    assert gen(*LEAN).err == ""
    assert "up to date" in gen().out
    assert (workspace / ".bazelversion").read_text() == version


def test_bazel_9_stays_with_a_warning(gen, workspace):
    write_files(workspace, {".bazelversion": "9.0.0", "MODULE.bazel": MODULE})
    assert "is tested with 8.7.0" in gen(*LEAN).err
    assert (workspace / ".bazelversion").read_text() == "9.0.0"


@pytest.mark.parametrize(
    ("version", "flags", "advice"),
    [("10.0.0", LEAN, "8.7.0"), ("5.4.1", LEAN, "6.5.0"), ("8.2.1", ("--tf", "2.21"), "7.7.1")],
)
def test_a_bazel_that_cannot_work_is_refused(refused, workspace, version, flags, advice):
    write_files(workspace, {".bazelversion": version})
    error = refused(*flags)
    assert f"names Bazel {version}" in error
    assert f"Fix: write {advice} into it" in error


def test_a_machines_paths_stay_on_it(gen, workspace):
    gen("--tf", "2.16", "--cuda-path", "/my/cuda", "--host-compiler", "/my/clang-17")
    mine = shared_files(workspace)
    assert b"/my/" not in b"".join(each[0] for each in mine.values() if each)
    gen()
    machine_rc = workspace / "tf_targets/machine.bazelrc"
    assert all(path in machine_rc.read_text() for path in ("=/my/cuda", "=/my/clang-17"))
    (workspace / "tf_targets/machine.yaml").unlink()
    gen()
    assert shared_files(workspace) == mine
    assert "/my/" not in machine_rc.read_text()


def test_a_stored_path_still_serves_and_a_machine_outranks_it(gen, workspace):
    write_files(workspace, {"tflibs.yaml": "format: 1\ntf: 1.14\ncuda_path: /team/cuda\n"})
    machine_rc = workspace / "tf_targets/machine.bazelrc"
    gen()
    assert "CUDA_TOOLKIT_PATH=/team/cuda" in machine_rc.read_text()
    gen("--cuda-path", "/my/cuda")
    assert "CUDA_TOOLKIT_PATH=/my/cuda" in machine_rc.read_text()
    assert "/team/cuda" in (workspace / "tflibs.yaml").read_text()
    gen("--unset", "cuda_path")
    assert "CUDA_TOOLKIT_PATH" not in machine_rc.read_text()
    assert not (workspace / "tf_targets/machine.yaml").exists()


def test_a_list_outside_is_found_after_the_repository_moves(gen, workspace, tmp_path):
    write_files(tmp_path, {"lists/ops.txt": "Relu\n"})
    gen(*BUILDABLE, "--ops", tmp_path / "lists/ops.txt", "--out", "app")
    (tmp_path / "a/b/c").mkdir(parents=True)
    moved = (workspace / "app").rename(tmp_path / "a/b/c/app")
    for _ in range(2):
        assert "up to date" in gen("--out", moved).out
