"""A label that the workspace's choices rule out."""

def _unavailable_impl(ctx):
    fail("%s %s. Fix: %s." % (ctx.label.name, ctx.attr.cause, ctx.attr.fix))

_unavailable = rule(
    implementation = _unavailable_impl,
    attrs = {"cause": attr.string(), "fix": attr.string()},
)

def unavailable(name, cause, fix):
    """Fails at once when it is asked for. `bazel build //...` skips it."""
    _unavailable(name = name, cause = cause, fix = fix, tags = ["manual"], visibility = ["//visibility:public"])
