"""The compiles of a lean build: the runtime, the same for every model, and one for each kernel file."""

load("//tf_targets/private/compile:prelude.bzl", "cc_prelude")
load("//tf_targets/private/compile:units.bzl", "cc_units")
load("//tf_targets/private/lean/v2_14_1:runtime.bzl", "HEADER_PREAMBLES", "PRIVATE_NAMES", "RUNTIME")

# For targets that only the public ones need.
INTERNAL = {"tags": ["manual"], "visibility": ["//visibility:private"]}

_COPTS = [
    # A linker can then drop what a program does not reach.
    "-ffunction-sections",
    "-fdata-sections",
    # As in TensorFlow's own build.
    "-fno-exceptions",
    # Position-independent code would otherwise not inline its own functions.
    "-fno-semantic-interposition",
]

def _source(path):
    return "@tflibs_lean//:tensorflow/" + path

def _libraries(names):
    return ["@tflibs_lean//:" + name for name in names]

def lean_compiles(name, files, cpu_copts = []):
    """Defines the libraries NAME_runtime and NAME_kernels, and the files NAME_kernel_objects.

    Args:
      name: The prefix of the targets.
      files: For each path below tensorflow/, its preamble and its third-party libraries.
      cpu_copts: Flags that choose the instruction set. Eigen's code differs with them, so all of
        TensorFlow's files get the same.
    """
    cc_prelude(
        name = name + "_prelude",
        hdr = Label("//tf_targets/private/lean:prelude.h"),
        copts = _COPTS + cpu_copts,
        deps = _libraries(["headers"]),
        **INTERNAL
    )
    runtime = {"%s_runtime_%d" % (name, index): paths for index, paths in enumerate(RUNTIME)}
    for target, paths in runtime.items():
        cc_units(
            name = target,
            srcs = [_source(path) for path in paths],
            alwayslink = True,
            files_per_unit = len(paths),
            preamble = "#define TF_USE_SNAPPY",
            prelude = name + "_prelude",
            private_names = PRIVATE_NAMES,
            deps = _libraries(["double_conversion", "jsoncpp", "snappy"]),
            **INTERNAL
        )
    kernels = {name + "/" + path[:-len(".cc")]: path for path in files}
    for target, path in kernels.items():
        preamble, libraries = files[path]
        cc_units(
            name = target,
            srcs = [_source(path)],
            alwayslink = True,
            preamble = preamble + "".join([HEADER_PREAMBLES.get(each, "") for each in libraries]),
            prelude = name + "_prelude",
            deps = _libraries([each for each in libraries if each not in HEADER_PREAMBLES]),
            **INTERNAL
        )
    native.cc_library(name = name + "_runtime", deps = list(runtime), **INTERNAL)
    native.cc_library(name = name + "_kernels", deps = list(kernels), **INTERNAL)
    native.filegroup(name = name + "_kernel_objects", srcs = list(kernels), **INTERNAL)
