package(default_visibility = ["//visibility:public"])

cc_library(
    name = "eigen",
    hdrs = ["include/float8.h"],
    defines = [
        "EIGEN_AVOID_STL_ARRAY",
        "EIGEN_MAX_ALIGN_BYTES=64",
        "EIGEN_MPL2_ONLY",
    ],
    includes = ["."],
    textual_hdrs = glob([
        "Eigen/**",
        "unsupported/**",
    ]),
)
