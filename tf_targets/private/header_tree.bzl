"""Copies a library's headers under one include root, for compilers that Bazel does not run."""

_COPY = """
set -eu
out=$PWD/$1 list=$PWD/$2
mkdir -p "$out"
cut -f1 "$list" | sort -u | while read -r root; do
  awk -F'\t' -v root="$root" '$1 == root { print $2 }' "$list" |
    (cd "$root" && xargs -d '\n' cp -L --parents --no-preserve=mode -t "$out")
done
"""

def _header_tree_impl(ctx):
    context = ctx.attr.library[CcInfo].compilation_context

    # The innermost root comes first. Bazel 0.24 cannot sort by a key.
    roots = [root for _, root in sorted([(-len(root), root) for root in context.system_includes.to_list() + context.includes.to_list()])]
    lines = []
    for header in context.headers.to_list():
        for root in [root for root in roots if header.path.startswith(root + "/")][:1]:
            lines.append("%s\t%s\n" % (root, header.path[len(root) + 1:]))
    listing = ctx.actions.declare_file("_headers/" + ctx.label.name)
    ctx.actions.write(listing, "".join(lines))
    tree = ctx.actions.declare_directory(ctx.attr.folder)
    ctx.actions.run_shell(
        command = _COPY,
        arguments = [tree.path, listing.path],
        env = {"PATH": "/usr/bin:/bin"},
        inputs = depset([listing], transitive = [context.headers]),
        outputs = [tree],
        mnemonic = "TflibsHeaders",
        progress_message = "Copying headers to " + ctx.attr.folder,
    )
    outputs = [tree]
    if ctx.attr.flags_file:
        outputs.append(ctx.actions.declare_file(ctx.attr.flags_file))
        flags = ctx.attr.flags + ["-D" + define for define in context.defines.to_list()]
        ctx.actions.write(outputs[-1], "".join([flag + "\n" for flag in flags]))
    return [DefaultInfo(files = depset(outputs)), CcInfo(compilation_context = context)]

header_tree = rule(
    implementation = _header_tree_impl,
    attrs = {
        "flags": attr.string_list(doc = "What `flags_file` holds before the library's defines."),
        "flags_file": attr.string(doc = "A response file to write, for `c++ @FILE`."),
        "folder": attr.string(mandatory = True),
        "library": attr.label(providers = [CcInfo], mandatory = True),
    },
)
