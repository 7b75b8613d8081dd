"""Judges the choices against the tables, and settles all that the templates print."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from tflibs.config.choices import CUDA, DEBIAN, LINUX, UPSTREAM, Choices, is_absolute, is_wheel
from tflibs.errors import ChoiceError, InputError
from tflibs.plan.build import FULL, LEAN, PREBUILT, Build, select_build
from tflibs.plan.checks import check_forms
from tflibs.plan.compilers import select_standard
from tflibs.plan.cuda import Cuda, cuda_warnings, lean_cuda_warnings, plan_cuda, plan_lean_cuda
from tflibs.plan.facts import facts_of, values_of
from tflibs.plan.processors import cpu_copts
from tflibs.plan.releases import Release, find_release, load_releases
from tflibs.plan.servers import judge_servers
from tflibs.plan.settings import Setting, select_settings
from tflibs.plan.source import TENSORFLOW, Source, rules_source, tensorflow_source
from tflibs.plan.steps import Declare, Patch, Step, era_steps, has_edits, patches_for
from tflibs.plan.wheels import find_wheel_release, refuse_wheel_only
from tflibs.tables import load_table


@dataclass(frozen=True)
class Plan:
    """Everything that the generated files say. It is the same on every machine."""

    release: Release
    build: Build
    source: Source
    patches: tuple[Patch, ...]
    # Whether the rules edit the source of a full build.
    edited: bool
    # None where the rules are copied into the workspace.
    rules: Source | None
    # The mirrors that Bazel itself puts before every download. The older Bazels cannot, so there
    # the mirrors are among the `urls` of our own archives.
    rewritten_mirrors: tuple[str, ...]
    # What a full build's WORKSPACE holds after TensorFlow's declaration.
    steps: tuple[Step, ...]
    cuda: Cuda | None
    host_compiler: str | None
    downloaded_compiler: bool
    # A version where the build downloads Python, and before that a program or None.
    python: str | None
    cxx_standard: str
    cxx11_abi: str | None
    cpu_copts: tuple[str, ...]
    xla: bool
    labels: tuple[str, ...]
    op_libraries: tuple[str, ...]
    docker: bool
    docker_base: str | None
    # Whether every portable kernel is built, beside those of `ops`.
    portable: bool
    # Lines of an op list, such as "MatMul T=float".
    ops: tuple[str, ...] = ()
    settings: tuple[Setting, ...] = ()
    # What is allowed but untested.
    warnings: tuple[str, ...] = ()

    @property
    def os(self) -> str:
        return self.build.os

    @property
    def archives(self) -> tuple[Source, ...]:
        """Every archive that the workspace itself downloads, TensorFlow's first."""
        helpers = (step.source for step in self.steps if isinstance(step, Declare))
        sources = (self.source, *helpers, self.rules)
        return tuple(each for each in sources if each and each.urls and not each.commit)


def make_plan(choices: Choices) -> Plan:
    """The plan for the choices. A lean one gets its ops from `with_ops`."""
    release = _release(choices)
    check_forms(choices)
    build = select_build(choices, release)
    judge_servers(choices, release)
    full = build.kernels == FULL
    mirrors = tuple(dict.fromkeys(mirror.rstrip("/") for mirror in choices.mirrors))
    rewritten = mirrors if full and release.bazel_has("downloader_config") else ()
    listed = () if rewritten else mirrors
    standard = select_standard(choices.std, release)
    python = _python(choices.python, release) if full else None
    settle_cuda = plan_lean_cuda if build.kernels == LEAN else plan_cuda
    plan = Plan(
        release=release,
        build=build,
        source=tensorflow_source(choices, release, build, listed),
        patches=patches_for(release) if full else (),
        edited=full and build.os == LINUX and has_edits(release),
        rules=rules_source(choices, listed),
        rewritten_mirrors=rewritten,
        steps=era_steps(release, python, listed) if full else (),
        cuda=settle_cuda(choices, release, standard) if build.device == CUDA else None,
        host_compiler=choices.host_compiler,
        downloaded_compiler=(
            full
            and release.has("downloaded_compiler")
            and build.os == LINUX
            and not choices.host_compiler
        ),
        python=python,
        cxx_standard=standard,
        cxx11_abi=release.wheel_cxx11_abi if choices.cxx11_abi == "wheel" else choices.cxx11_abi,
        cpu_copts=cpu_copts(choices.march, choices.march_flags),
        xla=bool(choices.xla),
        labels=_unique([f"@{TENSORFLOW}{x}" if x.startswith("/") else x for x in choices.labels]),
        op_libraries=_unique(choices.op_libraries),
        docker=bool(choices.docker_base) if choices.docker is None else choices.docker,
        docker_base=choices.docker_base,
        portable=choices.kernels.portable,
    )
    plan = replace(plan, settings=tuple(_settings(plan, choices)))
    return replace(plan, warnings=tuple(_warnings(plan, choices)))


def with_ops(plan: Plan, ops: Sequence[str]) -> Plan:
    """The plan with the ops of its models and lists."""
    if plan.build.kernels == LEAN and not ops and not plan.portable:
        raise InputError(
            "the models and lists name no op", "list at least one, or use --lean for all kernels"
        )
    return replace(plan, ops=tuple(ops))


def _release(choices: Choices) -> Release:
    if is_wheel(choices.origin):
        return find_wheel_release(choices)
    refuse_wheel_only(choices)
    return find_release(choices.tf, load_releases())


def _unique(items: Sequence[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(items))


def _python(chosen: str | None, release: Release) -> str | None:
    if not release.has("downloaded_python"):
        if chosen and not is_absolute(chosen):
            raise ChoiceError(
                f"TensorFlow {release.version} runs an installed Python, "
                f"and {chosen[:80]!r} is not the path of one",
                "give --python a program, as in /usr/bin/python3",
                "python",
            )
        return chosen
    usual: str = load_table("switches")["default_python"]
    if chosen and chosen not in release.pythons:
        raise ChoiceError(
            f"TensorFlow {release.version} downloads its Python, and has no {chosen[:80]!r}",
            f"give --python one of {', '.join(release.pythons)}",
            "python",
        )
    return chosen or (usual if usual in release.pythons else release.pythons[0])


def _settings(plan: Plan, choices: Choices) -> Iterator[Setting]:
    facts, values = facts_of(plan, choices), values_of(plan, choices)
    yield from select_settings(plan.release, plan.build.kernels, facts, values)
    # A lean build gives the processor's flags to TensorFlow's own files alone.
    processor = plan.cpu_copts if plan.build.kernels == FULL else ()
    for why, copts in (("The processor.", processor), ("Your --copt flags.", choices.copts)):
        if copts:
            yield Setting(why, tuple(("build", f"--copt={copt}") for copt in copts))


def _warnings(plan: Plan, choices: Choices) -> Iterator[str]:
    release, build = plan.release, plan.build
    name = f"TensorFlow {release.version}"
    if plan.cuda and build.kernels == PREBUILT:
        if (version := plan.cuda.toolkit.version) != release.cuda:
            yield f"the wheel runs on CUDA {release.cuda}; {version} is only for your own ops"
    elif plan.cuda and build.kernels == LEAN:
        yield from lean_cuda_warnings(plan.cuda)
    elif plan.cuda:
        yield from cuda_warnings(plan.cuda, release)
    if plan.cxx_standard != release.cxx_standard:
        yield f"C++{plan.cxx_standard} is untested with {name}, which is C++{release.cxx_standard}"
    if build.origin == UPSTREAM and plan.source.sha256 != release.sha256:
        yield f"this archive is not in the release table, and is set up like {name}"
    if build.kernels == LEAN and build.origin != DEBIAN:
        yield "a lean build is proven only with --from debian"
    if build.kernels == LEAN and plan.cxx11_abi == "0":
        yield "a lean build is untested with --cxx11-abi 0"
    if build.os != LINUX:
        yield f"the files for {build.os} have never been run"
    if choices.mirrors and build.kernels == FULL and not plan.rewritten_mirrors:
        yield (
            f"Bazel {release.bazel} cannot send TensorFlow's own downloads to a mirror; "
            "`tflibs fetch` collects those"
        )
    if plan.source.is_checkout:
        yield from (
            f"a checkout is not patched: apply {each.file} yourself" for each in plan.patches
        )
    if plan.docker and any(setting.local for setting in plan.settings):
        yield "the paths that you chose describe this machine, so the Docker build leaves them out"
