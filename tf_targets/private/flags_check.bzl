"""Fails at analysis when a workspace lacks the flags that no dependency can set for it."""

def fail_without_rc_file(cause, rc_file):
    source = rc_file + " of tflibs" if rc_file else "the flags that it writes for this release"
    line = "import %workspace%/tflibs.bazelrc"
    fail("%s. Fix: run `tflibs gen`, or copy %s to tflibs.bazelrc and add this line to .bazelrc: %s" % (cause, source, line))

# What compilers called a standard before it was published, and the one of the last century.
_YEARS = {"0x": 11, "1y": 14, "1z": 17, "2a": 20, "2b": 23, "2c": 26, "98": 0, "latest": 99}

def _cxx_standard(options):
    """The year of the last standard that the options name, or 0."""
    names = [option.rpartition("++")[2] for option in options if option.lstrip("-/").startswith("std") and "++" in option]
    name = names[-1] if names else ""
    return _YEARS.get(name, int(name) if name.isdigit() else 0)

def _flags_check_impl(ctx):
    if _cxx_standard(ctx.fragments.cpp.copts + ctx.fragments.cpp.cxxopts) < ctx.attr.cxx_standard:
        fail_without_rc_file("TensorFlow needs --cxxopt=-std=c++%d" % ctx.attr.cxx_standard, ctx.attr.rc_file)
    return [DefaultInfo(files = depset())]

flags_check = rule(
    implementation = _flags_check_impl,
    attrs = {
        "cxx_standard": attr.int(mandatory = True, doc = "The oldest standard that will do, such as 17."),
        "rc_file": attr.string(mandatory = True, doc = "The path, in tflibs, of the file that has the flags."),
    },
    fragments = ["cpp"],
)
