load("@tflibs//tf_targets/private/toolchain:config.bzl", "gcc_config")
load("@tflibs_cc//:rules.bzl", "cc_toolchain")

package(default_visibility = ["//visibility:public"])

# GCC's versions differ in which of these folders they have.
[
    filegroup(
        name = name,
        srcs = glob(
            [
                "gcc/bin/{triple}-*",
                "gcc/lib/libz*.so.*",
                "gcc/libexec/**",
                "gcc/{triple}/bin/*",
            ] + patterns,
            allow_empty = True,
        ),
    )
    for name, patterns in {
        "compiler_files": [
            "gcc/lib/gcc/*/*/include*/**",
            "gcc/{triple}/include/**",
            "gcc/{triple}/sysroot/usr/include/**",
        ],
        "linker_files": [
            "gcc/lib/*",
            "gcc/lib/gcc/*/*/*",
            "gcc/{triple}/lib*/*",
            "gcc/{triple}/sysroot/lib*/*",
            "gcc/{triple}/sysroot/usr/lib*/*",
        ],
        "programs": [],
    }.items()
]

filegroup(
    name = "all_files",
    srcs = [
        ":compiler_files",
        ":linker_files",
    ],
)

gcc_config(
    name = "config",
    os = "{os}",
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
