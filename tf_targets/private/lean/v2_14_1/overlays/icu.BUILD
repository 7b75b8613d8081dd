load("@tflibs//tf_targets/private/compile:units.bzl", "cc_units")
load("@tflibs_cc//:rules.bzl", "cc_library")

package(default_visibility = ["//visibility:public"])

cc_library(
    name = "headers",
    defines = ["U_STATIC_IMPLEMENTATION"],
    includes = ["source/common"],
    textual_hdrs = glob([
        "source/common/**/*.h",
        "source/stubdata/*.h",
    ]),
)

# Without ICU's 30 MB of data. Case mapping, scripts and the Unicode encodings are built in.
cc_units(
    name = "icu",
    srcs = glob(["source/common/*.cpp"]) + ["source/stubdata/stubdata.cpp"],
    copts = ["-DU_COMMON_IMPLEMENTATION"],
    deps = [":headers"],
)
