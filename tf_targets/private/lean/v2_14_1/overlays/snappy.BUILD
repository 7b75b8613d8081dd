load("@tflibs//tf_targets/private/lean:platforms.bzl", "by_system")
load("@tflibs_cc//:rules.bzl", "cc_library")

package(default_visibility = ["//visibility:public"])

genrule(
    name = "configuration",
    srcs = ["snappy-stubs-public.h.in"],
    outs = ["snappy-stubs-public.h"],
    cmd = "sed -e 's/$${HAVE_SYS_UIO_H_01}/" + by_system(
        posix = "1",
        windows = "0",
    ) + "/' -e 's/$${.*_MAJOR}/1/' -e 's/$${PROJECT.*}/2/' $< > $@",
)

cc_library(
    name = "snappy",
    srcs = [
        "snappy.cc",
        "snappy-internal.h",
        "snappy-sinksource.cc",
        "snappy-stubs-internal.cc",
        "snappy-stubs-internal.h",
    ],
    hdrs = [
        "snappy.h",
        "snappy-sinksource.h",
        "snappy-stubs-public.h",
    ],
    copts = ["-w"],
    includes = ["."],
    linkstatic = True,
)
