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

_FILL = _kernels("fill_functor.cu")
_ASSIGN = _kernels("dense_update_functor_gpu.cu")
_AUTOTUNING = (
    _kernels("gpu_utils") +
    _in(_EXECUTOR + "/gpu", "asm_compiler", "redzone_allocator") +
    _in("tsl/platform/default", "cuda_libdevice_path", "subprocess")
)
_CUBLAS = (
    _in(_EXECUTOR + "/cuda", "cuda_blas", "cuda_blas_lt", "cuda_blas_utils") +
    _in("tsl/cuda", "cublasLt_stub", "cublas_stub")
)
_CUDNN = _in(_EXECUTOR + "/cuda", "cuda_dnn") + _in("tsl/cuda", "cudnn_stub", "cudnn_version")
_MATMUL = _FILL + _CUBLAS + _AUTOTUNING + _kernels("matmul_util") + ["core/util/matmul_autotune.cc"]
_TRANSPOSE = _kernels("conv_2d_gpu_uint32.cu", "transpose_functor_gpu.cu")
_REDUCE = _TRANSPOSE + _kernels("reduction_ops_gpu_float.cu")
_IMAGES = _CUDNN + _kernels("conv_2d_gpu_float.cu")
_RELU = _kernels("relu_op_gpu.cu")

def _element_wise(name):
    return _kernels("cwise_op_gpu_%s.cu" % name)

# The ops that run on a GPU, beside the runtime's own, and the files that they need there. A file
# that ends in .cu.cc is compiled by nvcc. An op that needs a file does its arithmetic in float.
GPU_OPS = {
    "Abs": _element_wise("abs"),
    "Add": _element_wise("add"),
    "AddV2": _element_wise("add"),
    "AssignVariableOp": _ASSIGN,
    "BatchMatMulV2": _MATMUL,
    "BiasAdd": _kernels("bias_op_gpu.cu"),
    "Conv2D": _IMAGES + _CUBLAS + _AUTOTUNING + _FILL + _kernels("conv_ops", "conv_ops_gpu") + ["core/util/autotune_maps/conv_parameters.cc"],
    "DestroyResourceOp": [],
    "Elu": _RELU,
    "Erf": _element_wise("erf"),
    "Exp": _element_wise("exp"),
    "ExpandDims": [],
    "Fill": _FILL,
    "FusedBatchNormV3": _IMAGES + _FILL + _kernels("fused_batch_norm_op.cu"),
    "LeakyRelu": _RELU + _kernels("relu_op"),
    "Log": _element_wise("log"),
    "LogSoftmax": _kernels("softmax_op_gpu.cu"),
    "MatMul": _MATMUL,
    "Max": _REDUCE,
    "MaxPool": _IMAGES + _kernels("maxpooling_op_gpu.cu", "pooling_ops_common"),
    "Maximum": _element_wise("maximum"),
    "Mean": _REDUCE,
    "Min": _REDUCE,
    "Minimum": _element_wise("minimum"),
    "Mul": _element_wise("mul_shard0"),
    "Neg": _element_wise("neg"),
    "ReadVariableOp": [],
    "RealDiv": _element_wise("div_shard3"),
    "Relu": _RELU,
    "Relu6": _RELU,
    "Reshape": [],
    "Rsqrt": _element_wise("rsqrt"),
    "Shape": [],
    "Sigmoid": _element_wise("sigmoid"),
    "Softmax": _kernels("softmax_op_gpu.cu"),
    "Sqrt": _element_wise("sqrt"),
    "Square": _element_wise("square"),
    "SquaredDifference": _element_wise("squared_difference"),
    "Squeeze": [],
    "StopGradient": [],
    "Sub": _element_wise("sub"),
    "Sum": _REDUCE,
    "Tanh": _element_wise("tanh"),
    "Transpose": _TRANSPOSE,
    "VarHandleOp": [],
    "VarIsInitializedOp": [],
}

# Ops that have no work for a GPU, so `gen` does not warn of them.
HOST_OPS = ["Assert", "If", "RestoreV2", "StatelessIf", "StatelessWhile", "While"]

# Device code that a file needs under CUDA, whichever of its ops are wanted.
GPU_FILE_NEEDS = {"core/kernels/resource_variable_ops.cc": _ASSIGN}

# A variable must lie where its users run. These ops make and read variables. If a model has another
# op whose name has one of the words, and that op is not above, its variables stay on the CPU.
VARIABLE_OPS = ["AssignVariableOp", "DestroyResourceOp", "ReadVariableOp", "VarHandleOp", "VarIsInitializedOp"]
VARIABLE_WORDS = ["Resource", "Variable"]

# These add to FAMILIES in runtime.bzl, whose element-wise one has files for nvcc too.
GPU_FAMILIES = {
    "assigning": (2, _ASSIGN + _FILL),
    "autotuning": (8, _AUTOTUNING),
    "cublas": (3, [_EXECUTOR + "/cuda/cuda_blas"]),
    "layers": (3, _kernels("bias_op_gpu.cu", "relu_op_gpu.cu", "fused_batch_norm_op.cu")),
    "layouts": (3, _TRANSPOSE + _kernels("conv_2d_gpu_float.cu")),
}

# The files for nvcc that register kernels, and for which ops.
DEVICE_REGISTRATIONS = {"core/kernels/softmax_op_gpu.cu.cc": ["LogSoftmax", "Softmax"]}

# C++ that precedes a file for nvcc, by the start of its path. Each saves minutes, by leaving out
# types that no registered kernel has.
DEVICE_PREAMBLES = {
    # TFLIBS_IF_float expands to two arguments, which moves TFLIBS_KEEP to the second place.
    "core/kernels/cwise_op_gpu_": """
#include "tensorflow/core/kernels/cwise_ops_gpu_common.cu.h"
#include "tensorflow/core/kernels/cwise_ops_gpu_gradients.cu.h"
#define TFLIBS_KEEP(...) __VA_ARGS__
#define TFLIBS_DROP(...)
#define TFLIBS_IF_float ~, TFLIBS_KEEP
#define TFLIBS_SECOND(first, second, ...) second
#define TFLIBS_CHOOSE(test) TFLIBS_SECOND(test, TFLIBS_DROP, ~)
#define TFLIBS_RANK(F, rank) template struct BinaryFunctor<GPUDevice, F<float>, rank>;
#undef DEFINE_UNARY1
#define DEFINE_UNARY1(F, T) TFLIBS_CHOOSE(TFLIBS_IF_##T)(template struct UnaryFunctor<GPUDevice, F<float>>)
#undef DEFINE_BINARY1
#define DEFINE_BINARY1(F, T) \\
  TFLIBS_CHOOSE(TFLIBS_IF_##T)(TFLIBS_RANK(F, 1) TFLIBS_RANK(F, 2) TFLIBS_RANK(F, 3) TFLIBS_RANK(F, 4) TFLIBS_RANK(F, 5))
#undef DEFINE_SIMPLE_BINARY1
#define DEFINE_SIMPLE_BINARY1(F, T)
""",
    "core/kernels/transpose_functor_gpu.": """
#include "tensorflow/core/kernels/transpose_functor.h"
#define TFLIBS_ABSENT(...)                                                             \\
  template <> struct tensorflow::Transpose<Eigen::GpuDevice, __VA_ARGS__> {            \\
    static void run(const Eigen::GpuDevice&, const Tensor& in, gtl::ArraySlice<int32>, \\
                    Tensor*) {                                                         \\
      LOG(FATAL) << "This build cannot transpose " << DataTypeString(in.dtype()) << " on a GPU."; \\
    }                                                                                  \\
  };
TFLIBS_ABSENT(tensorflow::uint8, false)
TFLIBS_ABSENT(tensorflow::uint16, false)
TFLIBS_ABSENT(tensorflow::uint64, false)
TFLIBS_ABSENT(tensorflow::complex64, true)
TFLIBS_ABSENT(tensorflow::complex128, false)
TFLIBS_ABSENT(tensorflow::complex128, true)
""",
}
