"""The public rules of a full build of TensorFlow 1.14 or later. docs/full.md describes them.

Unlike defs.bzl, this file loads in every Bazel from 0.24 on.
"""

load("//tf_targets/private/archive:static_archive.bzl", _static_archive = "static_archive")
load("//tf_targets/private/full:libraries.bzl", _full_libraries = "full_libraries")

# One archive of a whole `cc_library` graph, which links without --whole-archive.
static_archive = _static_archive

# TensorFlow's libraries over its own targets, with every kernel.
tflibs_full_libraries = _full_libraries
