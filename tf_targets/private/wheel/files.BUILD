load("@tflibs_cc//:rules.bzl", "cc_library")

package(default_visibility = ["//visibility:public"])

# The C API's headers have moved between folders from release to release.
cc_library(
    name = "c_headers",
    includes = ["include"],
    textual_hdrs = glob(
        [
            "include/**/c/tsl_status.h",
            "include/**/platform/ctstring*.h",
            "include/tensorflow/c/**/*.h",
        ],
        allow_empty = True,
    ),
)

cc_library(
    name = "cc_headers",
    # What the wheel was compiled with.
    defines = [
        "EIGEN_MAX_ALIGN_BYTES=64",
        "_GLIBCXX_USE_CXX11_ABI=1",
    ],
    includes = ["include"],
    textual_hdrs = glob(["include/**"]),
)

# In link order.
filegroup(
    name = "libraries",
    srcs = [
        "lib/libtensorflow_cc.so.2",
        "lib/libtensorflow_framework.so.2",
    ],
)

filegroup(
    name = "licenses",
    srcs = glob(["licenses/*"]),
)
