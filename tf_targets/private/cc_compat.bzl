"""The one place that knows how Bazel's C++ API differs between releases."""

load("@bazel_tools//tools/cpp:toolchain_utils.bzl", "find_cpp_toolchain")

CC_TOOLCHAINS = ["@bazel_tools//tools/cpp:toolchain_type"]

CC_TOOLCHAIN_ATTRS = {
    "_cc_toolchain": attr.label(default = Label("@bazel_tools//tools/cpp:current_cc_toolchain")),
}

def configure_cc(ctx):
    """Returns the C++ toolchain and the features that apply to a rule.

    Args:
      ctx: A rule with `CC_TOOLCHAIN_ATTRS`, `CC_TOOLCHAINS` and the cpp fragment.

    Returns:
      A struct of `toolchain` and `features`.
    """
    toolchain = find_cpp_toolchain(ctx)
    features = cc_common.configure_features(
        ctx = ctx,
        cc_toolchain = toolchain,
        requested_features = ctx.features,
        unsupported_features = ctx.disabled_features,
    )
    return struct(toolchain = toolchain, features = features)

def link_inputs(linking_context):
    """Flattens what a linking context hands to the linker.

    Args:
      linking_context: The `linking_context` of a `CcInfo`.

    Returns:
      A struct of `libraries`, `flags` and the `files` that the flags name, in link order.
    """
    inputs = linking_context.linker_inputs.to_list()
    return struct(
        libraries = [library for each in inputs for library in each.libraries],
        flags = [flag for each in inputs for flag in each.user_link_flags],
        files = [file for each in inputs for file in each.additional_inputs],
    )

def linking_context(ctx, libraries, flags, files):
    """The inverse of `link_inputs`."""
    return cc_common.create_linking_context(linker_inputs = depset([
        cc_common.create_linker_input(
            owner = ctx.label,
            libraries = depset(libraries),
            user_link_flags = flags,
            additional_inputs = depset(files),
        ),
    ]))
