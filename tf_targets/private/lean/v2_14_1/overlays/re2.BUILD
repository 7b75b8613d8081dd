load("@tflibs//tf_targets/private/compile:units.bzl", "cc_units")
load("@tflibs_cc//:rules.bzl", "cc_library")

package(default_visibility = ["//visibility:public"])

cc_library(
    name = "headers",
    includes = ["."],
    textual_hdrs = glob([
        "re2/*.h",
        "util/*.h",
    ]),
)

cc_units(
    name = "re2",
    srcs = glob(["re2/*.cc"]) + [
        "util/rune.cc",
        "util/strutil.cc",
        "@tflibs_re2_tables//:re2_tables",
    ],
    after_each = "#undef Mark",
    files_per_unit = 12,
    optimise = "size",
    private_names = {".cc": ["ExtraDebug"]},
    deps = [":headers"],
)
