"""TensorFlow's C and C++ libraries from one plain `bazel build`."""

__version__ = "0.1.0"
