load("@tflibs//tf_targets/private/cuda:nvcc.bzl", "nvcc_toolkit")
load("@tflibs_cc//:rules.bzl", "cc_library")

package(default_visibility = ["//visibility:public"])

exports_files(["LICENSE"])

# TensorFlow includes the same headers from third_party/gpus/.
cc_library(
    name = "headers",
    includes = [
        ".",
        "include",
    ],
    textual_hdrs = glob([
        "include/*.h",
        "include/*.hpp",
        "include/crt/*",
        "include/nv/**",
        "third_party/**",
    ]),
)

nvcc_toolkit(
    name = "nvcc",
    capabilities = CAPABILITIES,
    files = glob([
        "bin/**",
        "include/**",
        "nvvm/bin/*",
        "nvvm/libdevice/*",
    ]),
    nvcc = "bin/nvcc",
    version = VERSION,
)

cc_library(
    name = "runtime",
    srcs = ["lib/libcudart_static.a"],
    linkopts = ["-lrt"],
    linkstatic = True,
)
