"""Copies a library's public headers under one include root, and offers that copy to dependents."""

load("@tflibs_cc//:api.bzl", "CcInfo", "cc_common")
load("//tf_targets/private/sdk:tool.bzl", "TOOL_ATTRS", "fact_steps", "header_steps", "run_tool")
load(":cc_compat.bzl", "cc_rule", "cxx_standard_year")

def _standard_words(ctx):
    """A list of one file that raises a dependent's C++ standard to that of the headers, or of none."""
    if not ctx.attr.cxx_standard or cxx_standard_year(ctx) >= ctx.attr.cxx_standard:
        return []

    # `CcInfo` carries no flags, but GCC and Clang read `-isystem @FILE` as the words in FILE.
    # They follow the toolchain's flags, and precede a dependent's own, which so still win.
    words = ctx.actions.declare_file("_cxx_standard/" + ctx.label.name)
    ctx.actions.write(words, '"%s" -std=c++%d\n' % (words.dirname, ctx.attr.cxx_standard))
    return [words]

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
        flags = ["-std=c++%d" % ctx.attr.cxx_standard] if ctx.attr.cxx_standard else []
        flags += ["-D" + define for define in context.defines.to_list()]
        ctx.actions.write(outputs[-1], "".join([flag + "\n" for flag in flags]))
    words = _standard_words(ctx)
    copy = cc_common.create_compilation_context(
        defines = context.defines,
        # The user's own op libraries keep their headers, which need no include path.
        headers = depset([tree] + words + [file for file in headers if not file.owner.workspace_root]),
        system_includes = depset([tree.path] + ["@" + file.path for file in words]),
    )
    return [DefaultInfo(files = depset(outputs)), CcInfo(compilation_context = copy)]

header_tree = cc_rule(
    implementation = _header_tree_impl,
    attrs = dict(
        TOOL_ATTRS,
        cxx_standard = attr.int(doc = "The oldest standard that the headers compile in, such as 17."),
        facts = attr.string_dict(doc = 'For prebuilt libraries, `ndebug`: "1" or "0". Default: as in this build.'),
        flags_file = attr.string(doc = "A response file to write, for `c++ @FILE`."),
        folder = attr.string(mandatory = True),
        language = attr.string(default = "c", doc = "C++ headers are made to see NDEBUG as the libraries did.", values = ["c", "cc"]),
        library = attr.label(providers = [CcInfo], mandatory = True),
    ),
)
