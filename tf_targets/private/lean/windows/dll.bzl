"""Links a DLL and its import library with a MinGW toolchain."""

load("@tflibs_cc//:api.bzl", "CcInfo", "cc_common")
load("//tf_targets/private:cc_compat.bzl", "archive_of", "cc_rule", "configure_cc", "library_to_link", "link_inputs", "linking_context")
load("//tf_targets/private/lean:types.bzl", "TYPES")

# A .def file takes no patterns, so the objects tell the names.
_LINK = """
set -e
{{ echo EXPORTS; "$NM" -g --defined-only {whole} | sed -n -E 's/^[0-9a-f]+ T ({exports})$/\\1/p' | sort -u; }} >"$DEFINITION"
"$@"
grep -a '^tflibs-note ' "$DLL" | cat - "$OPS" | awk -v types="$TYPES" -f "$CHECK" >&2
"""

def _dll_impl(ctx):
    cc = configure_cc(ctx)
    inputs = link_inputs(ctx.attr.deps)
    whole, others = [[archive_of(each) for each in inputs.static if each.alwayslink == always] for always in [True, False]]
    dll, library = [ctx.actions.declare_file(ctx.attr.stem + ending) for ending in [".dll", ".lib"]]
    definition, ops = [ctx.actions.declare_file("_shared/" + ctx.attr.stem + ending) for ending in [".def", ".ops"]]
    ctx.actions.write(ops, "".join([line + "\n" for line in ctx.attr.ops]))

    variables = cc_common.create_link_variables(
        cc_toolchain = cc.toolchain,
        feature_configuration = cc.features,
        is_linking_dynamic_library = True,
        output_file = dll.path,
        user_link_flags = inputs.flags + ctx.fragments.cpp.linkopts,
    )
    action = {"action_name": "c++-link-dynamic-library", "feature_configuration": cc.features}
    arguments = ctx.actions.args().add(cc_common.get_tool_for_action(**action)).add(definition)
    arguments.add("-Wl,--whole-archive").add_all(whole).add("-Wl,--no-whole-archive,--start-group").add_all(others).add("-Wl,--end-group")
    arguments.add(library, format = "-Wl,--out-implib,%s")

    # Windows' own debuggers read neither GCC's symbols nor its debug information.
    arguments.add_all([] if ctx.var["COMPILATION_MODE"] == "dbg" else ["-s"])

    # With libstdc++'s __cxa_thread_atexit, the main thread's thread_locals would be destroyed twice.
    arguments.add("-lmingw32")

    # Windows has no C++ runtime of GCC's, whichever toolchain this is.
    arguments.add_all(cc_common.get_memory_inefficient_command_line(variables = variables, **action) + ["-static", "-lstdc++"])
    ctx.actions.run_shell(
        command = _LINK.format(exports = "|".join(ctx.attr.exports).replace("*", "[A-Za-z0-9_]*"), whole = " ".join([file.path for file in whole])),
        arguments = [arguments],
        env = {"LC_ALL": "C", "PATH": "/usr/bin:/bin"} | cc_common.get_environment_variables(variables = variables, **action) | {
            "CHECK": ctx.file._check.path,
            "DEFINITION": definition.path,
            "DLL": dll.path,
            "NM": cc.toolchain.nm_executable,
            "OPS": ops.path,
            "TYPES": " ".join(TYPES),
        },
        inputs = depset(whole + others + inputs.files + [ops, ctx.file._check], transitive = [cc.files]),
        outputs = [dll, library, definition],
        mnemonic = "TflibsDll",
        progress_message = "Linking %s, and checking the kernels of %d ops" % (dll.basename, len(ctx.attr.ops)),
    )
    linkable = library_to_link(ctx, dynamic_library = dll, interface_library = library)
    return [
        DefaultInfo(files = depset([dll, library] + ctx.files.hdrs)),
        CcInfo(compilation_context = ctx.attr.hdrs[CcInfo].compilation_context, linking_context = linking_context(ctx, [linkable], [], [])),
    ]

dll = cc_rule(
    implementation = _dll_impl,
    doc = "Links all of `deps` into STEM.dll, with the import library STEM.lib. The target can stand in `deps`.",
    attrs = {
        "deps": attr.label_list(providers = [CcInfo]),
        "exports": attr.string_list(doc = "The functions of the `alwayslink` libraries to export, with * for any text."),
        "hdrs": attr.label(providers = [CcInfo], doc = "The headers to offer, and to build beside the DLL."),
        "ops": attr.string_list(doc = "Lines such as `MatMul T=float`. The link fails unless the DLL registers each."),
        "stem": attr.string(),
        "_check": attr.label(allow_single_file = True, default = Label("//tf_targets/private/lean/windows:check_kernels.awk")),
    },
)
