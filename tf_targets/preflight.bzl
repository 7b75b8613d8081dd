"""What the WORKSPACE file of a full build calls before it loads TensorFlow. docs/full.md describes it."""

load("//tf_targets/private/full:preflight.bzl", _preflight = "preflight")

# A repository that cannot be fetched on a machine that lacks what the build needs.
tflibs_preflight = _preflight
