"""The actions that make one archive out of many. They use nothing that Bazel 0.17 lacks."""

load("//tf_targets/private:common.bzl", "BAZEL")

TENSORFLOW_SYMBOLS = [
    "*stream_executor::*",
    "*tensorflow::*",
    "*tsl::*",
    "TFE_*",
    "TF_*",
    "TSL_*",
]

ARCHIVE_ATTRS = {
    "check_unused": attr.bool(
        default = True,
        doc = "Whether `must_define` also holds for objects that no `alwayslink` object leads to.",
    ),
    "checks": attr.label_list(allow_files = True, doc = "Targets that must build before the archive does."),
    "exports": attr.string_list(
        doc = """Symbols as the linker spells them, with * for any text. If given, the archive
is one object that exposes only these, and holds only what they and the registrations reach.""",
    ),
    "must_define": attr.string_list(
        default = TENSORFLOW_SYMBOLS,
        doc = "Demangled names, with * for any text. The build fails if one is used but not defined.",
    ),
    "out": attr.output(doc = "The archive. Default: libNAME.a."),
    "_archiver": attr.label(
        default = Label("//tf_targets/private/archive:archiver"),
        executable = True,
        cfg = BAZEL.tool_configuration,
    ),
}

def _work_file(ctx, name):
    return ctx.actions.declare_file("_archive/%s/%s" % (ctx.label.name, name))

def _word_file(ctx, name, words):
    output = _work_file(ctx, name)
    ctx.actions.write(output, "".join([word + "\n" for word in words]))
    return output

def _paths(files):
    return [file.path for file in files]

def _run_archiver(ctx, command, output, names, inputs, after = [], optional = []):
    job = _word_file(ctx, command + ".job", names + ["--"] + _paths(inputs) + ["--"] + _paths(optional))
    ctx.actions.run(
        executable = ctx.executable._archiver,
        arguments = [command, output.path, job.path],
        inputs = [job] + inputs + optional + after,
        outputs = [output],
        mnemonic = "TflibsArchive" + command.title(),
        progress_message = "Archiving %s (%s)" % (ctx.label.name, command),
    )
    return output

def _link_memory(_os, _inputs):
    return {"cpu": 1, "memory": 2500}

# GNU ld's time grows with the square of the section groups that it keeps. Before 2.29 it keeps all.
_LINK_WITHOUT_GROUPS = """case $("$1" --help) in
*--force-group-allocation*) exec "$@" --force-group-allocation ;;
*) exec "$@" ;;
esac"""

def _link_partially(ctx, linker, name, options, always, on_demand, inputs):
    """Joins objects into one, with `ld -r`. An archive with `exports` needs no section groups."""
    output = _work_file(ctx, name)
    words = ["--whole-archive"] + _paths(always) + ["--no-whole-archive", "--start-group"] + _paths(on_demand) + ["--end-group"]
    libraries = _word_file(ctx, "libraries", ['"%s"' % word for word in words])
    ctx.actions.run_shell(
        command = _LINK_WITHOUT_GROUPS if ctx.attr.exports else 'exec "$@"',
        arguments = [linker.executable, "-r", "-o", output.path] + options + ["@" + libraries.path],
        env = linker.environment,
        inputs = depset([libraries] + always + on_demand + inputs, transitive = [linker.files]),
        outputs = [output],
        mnemonic = "TflibsPartialLink",
        progress_message = "Archiving %s (partial link)" % ctx.label.name,
        use_default_shell_env = "/" not in linker.executable,
        **({"resource_set": _link_memory} if BAZEL.resource_sets else {})
    )
    return output

def whole_archives(ctx, on_demand_in):
    """The archives that each of `whole_deps` builds in its own repository, and that `deps` lacks."""
    known = {file: None for file in on_demand_in(ctx.attr.deps)}
    return [
        file
        for target in ctx.attr.whole_deps
        for file in on_demand_in([target])
        if file not in known and file.owner.workspace_root == target.label.workspace_root
    ]

def make_archive(ctx, linker, always, on_demand, flags):
    """Registers the actions that write a rule's archive.

    Args:
      ctx: A rule with `ARCHIVE_ATTRS`.
      linker: A struct of the `executable` that does `ld -r`, its `environment`, and a depset of its `files`.
      always: The archives of which a program needs every member.
      on_demand: The other archives.
      flags: The link options of the graph.

    Returns:
      The archive.
    """
    archive = ctx.outputs.out or ctx.actions.declare_file("lib%s.a" % ctx.label.name)
    if archive.extension != "a":
        fail("out is %r. Fix: give it a name that ends in .a." % archive.basename)
    stem = archive.basename[:-len(".a")]
    taken = {file: None for file in always}
    always = taken.keys()
    on_demand = {file: None for file in on_demand if file not in taken}.keys()

    # A graph that asks for this, as TensorFlow 1.14 does, may define a symbol twice.
    lenient = [flag for flag in flags if "muldefs" in flag or "allow-multiple-definition" in flag]
    options = ["-z", "muldefs"] if lenient else []

    required, optional = (always + on_demand, []) if ctx.attr.check_unused else (always, on_demand)
    checked = _run_archiver(ctx, "check", _work_file(ctx, "checked"), ctx.attr.must_define, required, optional = optional)
    after = [checked] + ctx.files.checks
    if ctx.attr.exports:
        roots = _run_archiver(ctx, "roots", _work_file(ctx, "roots"), ctx.attr.exports, always + on_demand)
        options = options + ["-d", "--gc-sections", "@" + roots.path]
        joined = _link_partially(ctx, linker, stem + ".o", options, always, on_demand, [roots, checked])
        return _run_archiver(ctx, "hide", archive, ctx.attr.exports, [joined], after)
    if not always:
        return _run_archiver(ctx, "merge", archive, [], on_demand, after)

    # Unique to this archive, so that a program can link several.
    anchor = "tflibs_registrations_%d" % (hash(archive.short_path) % 0x7fffffff)
    options = options + ["--defsym=%s=0" % anchor]
    joined = _link_partially(ctx, linker, stem + "_registrations.o", options, always, [], [checked])
    return _run_archiver(ctx, "merge", archive, [anchor], [joined] + on_demand, after)
