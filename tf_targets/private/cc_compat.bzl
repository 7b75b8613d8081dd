"""The one place that knows how Bazel's C++ API differs between 0.24 and 8."""

load("@bazel_tools//tools/cpp:toolchain_utils.bzl", "find_cpp_toolchain")
load(":bazel_features.bzl", "BAZEL")

CC_TOOLCHAINS = ["@bazel_tools//tools/cpp:toolchain_type"]

CC_TOOLCHAIN_ATTRS = {
    "_cc_toolchain": attr.label(default = Label("@bazel_tools//tools/cpp:current_cc_toolchain")),
}

# Before these, a linking context is flat lists, which cannot name a file in a flag.
HAS_LINKER_INPUTS = hasattr(cc_common, "create_linker_input")

def _as_list(items):
    return items.to_list() if type(items) == "depset" else list(items)

def configure_cc(ctx):
    """Returns the C++ toolchain and the features that apply to a rule.

    Args:
      ctx: A rule with `CC_TOOLCHAIN_ATTRS`, `CC_TOOLCHAINS` and the cpp fragment.

    Returns:
      A struct of `toolchain`, its `files`, and `features`.
    """
    toolchain = find_cpp_toolchain(ctx)

    # Bazel 0.25 added both `all_files` and the `ctx` argument.
    recent = hasattr(toolchain, "all_files")
    features = cc_common.configure_features(
        cc_toolchain = toolchain,
        requested_features = ctx.features,
        unsupported_features = ctx.disabled_features,
        **({"ctx": ctx} if recent else {})
    )
    return struct(
        toolchain = toolchain,
        files = toolchain.all_files if recent else depset(ctx.files._cc_toolchain),
        features = features,
    )

def link_environment(cc):
    """The variables that the toolchain sets for a link. Its `ld` may be a wrapper that reads them."""
    return cc_common.get_environment_variables(
        action_name = "c++-link-executable",
        feature_configuration = cc.features,
        variables = cc_common.create_link_variables(cc_toolchain = cc.toolchain, feature_configuration = cc.features),
    )

def merged_cc_info(targets):
    return cc_common.merge_cc_infos(cc_infos = [target[CcInfo] for target in targets])

def link_inputs(linking_context):
    """Flattens what a linking context hands to the linker.

    Args:
      linking_context: The `linking_context` of a `CcInfo`.

    Returns:
      A struct of `libraries`, `flags` and the `files` that the flags name, in link order.
    """
    if not HAS_LINKER_INPUTS:
        return struct(
            libraries = _as_list(linking_context.libraries_to_link),
            flags = _as_list(linking_context.user_link_flags),
            files = [],
        )
    inputs = linking_context.linker_inputs.to_list()
    return struct(
        libraries = [library for each in inputs for library in _as_list(each.libraries)],
        flags = [flag for each in inputs for flag in _as_list(each.user_link_flags)],
        files = [file for each in inputs for file in _as_list(each.additional_inputs)],
    )

def linking_context(ctx, libraries, flags, files):
    """The inverse of `link_inputs`."""
    if not HAS_LINKER_INPUTS:
        return cc_common.create_linking_context(libraries_to_link = libraries, user_link_flags = flags)
    return cc_common.create_linking_context(linker_inputs = depset([
        cc_common.create_linker_input(
            owner = ctx.label,
            libraries = depset(libraries),
            user_link_flags = flags if BAZEL.link_flag_lists else depset(flags),
            additional_inputs = depset(files),
        ),
    ]))

def archive_of(library):
    """The static archive of a `LibraryToLink`, or None if it is a shared library only."""
    return library.pic_static_library or library.static_library
