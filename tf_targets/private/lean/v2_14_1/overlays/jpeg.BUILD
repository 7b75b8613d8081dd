load("@tflibs_cc//:rules.bzl", "cc_library")

package(default_visibility = ["//visibility:public"])

# Files that other .c files include.
TEXTUAL = [
    "jccolext.c",
    "jdcol565.c",
    "jdcolext.c",
    "jdmrg565.c",
    "jdmrgext.c",
    "jstdhuff.c",
]

genrule(
    name = "version",
    srcs = ["jversion.h.in"],
    outs = ["jversion.h"],
    cmd = "sed s/@COPYRIGHT_YEAR@/1991-2023/ $< > $@",
)

cc_library(
    name = "jpeg",
    srcs = glob(
        ["j*.c"],
        exclude = TEXTUAL + [
            "*-tj.c",
            "jcstest.c",
            "jpegtran.c",
        ],
    ),
    copts = ["-w"],
    includes = ["."],
    linkstatic = True,
    textual_hdrs = glob(["j*.h"]) + TEXTUAL + ["jversion.h"],
)
