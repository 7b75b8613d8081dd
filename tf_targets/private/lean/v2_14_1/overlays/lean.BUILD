load("@tflibs//tf_targets/private/compile:units.bzl", "cc_units")
load("@tflibs//tf_targets/private/lean:platforms.bzl", "by_system", "platform_targets")
load("@tflibs//tf_targets/private/lean:protos.bzl", "proto_sources")
load("@tflibs//tf_targets/private/lean/v2_14_1:apis.bzl", "APIS")
load("@tflibs//tf_targets/private/lean/v2_14_1:gpu.bzl", "GPU_PROTOS")
load("@tflibs//tf_targets/private/lean/v2_14_1:runtime.bzl", "C_HEADERS", "LIBRARIES", "PROTOS")
load("@tflibs//tf_targets/private/lean/v2_14_1:windows.bzl", "WINDOWS_DEFINES", "WINDOWS_LINKOPTS")
load("@tflibs//tf_targets/private/runtime:cpu/instruction_sets.bzl", "INSTRUCTION_SETS")
load("@tflibs_cc//:rules.bzl", "cc_library")

package(default_visibility = ["//visibility:public"])

PROTO_NAMES = {".pb.cc": [
    "file_default_instances",
    "schemas",
]}

exports_files(glob([
    "tensorflow/c/**/*.cc",
    "tensorflow/cc/**/*.cc",
    "tensorflow/compiler/xla/stream_executor/**/*.cc",
    "tensorflow/core/**/*.cc",
    "tensorflow/tsl/**/*.cc",
]) + [
    "tensorflow/compiler/jit/defs.cc",
    "tensorflow/compiler/xla/status_macros.cc",
])

platform_targets()

proto_sources(
    name = "protos",
    srcs = ["tensorflow/" + path for path in PROTOS],
    protoc = "@tflibs_protobuf//:protoc",
    well_known = "@tflibs_protobuf//:well_known_protos",
)

cc_library(
    name = "proto_headers",
    includes = ["."],
    textual_hdrs = [":protos_headers"],
    deps = ["@tflibs_protobuf//:protobuf"],
)

cc_units(
    name = "proto_library",
    srcs = [":protos_sources"],
    files_per_unit = 16,
    optimise = "size",
    private_names = PROTO_NAMES,
    deps = [":proto_headers"],
)

cc_library(
    name = "c_headers",
    hdrs = ["tensorflow/" + path for path in C_HEADERS],
    includes = ["."],
)

cc_library(
    name = "eager_headers",
    hdrs = ["tensorflow/" + path for path in APIS["eager"]["headers"]],
    deps = [":c_headers"],
)

cc_library(
    name = "xla_flags",
    textual_hdrs = ["tflibs/xla_flags.h"],
)

cc_library(
    name = "graph_headers",
    textual_hdrs = glob([
        "tensorflow/cc/client/*.h",
        "tensorflow/cc/framework/*.h",
        "tensorflow/cc/ops/*.h",
    ]),
    deps = [":headers"],
)

cc_library(
    name = "gradient_headers",
    textual_hdrs = ["tensorflow/cc/gradients/grad_helper.h"],
    deps = [":graph_headers"],
)

filegroup(
    name = "api_defs",
    srcs = glob(["tensorflow/core/api_def/base_api/*.pbtxt"]),
)

# Every header, and the libraries that they declare.
cc_library(
    name = "headers",
    defines = [
        # TensorFlow's portable runtime, which needs neither LLVM nor gRPC,
        "IS_MOBILE_PLATFORM",
        # with every data type.
        "SUPPORT_SELECTIVE_REGISTRATION",
    ] + by_system(
        posix = [],
        windows = WINDOWS_DEFINES,
    ),
    includes = ["."],
    linkopts = by_system(
        posix = [
            "-ldl",
            "-lm",
            "-lpthread",
        ],
        windows = WINDOWS_LINKOPTS,
    ),
    textual_hdrs = glob(
        [
            "tensorflow/c/**/*.h",
            "tensorflow/cc/saved_model/*.h",
            "tensorflow/compiler/xla/stream_executor/**/*.h",
            "tensorflow/core/**/*.h",
            "tensorflow/tsl/**/*.h",
            "third_party/eigen3/Eigen/*",
            "third_party/eigen3/unsupported/**",
            "third_party/fft2d/*.h",
        ],
        exclude = [
            "tensorflow/core/api_def/**",
            "tensorflow/core/ir/**",
            "tensorflow/core/runtime_fallback/**",
            "tensorflow/core/tfrt/**",
            "tensorflow/core/tpu/**",
            "tensorflow/core/transforms/**",
        ],
    ) + ["tensorflow/compiler/jit/defs.h"],
    deps = [
        ":proto_library",
        "@tflibs_absl//:absl",
        "@tflibs_eigen//:eigen",
        "@tflibs_farmhash//:farmhash",
        "@tflibs_nsync//:nsync",
        "@tflibs_re2//:re2",
        "@tflibs_zlib//:zlib",
    ],
)

proto_sources(
    name = "gpu_protos",
    srcs = ["tensorflow/" + path for path in GPU_PROTOS],
    imports = ["tensorflow/" + path for path in PROTOS],
    protoc = "@tflibs_protobuf//:protoc",
    well_known = "@tflibs_protobuf//:well_known_protos",
)

cc_library(
    name = "gpu_proto_headers",
    textual_hdrs = [":gpu_protos_headers"],
    deps = [":proto_library"],
)

cc_units(
    name = "gpu_proto_library",
    srcs = [":gpu_protos_sources"],
    files_per_unit = len(GPU_PROTOS),
    optimise = "size",
    private_names = PROTO_NAMES,
    deps = [":gpu_proto_headers"],
)

cc_library(
    name = "cuda_headers",
    defines = ["GOOGLE_CUDA=1"],
    textual_hdrs = glob(["tensorflow/tsl/cuda/*.inc"]) + [
        "tensorflow/compiler/xla/status.h",
        "tensorflow/compiler/xla/status_macros.h",
        "tensorflow/compiler/xla/statusor.h",
        "tensorflow/compiler/xla/types.h",
        "third_party/gpus/cuda/cuda_config.h",
    ],
    deps = [
        ":gpu_proto_library",
        ":headers",
        "@tflibs_cuda//:headers",
    ],
)

cc_library(
    name = "rnn_weights",
    textual_hdrs = ["tflibs/rnn_weights.h"],
)

alias(
    name = "cuda_runtime",
    actual = "@tflibs_cuda//:runtime",
)

alias(
    name = "nvcc",
    actual = "@tflibs_cuda//:nvcc",
)

cc_library(
    name = "fft2d",
    srcs = ["third_party/fft2d/rdft.cc"],
    linkstatic = True,
)

# Under Bzlmod, a user's module sees this repository alone.
[
    alias(
        name = name,
        actual = "@tflibs_%s//:%s" % (name, name),
    )
    for name in LIBRARIES + ["cutlass"]
]

[
    alias(
        name = "xnnpack_" + name,
        actual = "@tflibs_xnnpack//:" + name,
    )
    for name in INSTRUCTION_SETS
]
