"""What a lean build of 2.14.1 adds for CUDA. Paths start below tensorflow/."""

def _in(folder, *names):
    return [folder + "/" + name + ".cc" for name in names]

def _kernels(*names):
    return _in("core/kernels", *names)

_EXECUTOR = "compiler/xla/stream_executor"

GPU_PROTOS = [
    "core/protobuf/autotuning.proto",
    "core/protobuf/conv_autotuning.proto",
    "core/util/autotune_maps/conv_parameters.proto",
]

# StreamExecutor, and its CUDA platform. Each inner list is one compile.
GPU_RUNTIME = [
    _in(
        _EXECUTOR,
        "allocator_stats",
        "blas",
        "device_description",
        "dnn",
        "event",
        "executor_cache",
        "kernel",
        "kernel_spec",
        "multi_platform_manager",
        "platform",
        "plugin",
        "plugin_registry",
        "scratch_allocator",
        "stream",
        "temporary_device_memory",
        "temporary_memory_manager",
        "tf_allocator_adapter",
    ),
    _in(_EXECUTOR + "/cuda", "cuda_diagnostics", "cuda_driver", "cuda_event", "cuda_gpu_executor", "cuda_kernel", "cuda_platform", "cuda_platform_id") +
    _in(_EXECUTOR + "/gpu", "gpu_activation", "gpu_cudamallocasync_allocator", "gpu_event", "gpu_init", "gpu_stream", "gpu_timer") +
    ["compiler/xla/status_macros.cc"],
    _in(_EXECUTOR, "stream_executor_pimpl") +
    _in("core/common_runtime/device", "device_event_mgr", "device_utils") +
    _in(
        "core/common_runtime/gpu",
        "gpu_bfc_allocator",
        "gpu_cudamalloc_allocator",
        "gpu_debug_allocator",
        "gpu_device_factory",
        "gpu_id_manager",
        "gpu_process_state",
        "gpu_util",
        "gpu_util_platform_specific",
        "gpu_virtual_mem_allocator",
    ) +
    _in("tsl/framework", "device_id_manager", "device_id_utils"),
    ["tsl/cuda/cuda_stub.cc"],
    _in("tsl/platform", "logger", "tensor_float_32_utils"),
]

# The one file that reads the compute capabilities.
GPU_DEVICE = ["core/common_runtime/gpu/gpu_device.cc"]

# Ops that have no work for a GPU, so `gen` does not warn of them.
HOST_OPS = ["Assert", "Case", "If", "RestoreV2", "StatelessCase", "StatelessIf", "StatelessWhile", "While"]

# A variable must lie where its users run. These ops make and read variables. If a model has another
# op whose name has one of the words, and that op runs on the CPU, the variables of its type stay there.
VARIABLE_OPS = ["AssignVariableOp", "ReadVariableOp", "VarHandleOp"]
VARIABLE_WORDS = ["Resource", "Variable"]
VARIABLE_TYPE_ATTRS = ["dtype", "T"]

# For files that the file map lacks: targets of @tflibs_lean, or keys of HEADER_PREAMBLES.
GPU_LIBRARIES = {_EXECUTOR + "/cuda/cuda_dnn.cc": ["rnn_weights"]} | {
    path: ["linalg"]
    for path in _in(
        "core/kernels/linalg",
        "cholesky_op_gpu.cu",
        "svd_op_gpu.cu",
        "tridiagonal_matmul_op_gpu.cu",
        "tridiagonal_solve_op_gpu.cu",
    )
}

# Files that only register what a GPU needs for a kind of variant, so that no survey finds them. Each
# goes with the files whose paths start so.
GPU_COMPANIONS = {
    "core/kernels/data/optional_ops.cu.cc": "core/kernels/data/optional_ops.cc",
    "core/kernels/sparse/sparse_matrix.cc": "core/kernels/sparse/",
}

# These add to FAMILIES in runtime.bzl, whose element-wise one has files for nvcc too.
GPU_FAMILIES = {
    "autotuning": (8, (
        _kernels("gpu_utils") +
        _in(_EXECUTOR + "/gpu", "asm_compiler", "redzone_allocator") +
        _in("tsl/platform/default", "cuda_libdevice_path", "subprocess")
    )),
    "casts": (16, ["core/kernels/cast_op_impl_"]),
    "cublas": (3, [_EXECUTOR + "/cuda/cuda_blas"]),
}
