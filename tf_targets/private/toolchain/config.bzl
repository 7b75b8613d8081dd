"""The flags of the pinned GCC. Bazel adds its usual features for all that is not named here."""

load("@bazel_tools//tools/cpp:cc_toolchain_config_lib.bzl", "artifact_name_pattern", "feature", "flag_group", "flag_set", "tool_path", "with_feature_set")
load("@tflibs_cc//:api.bzl", "CcToolchainConfigInfo", "cc_common")
load("//tf_targets/private:common.bzl", "OWN_RUNTIME")

_CXX = ["c++-compile", "c++-header-parsing", "linkstamp-compile"]
_COMPILE = _CXX + ["assemble", "c-compile", "preprocess-assemble"]
_PROGRAM = ["c++-link-executable"]
_LIBRARY = ["c++-link-dynamic-library", "c++-link-nodeps-dynamic-library"]
_LINK = _PROGRAM + _LIBRARY

# Each row: the actions, the system or the feature that it depends on or None, and the flags.
_COMPILE_FLAGS = [
    # With these, GCC names its own headers by relative paths.
    (_COMPILE, None, ["-no-canonical-prefixes", "-fno-canonical-system-headers"]),
    # Without the macro, glibc 2.17 hides PRId64 and its like from C++.
    (_CXX, None, ["-std=c++17", "-D__STDC_FORMAT_MACROS="]),
    # A plain object has too few sections for templates. On Windows, GCC cannot align the stack for
    # AVX, yet saves vectors there with instructions that need it.
    (_COMPILE, "windows", ["-Wa,-mbig-obj", "-Wa,-muse-unaligned-vector-move"]),
    # The rest is as in Bazel's own toolchain.
    (_COMPILE, None, ["-U_FORTIFY_SOURCE", "-fstack-protector", "-Wall", "-fno-omit-frame-pointer"]),
    (_COMPILE, None, ["-Wno-builtin-macro-redefined"] + ['-D__%s__="redacted"' % name for name in ["DATE", "TIME", "TIMESTAMP"]]),
    (_COMPILE, "dbg", ["-g"]),
    (_COMPILE, "opt", ["-g0", "-O2", "-D_FORTIFY_SOURCE=1", "-DNDEBUG", "-ffunction-sections", "-fdata-sections"]),
]
_LINK_FLAGS = [
    (_LINK, None, ["-no-canonical-prefixes"]),
    (_LINK, "linux", ["-Wl,-z,relro,-z,now"]),
    (_LINK, "windows", ["-fuse-ld=lld", "-Wl,--no-insert-timestamp"]),
    (_LINK, "opt", ["-Wl,--gc-sections"]),
]
_SYSTEMS = {
    "linux": struct(
        features = [],
        libc = "glibc",
        libc_version = "2.17",
        names = {},
        runtime = [
            # The build runs its own programs, also on a machine whose libstdc++ is older.
            (_PROGRAM, None, ["-static-libgcc", "-l:libstdc++.a"]),
            (_LIBRARY, OWN_RUNTIME, ["-static-libgcc", "-l:libstdc++.a"]),
            (_LIBRARY, "not " + OWN_RUNTIME, ["-lstdc++"]),
            (_LINK, None, ["-Wl,--as-needed", "-lm", "-ldl", "-lrt", "-lpthread"]),
        ],
    ),
    "windows": struct(
        features = ["copy_dynamic_libraries_to_binary", "targets_windows"],
        libc = "mingw",
        libc_version = "ucrt",
        names = {"dynamic_library": ".dll", "executable": ".exe"},
        runtime = [(_LINK, None, ["-static", "-lstdc++"])],
    ),
}

def _condition(text):
    return with_feature_set(not_features = [text[4:]]) if text.startswith("not ") else with_feature_set(features = [text])

def _flags(name, rows, os):
    return feature(name = name, enabled = True, flag_sets = [
        flag_set(
            actions = actions,
            flag_groups = [flag_group(flags = flags)],
            with_features = [] if condition in [None, os] else [_condition(condition)],
        )
        for actions, condition, flags in rows
        if condition == os or condition not in _SYSTEMS
    ])

def _gcc_config_impl(ctx):
    os, triple = ctx.attr.os, ctx.attr.triple
    system = _SYSTEMS[os]
    return cc_common.create_cc_toolchain_config_info(
        ctx = ctx,
        abi_libc_version = system.libc_version,
        abi_version = "gcc",
        artifact_name_patterns = [artifact_name_pattern(category, "", ending) for category, ending in system.names.items()],
        compiler = "gcc",
        features = [feature(name = name) for name in ["dbg", "opt", OWN_RUNTIME]] +
                   [feature(name = name, enabled = True) for name in ["supports_pic"] + system.features] + [
            _flags("default_compile_flags", _COMPILE_FLAGS, os),
            _flags("default_link_flags", _LINK_FLAGS, os),
            _flags("runtime_libraries", system.runtime, os),
        ],
        host_system_name = "x86_64-linux-gnu",
        target_cpu = triple.partition("-")[0].replace("x86_64", "k8"),
        target_libc = system.libc,
        target_system_name = triple,
        tool_paths = [
            tool_path(name = tool, path = "gcc/bin/%s-%s" % (triple, tool))
            for tool in ["ar", "cpp", "dwp", "gcc", "gcov", "ld", "nm", "objcopy", "objdump", "strip"]
        ],
        toolchain_identifier = triple,
    )

gcc_config = rule(implementation = _gcc_config_impl, attrs = {"os": attr.string(), "triple": attr.string()}, provides = [CcToolchainConfigInfo])
