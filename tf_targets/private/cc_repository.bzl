"""@tflibs_cc, from which the rules load C++ symbols. It loads in any Bazel.

Bazel 9 has them only in rules_cc, which older Bazels lack, or have with fewer symbols. A `load`
cannot depend on the version, but a repository's files can. No file that WORKSPACE or a module
extension loads may load from this repository.
"""

load(":compiler_key.bzl", "compiler_key")

# For each of its files, the symbols and their places in rules_cc. Before 0.24, only rules.bzl loads.
_FILES = {
    "api.bzl": {
        "CcInfo": "cc/common:cc_info.bzl",
        "CcToolchainConfigInfo": "cc/toolchains:cc_toolchain_config_info.bzl",
        "cc_common": "cc/common:cc_common.bzl",
    },
    "rules.bzl": {
        "cc_binary": "cc:cc_binary.bzl",
        "cc_import": "cc:cc_import.bzl",
        "cc_library": "cc:cc_library.bzl",
        "cc_shared_library": "cc:cc_shared_library.bzl",
        "cc_toolchain": "cc/toolchains:cc_toolchain.bzl",
    },
}

def _cc_impl(repository_ctx):
    repository_ctx.file("BUILD", "")
    for file, symbols in _FILES.items():
        if repository_ctx.attr.built_in:
            # A file cannot export a built-in symbol under its own name, so a second file renames it.
            form = 'getattr(native, "{0}", None)' if file == "rules.bzl" else "{0}"
            repository_ctx.file("built_in_" + file, "".join([("built_in_{0} = " + form + "\n").format(name) for name in symbols]))
            loads = ['load(":built_in_{0}", _{1} = "built_in_{1}")\n'.format(file, name) for name in symbols]
        else:
            # By its canonical name, since the user's module, which may hold these rules, need not depend on it.
            loads = ['load("@@rules_cc+//{0}", _{1} = "{1}")\n'.format(place, name) for name, place in symbols.items()]  # buildifier: disable=canonical-repository
        repository_ctx.file(file, "".join(loads + ["{0} = _{0}\n".format(name) for name in symbols]))

_cc = repository_rule(implementation = _cc_impl, attrs = {"built_in": attr.bool()})

# buildifier: disable=unnamed-macro
def cc_repository(bzlmod = False):
    major = native.bazel_version.partition(".")[0]
    major = int(major) if major.isdigit() else 8
    _cc(name = "tflibs_cc", built_in = major < 9)
    compiler_key(major, register = not bzlmod)
