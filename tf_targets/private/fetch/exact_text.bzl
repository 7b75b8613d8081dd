"""Reads a source, and checks it before it is edited by exact text. It loads in any Bazel."""

def text_of(repository_ctx, path):
    """Empty for a file that is not there. Bazel before 0.25 cannot read one by itself."""
    return repository_ctx.execute(["cat", path]).stdout

def require_count(text, old, count, path, expected):
    if text.count(old) != count:
        times = {1: "once", 2: "twice"}[count]
        fail("%s does not hold %r exactly %s, so it cannot be edited. Fix: use a source in which that text is as in %s." % (path, old, times, expected))
