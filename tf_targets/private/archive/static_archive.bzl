"""One `ar` archive of a whole `cc_library` graph, which links without --whole-archive."""

load("@tflibs_cc//:api.bzl", "CcInfo")
load("//tf_targets/private:cc_compat.bzl", "HAS_LINKER_INPUTS", "archive_of", "cc_rule", "configure_cc", "library_to_link", "link_environment", "link_inputs", "linking_context", "merged_cc_info", "own_runtime")
load(":steps.bzl", "ARCHIVE_ATTRS", "make_archive", "whole_archives")

def _classify(targets):
    """Sorts a graph's libraries into alwayslink archives, other archives and shared libraries."""
    inputs = link_inputs(targets)

    # An archive that is named among the link flags belongs to the closure too.
    named = {file.path: file for file in inputs.files if file.extension == "a" and file.path in inputs.flags}
    return struct(
        always = [archive_of(library) for library in inputs.static if library.alwayslink],
        on_demand = [archive_of(library) for library in inputs.static if not library.alwayslink] + named.values(),
        shared = inputs.shared,
        flags = [flag for flag in inputs.flags if flag not in named],
        files = [file for file in inputs.files if file.path not in named],
    )

def _on_demand(targets):
    return _classify(targets).on_demand

def _static_archive_impl(ctx):
    cc = configure_cc(ctx)
    targets = ctx.attr.whole_deps + ctx.attr.deps
    parts = _classify(targets)
    linker = struct(environment = link_environment(cc), executable = cc.toolchain.ld_executable, files = cc.files)
    runtime = own_runtime(cc) if ctx.attr.exports else []
    archive = make_archive(ctx, linker, parts.always + whole_archives(ctx, _on_demand), parts.on_demand + runtime, parts.flags)

    libraries, flags, files = parts.shared, parts.flags, parts.files
    if ctx.attr.link_last and HAS_LINKER_INPUTS:
        flags, files = [archive.path] + flags, [archive] + files
    else:
        libraries = [library_to_link(ctx, static_library = archive)] + libraries
    headers = ctx.attr.hdrs[CcInfo] if ctx.attr.hdrs else merged_cc_info(targets)
    return [
        DefaultInfo(files = depset([archive] + (ctx.files.hdrs if ctx.attr.hdrs else []))),
        CcInfo(
            compilation_context = headers.compilation_context,
            linking_context = linking_context(ctx, libraries, flags, files),
        ),
    ]

static_archive = cc_rule(
    implementation = _static_archive_impl,
    doc = """Archives the transitive closure of `deps`, and can stand in `deps` itself.

A linker that takes any member also takes every `alwayslink` object. Shared libraries and link
options of the graph are passed on in `CcInfo`. The objects must be 64-bit little-endian ELF.
""",
    attrs = dict(
        ARCHIVE_ATTRS,
        deps = attr.label_list(providers = [CcInfo], mandatory = True, doc = "The libraries whose transitive closure is archived."),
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
)
