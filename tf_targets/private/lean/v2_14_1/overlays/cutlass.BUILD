load("@tflibs_cc//:rules.bzl", "cc_library")

package(default_visibility = ["//visibility:public"])

cc_library(
    name = "cutlass",
    includes = [
        "cutlass_library/source/examples",
        "cutlass_library/source/include",
    ],
    textual_hdrs = glob(["cutlass_library/**"]),
)
