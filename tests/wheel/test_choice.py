"""Which wheel a release, a device and a machine get, and what `gen` writes for it."""

import json
import shlex

import pytest
from starlark_go import EvalError

from tests.generator.support import (
    HASH,
    build_flags,
    environment,
    plan_for,
    workspace_calls,
)
from tests.wheel.support import call, machine, pins, wheel_name
from tflibs.plan.settings import settings_of
from tflibs.releases.wheels import wheel_releases

WHEEL = ("--tf", "2.15", "--from", "wheel")


def test_each_release_has_a_pinned_wheel_for_each_device_and_no_other_has():
    versions = [release.version for release in wheel_releases()]
    assert {name.split("-")[1] for name in pins()} == set(versions)
    assert len(set(pins().values())) == len(pins())
    for version in versions:
        for cuda, project in ((False, "tensorflow_cpu"), (True, "tensorflow")):
            name = call("choose_wheel", version, cuda, machine())
            assert name.startswith(f"{project}-{version}-") and name.endswith("_x86_64.whl")


def test_pip_is_asked_for_the_very_file():
    name = call("choose_wheel", "2.22.0", False, machine("aarch64"))
    assert call("pip_arguments", name) == [
        "--python-version=3.11",
        "--platform=manylinux_2_27_aarch64",
        "tensorflow==2.22.0",
    ]


@pytest.mark.parametrize(
    ("version", "cuda", "host", "message"),
    [
        ("2.15.1", False, machine("riscv64"), "no CPU wheel .* riscv64.*--from upstream"),
        ("2.15.1", False, machine("aarch64"), "no CPU wheel .*--tf 2.21.0"),
        ("2.22.0", True, machine("aarch64"), "no CUDA wheel .*--cpu"),
        ("2.22.0", False, machine(system="Darwin", glibc=""), "no CPU wheel .*Darwin"),
        ("2.22.0", False, machine(glibc="2.9"), "needs glibc 2.27, and this machine has 2.9"),
        ("2.15.1", False, machine(glibc=""), "needs glibc 2.17.*another C library"),
        ("2.15", False, machine(), "No wheel .* is pinned. Fix: use one of 2.12.0, "),
    ],
)
def test_a_machine_without_a_wheel_is_told_what_to_do(version, cuda, host, message):
    with pytest.raises(EvalError, match=message):
        call("choose_wheel", version, cuda, host)


def test_ones_own_wheel_must_fit_the_machine():
    call("check_fit", wheel_name(), machine())
    for name in (wheel_name(cpu="aarch64"), wheel_name().replace("linux", "macosx_10_15")):
        with pytest.raises(EvalError, match="no wheel for this machine"):
            call("check_fit", name, machine())


@pytest.mark.parametrize(
    ("flags", "arguments"),
    [
        ("--tf 2.12 --from wheel --cpu", {"version": "2.12.1"}),
        ("--tf 2.22 --from wheel", {"version": "2.22.1", "cuda": True}),
        (
            f"--cpu --from https://example.org/{wheel_name('2.30.0rc1')} --sha256 {HASH}",
            {
                "version": "2.30.0",
                "sha256": HASH,
                "urls": [f"https://example.org/{wheel_name('2.30.0rc1')}"],
            },
        ),
    ],
)
def test_the_workspace_declares_the_wheel_alone(flags, arguments):
    (declared,) = workspace_calls(flags)
    assert declared.arguments == {"origin": "wheel", **arguments}
    assert plan_for(flags).release.bazel == "6.5.0"


def test_only_chosen_gpus_and_toolkits_reach_nvcc():
    assert environment(build_flags("--tf 2.22 --from wheel")) == {}
    chosen = environment(build_flags("--tf 2.22 --from wheel --compute T4,H100"))
    assert chosen == {"TFLIBS_NVCC_ARCHS": "sm_75,compute_90"}
    plan = plan_for("--tf 2.22 --from wheel --cuda 13.0 --cuda-path /opt/cuda")
    local = [line for setting in settings_of(plan) if setting.local for line in setting.lines]
    assert local == [("common", "--repo_env=TFLIBS_NVCC_ROOT=/opt/cuda")]
    assert plan.warnings == ("the wheel runs on CUDA 12.5; 13.0 is only for your own ops",)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--tf 2.11 --from wheel", "no C or C++ library. Fix: use --tf 2.12.0"),
        ("--tf 2.15.7 --from wheel", "no wheel of TensorFlow 2.15.7 is pinned. Fix: use --tf 2.15"),
        ("--tf 2.99 --from wheel", "`pip download --no-deps tensorflow==2.99` and give --from"),
        ("--tf newest --from wheel", "unknown TensorFlow release"),
        ("--tf 2.22", "only as a wheel. Fix: use --from wheel"),
        ("--tf 2.14 --from wheel --lean", "a wheel has every kernel"),
        ("--tf 2.15 --from wheel --os macos --cpu", "only the wheels for Linux"),
        ("--tf 2.15 --from wheel --cxx11-abi 0", "the wheel has the C++11 ABI 1"),
        ("--tf 2.15 --from wheel --march znver3", "needs a build from source"),
        ("--tf 2.15 --from wheel --docker", "needs a build from source"),
        ("--tf 2.15 --from wheel --xla", "needs a full build. Fix: use --from upstream"),
        (f"--tf 2.15 --from wheel --sha256 {HASH}", "other than Debian's or PyPI's"),
        ("--from tensorflow.whl", "not named like a wheel"),
        (f"--from {wheel_name()}", "does not exist"),
        (f"--from https://example.org/{wheel_name()}", "give --sha256"),
        (f"--tf 2.15 --from https://example.org/{wheel_name()}", "holds TensorFlow 2.20.1, not"),
    ],
)
def test_what_cannot_work_is_refused(refused, flags, message):
    assert message in refused(*shlex.split(flags))


def test_a_file_that_is_no_zip_is_refused(refused, workspace):
    (workspace / wheel_name()).write_text("<html>")
    assert "download it again" in refused("--from", wheel_name())


def test_ones_own_wheel_brings_its_release_and_hash(gen, rules, workspace, miniature):
    gen(*WHEEL, "--cpu")
    wheel = miniature.write(workspace / "my wheels" / wheel_name("2.14.0+nv23.11"))
    result = gen("--from", wheel, "--json")
    plan = json.loads(result.out)["plan"]
    assert (plan["tf"], plan["kernels"], result.err) == ("2.14.0", "prebuilt", "")
    assert f'path = "my wheels/{wheel.name}"' in (workspace / "WORKSPACE.bazel").read_text()
    assert "up to date" in gen("--check").out
    gen(*WHEEL)
    assert "sha256" not in (workspace / "tflibs.yaml").read_text()


def test_a_release_without_wheels_drops_the_stored_origin(gen, rules, workspace):
    assert gen(*WHEEL).err == ""
    assert gen("--tf", "2.22").err == ""
    assert "dropped the stored `from: wheel`" in gen("--tf", "2.10").err
    assert (workspace / ".bazelversion").read_text() == "5.4.1\n"
