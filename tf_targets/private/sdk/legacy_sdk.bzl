"""`sdk` for Bazel before 0.22, which has no `CcInfo`."""

load(":folder.bzl", "API_ATTRS", "describe_api")
load(":labels.bzl", "sdk_labels")

def _read(targets):
    infos = [target.cc for target in targets]
    libraries = [file for info in infos for file in info.libs.to_list()]
    return struct(
        archives = [file for file in libraries if file.extension in ["a", "lo"]],
        defines = [define for info in infos for define in info.defines],
        flags = [flag for info in infos for flag in info.link_flags],
        headers = depset(transitive = [info.transitive_headers for info in infos]),
        quote_roots = [root for info in infos for root in info.quote_include_directories],
        roots = [root for info in infos for root in info.include_directories + info.system_include_directories],
        shared = [file for file in libraries if file.extension not in ["a", "lo"]],
    )

def _api_impl(ctx):
    return describe_api(ctx, _read)

_api = rule(implementation = _api_impl, attrs = API_ATTRS)

def legacy_sdk(name, **arguments):
    """Takes the arguments of `sdk`."""
    sdk_labels(name, _api, **arguments)
