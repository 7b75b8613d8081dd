"""What becomes of a workspace and its stored choices when the release or the source changes."""

import re

import pytest

from tests.generator.support import COMMIT, HASH, LEAN, snapshot, write_files

pytestmark = pytest.mark.usefixtures("rules")


def stored(workspace):
    return (workspace / "tflibs.yaml").read_text().splitlines()[2:]


def test_a_new_release_drops_what_it_cannot_have_and_says_so(gen, workspace):
    gen(*LEAN, "--march", "haswell")
    warnings = gen("--tf", "1.14").err
    assert "dropped the stored kernels (--lean): there is no lean build of" in warnings
    assert "dropped the stored `from: debian`" in warnings
    assert stored(workspace) == ["tf: '1.14'", "device: cpu", "march: haswell"]


def test_it_keeps_the_cuda_choices_that_still_work(gen, workspace):
    gen("--tf", "1.14", "--cuda", "10.1", "--cudnn", "7", "--compute", "T4", "--tensorrt", "--xla")
    assert gen("--tf", "2.18").err.count("dropped the stored") == 3
    assert stored(workspace)[2:] == ["compute:", "- T4", "xla: true"]


@pytest.mark.parametrize(
    ("flags", "release", "dropped"),
    [
        ("--tf 2.15 --cpu --os windows", "1.13", ["os"]),
        ("--tf 2.15 --cpu --python 3.11 --onednn", "2.13", ["python"]),
        ("--tf 1.15 --cpu --std 14", "2.15", ["std"]),
        ("--tf 2.15 --std 17", "1.13", ["std"]),
        ("--tf 2.15 --compute 9.0", "2.4", ["compute"]),
        ("--tf 2.15 --cuda 11.8 --cudnn 8", "2.14", []),
        ("--tf 2.15 --toolchain pinned", "2.18", ["toolchain"]),
        ("--tf 2.18 --host-compiler clang-14", "2.4", ["host_compiler"]),
        ("--tf 2.15 --cpu --remote-cache grpc://cache.example", "1.14", ["remote_cache"]),
        ("--tf 2.22 --from wheel --cpu --arch aarch64", "2.15", ["arch"]),
    ],
)
def test_only_what_the_release_rules_out_is_dropped(gen, flags, release, dropped):
    gen(*flags.split())
    assert re.findall(r"dropped the stored `(\w+):", gen("--tf", release).err) == dropped


def test_a_flag_is_refused_not_dropped(gen, refused):
    gen("--tf", "2.15", "--compute", "9.0")
    assert "cannot compile for 9.0" in refused("--tf", "1.13", "--compute", "9.0")
    assert "cannot compile for 9.0" in refused("--cuda", "11.2")


def test_a_pin_lasts_as_long_as_its_source(gen, refused, workspace):
    gen("--tf", "2.15", "--cpu", "--commit", COMMIT, "--sha256", HASH)
    assert "dropped" not in gen("--tf", "2.15.1").err
    assert "give --sha256" in refused("--commit", "ef" * 20)
    assert "`commit: cdcd" in gen("--tf", "2.16").err
    assert HASH not in (workspace / "WORKSPACE.bazel").read_text()


def test_cpu_drops_the_cuda_choices(gen, workspace):
    gen("--tf", "2.15", "--compute", "8.0", "--copt", "-O3")
    assert "dropped the stored `compute: 8.0`: it needs CUDA" in gen("--cpu").err
    assert stored(workspace)[1:] == ["device: cpu", "copts:", "- -O3"]


def test_there_and_back_leaves_no_trace(gen, workspace):
    gen("--tf", "1.14")
    before = snapshot(workspace)
    gen(*LEAN)
    assert (workspace / ".bazelversion").read_text() == "6.5.0\n"
    gen("--tf", "1.14", "--cuda")
    assert (workspace / ".bazelversion").read_text() == "0.24.1\n"
    assert snapshot(workspace) == before


def test_a_bazel_version_that_the_user_wrote_or_changed_stays(gen, refused, workspace):
    write_files(workspace, {".bazelversion": "6.5.0\n"})
    gen(*LEAN)
    assert "needs 0.24.1 to 0.25.2. Fix: write 0.24.1" in refused("--tf", "1.14")
    (workspace / ".bazelversion").unlink()
    gen()
    write_files(workspace, {".bazelversion": "6.6.0\n"})
    assert "keeps your Bazel '6.6.0'" in gen("--tf", "2.15").err


def test_an_old_bazel_gets_the_name_that_it_reads(gen, workspace):
    write_files(workspace, {"WORKSPACE.bazel": 'workspace(name = "mine")\n'})
    assert "reads WORKSPACE, and ignores your own text in" in gen("--tf", "1.14").err
    assert "tensorflow-1.14.0" in (workspace / "WORKSPACE").read_text()
    gen("--tf", "2.15")
    for name in ("WORKSPACE", "WORKSPACE.bazel"):
        assert "tensorflow-2.15.1" in (workspace / name).read_text()


def test_our_workspace_bazel_never_hides_the_users_workspace(gen, workspace):
    gen("--tf", "1.14")
    file = workspace / "WORKSPACE"
    file.write_text('workspace(name = "mine")\n' + file.read_text())
    gen("--tf", "2.15")
    assert not (workspace / "WORKSPACE.bazel").exists()
    assert "up to date" in gen().out


def test_a_full_build_warns_a_bzlmod_user(gen, workspace):
    write_files(workspace, {"MODULE.bazel": 'bazel_dep(name = "zlib", version = "1.3")\n'})
    assert "loads through WORKSPACE, with Bzlmod off" in gen("--tf", "2.21").err


def test_a_tensorflow_of_the_users_own_is_pointed_out(gen, workspace):
    mine = '# name = "bazel_skylib"\nlocal_repository(name = "org_tensorflow", path = "tf")\n'
    write_files(workspace, {"WORKSPACE": mine})
    (warning,) = gen("--tf", "2.15", "--cpu").err.splitlines()
    assert "your WORKSPACE also declares org_tensorflow" in warning


def test_docker(gen, workspace):
    assert "docker build" in gen("--tf", "1.14", "--docker-base", "example.org/cuda:10.0").out
    assert "example.org/cuda:10.0" in (workspace / "tf_targets/Dockerfile").read_text()
    gen("--no-docker")
    assert list((workspace / "tf_targets").glob("Dockerfile*")) == []
