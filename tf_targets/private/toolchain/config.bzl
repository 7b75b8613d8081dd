"""The flags of the pinned GCC. Bazel adds its usual features for all that is not named here."""

load("@bazel_tools//tools/cpp:cc_toolchain_config_lib.bzl", "artifact_name_pattern", "feature", "flag_group", "flag_set", "tool_path", "with_feature_set")
load("@tflibs_cc//:api.bzl", "CcToolchainConfigInfo", "cc_common")
load("//tf_targets/private:common.bzl", "OWN_RUNTIME")
load("//tf_targets/private:platforms.bzl", "SYSTEMS")

_CXX = ["c++-compile", "c++-header-parsing", "linkstamp-compile"]
_COMPILE = _CXX + ["assemble", "c-compile", "preprocess-assemble"]
_PROGRAM = ["c++-link-executable"]
_LIBRARY = ["c++-link-dynamic-library", "c++-link-nodeps-dynamic-library"]
_LINK = _PROGRAM + _LIBRARY

def _features(gcc):
    """Each row has the actions, the feature that they depend on or None, and the flags."""
    compile_flags = [
        # With these, GCC names its own headers by relative paths.
        (_COMPILE, None, ["-no-canonical-prefixes", "-fno-canonical-system-headers"]),
        # Without the macro, glibc 2.17 hides PRId64 and its like from C++.
        (_CXX, None, ["-std=c++17", "-D__STDC_FORMAT_MACROS="]),
        (_COMPILE, None, gcc.compile),
        # The rest is as in Bazel's own toolchain.
        (_COMPILE, None, ["-U_FORTIFY_SOURCE", "-fstack-protector", "-Wall", "-fno-omit-frame-pointer"]),
        (_COMPILE, None, ["-Wno-builtin-macro-redefined"] + ['-D__%s__="redacted"' % name for name in ["DATE", "TIME", "TIMESTAMP"]]),
        (_COMPILE, "dbg", ["-g"]),
        (_COMPILE, "opt", ["-g0", "-O2", "-D_FORTIFY_SOURCE=1", "-DNDEBUG", "-ffunction-sections", "-fdata-sections"]),
    ]
    link_flags = [
        (_LINK, None, ["-no-canonical-prefixes"]),
        (_LINK, None, gcc.link),
        (_LINK, "opt", ["-Wl,--gc-sections"]),
    ]
    runtime = [
        # The build runs its own programs, also on a machine whose libstdc++ is older.
        (_PROGRAM, None, gcc.own_runtime),
        (_LIBRARY, OWN_RUNTIME, gcc.own_runtime),
        (_LIBRARY, "not " + OWN_RUNTIME, gcc.system_runtime),
        (_LINK, None, gcc.libraries),
    ]
    return [_flags("default_compile_flags", compile_flags), _flags("default_link_flags", link_flags), _flags("runtime_libraries", runtime)]

def _condition(text):
    return with_feature_set(not_features = [text[4:]]) if text.startswith("not ") else with_feature_set(features = [text])

def _flags(name, rows):
    return feature(name = name, enabled = True, flag_sets = [
        flag_set(
            actions = actions,
            flag_groups = [flag_group(flags = flags)],
            with_features = [_condition(condition)] if condition else [],
        )
        for actions, condition, flags in rows
        if flags
    ])

def _gcc_config_impl(ctx):
    gcc, triple = struct(**SYSTEMS[ctx.attr.os]["gcc"]), ctx.attr.triple
    libc, libc_version = gcc.libc
    return cc_common.create_cc_toolchain_config_info(
        ctx = ctx,
        abi_libc_version = libc_version,
        abi_version = "gcc",
        artifact_name_patterns = [artifact_name_pattern(category, "", ending) for category, ending in gcc.endings.items()],
        compiler = "gcc",
        features = [feature(name = name) for name in ["dbg", "opt", OWN_RUNTIME]] +
                   [feature(name = name, enabled = True) for name in ["supports_pic"] + gcc.features] + _features(gcc),
        host_system_name = "x86_64-linux-gnu",
        target_cpu = triple.partition("-")[0].replace("x86_64", "k8"),
        target_libc = libc,
        target_system_name = triple,
        tool_paths = [
            tool_path(name = tool, path = "gcc/bin/%s-%s" % (triple, tool))
            for tool in ["ar", "cpp", "dwp", "gcc", "gcov", "ld", "nm", "objcopy", "objdump", "strip"]
        ],
        toolchain_identifier = triple,
    )

gcc_config = rule(implementation = _gcc_config_impl, attrs = {"os": attr.string(), "triple": attr.string()}, provides = [CcToolchainConfigInfo])
