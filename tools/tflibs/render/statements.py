"""The loads and calls of each generated Starlark file."""

from __future__ import annotations

import base64
from collections.abc import Iterator
from urllib.parse import quote

from tflibs.config.choices import LINUX, WHEEL, WINDOWS
from tflibs.plan import Plan, load_releases
from tflibs.plan.build import FULL, LEAN, PREBUILT
from tflibs.plan.cuda import Cuda
from tflibs.plan.releases import closest_release
from tflibs.plan.source import Source
from tflibs.plan.steps import Call, Code, Declare, Entries, Load, Step, Value
from tflibs.render.quoting import starlark_string

_REPOSITORY_RULES = {
    "git_repository": "@bazel_tools//tools/build_defs/repo:git.bzl",
    "http_archive": "@bazel_tools//tools/build_defs/repo:http.bzl",
}


def workspace_statements(plan: Plan) -> Iterator[Load | Call]:
    """A repository rule is loaded where it is first needed."""
    unloaded = dict(_REPOSITORY_RULES)
    for step in _workspace_steps(plan):
        statement = _declaration(step, plan) if isinstance(step, Declare) else step
        if isinstance(statement, Call) and statement.function in unloaded:
            yield Load(unloaded.pop(statement.function), (statement.function,))
        yield statement


def module_overrides(rules: Source | None) -> Iterator[Call]:
    """What makes the rules a Bzlmod dependency, where they are not copied."""
    if rules is None:
        return
    yield _call("bazel_dep", name=rules.name)
    if rules.commit:
        pin = (("commit", rules.commit), ("remote", rules.urls[0]))
        yield Call("git_override", (("module_name", rules.name), *pin))
        return
    integrity = f"sha256-{base64.b64encode(bytes.fromhex(rules.sha256)).decode()}"
    pins = _given(integrity=integrity, strip_prefix=rules.strip_prefix, urls=rules.urls)
    yield Call("archive_override", (("module_name", rules.name), *pins))


def declare_tensorflow(plan: Plan, function: str) -> Call:
    """The call that declares a lean source or a wheel, in WORKSPACE or in MODULE.bazel."""
    source, prebuilt = plan.source, plan.build.kernels == PREBUILT
    return _call(
        function,
        cuda=prebuilt and plan.cuda is not None,
        origin=WHEEL if prebuilt else plan.build.origin,
        path=source.path,
        sha256=source.sha256,
        strip_prefix=source.strip_prefix,
        urls=source.urls,
        version=plan.release.version,
    )


def build_statements(plan: Plan) -> Iterator[Load | Call]:
    package = rules_package(plan) if plan.rules else ""
    if plan.build.kernels == LEAN:
        yield Load(f"{package}:defs.bzl", ("tflibs_lean_libraries",))
        yield _call(
            "tflibs_lean_libraries",
            name="tflibs",
            compute=plan.cuda.capabilities if plan.cuda else (),
            cpu_copts=plan.cpu_copts,
            ops=plan.ops,
            origin=plan.build.origin,
            portable=plan.portable,
        )
        return
    if plan.build.kernels == PREBUILT:
        source = closest_release(plan.release.numbers, load_releases()).version
        yield Load(f"{package}:defs.bzl", ("tflibs_wheel_libraries",))
        yield Load("@tflibs_wheel//:wheel.bzl", ("WHEEL",))
        yield _call(
            "tflibs_wheel_libraries",
            name="tflibs",
            cuda_version=plan.cuda is not None and plan.build.origin == WHEEL and plan.release.cuda,
            source_version=source != plan.release.version and source,
            wheel=Code("WHEEL"),
        )
        return
    file = "full.bzl" if plan.release.has("cc_api") else "legacy.bzl"
    yield Load(f"{package}:{file}", ("tflibs_full_libraries",))
    yield _call(
        "tflibs_full_libraries",
        name="tflibs",
        cuda=plan.cuda is not None,
        labels=plan.labels,
        op_libraries=plan.op_libraries,
        origin=plan.build.origin,
        os=plan.os != LINUX and plan.os,
        toolkit=plan.cuda is not None and _toolkit(plan.cuda),
        version=plan.release.version,
        xla=plan.xla,
    )


def _toolkit(cuda: Cuda) -> Entries:
    """What the SDK's manifest says of CUDA."""
    facts: dict[str, Value] = {"capabilities": cuda.capabilities, "cudnn": cuda.cudnn}
    return Entries((*facts.items(), ("version", cuda.version)))


def rules_package(plan: Plan) -> str:
    return f"@{plan.rules.name}//tf_targets" if plan.rules else "//tf_targets"


def _workspace_steps(plan: Plan) -> Iterator[Step]:
    package = rules_package(plan)
    if plan.rules:
        yield Declare(plan.rules)
    if plan.build.kernels != FULL:
        yield Load(f"{package}:repositories.bzl", ("tflibs_repositories",))
        yield declare_tensorflow(plan, "tflibs_repositories")
        return
    why = "On a machine that cannot build this, the build stops here, with the cause."
    yield Load(f"{package}:preflight.bzl", ("tflibs_preflight",), why)
    yield _preflight(plan)
    yield Load("@tflibs_preflight//:passed.bzl", ("preflight_passed",))
    yield Call("preflight_passed")
    reasons = (f"{patch.file}: {patch.why}" for patch in plan.patches)
    why = "\n".join((f"TensorFlow {plan.release.version}. Its own files use this name.", *reasons))
    if plan.edited:
        yield Load(f"{package}:source.bzl", ("tflibs_source",))
    yield _edited_source(plan, why) if plan.edited else Declare(plan.source, plan.patches, why)
    yield from plan.steps


def _edited_source(plan: Plan, why: str) -> Call:
    source = plan.source
    arguments = _given(
        name=source.name,
        path=source.is_checkout
        and Code(f"__workspace_dir__ + {starlark_string('/' + source.path)}"),
        sha256=source.sha256,
        strip_prefix=source.strip_prefix,
        urls=() if source.is_checkout else source.urls or (_file_url(source.path, plan.os),),
        version=plan.release.version,
    )
    return Call("tflibs_source", arguments, why=f"{why}\nThis rule edits it for today's Linux.")


def _preflight(plan: Plan) -> Call:
    release, cuda = plan.release, plan.cuda
    limits: dict[str, Value] = {}
    if cuda:
        limits = {"cuda": cuda.toolkit.version, "cudnn": cuda.cudnn, "hermetic": cuda.hermetic}
        if not plan.downloaded_compiler:
            limits |= {"max_clang": str(cuda.max_clang), "max_gcc": str(cuda.max_gcc)}
    return _call(
        "tflibs_preflight",
        name="tflibs_preflight",
        programs=("python",) if release.has("plain_python") else (),
        python_modules=() if release.has("downloaded_python") else ("numpy",),
        **limits,
    )


def _declaration(step: Declare, plan: Plan) -> Call:
    source = step.source
    if source.is_checkout:
        return Call("local_repository", _given(name=source.name, path=source.path), why=step.why)
    if source.commit:
        arguments = _given(name=source.name, commit=source.commit, remote=source.urls[0])
        return Call("git_repository", arguments, why=step.why)
    folder = f"{rules_package(plan)}/private/full/patches"
    patches = tuple(f"{folder}:{patch.file}" for patch in step.patches)
    arguments = _given(
        name=source.name,
        patch_args=patches and ("-p1",),
        patches=patches,
        sha256=source.sha256,
        strip_prefix=source.strip_prefix,
        urls=source.urls or (_file_url(source.path, plan.os),),
    )
    return Call("http_archive", arguments, why=step.why)


def _file_url(path: str, system: str) -> Code:
    """The address of a file beside the workspace, with no absolute path in the text."""
    scheme = "file:///" if system == WINDOWS else "file://"
    folder = '__workspace_dir__.replace("%", "%25").replace(" ", "%20")'
    return Code(f'"{scheme}" + {folder} + {starlark_string("/" + quote(path))}')


def _call(function: str, **arguments: Value) -> Call:
    return Call(function, _given(**arguments))


def _given(**arguments: Value) -> tuple[tuple[str, Value], ...]:
    """The arguments that are not empty, in buildifier's order."""
    names = sorted(arguments, key=lambda name: (name != "name", name))
    return tuple((name, arguments[name]) for name in names if arguments[name])
