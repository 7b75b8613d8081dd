"""What the WORKSPACE file of a full build calls for the tools that it downloads. docs/full.md describes it."""

load("//tf_targets/private/full/cuda12:toolkit.bzl", _cuda12_toolkit = "cuda12_toolkit")
load("//tf_targets/private/toolchain:install.bzl", _install_toolchain = "install_toolchain")

# Installs a pinned GCC, Python, CUDA toolkit and cuDNN where TensorFlow's configure rules can find them.
tflibs_toolchain = _install_toolchain

# A repository whose `installed.bzl` loads once TensorFlow 1.14 or 1.15 can configure CUDA 12.
tflibs_cuda12 = _cuda12_toolkit
