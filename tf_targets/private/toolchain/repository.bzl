"""The pinned GCC as a C++ toolchain of Bazel's. Its paths are relative, so machines share their caches."""

load("//tf_targets/private/fetch:registry.bzl", "DOWNLOAD_ATTRS")
load(":unpack.bzl", "TRIPLE", "unpack_part")

def _gcc_toolchain_impl(repository_ctx):
    attr = repository_ctx.attr

    # Resolving a label may restart this function, so it comes before the long steps.
    overlay = repository_ctx.path(attr._build_file)
    repository_ctx.path(attr._download)
    unpack_part(repository_ctx, attr.part, "gcc")
    rules = str(attr._download).split("//")[0]
    repository_ctx.template("BUILD.bazel", overlay, {'"@tflibs//': '"%s//' % rules, "{triple}": TRIPLE}, executable = False)

gcc_toolchain = repository_rule(
    implementation = _gcc_toolchain_impl,
    attrs = DOWNLOAD_ATTRS | {
        "part": attr.string(doc = 'Such as "gcc-12.4".'),
        "_build_file": attr.label(default = Label(":toolchain.BUILD")),
    },
)
