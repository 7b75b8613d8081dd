"""What a lean build asks about its target platform, and the tools that only some platforms need."""

load("//tf_targets/private:platforms.bzl", "BUILDER", "PLATFORMS", "constraints")
load("//tf_targets/private/fetch:registry.bzl", "DOWNLOAD_ATTRS")
load("//tf_targets/private/toolchain:unpack.bzl", "unpack_part")

# For each column of the table of platforms that names a tool, its folder and its files there.
_KINDS = {"emulator": ("qemu", ["bin/qemu-*", "lib/*.so.*"]), "zip": ("zip", ["bin/zip"])}
_TOOLS = [(platform, kind) for platform, row in PLATFORMS.items() for kind in _KINDS if kind in row]

# No platform has it. Bazel's message about a target that needs it then names the cause.
_LACKED = "windows_gets_only_the_dll_of_the_c_api"

def _tool_impl(repository_ctx):
    repository_ctx.path(repository_ctx.attr._download)
    folder, patterns = _KINDS[repository_ctx.attr.kind]
    unpack_part(repository_ctx, repository_ctx.attr.part, folder)
    files = [folder + "/" + pattern for pattern in patterns]
    repository_ctx.file("BUILD.bazel", 'filegroup(name = "files", srcs = glob(%r), visibility = ["//visibility:public"])' % files)

_tool = repository_rule(implementation = _tool_impl, attrs = DOWNLOAD_ATTRS | {"kind": attr.string(), "part": attr.string()})

# buildifier: disable=unnamed-macro
def tool_repositories():
    for platform, kind in _TOOLS:
        _tool(name = "tflibs_%s_%s" % (kind, platform), kind = kind, part = PLATFORMS[platform][kind])

# buildifier: disable=unnamed-macro
def platform_targets():
    """For `tflibs_lean`: the condition `is_P` for a platform P, and tools such as `P_emulator`, which are empty where they cannot run."""
    for name in PLATFORMS:
        native.config_setting(name = "is_" + name, constraint_values = constraints(name))
    for platform, kind in _TOOLS:
        files = {":is_" + BUILDER: ["@tflibs_%s_%s//:files" % (kind, platform)], "//conditions:default": []}
        native.filegroup(name = "%s_%s" % (platform, kind), srcs = select(files))
    native.constraint_setting(name = "offer")
    native.constraint_value(name = _LACKED, constraint_setting = "offer")

def by_system(posix, windows):
    """A `select` of one of the two values."""
    return select({"@@platforms//os:windows": windows, "//conditions:default": posix})  # buildifier: disable=canonical-repository

# Attributes of a public target that Windows lacks. `bazel build //...` skips it there.
NOT_ON_WINDOWS = {"target_compatible_with": by_system([], ["@tflibs_lean//:" + _LACKED])}
