"""The compiles of the graph work that both devices share, and of the CPU's engine."""

load("@tflibs_cc//:rules.bzl", "cc_library")
load("//tf_targets/private:common.bzl", "INTERNAL")
load("//tf_targets/private/compile:units.bzl", "cc_units")
load("//tf_targets/private/runtime/cpu:instruction_sets.bzl", "INSTRUCTION_SETS", "choices", "definitions")
load(":compiles.bzl", "own_units")

# Whatever the user's flags are. The formulas need NaN, and are worth nothing unless inlined.
_VECTOR_COPTS = ["-O3", "-fno-fast-math", "-ffp-contract=fast", "-fno-exceptions"]

def _ours(names):
    return [Label("//tf_targets/private/runtime/cpu:%s.cc" % name) for name in names.split(" ")]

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

def lean_regions(name, cold_prelude):
    """Defines the library that finds a step's regions and fuses their ops."""
    files = ["steps", "counts", "body", "primitives", "einsum", "fusion", "form_regions"]
    own_units(name, [Label("//tf_targets/private/runtime:%s.cc" % each) for each in files], cold_prelude)

def lean_engine(name, prelude, cold_prelude):
    """Defines the library with which a CPU runs regions.

    Args:
      name: Its name.
      prelude: The `cc_prelude` for code that runs in every step.
      cold_prelude: That for code which makes plans.
    """
    headers = [Label("//tf_targets/private/runtime/cpu:headers")]
    for key, row in INSTRUCTION_SETS.items():
        cc_units(
            name = "%s_%s" % (name, key),
            srcs = _ours("routines"),
            copts = _VECTOR_COPTS + row["copts"],
            preamble = definitions(key, row),
            private_hdrs = headers,
            deps = ["@tflibs_lean//:xnnpack_" + key],
            **INTERNAL
        )
    cc_units(
        name = name + "_routines",
        srcs = _ours("choose_routines"),
        preamble = _by_architecture(choices),
        private_hdrs = headers,
        deps = _by_architecture(lambda keys: ["%s_%s" % (name, key) for key in keys]),
        **INTERNAL
    )
    common = {"deps": [name + "_routines"], "private_hdrs": headers}
    own_units(name + "_running", _ours("team programs products winograd channelwise schedule copy_ops session_state region_op"), prelude, **common)
    own_units(name + "_planning", _ours("loops tracer scheduler contraction_ops window_ops"), cold_prelude, **common)
    cc_library(name = name, deps = [name + "_running", name + "_planning"], **INTERNAL)
