load("@tflibs_cc//:rules.bzl", "cc_library")

package(default_visibility = ["//visibility:public"])

genrule(
    name = "configuration",
    srcs = ["scripts/pnglibconf.h.prebuilt"],
    outs = ["pnglibconf.h"],
    cmd = "cp $< $@",
)

cc_library(
    name = "png",
    srcs = glob(
        ["png*.c"],
        exclude = ["pngtest.c"],
    ),
    copts = [
        "-DPNG_ARM_NEON_OPT=0",
        "-w",
    ],
    includes = ["."],
    linkstatic = True,
    textual_hdrs = glob(["png*.h"]) + ["pnglibconf.h"],
    deps = ["@tflibs_zlib//:zlib"],
)
