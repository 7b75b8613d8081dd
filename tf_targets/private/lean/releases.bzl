"""The releases that have a lean build. Each has a folder of its own, which only this file names."""

load("//tf_targets/private/lean/v2_14_1:release.bzl", v2_14_1 = "RELEASE")

_RELEASES = {release["version"]: release for release in [v2_14_1]}

def lean_release(version):
    """All that is particular to a release such as "2.14.1", or to the first for ""."""
    return _RELEASES.get(version or _RELEASES.keys()[0]) or fail(
        "TensorFlow %r has no lean build. Fix: use version = %r." % (version, _RELEASES.keys()[-1]),
    )
