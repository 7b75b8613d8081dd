"""One `ar` archive of a whole `cc_library` graph, which links without --whole-archive."""

load(
    "//tf_targets/private:cc_compat.bzl",
    "CC_TOOLCHAINS",
    "CC_TOOLCHAIN_ATTRS",
    "configure_cc",
    "link_inputs",
    "linking_context",
)

TENSORFLOW_SYMBOLS = [
    "*stream_executor::*",
    "*tensorflow::*",
    "*tsl::*",
    "TFE_*",
    "TF_*",
    "TSL_*",
]

def _classify(inputs):
    """Sorts a graph's libraries into alwayslink archives, other archives and shared libraries."""
    always, on_demand, shared = {}, {}, []
    for library in inputs.libraries:
        archive = library.pic_static_library or library.static_library
        if not archive:
            shared.append(library)
        elif library.alwayslink:
            always[archive] = None
        else:
            on_demand[archive] = None

    # An archive that is named among the link flags belongs to the closure too.
    named = {file.path: file for file in inputs.files if file.extension == "a" and file.path in inputs.flags}
    on_demand.update({file: None for file in named.values()})
    return struct(
        always = list(always),
        on_demand = [file for file in on_demand if file not in always],
        shared = shared,
        flags = [flag for flag in inputs.flags if flag not in named],
        files = [file for file in inputs.files if file.path not in named],
    )

def _work_file(ctx, name):
    return ctx.actions.declare_file("_archive/%s/%s" % (ctx.label.name, name))

def _run_archiver(ctx, command, output, names, inputs, after = []):
    job = ctx.actions.args().add_all(names).add("--").add_all(inputs)
    job.set_param_file_format("multiline").use_param_file("%s", use_always = True)
    ctx.actions.run(
        executable = ctx.executable._archiver,
        arguments = [command, output.path, job],
        inputs = inputs + after,
        outputs = [output],
        mnemonic = "TflibsArchive" + command.title(),
        progress_message = "Archiving %s (%s)" % (ctx.label.name, command),
    )
    return output

def _link_memory(_os, _inputs):
    return {"cpu": 1, "memory": 2500}

def _link_partially(ctx, cc, name, options, always, on_demand, inputs):
    """Joins objects into one, with `ld -r`."""
    output = _work_file(ctx, name)
    libraries = ctx.actions.args().use_param_file("@%s", use_always = True)
    libraries.add("--whole-archive").add_all(always).add("--no-whole-archive")
    libraries.add("--start-group").add_all(on_demand).add("--end-group")
    ctx.actions.run(
        executable = cc.toolchain.ld_executable,
        arguments = ["-r", "-o", output.path] + options + [libraries],
        inputs = depset(always + on_demand + inputs, transitive = [cc.toolchain.all_files]),
        outputs = [output],
        mnemonic = "TflibsPartialLink",
        progress_message = "Archiving %s (partial link)" % ctx.label.name,
        resource_set = _link_memory,
    )
    return output

def _static_archive_impl(ctx):
    cc = configure_cc(ctx)
    graph = cc_common.merge_cc_infos(cc_infos = [dep[CcInfo] for dep in ctx.attr.deps])
    parts = _classify(link_inputs(graph.linking_context))
    archive = ctx.outputs.out or ctx.actions.declare_file("lib%s.a" % ctx.label.name)
    stem = archive.basename[:-len(".a")]
    if archive.extension != "a":
        fail("out is %r. Fix: give it a name that ends in .a." % archive.basename)

    everything = parts.always + parts.on_demand
    checked = _run_archiver(ctx, "check", _work_file(ctx, "checked"), ctx.attr.must_define, everything)
    after = [checked] + ctx.files.checks
    if ctx.attr.exports:
        roots = _run_archiver(ctx, "roots", _work_file(ctx, "roots"), ctx.attr.exports, everything)
        options = ["-d", "--gc-sections", "@" + roots.path]
        joined = _link_partially(ctx, cc, stem + ".o", options, parts.always, parts.on_demand, [roots, checked])
        _run_archiver(ctx, "hide", archive, ctx.attr.exports, [joined], after)
    elif parts.always:
        # Unique to this archive, so that a program can link several.
        anchor = "tflibs_registrations_%x" % (hash(archive.short_path) % 0x7fffffff)
        options = ["--defsym=%s=0" % anchor]
        joined = _link_partially(ctx, cc, stem + "_registrations.o", options, parts.always, [], [checked])
        _run_archiver(ctx, "merge", archive, [anchor], [joined] + parts.on_demand, after)
    else:
        _run_archiver(ctx, "merge", archive, [], parts.on_demand, after)

    libraries, flags, files = parts.shared, parts.flags, parts.files
    if ctx.attr.link_last:
        flags, files = [archive.path] + flags, [archive] + files
    else:
        libraries = [cc_common.create_library_to_link(
            actions = ctx.actions,
            cc_toolchain = cc.toolchain,
            feature_configuration = cc.features,
            static_library = archive,
        )] + libraries
    headers = ctx.attr.hdrs[CcInfo] if ctx.attr.hdrs else graph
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
        CC_TOOLCHAIN_ATTRS,
        checks = attr.label_list(allow_files = True, doc = "Targets that must build before the archive does."),
        deps = attr.label_list(providers = [CcInfo], mandatory = True),
        exports = attr.string_list(
            doc = """Symbols as the linker spells them, with * for any text. If given, the archive
is one object that exposes only these, and holds only what they and the registrations reach.""",
        ),
        hdrs = attr.label(
            providers = [CcInfo],
            doc = "The headers to offer, and to build beside the archive. Default: those of `deps`.",
        ),
        link_last = attr.bool(
            doc = "Whether a dependent links the archive after all libraries, so that one with the same symbols wins.",
        ),
        must_define = attr.string_list(
            default = TENSORFLOW_SYMBOLS,
            doc = "Demangled names, with * for any text. The build fails if one is used but not defined.",
        ),
        out = attr.output(doc = "The archive. Default: libNAME.a."),
        _archiver = attr.label(
            default = Label("//tf_targets/private/archive:archiver"),
            executable = True,
            cfg = "exec",
        ),
    ),
    fragments = ["cpp"],
    toolchains = CC_TOOLCHAINS,
)
