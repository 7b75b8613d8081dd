load("@tflibs_cc//:rules.bzl", "cc_library")

package(default_visibility = ["//visibility:public"])

cc_library(
    name = "gemmlowp",
    includes = ["."],
    textual_hdrs = glob(
        ["*/*.h"],
        exclude = ["test/*"],
    ),
)
