"""Stand-ins for the rule sets that Bazel 6 and older download before they compile any C++.

Bazel's own files load only aliases of native rules from them. With the stand-ins, a lean build
needs nothing but the package registries. A workspace that declares the real ones keeps them.
"""

_RULES = {
    "rules_cc": ("cc", [
        "cc_binary",
        "cc_import",
        "cc_library",
        "cc_proto_library",
        "cc_test",
        "cc_toolchain",
        "cc_toolchain_suite",
        "objc_import",
        "objc_library",
    ]),
    "rules_java": ("java", [
        "java_binary",
        "java_import",
        "java_library",
        "java_lite_proto_library",
        "java_package_configuration",
        "java_plugin",
        "java_proto_library",
        "java_runtime",
        "java_test",
        "java_toolchain",
    ]),
}

def _native_aliases_impl(repository_ctx):
    package = repository_ctx.attr.package
    repository_ctx.file(package + "/BUILD.bazel", "")
    repository_ctx.file(package + "/defs.bzl", "".join([
        "def %s(**kwargs):\n    native.%s(**kwargs)\n\n" % (name, name)
        for name in repository_ctx.attr.rules
    ]))

_native_aliases = repository_rule(
    implementation = _native_aliases_impl,
    attrs = {"package": attr.string(), "rules": attr.string_list()},
)

# buildifier: disable=unnamed-macro
def bazel_stand_ins():
    """Declares the stand-ins that this Bazel needs and the workspace lacks."""
    major = native.bazel_version.partition(".")[0]
    if not major.isdigit() or int(major) > 6:
        return
    for name, (package, rules) in _RULES.items():
        if not native.existing_rule(name):
            _native_aliases(name = name, package = package, rules = rules)
