"""The compiles of a lean build: the runtime, the same for every model, and one for each kernel file."""

load("//tf_targets/private/compile:prelude.bzl", "cc_prelude")
load("//tf_targets/private/compile:units.bzl", "cc_units")
load("//tf_targets/private/lean/v2_14_1:runtime.bzl", "PRIVATE_NAMES", "RUNTIME")
load(":selection.bzl", "EVERYTHING")

_PRIVATE = {"tags": ["manual"], "visibility": ["//visibility:private"]}

def _source(path):
    return "@tflibs_lean//:tensorflow/" + path

def _libraries(names):
    return ["@tflibs_lean//:" + name for name in names]

def lean_compiles(name, files, cpu_copts = []):
    """Defines NAME_runtime, NAME_kernels, and a target `NAME/PATH` for each file.

    Args:
      name: The prefix of the targets.
      files: For each path below tensorflow/, its preamble and its third-party libraries.
      cpu_copts: Flags that choose the instruction set. Eigen's code differs with them, so all of
        TensorFlow's files get the same.
    """
    cc_prelude(
        name = name + "_prelude",
        hdr = Label("//tf_targets/private/lean:prelude.h"),
        copts = ["-ffunction-sections", "-fdata-sections"] + cpu_copts,
        deps = _libraries(["headers"]),
        **_PRIVATE
    )
    cc_units(
        name = name + "_runtime",
        srcs = [_source(path) for path in RUNTIME],
        alwayslink = True,
        files_per_unit = 14,
        preamble = EVERYTHING + "\n#define TF_USE_SNAPPY",
        prelude = name + "_prelude",
        private_names = PRIVATE_NAMES,
        deps = _libraries(["double_conversion", "jsoncpp", "snappy"]),
        **_PRIVATE
    )
    for path, (preamble, libraries) in files.items():
        cc_units(
            name = name + "/" + path[:-len(".cc")],
            srcs = [_source(path)],
            alwayslink = True,
            preamble = preamble,
            prelude = name + "_prelude",
            deps = _libraries(libraries),
            **_PRIVATE
        )
    native.cc_library(
        name = name + "_kernels",
        deps = [name + "/" + path[:-len(".cc")] for path in files],
        **_PRIVATE
    )
