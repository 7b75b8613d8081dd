"""Lets a build run a program that it has compiled for another platform."""

load("@tflibs_cc//:api.bzl", "cc_common")
load("@tflibs_cc//:rules.bzl", "cc_binary")
load("//tf_targets/private:cc_compat.bzl", "cc_rule", "configure_cc")
load("//tf_targets/private:common.bzl", "INTERNAL")
load("//tf_targets/private:platforms.bzl", "PLATFORMS")

_EMULATED = {name: row for name, row in PLATFORMS.items() if "emulator" in row}

_START = """#!/bin/sh
top=${{0%{script}}}
"""
_DIRECTLY = _START + 'exec "${{top}}{program}" "$@"\n'

# The compiler knows where the platform's libraries are, whichever toolchain it is of.
# Started by name, the loader of glibc 2.17 would run the program's constructors twice.
_IN_EMULATOR = _START + """
file() {{ (cd "${{top:-.}}" && realpath -s "$({compiler} -print-file-name="$1")"); }}
for library in libc.so.6 libstdc++.so.6 libgcc_s.so.1; do folders=${{folders:+$folders:}}$(dirname "$(file $library)"); done
exec "${{top}}{emulator}" -L "$(dirname "$(file {loader})")/.." -E LD_LIBRARY_PATH="$folders" "${{top}}{program}" "$@"
"""

def _runnable_impl(ctx):
    script = ctx.actions.declare_file(ctx.label.name + ".sh")
    text, values, files = _DIRECTLY, {"program": ctx.executable.program.path, "script": script.path}, []
    if ctx.files.emulator:
        cc = configure_cc(ctx)
        compiler = cc_common.get_tool_for_action(action_name = "c++-link-executable", feature_configuration = cc.features)
        sysroot = " --sysroot=" + cc.toolchain.sysroot if cc.toolchain.sysroot else ""
        emulator = [file.path for file in ctx.files.emulator if file.dirname.endswith("/bin")][0]
        text, files = _IN_EMULATOR, [cc.files]
        values |= {"compiler": compiler + sysroot, "emulator": emulator, "loader": ctx.attr.loader}
    ctx.actions.write(script, text.format(**values), is_executable = True)
    return [DefaultInfo(executable = script, files = depset([script, ctx.executable.program] + ctx.files.emulator, transitive = files))]

_runnable = cc_rule(
    implementation = _runnable_impl,
    attrs = {
        "emulator": attr.label(cfg = "exec"),
        "loader": attr.string(),
        "program": attr.label(executable = True, cfg = "target"),
    },
    executable = True,
)

def _by_platform(value):
    return select({"@tflibs_lean//:is_" + name: value(name) for name in _EMULATED} | {"//conditions:default": None})

def runnable_binary(name, deps):
    """A program for the target platform, as a script that runs on the building machine. An action needs all its files."""
    cc_binary(name = name + "_program", deps = deps, **INTERNAL)
    _runnable(
        name = name,
        emulator = _by_platform(lambda platform: "@tflibs_lean//:%s_emulator" % platform),
        loader = _by_platform(lambda platform: PLATFORMS[platform]["loader"]),
        program = name + "_program",
        **INTERNAL
    )
