load("@tflibs_cc//:rules.bzl", "cc_library")

package(default_visibility = ["//visibility:public"])

cc_library(
    name = "zlib",
    srcs = glob(
        ["*.c"],
        exclude = ["gz*.c"],
    ),
    hdrs = glob(["*.h"]),
    copts = ["-w"],
    includes = ["."],
    linkstatic = True,
)
