load("@tflibs_cc//:rules.bzl", "cc_library")

package(default_visibility = ["//visibility:public"])

cc_library(
    name = "highwayhash",
    srcs = ["highwayhash/sip_hash.cc"],
    copts = ["-w"],
    includes = ["."],
    linkstatic = True,
    textual_hdrs = glob(["highwayhash/*.h"]),
)
