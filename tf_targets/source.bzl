"""TensorFlow's source for a full build that needs edits on today's systems. docs/full.md describes it."""

load("//tf_targets/private/full:eigen.bzl", _eigen_from_wheel = "eigen_from_wheel")
load("//tf_targets/private/full:source.bzl", _edited_source = "edited_source")
load("//tf_targets/private/full/cuda12:cub.bzl", _cub_from_toolkit = "cub_from_toolkit")

# An archive or a checkout, with the edits of its release.
tflibs_source = _edited_source

# For the end of the WORKSPACE file of 1.14: its Eigen, from its wheel.
tflibs_eigen = _eigen_from_wheel

# For the end of the WORKSPACE file of 1.14 or 1.15 on CUDA 12: the toolkit's CUB.
tflibs_cub = _cub_from_toolkit
