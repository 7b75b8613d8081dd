"""Gives the targets that include a library's headers the C++ standard that those need."""

load(":cc_compat.bzl", "CC_TOOLCHAINS", "CC_TOOLCHAIN_ATTRS", "configure_cc")

# What compilers called a standard before it was published, and the one of the last century.
_YEARS = {"0x": 11, "1y": 14, "1z": 17, "2a": 20, "2b": 23, "2c": 26, "98": 0, "latest": 99}

def is_cxx_standard(flag):
    return flag.lstrip("-/").startswith("std") and "++" in flag

def _toolchain_standard(ctx):
    """The year of the last standard that the toolchain and the command line name, or 0."""
    cc = configure_cc(ctx)
    variables = cc_common.create_compile_variables(
        feature_configuration = cc.features,
        cc_toolchain = cc.toolchain,
        user_compile_flags = ctx.fragments.cpp.copts + ctx.fragments.cpp.cxxopts,
    )
    flags = cc_common.get_memory_inefficient_command_line(action_name = "c++-compile", feature_configuration = cc.features, variables = variables)
    name = ([""] + [flag.rpartition("++")[2] for flag in flags if is_cxx_standard(flag)])[-1]
    return _YEARS.get(name, int(name) if name.isdigit() else 0)

def _with_cxx_standard_impl(ctx):
    infos = [ctx.attr.headers[CcInfo]]
    if _toolchain_standard(ctx) < ctx.attr.year:
        # `CcInfo` carries no flags, but GCC and Clang read `-isystem @FILE` as the words in FILE.
        # They follow the toolchain's flags, and precede a dependent's own, which so still win.
        words = ctx.actions.declare_file("_cxx_standard/" + ctx.label.name)
        ctx.actions.write(words, '"%s" -std=c++%d\n' % (words.dirname, ctx.attr.year))
        context = cc_common.create_compilation_context(headers = depset([words]), system_includes = depset(["@" + words.path]))
        infos.append(CcInfo(compilation_context = context))
    return [DefaultInfo(files = ctx.attr.headers[DefaultInfo].files), cc_common.merge_cc_infos(direct_cc_infos = infos)]

with_cxx_standard = rule(
    implementation = _with_cxx_standard_impl,
    attrs = dict(CC_TOOLCHAIN_ATTRS, headers = attr.label(providers = [CcInfo]), year = attr.int(doc = "Such as 17.")),
    fragments = ["cpp"],
    toolchains = CC_TOOLCHAINS,
)
