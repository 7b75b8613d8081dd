load("@tflibs//tf_targets/private/compile:units.bzl", "cc_units")
load("@tflibs_cc//:rules.bzl", "cc_library")

package(default_visibility = ["//visibility:public"])

cc_library(
    name = "headers",
    includes = ["include"],
    textual_hdrs = glob([
        "include/json/*.h",
        "src/lib_json/*.h",
        "src/lib_json/*.inl",
    ]),
)

# The SavedModel loader's metrics name it, and nothing calls them.
cc_units(
    name = "jsoncpp",
    srcs = [
        "src/lib_json/json_value.cpp",
        "src/lib_json/json_writer.cpp",
    ],
    copts = ["-O0"],
    deps = [":headers"],
)
