"""The public rules of tflibs. docs/rules.md describes them."""

load("//tf_targets/private/archive:static_archive.bzl", _static_archive = "static_archive")
load("//tf_targets/private/lean:libraries.bzl", _lean_libraries = "lean_libraries")

# One archive of a whole `cc_library` graph, which links without --whole-archive.
static_archive = _static_archive

# TensorFlow's libraries with the kernels of the given ops.
tflibs_lean_libraries = _lean_libraries
