"""The check before a source is edited by exact text. It loads in any Bazel."""

def require_once(text, old, path, expected):
    if text.count(old) != 1:
        fail("%s does not hold %r exactly once, so it cannot be edited. Fix: use a source in which that text is as in %s." % (path, old, expected))
