"""The rules of a lean build or a wheel, and those for your own code. It loads in Bazel 6 and later."""

load("//tf_targets/private/archive:static_archive.bzl", _static_archive = "static_archive")
load("//tf_targets/private/lean:libraries.bzl", _lean_libraries = "lean_libraries")
load("//tf_targets/private/ops:op_library.bzl", _op_library = "op_library")
load("//tf_targets/private/wheel:libraries.bzl", _wheel_libraries = "wheel_libraries")

# One archive of a whole `cc_library` graph, which links without --whole-archive.
static_archive = _static_archive

# TensorFlow's libraries with the kernels of the given ops.
tflibs_lean_libraries = _lean_libraries

# TensorFlow's shared libraries from a wheel, with nothing compiled.
tflibs_wheel_libraries = _wheel_libraries

# Custom ops, as a library to load and as one to link.
tflibs_op_library = _op_library
