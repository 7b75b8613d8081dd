"""The flags of the pinned GCC. Bazel adds its usual features for all that is not named here."""

load("@bazel_tools//tools/cpp:cc_toolchain_config_lib.bzl", "feature", "flag_group", "flag_set", "tool_path", "with_feature_set")
load("//tf_targets/private:common.bzl", "OWN_RUNTIME")

_CXX = ["c++-compile", "c++-header-parsing", "linkstamp-compile"]
_COMPILE = _CXX + ["assemble", "c-compile", "preprocess-assemble"]
_PROGRAM = ["c++-link-executable"]
_LIBRARY = ["c++-link-dynamic-library", "c++-link-nodeps-dynamic-library"]

# Each row: the actions, the feature that must be on or None, and the flags.
_COMPILE_FLAGS = [
    # With these, GCC names its own headers by relative paths.
    (_COMPILE, None, ["-no-canonical-prefixes", "-fno-canonical-system-headers"]),
    # Without the macro, glibc 2.17 hides PRId64 and its like from C++.
    (_CXX, None, ["-std=c++17", "-D__STDC_FORMAT_MACROS="]),
    # The rest is as in Bazel's own toolchain.
    (_COMPILE, None, ["-U_FORTIFY_SOURCE", "-fstack-protector", "-Wall", "-fno-omit-frame-pointer"]),
    (_COMPILE, None, ["-Wno-builtin-macro-redefined"] + ['-D__%s__="redacted"' % name for name in ["DATE", "TIME", "TIMESTAMP"]]),
    (_COMPILE, "dbg", ["-g"]),
    (_COMPILE, "opt", ["-g0", "-O2", "-D_FORTIFY_SOURCE=1", "-DNDEBUG", "-ffunction-sections", "-fdata-sections"]),
]
_LINK_FLAGS = [
    (_PROGRAM + _LIBRARY, None, ["-no-canonical-prefixes", "-Wl,-z,relro,-z,now"]),
    (_PROGRAM + _LIBRARY, "opt", ["-Wl,--gc-sections"]),
]
_RUNTIME = [
    # The build runs its own programs, also on a machine whose libstdc++ is older.
    (_PROGRAM, None, ["-static-libgcc", "-l:libstdc++.a"]),
    (_LIBRARY, OWN_RUNTIME, ["-static-libgcc", "-l:libstdc++.a"]),
    (_LIBRARY, "not " + OWN_RUNTIME, ["-lstdc++"]),
    (_PROGRAM + _LIBRARY, None, ["-Wl,--as-needed", "-lm", "-ldl", "-lrt", "-lpthread"]),
]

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
    ])

def _gcc_config_impl(ctx):
    triple = ctx.attr.triple
    return cc_common.create_cc_toolchain_config_info(
        ctx = ctx,
        abi_libc_version = "2.17",
        abi_version = "gcc",
        compiler = "gcc",
        features = [feature(name = name) for name in ["dbg", "opt", OWN_RUNTIME]] + [
            feature(name = "supports_pic", enabled = True),
            _flags("default_compile_flags", _COMPILE_FLAGS),
            _flags("default_link_flags", _LINK_FLAGS),
            _flags("runtime_libraries", _RUNTIME),
        ],
        host_system_name = "x86_64-linux-gnu",
        target_cpu = triple.partition("-")[0].replace("x86_64", "k8"),
        target_libc = "glibc",
        target_system_name = triple,
        tool_paths = [
            tool_path(name = tool, path = "gcc/bin/%s-%s" % (triple, tool))
            for tool in ["ar", "cpp", "dwp", "gcc", "gcov", "ld", "nm", "objcopy", "objdump", "strip"]
        ],
        toolchain_identifier = triple,
    )

gcc_config = rule(implementation = _gcc_config_impl, attrs = {"triple": attr.string()}, provides = [CcToolchainConfigInfo])
