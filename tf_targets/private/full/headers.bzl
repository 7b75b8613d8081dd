"""The headers of a graph of TensorFlow's, without its code."""

load("//tf_targets/private:cc_compat.bzl", "merged_cc_info")

# Paths below a repository's root. From 2.15 on, TSL and XLA are repositories of their own.
_C_HEADERS = [
    "tensorflow/c/",
    "tensorflow/core/platform/ctstring",
    "tensorflow/tsl/c/",
    "tensorflow/tsl/platform/ctstring",
    "tsl/c/",
    "tsl/platform/ctstring",
    "xla/tsl/c/",
]

def _is_c_header(file):
    path = file.path[len(file.owner.workspace_root) + 1:]
    return file.is_source and any([path.startswith(start) for start in _C_HEADERS])

def _api_headers_impl(ctx):
    graph = merged_cc_info(ctx.attr.deps).compilation_context
    if ctx.attr.c_only:
        # No define and no include path of TensorFlow's protobuf or Abseil reaches the user's code.
        headers = [file for file in graph.headers.to_list() if _is_c_header(file)]
        context = cc_common.create_compilation_context(
            headers = depset(headers),
            system_includes = depset([file.owner.workspace_root for file in headers]),
        )
    else:
        options = ctx.fragments.cpp.copts + ctx.fragments.cpp.cxxopts
        abi = [option[len("-D"):] for option in options if option.startswith("-D_GLIBCXX_USE_CXX11_ABI=")]
        context = cc_common.create_compilation_context(
            headers = graph.headers,
            defines = depset(graph.defines.to_list() + abi[-1:]),
            includes = graph.includes,
            system_includes = depset(graph.system_includes.to_list() + [
                root
                for root in graph.quote_includes.to_list()
                if "external/" in root
            ]),
            quote_includes = graph.quote_includes,
        )
    return [CcInfo(compilation_context = context)]

api_headers = rule(
    implementation = _api_headers_impl,
    attrs = {
        "c_only": attr.bool(doc = "Whether to offer only the headers of the C API."),
        "deps": attr.label_list(providers = [CcInfo]),
    },
    fragments = ["cpp"],
)
