"""Which of TensorFlow's own targets a release's libraries are made of."""

# Each label, with the first release whose C library has it.
_C_API = [
    ([1, 8], "//tensorflow/c:c_api"),
    # In 1.x these would bring in a gRPC that does not compile with glibc 2.30 or later.
    ([2, 0], "//tensorflow/c:c_api_experimental"),
    ([2, 0], "//tensorflow/c/eager:c_api"),
    ([2, 0], "//tensorflow/c/eager:c_api_experimental"),
    # Upstream has this one in libtensorflow_framework, which our libraries include.
    ([2, 6], "//tensorflow/c:kernels_experimental"),
    ([1, 8], "//tensorflow/core:tensorflow"),
]

# These tables list (first release, value). The last row that a release has reached applies.
_CUDA_SETTINGS = [
    ([1, 8], ["@local_config_cuda//cuda:using_clang", "@local_config_cuda//cuda:using_nvcc"]),
    ([2, 5], ["@local_config_cuda//:is_cuda_enabled"]),
]

# From 2.17, build_pip_package.py skips every path that has `external` in it.
_WHEEL = [([1, 8], "//tensorflow/tools/pip_package:build_pip_package"), ([2, 17], None)]

_CC_API = [
    "//tensorflow/cc:cc_ops",
    "//tensorflow/cc:client_session",
    "//tensorflow/cc:scope",
    "//tensorflow/cc/saved_model:loader",
    "//tensorflow/cc/saved_model:signature_constants",
    "//tensorflow/cc/saved_model:tag_constants",
]

_XLA = {"cpu": ["//tensorflow/compiler/jit:xla_cpu_jit"], "cuda": ["//tensorflow/compiler/jit:xla_gpu_jit"]}

def in_tensorflow(label):
    """Takes a label below //tensorflow to be TensorFlow's. Any other stays as it is."""
    return "@org_tensorflow" + label if label.replace(":", "/").startswith("//tensorflow/") else label

def _row(table, numbers):
    return [value for first, value in table if first <= numbers][-1]

def release_targets(version, cuda, xla):
    """Looks a release up.

    Args:
      version: Such as "1.14.0".
      cuda: Whether the build is for CUDA.
      xla: Whether it has XLA's JIT compilers.

    Returns:
      A struct of the labels of the `c_api`, those that the `cc_api` adds, the `cuda_settings` of
      which one matches in a CUDA build, and that of the `wheel` or None.
    """
    numbers = [int(part) for part in version.split(".")[:2] if part.isdigit()]
    if len(numbers) != 2 or numbers < _C_API[0][0]:
        fail('version is %r. Fix: give a release from 1.8 on, such as "1.14.0".' % version)
    jit = (_XLA["cpu"] + (_XLA["cuda"] if cuda else [])) if xla else []
    return struct(
        c_api = [in_tensorflow(label) for label in [label for first, label in _C_API if first <= numbers] + jit],
        cc_api = [in_tensorflow(label) for label in _CC_API],
        cuda_settings = _row(_CUDA_SETTINGS, numbers),
        wheel = _row(_WHEEL, numbers),
    )
