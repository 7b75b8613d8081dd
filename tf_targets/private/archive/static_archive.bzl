"""One `ar` archive of a whole `cc_library` graph, which links without --whole-archive."""

load(
    "//tf_targets/private:cc_compat.bzl",
    "CC_TOOLCHAINS",
    "CC_TOOLCHAIN_ATTRS",
    "HAS_LINKER_INPUTS",
    "archive_of",
    "configure_cc",
    "link_environment",
    "link_inputs",
    "linking_context",
    "merged_cc_info",
)
load(":steps.bzl", "ARCHIVE_ATTRS", "make_archive", "own_archives", _TENSORFLOW_SYMBOLS = "TENSORFLOW_SYMBOLS")

TENSORFLOW_SYMBOLS = _TENSORFLOW_SYMBOLS

def _classify(targets):
    """Sorts a graph's libraries into alwayslink archives, other archives and shared libraries."""
    inputs = link_inputs(merged_cc_info(targets).linking_context)
    static = [library for library in inputs.libraries if archive_of(library)]

    # An archive that is named among the link flags belongs to the closure too.
    named = {file.path: file for file in inputs.files if file.extension == "a" and file.path in inputs.flags}
    return struct(
        always = [archive_of(library) for library in static if library.alwayslink],
        on_demand = [archive_of(library) for library in static if not library.alwayslink] + named.values(),
        shared = [library for library in inputs.libraries if not archive_of(library)],
        flags = [flag for flag in inputs.flags if flag not in named],
        files = [file for file in inputs.files if file.path not in named],
    )

def _static_archive_impl(ctx):
    cc = configure_cc(ctx)
    targets = ctx.attr.whole_deps + ctx.attr.deps
    parts = _classify(targets)
    whole = [
        file
        for target in ctx.attr.whole_deps
        for file in own_archives(target, _classify([target]).on_demand, _classify(ctx.attr.deps).on_demand)
    ]
    linker = struct(environment = link_environment(cc), executable = cc.toolchain.ld_executable, files = cc.files)
    archive = make_archive(ctx, linker, parts.always + whole, parts.on_demand, parts.flags)

    libraries, flags, files = parts.shared, parts.flags, parts.files
    if ctx.attr.link_last and HAS_LINKER_INPUTS:
        flags, files = [archive.path] + flags, [archive] + files
    else:
        libraries = [cc_common.create_library_to_link(
            actions = ctx.actions,
            cc_toolchain = cc.toolchain,
            feature_configuration = cc.features,
            static_library = archive,
        )] + libraries
    headers = ctx.attr.hdrs[CcInfo] if ctx.attr.hdrs else merged_cc_info(targets)
    return [
        DefaultInfo(files = depset([archive] + (ctx.files.hdrs if ctx.attr.hdrs else []))),
        CcInfo(
            compilation_context = headers.compilation_context,
            linking_context = linking_context(ctx, libraries, flags, files),
        ),
    ]

static_archive = rule(
    implementation = _static_archive_impl,
    doc = """Archives the transitive closure of `deps`, and can stand in `deps` itself.

A linker that takes any member also takes every `alwayslink` object. Shared libraries and link
options of the graph are passed on in `CcInfo`. The objects must be 64-bit little-endian ELF.
""",
    attrs = dict(
        CC_TOOLCHAIN_ATTRS.items() + ARCHIVE_ATTRS.items(),
        deps = attr.label_list(providers = [CcInfo], mandatory = True),
        hdrs = attr.label(
            providers = [CcInfo],
            doc = "The headers to offer, and to build beside the archive. Default: those of `deps`.",
        ),
        link_last = attr.bool(
            doc = """Whether a dependent links the archive after all libraries, so that one with the
same symbols wins. A Bazel without `linker_inputs` ignores it.""",
        ),
        whole_deps = attr.label_list(
            providers = [CcInfo],
            doc = "Like `deps`, but what they add from their own repository counts as `alwayslink`.",
        ),
    ),
    fragments = ["cpp"],
    toolchains = CC_TOOLCHAINS,
)
