load("@tflibs_cc//:rules.bzl", "cc_library")

package(default_visibility = ["//visibility:public"])

cc_library(
    name = "eigen",
    hdrs = ["include/float8.h"],
    defines = [
        "EIGEN_AVOID_STL_ARRAY",
        "EIGEN_MAX_ALIGN_BYTES=64",
        "EIGEN_MPL2_ONLY",
    ] + select({
        # TensorFlow's convolutions pack four columns at a time, and Eigen's default for Arm is eight.
        "@@platforms//cpu:aarch64": ["EIGEN_NEON_GEBP_NR=4"],  # buildifier: disable=canonical-repository
        "//conditions:default": [],
    }),
    includes = ["."],
    textual_hdrs = glob([
        "Eigen/**",
        "unsupported/**",
    ]),
)
