"""Copies a library's public headers under one include root, and offers that copy to dependents."""

load("//tf_targets/private/sdk:tool.bzl", "TOOL_ATTRS", "fact_steps", "header_steps", "run_tool")

def _header_tree_impl(ctx):
    context = ctx.attr.library[CcInfo].compilation_context
    headers = context.headers.to_list()
    roots = context.includes.to_list() + context.system_includes.to_list()
    tree = ctx.actions.declare_directory(ctx.attr.folder)
    run_tool(
        ctx,
        "headers",
        steps = header_steps(ctx.attr.language, context.quote_includes.to_list(), roots, headers) + fact_steps(ctx.attr.facts),
        inputs = [context.headers],
        output = tree,
        mnemonic = "TflibsHeaders",
        progress_message = "Copying headers to " + ctx.attr.folder,
    )
    outputs = [tree]
    if ctx.attr.flags_file:
        outputs.append(ctx.actions.declare_file(ctx.attr.flags_file))
        flags = ctx.attr.flags + ["-D" + define for define in context.defines.to_list()]
        ctx.actions.write(outputs[-1], "".join([flag + "\n" for flag in flags]))
    copy = cc_common.create_compilation_context(
        defines = context.defines,
        # The user's own op libraries keep their headers, which need no include path.
        headers = depset([tree] + [file for file in headers if not file.owner.workspace_root]),
        system_includes = depset([tree.path]),
    )
    return [DefaultInfo(files = depset(outputs)), CcInfo(compilation_context = copy)]

header_tree = rule(
    implementation = _header_tree_impl,
    attrs = dict(
        TOOL_ATTRS,
        facts = attr.string_dict(doc = 'For prebuilt libraries, `ndebug`: "1" or "0". Default: as in this build.'),
        flags = attr.string_list(doc = "What `flags_file` holds before the library's defines."),
        flags_file = attr.string(doc = "A response file to write, for `c++ @FILE`."),
        folder = attr.string(mandatory = True),
        language = attr.string(default = "c", doc = "C++ headers are made to see NDEBUG as the libraries did.", values = ["c", "cc"]),
        library = attr.label(providers = [CcInfo], mandatory = True),
    ),
)
