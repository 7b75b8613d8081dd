"""`--arch`, a lean `--os windows`, and a `--march` of another architecture."""

import json

import pytest

from tests.generator.support import LEAN, plan_for, rc_flags
from tflibs.plan.toolchain import toolchain_downloads
from tflibs.routes import route_of

ARM = ("--arch", "aarch64")
WINDOWS = ("--os", "windows")
WHEEL = ("--tf", "2.22", "--from", "wheel", "--cpu")


@pytest.mark.parametrize("route", [LEAN, WHEEL])
def test_arm_is_a_platform_with_a_pinned_compiler(gen, workspace, route):
    assert "warning" not in gen(*route, *ARM).err
    flags = rc_flags((workspace / ".bazelrc").read_text())
    assert "--platforms=@tflibs_toolchain//:linux_aarch64" in flags
    assert "--extra_toolchains=@tflibs_toolchain//:linux_aarch64_toolchain" in flags
    assert '"tflibs_toolchain"' in (workspace / "MODULE.bazel").read_text()
    gen("--arch", "x86_64")
    assert "toolchain" not in (workspace / ".bazelrc").read_text()


@pytest.mark.parametrize("more", [(), ("--toolchain", "pinned", "--march", "haswell")])
def test_a_lean_build_for_windows_is_a_cross_build(gen, workspace, tflibs, more):
    result = gen(*LEAN, *WINDOWS, *more)
    assert not result.err and result.out.endswith("//tf_targets:libtensorflow\n")
    flags = rc_flags((workspace / ".bazelrc").read_text())
    assert "--platforms=@tflibs_toolchain//:windows_x86_64" in flags
    assert not [flag for flag in flags if "/std:" in flag]
    assert "wrong-system" not in tflibs("doctor", "--json").out


def test_the_downloads_for_windows_have_its_compiler_and_zip():
    files = [x.file for x in toolchain_downloads(plan_for(" ".join([*LEAN, *WINDOWS])))]
    assert all(any(x.startswith(y) for x in files) for y in ("gxx_impl_win-64", "lld-", "zip-"))


def test_a_cross_build_says_that_it_needs_linux(gen, monkeypatch):
    monkeypatch.setattr("tflibs.checks.platform.this_system", lambda: "windows")
    assert "--os windows builds on Linux" in gen(*LEAN, *WINDOWS).err


def test_the_downloads_are_those_for_arm():
    plan = plan_for(" ".join([*WHEEL, *ARM]))
    (wheel,) = route_of(plan.choices).downloads(plan)
    assert wheel.file.endswith("_aarch64.whl")
    assert any(x.file.startswith("gxx_impl_linux-aarch64") for x in toolchain_downloads(plan))


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ((*LEAN, "--arch", "x86_64", "--march", "armv8.2-a"), "is for aarch64, and --arch is x86"),
        (("--tf", "2.14", "--arch", "x86_64", "--march", "armv8-a"), "use --march none"),
        ((*LEAN, *ARM, "--march", "haswell"), "is for x86_64, and --arch is aarch64"),
        ((*LEAN, *ARM, "--march", "native"), "is for x86_64, and --arch is aarch64"),
        ((*LEAN, *ARM, "--host-compiler", "gcc"), "and so does --arch aarch64"),
        ((*LEAN, *WINDOWS, *ARM), "no cross compiler for windows on aarch64"),
        ((*LEAN, *WINDOWS, "--march", "armv8-a"), "and --os windows is for x86_64"),
        ((*LEAN, *WINDOWS, "--api", "graph"), "the DLL has only the C API"),
        ((*LEAN, *WINDOWS, "--embed"), "--embed needs a build for Linux"),
        (("--tf", "2.14", "--lean", *WINDOWS), "with CUDA for Windows. Fix: use `--cpu`"),
        (("--tf", "2.14", "--cpu", *ARM), "a full build cannot cross-compile"),
        (("--tf", "2.14", "--cpu", "--os", "macos", *ARM), "no cross compiler for macos"),
        (("--tf", "2.22", "--from", "wheel", *ARM), "no CUDA build for aarch64. Fix: add --cpu"),
        (("--tf", "2.15", "--from", "wheel", "--cpu", *ARM), "Fix: use --tf 2.21.0"),
    ],
)
def test_what_cannot_work_is_refused(refused, flags, expected):
    assert expected in refused(*flags)


def test_gen_warns_of_another_machines_cpu_and_doctor_finds_it(gen, tflibs):
    warning = gen(*LEAN, "--march", "armv8.2-a").err
    assert "is for aarch64, and this machine builds for x86_64" in warning
    assert "add --arch aarch64" in warning
    result = tflibs("doctor", "--json")
    assert result.code == 1
    assert [each["kind"] for each in json.loads(result.out)["findings"]] == ["wrong-system"]
    assert "warning" not in gen(*ARM).err


@pytest.mark.parametrize(
    ("flags", "fix"),
    [
        (("--march", "armv8.2-a"), None),
        (("--march", "haswell"), "use --march none, or build on x86_64"),
        (("--toolchain", "pinned"), "use --toolchain host"),
        (ARM, "--unset arch"),
        (WINDOWS, "use --os linux"),
    ],
)
def test_on_an_arm_machine(gen, monkeypatch, flags, fix):
    monkeypatch.setattr("platform.machine", lambda: "aarch64")
    warnings = gen(*LEAN, *flags).err
    assert fix in warnings if fix else not warnings
