"""`--toolchain pinned`: which parts each plan gets, and where their paths go."""

import shlex

import pytest

from tests.generator.support import LEAN, environment, plan_for, rc_flags
from tflibs.plan.toolchain import toolchain_downloads
from tflibs.releases import load_releases
from tflibs.support.errors import InputError


@pytest.mark.parametrize(
    ("flags", "parts"),
    [
        ("1.14 --cuda 10.0", "gcc-7.5 python-3.6 cudnn-7.6-cuda-10.0"),
        ("1.14 --cpu", "gcc-7.5 python-3.6"),
        ("1.14 --cudnn 7.4 --python /p", "gcc-7.5"),
        ("2.4", "gcc-7.5 python-3.6 cudnn-8.0-cuda-11"),
        ("2.10 --cudnn-path /d", "gcc-9.5 python-3.9"),
        ("2.14", "gcc-9.5 cudnn-8.9-cuda-11"),
        ("2.15", "gcc-12.4 cudnn-8.9-cuda-12"),
        ("2.19", "gcc-12.4"),
        ("2.14 --from debian --cpu --lean", "gcc-12.4"),
    ],
)
def test_the_parts(flags, parts):
    assert list(plan_for(f"--tf {flags} --toolchain pinned").toolchain.values()) == parts.split()


def test_each_release_has_a_pinned_compiler_with_an_old_glibc():
    for release in load_releases():
        flags = f"--tf {release.version} --toolchain pinned"
        try:
            plan = plan_for(flags)
        except InputError as error:
            plan = plan_for(
                f"{flags} {error.fix.split('`')[1] if 'pinned' in error.fix else '--cpu'}"
            )
        files = [each.file for each in toolchain_downloads(plan)]
        assert any(file.startswith("sysroot_linux-64-2.17") for file in files)


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("1.8", "with CUDA 9.0. Fix: use `--cuda 9.2 --toolchain pinned`"),
        ("2.18", "cannot pair nvcc with GCC"),
        ("1.14 --host-compiler gcc-7", "--host-compiler brings a compiler"),
        ("1.14 --docker", "use --no-docker"),
        ("2.15 --from wheel", "needs a build from source"),
        ("2.15 --cpu --os macos", "needs a build for Linux"),
    ],
)
def test_what_cannot_work_is_refused(flags, expected):
    with pytest.raises(InputError) as error:
        plan_for(f"--tf {flags} --toolchain pinned")
    assert expected in str(error.value)


def test_a_full_build_finds_all_through_the_file_that_git_ignores(gen, workspace, tmp_path):
    warnings = gen("--tf", "1.14", "--cuda", "10.0", "--cuda-path", "/c").err
    assert "too new" not in warnings
    assert "python" not in warnings
    parts = tmp_path.resolve() / "cache/toolchains"
    seen = environment(rc_flags((workspace / "tf_targets/machine.bazelrc").read_text()))
    assert seen["CC"] == seen["GCC_HOST_COMPILER_PATH"] == f"{parts}/gcc-7.5/bin/gcc"
    assert seen["PATH"].startswith(f"{seen['GCC_HOST_COMPILER_PREFIX']}:{parts}/python-3.6/shim:")
    assert seen["TF_CUDA_PATHS"] == f"/c,{seen['CUDNN_INSTALL_PATH']},/usr"
    for name in (".bazelrc", "WORKSPACE", "tflibs.yaml"):
        assert str(parts) not in (workspace / name).read_text()


def test_the_fix_that_names_it_works_over_a_stored_compiler(gen, workspace):
    gen(*shlex.split("--tf 1.14 --host-compiler gcc-7"))
    assert "dropped the stored `host_compiler: gcc-7`" in gen("--toolchain", "pinned").err
    assert "dropped the stored `toolchain: pinned`" in gen("--host-compiler", "gcc-7").err


def test_a_lean_build_gets_a_toolchain_of_bazels(gen, workspace):
    gen(*LEAN, "--toolchain", "pinned")
    flags = rc_flags((workspace / ".bazelrc").read_text())
    assert "--extra_toolchains=@tflibs_toolchain//:toolchain" in flags
    assert '"tflibs_toolchain"' in (workspace / "MODULE.bazel").read_text()
