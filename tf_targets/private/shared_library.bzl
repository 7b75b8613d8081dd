"""One stand-alone shared library of a whole `cc_library` graph."""

load("@tflibs_cc//:api.bzl", "CcInfo")
load("@tflibs_cc//:rules.bzl", "cc_shared_library")
load(":cc_compat.bzl", "archive_of", "cc_rule", "library_to_link", "link_inputs", "linking_context", "merged_cc_info")
load(":common.bzl", "BAZEL", "INTERNAL")
load(":shared_files.bzl", "link_with_cc_binary", "shared_files")

def _whole_graph_impl(ctx):
    inputs = link_inputs(ctx.attr.graph)
    archives = {archive_of(library): None for library in inputs.static}
    whole = [library_to_link(ctx, pic_static_library = archive, alwayslink = True) for archive in archives]
    return [CcInfo(linking_context = linking_context(ctx, whole + inputs.shared, inputs.flags, inputs.files))]

# Bazel links at most the direct dependencies whole, and TensorFlow's API is deeper.
_whole_graph = cc_rule(implementation = _whole_graph_impl, attrs = {"graph": attr.label_list(providers = [CcInfo])}, provides = [CcInfo])

def _link_with_cc_shared_library(name, deps, flags, script, features):
    cc_shared_library(
        name = name + "_link",
        additional_linker_inputs = [script],
        features = features,
        shared_lib_name = name,
        user_link_flags = flags,
        **dict(INTERNAL.items() + [(BAZEL.shared_library_roots, deps)])
    )
    return name + "_link"

def _linkable_impl(ctx):
    # A program looks for the library by this name.
    library = library_to_link(ctx, dynamic_library = [file for file in ctx.files.library if file.basename == ctx.attr.soname][0])
    needed = link_inputs(ctx.attr.graph).shared
    headers = merged_cc_info([ctx.attr.hdrs] if ctx.attr.hdrs else ctx.attr.graph)
    return [
        DefaultInfo(files = depset(ctx.files.library + (ctx.files.hdrs if ctx.attr.hdrs else []))),
        CcInfo(
            compilation_context = headers.compilation_context,
            linking_context = linking_context(ctx, [library] + needed, [], []),
        ),
    ]

_linkable = cc_rule(
    implementation = _linkable_impl,
    attrs = {
        "graph": attr.label_list(providers = [CcInfo]),
        "hdrs": attr.label(providers = [CcInfo]),
        "library": attr.label(),
        "soname": attr.string(),
    },
)

def shared_library(name, deps, version, exports, hdrs = None, checks = [], os = "linux", experimental = False, features = [], stem = "", **kwargs):
    """Links all of `deps` into NAME.so.VERSION, with the links NAME.so.MAJOR and NAME.so.

    The target can stand in `deps`. An undefined symbol fails the link.

    Args:
      name: The target, and the start of the file names, such as "libtensorflow".
      deps: The libraries to link.
      version: Such as "2.14.1". The SONAME has its first number.
      exports: The symbols to expose, as the linker spells them, with * for any text.
      hdrs: The headers to offer, and to build beside the library. Default: those of `deps`.
      checks: Targets that must build too.
      os: "linux", or "macos" for NAME.VERSION.dylib.
      experimental: Whether the rc file has --experimental_cc_shared_library. Without it, Bazel 5
        and 6 link with `cc_binary`, as older ones do. Those before 5 need legacy whole-archive linking.
      features: The toolchain's features for the link.
      stem: The start of the file names, if that is not `name`.
      **kwargs: Common attributes, such as `visibility`.
    """
    has_rule = BAZEL.shared_library_roots != None
    if has_rule:
        _whole_graph(name = name + "_graph", graph = deps, **INTERNAL)
    use_rule = has_rule and (experimental or BAZEL.shared_library_is_stable)
    soname = shared_files(
        name = name + "_files",
        stem = stem or name,
        deps = [name + "_graph"] if has_rule else deps,
        version = version,
        exports = exports,
        os = os,
        link = _link_with_cc_shared_library if use_rule else link_with_cc_binary,
        checks = checks,
        features = features,
        **INTERNAL
    )
    _linkable(name = name, graph = deps, hdrs = hdrs, library = name + "_files", soname = soname, **kwargs)
