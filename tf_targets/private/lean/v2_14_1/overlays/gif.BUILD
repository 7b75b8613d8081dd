load("@tflibs_cc//:rules.bzl", "cc_library")

package(default_visibility = ["//visibility:public"])

cc_library(
    name = "gif",
    srcs = [
        "dgif_lib.c",
        "gif_err.c",
        "gif_hash.h",
        "gif_lib_private.h",
        "gifalloc.c",
        "openbsd-reallocarray.c",
    ],
    hdrs = ["gif_lib.h"],
    copts = ["-w"],
    includes = ["."],
    linkstatic = True,
)
