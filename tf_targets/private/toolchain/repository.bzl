"""The pinned GCCs as C++ toolchains of Bazel's. Their paths are relative, so machines share their caches."""

load("//tf_targets/private:platforms.bzl", "BUILDER", "PLATFORMS", "constraints")
load("//tf_targets/private/fetch:registry.bzl", "DOWNLOAD_ATTRS")
load(":unpack.bzl", "unpack_part")

_PLATFORM = """
platform(
    name = "{name}",
    constraint_values = {target},
)

toolchain(
    name = "{toolchain}",
    exec_compatible_with = {builder},
    target_compatible_with = {target},
    toolchain = "{repository}//:gcc_toolchain",
    toolchain_type = "@bazel_tools//tools/cpp:toolchain_type",
)
"""

def _gcc_impl(repository_ctx):
    attr = repository_ctx.attr

    # Resolving a label may restart this function, so it comes before the long steps.
    overlay = repository_ctx.read(attr._build_file)
    repository_ctx.path(attr._download)
    row = PLATFORMS[attr.platform]
    unpack_part(repository_ctx, attr.part, "gcc", row["triple"])
    rules = str(attr._download).split("//")[0]
    text = overlay.replace('"@tflibs//', '"%s//' % rules).replace("{triple}", row["triple"]).replace("{os}", row["os"])
    repository_ctx.file("BUILD.bazel", text + attr.more, executable = False)

_gcc = repository_rule(
    implementation = _gcc_impl,
    attrs = DOWNLOAD_ATTRS | {
        "more": attr.string(doc = "The end of the BUILD file."),
        "part": attr.string(),
        "platform": attr.string(),
        "_build_file": attr.label(default = Label(":toolchain.BUILD")),
    },
)

def pinned_toolchains(name, part):
    """Declares a repository with each platform and its toolchain. A cross compiler is fetched when it is used.

    Args:
      name: The repository. It has `toolchain`, and for a platform P the targets `P` and `P_toolchain`.
      part: The GCC for the building machine, such as "gcc-12.4".
    """
    targets = ""
    for platform, row in PLATFORMS.items():
        repository = name + "_" + platform
        if platform != BUILDER:
            _gcc(name = repository, part = row["gcc"], platform = platform)
        targets += _PLATFORM.format(
            name = platform,
            builder = constraints(BUILDER),
            repository = "" if platform == BUILDER else "@" + repository,
            target = constraints(platform),
            toolchain = "toolchain" if platform == BUILDER else platform + "_toolchain",
        )
    _gcc(name = name, more = targets, part = part, platform = BUILDER)
