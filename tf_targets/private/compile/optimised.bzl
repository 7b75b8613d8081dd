"""Optimises TensorFlow where the user's own code is not. A debug build stays one."""

_MODE = "//command_line_option:compilation_mode"

def _optimised_impl(settings, _attr):
    return {_MODE: "dbg" if str(settings[_MODE]) == "dbg" else "opt"}

# Bazel names the output folder after the mode alone, so `-c opt` and the default share their compiles.
optimised = transition(implementation = _optimised_impl, inputs = [_MODE], outputs = [_MODE])

# Bazel 6 wants this of each rule with a transition.
TRANSITION_ATTRS = {"_allowlist_function_transition": attr.label(default = "@bazel_tools//tools/allowlists/function_transition_allowlist")}
