load("@tflibs//tf_targets/private/ops:cuda.bzl", "installed_cuda")
load("@tflibs_cc//:rules.bzl", "cc_library")

cc_library(
    name = "runtime",
    srcs = glob(
        ["lib/*"],
        allow_empty = True,
    ),
    # TensorFlow's headers name CUDA's by the longer path.
    includes = [
        ".",
        "third_party/gpus/cuda/include",
    ],
    linkopts = [
        "-ldl",
        "-lpthread",
        "-lrt",
    ],
    textual_hdrs = glob(
        ["third_party/**"],
        allow_empty = True,
    ),
)

installed_cuda(
    name = "nvcc",
    capabilities = ["{capabilities}"],
    compute = ["{compute}"],
    nvcc = "{nvcc}",
    problem = "{problem}",
    runtime = ":runtime",
    version = "{version}",
    visibility = ["//visibility:public"],
)
