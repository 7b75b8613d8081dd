"""The libtensorflow.so of a wheel's SDK, which shows a linker the C API and nothing else.

A wheel splits that API over two libraries, which also expose their BoringSSL, zlib and curl.
"""

load("@tflibs_cc//:rules.bzl", "cc_binary")
load("//tf_targets/private:common.bzl", "INTERNAL")

_SONAME = "-Wl,-soname,libtensorflow.so.2"
_BESIDE = "-Wl,-rpath,$$ORIGIN"

_STUBS = r"$(NM) -D --defined-only $(SRCS) | sed -n 's/.* T \(\(TF\|TFE\|TSL\)_[A-Za-z0-9_]*\).*/void \1(void) {}/p' | LC_ALL=C sort -u >$@"

def wheel_c_library(name, libraries):
    """Defines `name`, with two small files for the folder that has the wheel's libraries.

    A program links libtensorflow.so, and by its SONAME loads libtensorflow.so.2. That one has no
    symbol and only needs the wheel's libraries, so they come after all of the program's own.

    Args:
      name: The target.
      libraries: The wheel's two libraries.
    """
    stubs, empty = name + "/stubs.c", name + "/empty.c"
    toolchain = "@bazel_tools//tools/cpp:current_cc_toolchain"
    native.genrule(name = name + "_stubs", srcs = [libraries], outs = [stubs], cmd = _STUBS, toolchains = [toolchain], **INTERNAL)
    native.genrule(name = name + "_empty", outs = [empty], cmd = "echo 'typedef int nothing;' >$@", **INTERNAL)
    cc_binary(
        name = name + "/libtensorflow.so",
        srcs = [stubs],
        copts = ["-fvisibility=default"],
        # As a filter, it gives `dlopen` the real functions.
        linkopts = [_SONAME, _BESIDE, "-Wl,-f,libtensorflow_cc.so.2", "-Wl,-f,libtensorflow_framework.so.2"],
        linkshared = True,
        **INTERNAL
    )
    cc_binary(
        name = name + "/libtensorflow.so.2",
        srcs = [empty],
        additional_linker_inputs = [libraries],
        linkopts = [_SONAME, _BESIDE, "-Wl,--push-state,--no-as-needed", "$(locations %s)" % libraries, "-Wl,--pop-state"],
        linkshared = True,
        **INTERNAL
    )
    native.filegroup(name = name, srcs = [name + "/libtensorflow.so", name + "/libtensorflow.so.2"], **INTERNAL)
