"""What full.bzl is for TensorFlow 1.8 to 1.13, whose Bazels are older than the C++ rule API."""

load("//tf_targets/private/full:legacy_libraries.bzl", _legacy_libraries = "legacy_libraries")

# TensorFlow's libraries over its own targets, with every kernel.
tflibs_full_libraries = _legacy_libraries
