"""What 1.14 and 1.15 take by default, what a fork may take, and the rules from a checkout."""

import pytest

from tests.generator.support import (
    CHECKOUT,
    COMMIT,
    HASH,
    calls,
    plan_for,
    repository,
    write_files,
)
from tflibs.support.errors import InputError

FORK = f"--fork NVIDIA/tensorflow --commit {COMMIT} --sha256 {HASH}"


@pytest.mark.parametrize(
    ("flags", "cuda", "parts"),
    [
        ("1.14", "12.2", "gcc-7.5 python-3.6 cuda-12.2 cudnn-8.9-headers"),
        ("1.15 --cuda 12", "12.2", "gcc-7.5 python-3.6 cuda-12.2 cudnn-8.9-headers"),
        ("1.14 --cpu", None, "gcc-7.5 python-3.6"),
        ("1.14 --toolchain host", "12.2", "cuda-12.2 cudnn-8.9-headers"),
        ("1.14 --host-compiler gcc-11", "12.2", "cuda-12.2 cudnn-8.9-headers"),
        ("1.14 --cuda-path /c --cudnn-path /d", "12.2", "gcc-7.5 python-3.6"),
        ("1.14 --cuda 10.0", "10.0", "gcc-7.5 python-3.6 cudnn-7.6-cuda-10.0"),
        ("1.14 --cuda 10.0 --toolchain host", "10.0", ""),
        ("1.14 --compute K80", "10.0", "gcc-7.5 python-3.6 cudnn-7.6-cuda-10.0"),
        ("1.14 --cudnn 7.6", "10.0", "gcc-7.5 python-3.6 cudnn-7.6-cuda-10.0"),
        ("1.14 --xla", "10.0", "gcc-7.5 python-3.6 cudnn-7.6-cuda-10.0"),
        ("1.14 --cuda 9.0", "9.0", ""),
        ("1.14 --docker", "10.0", ""),
        ("1.14 --os windows", "10.0", ""),
        ("1.14 --cuda-compiler clang", "10.0", ""),
        ("1.14 --cpu --march armv8-a", None, ""),
        ("1.13", "10.0", ""),
        ("2.0", "10.0", ""),
    ],
)
def test_a_default_gives_way_to_what_it_cannot_serve(flags, cuda, parts):
    plan = plan_for(f"--tf {flags}")
    assert (plan.cuda and plan.cuda.version, [*plan.toolchain.values()]) == (cuda, parts.split())


def test_the_defining_command_warns_of_nothing_and_has_the_lean_routes_gpus(gen):
    result = gen("--tf", "1.14")
    assert result.err == ""
    assert "CUDA 12.2 (6.0, 7.0, 7.5, 8.0, 9.0), every kernel" in result.out


@pytest.mark.parametrize(("number", "stored"), [(10000, "cuda: '10.0'\n"), (12020, "")])
def test_a_named_toolkit_keeps_its_version(gen, workspace, tmp_path, number, stored):
    write_files(tmp_path, {"cuda/include/cuda.h": f"#define CUDA_VERSION {number}\n"})
    assert gen("--tf", "1.14", "--cuda-path", tmp_path / "cuda").err == ""
    assert (workspace / "tflibs.yaml").read_text().endswith(f"device: cuda\n{stored}")


def test_the_plan_has_the_pinned_cudnns_version():
    assert plan_for("--tf 1.14 --cuda 10.0").cuda.cudnn == "7.6.5"


@pytest.mark.parametrize(
    "flags",
    [
        "1.15.5 --cuda 11.8",
        "1.15.5 --cuda 12.1 --cudnn 8.9",
        "2.15 --cudnn 9",
        "2.15 --cuda 12.8 --compute 12.0",
        "2.18 --cuda 12.8.1 --cudnn 9.8.0",
        "2.14 --host-compiler clang-14",
    ],
)
def test_upstreams_limits_do_not_bind_a_fork(flags):
    with pytest.raises(InputError):
        plan_for(f"--tf {flags}")
    plan = plan_for(f"--tf {flags} {FORK}")
    assert not plan.cuda.ported
    assert "--cud" not in flags or any("is untested" in each for each in plan.warnings)


def test_the_summary_names_the_fork(gen):
    assert "1.15.5 from NVIDIA/tensorflow," in gen("--tf", "1.15.5", *FORK.split()).out


def test_a_checkout_of_the_rules_is_an_external_repository(gen, refused, workspace, tmp_path):
    (workspace / "a 'rules'").symlink_to(CHECKOUT)
    gen("--tf", "1.14", "--rules", workspace / "a 'rules'")
    made = calls((workspace / "WORKSPACE").read_text())
    assert repository(made, "tflibs").arguments == {"name": "tflibs", "path": "a 'rules'"}
    assert not [call for call in made if (call.file or "").startswith("//")]
    assert not (workspace / "tf_targets/private").exists()
    assert "up to date" in gen().out
    gen("--tf", "2.14", "--from", "wheel", "--cpu")
    assert "local_path_override(" in (workspace / "MODULE.bazel").read_text()
    assert "is no checkout of tflibs" in refused("--rules", tmp_path)
