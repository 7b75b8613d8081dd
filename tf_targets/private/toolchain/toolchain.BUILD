load("@tflibs//tf_targets/private/toolchain:config.bzl", "gcc_config")

package(default_visibility = ["//visibility:public"])

filegroup(
    name = "programs",
    srcs = glob([
        "gcc/bin/{triple}-*",
        "gcc/libexec/**",
        "gcc/{triple}/bin/*",
    ]),
)

filegroup(
    name = "compiler_files",
    srcs = [":programs"] + glob([
        "gcc/lib/gcc/*/*/include*/**",
        "gcc/{triple}/include/**",
        "gcc/{triple}/sysroot/usr/include/**",
    ]),
)

filegroup(
    name = "linker_files",
    srcs = [":programs"] + glob([
        "gcc/lib/*",
        "gcc/lib/gcc/*/*/*",
        "gcc/{triple}/lib*/*",
        "gcc/{triple}/sysroot/lib*/*",
        "gcc/{triple}/sysroot/usr/lib*/*",
    ]),
)

filegroup(
    name = "all_files",
    srcs = [
        ":compiler_files",
        ":linker_files",
    ],
)

gcc_config(
    name = "config",
    triple = "{triple}",
)

cc_toolchain(
    name = "gcc_toolchain",
    all_files = ":all_files",
    ar_files = ":programs",
    as_files = ":compiler_files",
    compiler_files = ":compiler_files",
    dwp_files = ":programs",
    linker_files = ":linker_files",
    objcopy_files = ":programs",
    strip_files = ":programs",
    supports_param_files = True,
    toolchain_config = ":config",
)

toolchain(
    name = "toolchain",
    toolchain = ":gcc_toolchain",
    toolchain_type = "@bazel_tools//tools/cpp:toolchain_type",
)
