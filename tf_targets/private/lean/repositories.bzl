"""Declares the repositories of a lean build."""

load("//tf_targets/private/fetch:pinned_source.bzl", "pinned_source")
load("//tf_targets/private/lean/v2_14_1:sources.bzl", "SOURCES")

def _ours(path):
    return Label("//tf_targets/private/lean/v2_14_1:" + path)

# buildifier: disable=unnamed-macro
def lean_repositories(version, origin):
    """Declares `tflibs_lean` and its dependencies.

    Args:
      version: The TensorFlow release.
      origin: Where its source comes from.
    """
    if (version, origin) != ("2.14.1", "debian"):
        fail('TensorFlow %r from %r cannot be built. Fix: use version = "2.14.1" and origin = "debian".' % (version, origin))
    for key, source in SOURCES.items():
        added = {_ours(ours): path for ours, path in source.get("add", {}).items()}
        pinned_source(
            name = "tflibs_" + key,
            build_file = _ours("overlays/%s.BUILD" % key),
            **dict(source, add = added)
        )
