"""Warns of a program that would hold two copies of Abseil or protobuf. docs/gen.md describes it."""

load("@tflibs_cc//:api.bzl", "CcInfo")

# By a word in the names of their repositories.
_LIBRARIES = {"abseil": "Abseil", "absl": "Abseil", "protobuf": "protobuf"}

def _conflicts_impl(_target, ctx):
    if ctx.rule.kind not in ["cc_binary", "cc_test"]:
        return []
    contexts = [dep[CcInfo].linking_context.linker_inputs for dep in ctx.rule.attr.deps if CcInfo in dep]
    owners = [each.owner for each in depset(transitive = contexts).to_list()]
    if not [owner for owner in owners if owner.name.startswith("libtensorflow_cc")]:
        return []
    others = {
        "%s (%s)" % (name, owner.workspace_name): None
        for owner in owners
        for word, name in _LIBRARIES.items()
        if word in owner.workspace_name and "tflibs_" not in owner.workspace_name
    }
    if others:
        # buildifier: disable=print
        print(("WARNING: %s links TensorFlow's C++ API, which brings its own Abseil and protobuf, beside another %s. " +
               "That can fail to link, or crash. Fix: depend on c_api in the place of cc_api.") %
              (ctx.label, " and ".join(others.keys())))
    return []

tflibs_conflicts = aspect(implementation = _conflicts_impl, doc = "For `--aspects`. It looks at the programs that a build names, and adds no action.")
