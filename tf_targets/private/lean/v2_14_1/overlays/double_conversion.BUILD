load("@tflibs_cc//:rules.bzl", "cc_library")

package(default_visibility = ["//visibility:public"])

cc_library(
    name = "double_conversion",
    srcs = glob(["double-conversion/*.cc"]),
    hdrs = glob(["double-conversion/*.h"]),
    copts = ["-w"],
    includes = ["."],
    linkstatic = True,
)
