"""The compiles of the engine: what both devices share, and the CPU's back end."""

load("//tf_targets/private:common.bzl", "INTERNAL")
load("//tf_targets/private/compile:units.bzl", "cc_units")
load("//tf_targets/private/runtime:cpu/instruction_sets.bzl", "INSTRUCTION_SETS", "choices", "definitions")
load(":compiles.bzl", "COPTS", "OWN_HEADERS", "own_files", "own_units")

# Whatever the user's flags are. The formulas need NaN, and are worth nothing unless inlined.
_VECTOR_COPTS = ["-O3", "-fno-fast-math", "-ffp-contract=fast", "-fno-exceptions"]

def _by_architecture(value):
    """Makes an attribute that depends on the architecture.

    It uses the canonical name of `platforms`, on which a user's module may not depend.

    Args:
      value: A function from the names of an architecture's sets.

    Returns:
      The `select` of its results.
    """
    names = {}
    for name, row in INSTRUCTION_SETS.items():
        # By its canonical name, since a user's module need not depend on it.
        # buildifier: disable=canonical-repository
        key = "@@platforms//cpu:" + row["cpu"] if row["cpu"] else "//conditions:default"
        names.setdefault(key, []).append(name)
    return select({key: value(each) for key, each in names.items()})

def _plain_unit(name, srcs, **options):
    """Defines one compile of files that need no TensorFlow."""
    cc_units(name = name, srcs = srcs, alwayslink = True, files_per_unit = len(srcs), private_hdrs = OWN_HEADERS, **(INTERNAL | options))

def lean_regions(name, prelude, cold_prelude):
    """Defines the library that finds a run's regions and takes them through the passes.

    Args:
      name: Its name.
      prelude: The `cc_prelude` for code that every run goes through.
      cold_prelude: That for code which makes plans.
    """
    compiler = own_files("", "compile plan_cache") + own_files("ir", "close graph operations print size") + own_files("ops", "copies elementwise gemm ops windows")
    passes = own_files("passes", "fold_constants fold_transposes fuse_attention fuse_elementwise fuse_epilogues fuse_padding lower_ops merge_products narrow_products")
    _plain_unit(name + "_compiler", compiler + passes, copts = COPTS, optimise = "size")
    own_units(name + "_running", own_files("tf", "constants context kernel region_op sequence tensors"), prelude, deps = [name + "_compiler"])
    own_units(name, own_files("tf", "body control_flow counts effects import open_graphs partition questions"), cold_prelude, deps = [name + "_running"])

def lean_engine(name, cold_prelude, cpu_copts):
    """Defines the CPU's back end.

    Args:
      name: Its name.
      cold_prelude: As for `lean_regions`.
      cpu_copts: As for `lean_compiles`.
    """
    for key, row in INSTRUCTION_SETS.items():
        _plain_unit(
            "%s_%s" % (name, key),
            own_files("cpu", "microkernels"),
            copts = _VECTOR_COPTS + row["copts"],
            preamble = definitions(key, row),
            deps = ["@tflibs_lean//:xnnpack_" + key],
        )
    kernels = own_files("cpu/kernels", "attention call convolution copy depthwise fused gemm interpreter panels pool winograd")
    _plain_unit(
        name + "_backend",
        own_files("cpu", "backend builder choose_microkernels executable support thread_pool") + own_files("passes", "plan_memory") + kernels,
        copts = COPTS + cpu_copts,
        preamble = _by_architecture(choices),
        deps = _by_architecture(lambda keys: ["%s_%s" % (name, key) for key in keys]),
    )
    own_units(name, own_files("tf", "cpu_region_op loops"), cold_prelude, deps = [name + "_backend"])
