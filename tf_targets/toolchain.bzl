"""What the WORKSPACE file of a full build calls for `--toolchain pinned`. docs/full.md describes it."""

load("//tf_targets/private/toolchain:install.bzl", _install_toolchain = "install_toolchain")

# Installs a pinned GCC, Python and cuDNN where TensorFlow's configure rules can find them.
tflibs_toolchain = _install_toolchain
