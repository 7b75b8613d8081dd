"""`sdk`, `sdk_tar` and `sdk_deb` for any origin, from Bazel 0.24 on. docs/sdk.md describes them."""

load("//tf_targets/private:cc_compat.bzl", "archive_of", "cc_rule", "configure_cc", "link_inputs", "merged_cc_info", "own_runtime")
load(":components.bzl", _component = "component")
load(":folder.bzl", "API_ATTRS", "describe_api")
load(":labels.bzl", "sdk_labels", _sdk_api = "sdk_api")

component = _component
sdk_api = _sdk_api

def _read(targets):
    context, inputs = merged_cc_info(targets).compilation_context, link_inputs(targets)
    return struct(
        archives = [archive_of(library) for library in inputs.static],
        defines = context.defines.to_list(),
        flags = inputs.flags,
        headers = context.headers,
        quote_roots = context.quote_includes.to_list(),
        roots = context.includes.to_list() + context.system_includes.to_list(),
        shared = [library.dynamic_library for library in inputs.shared if library.dynamic_library],
    )

def _api_impl(ctx):
    return describe_api(ctx, _read, own_runtime(configure_cc(ctx)))

_api = cc_rule(implementation = _api_impl, attrs = API_ATTRS)

def sdk(name, *arguments, **options):
    """Takes the arguments of `sdk_labels`, but for `api_rule`."""
    sdk_labels(name, _api, *arguments, **options)
